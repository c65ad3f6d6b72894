//! The server's rules for a CRD's versions, apart from their schemas, and for conversion.

use std::collections::HashSet;

use kubesmith_runtime::crd::VersionSchema;
use kubesmith_runtime::schema::{Schema, Type};

use super::{field_path, located::Located, names};
use crate::Problem;

const MAX_SELECTABLE_FIELDS: usize = 8;

pub(super) fn check(spec: &Located, schemas: &[VersionSchema], problems: &mut Vec<Problem>) {
    let list = spec.get("versions");
    let versions = list.items();
    let stored = versions
        .iter()
        .filter(|version| version.value["storage"] == true)
        .count();
    if stored != 1 {
        let cause = format!("{stored} versions are marked for storage");
        problems.push(list.problem(cause, "give exactly one version `storage: true`"));
    }
    check_distinct(
        versions.iter().map(|version| version.get("name")),
        "version name",
        problems,
    );
    for (version, schema) in versions.iter().zip(schemas) {
        problems.extend(deprecation(version));
        for column in version.get("additionalPrinterColumns").items() {
            check_column(&column, problems);
        }
        check_scale(&version.get("subresources").get("scale"), problems);
        check_selectable_fields(version, schema.root.as_ref(), problems);
    }
    let preserves = spec.get("preserveUnknownFields");
    if *preserves.value == true {
        let hint = "remove it, and put `x-kubernetes-preserve-unknown-fields: true` in the schema";
        problems.push(preserves.problem("`preserveUnknownFields` cannot be true", hint));
    }
    check_conversion(&spec.get("conversion"), problems);
}

fn check_distinct<'a>(
    labels: impl IntoIterator<Item = Located<'a>>,
    what: &str,
    problems: &mut Vec<Problem>,
) {
    let mut seen = HashSet::new();
    for label in labels {
        if seen.insert(label.text()) {
            problems.extend(names::label(&label, what));
        } else {
            problems.push(label.problem(
                format!("the {what} `{}` is listed twice", label.text()),
                "list it once",
            ));
        }
    }
}

fn deprecation(version: &Located) -> Option<Problem> {
    let warning = version.get("deprecationWarning");
    let text = warning.value.as_str()?;
    if version.value["deprecated"] != true {
        return Some(warning.problem("the version is not deprecated", "add `deprecated: true`"));
    }
    let is_one_line = (1..=256).contains(&text.len()) && !text.contains(char::is_control);
    let hint = "write 1 to 256 bytes with no line break; in YAML, `>-` drops the last one";
    (!is_one_line).then(|| warning.problem("the warning is not one short line", hint))
}

fn check_column(column: &Located, problems: &mut Vec<Problem>) {
    if column.get("name").text().is_empty() {
        problems.push(column.problem("the column has no name", "give it a `name`"));
    }
    problems.extend(column.get("type").one_of(
        "column type",
        &["boolean", "date", "integer", "number", "string"],
    ));
    if !column.get("format").text().is_empty() {
        let formats = [
            "byte",
            "date",
            "date-time",
            "double",
            "float",
            "int32",
            "int64",
            "password",
        ];
        problems.extend(column.get("format").one_of("column format", &formats));
    }
    problems.extend(path_under(&column.get("jsonPath"), "column path", &["."]));
}

fn check_scale(scale: &Located, problems: &mut Vec<Problem>) {
    if !scale.is_present() {
        return;
    }
    let path =
        |name: &str, starts: &[&str]| path_under(&scale.get(name), &format!("`{name}`"), starts);
    problems.extend(path("specReplicasPath", &[".spec."]));
    problems.extend(path("statusReplicasPath", &[".status."]));
    if !scale.get("labelSelectorPath").text().is_empty() {
        problems.extend(path("labelSelectorPath", &[".spec.", ".status."]));
    }
}

fn path_under(path: &Located, what: &str, starts: &[&str]) -> Option<Problem> {
    let is_under = starts.iter().any(|start| path.text().starts_with(start));
    (!is_under).then(|| path.invalid(what, format!("start it with `{}`", starts.join("` or `"))))
}

fn check_selectable_fields(version: &Located, root: Option<&Schema>, problems: &mut Vec<Problem>) {
    let (fields, mut seen) = (version.get("selectableFields"), HashSet::new());
    for field in fields.items() {
        let path = field.get("jsonPath");
        let type_ = root.and_then(|root| field_path::resolve(root, path.text())?.type_);
        let is_selectable = matches!(type_, Some(Type::Boolean | Type::Integer | Type::String))
            && !path.text().contains('[')
            && !path.text().starts_with(".metadata.");
        if !is_selectable {
            let hint = "name a string, integer or boolean of the schema, outside `metadata` and \
                        lists, as in `.spec.color`";
            problems.push(path.invalid("selectable field", hint));
        } else if !seen.insert(path.text()) {
            problems.push(path.problem("the selectable field is listed twice", "list it once"));
        }
    }
    if seen.len() > MAX_SELECTABLE_FIELDS {
        let cause = format!("{} fields are selectable", seen.len());
        problems.push(fields.problem(cause, format!("keep at most {MAX_SELECTABLE_FIELDS}")));
    }
}

fn check_conversion(conversion: &Located, problems: &mut Vec<Problem>) {
    if !conversion.is_present() {
        return;
    }
    let (strategy, webhook) = (conversion.get("strategy"), conversion.get("webhook"));
    let client = webhook.get("clientConfig");
    let reviews = webhook.get("conversionReviewVersions");
    let versions = reviews.items();
    problems.extend(strategy.one_of("conversion strategy", &["None", "Webhook"]));
    if strategy.text() != "Webhook" {
        if client.is_present() || !versions.is_empty() {
            problems.push(webhook.problem(
                "the strategy uses no webhook",
                "write `strategy: Webhook`, or remove `webhook`",
            ));
        }
        return;
    }
    let is_known = |version: &Located| matches!(version.text(), "v1" | "v1beta1");
    let has_known_version = versions.iter().any(is_known);
    check_distinct(versions, "review version", problems);
    if !has_known_version {
        let hint = "write `conversionReviewVersions: [v1]` under `webhook`";
        problems.push(reviews.problem(
            "the webhook takes no review version that the server knows",
            hint,
        ));
    }
    let (url, service) = (client.get("url"), client.get("service"));
    match (url.is_present(), service.is_present()) {
        (true, false) => {
            let address = url.text().strip_prefix("https://").unwrap_or_default();
            let host = address.split('/').next().unwrap_or_default();
            if host.is_empty() || host.contains('@') || address.contains(['?', '#']) {
                problems.push(url.invalid(
                    "webhook URL",
                    "use `https://`, with no user, query or fragment",
                ));
            }
        }
        (false, true) => check_service(&service, problems),
        _ => problems.push(client.problem(
            "the webhook needs one address",
            "give `clientConfig` either `url` or `service`",
        )),
    }
}

fn check_service(service: &Located, problems: &mut Vec<Problem>) {
    for field in ["name", "namespace"] {
        if service.get(field).text().is_empty() {
            problems.push(service.problem(
                format!("the service has no {field}"),
                format!("give it a `{field}`"),
            ));
        }
    }
    let port = service.get("port");
    if let Some(..=0 | 65536..) = port.value.as_i64() {
        problems.push(port.problem("the port is out of range", "use 1 to 65535"));
    }
    let path = service.get("path");
    let steps = path
        .text()
        .strip_prefix('/')
        .map(|rest| rest.split_terminator('/'));
    if !path.text().is_empty()
        && !steps.is_some_and(|mut steps| steps.all(crate::names::is_dns_subdomain))
    {
        let hint =
            "start it with `/`, and use lower-case letters, digits, `-` and `.` between slashes";
        problems.push(path.invalid("service path", hint));
    }
}
