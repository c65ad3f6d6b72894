//! The server's rules for a CRD's group, names and metadata.

use kubesmith_runtime::crd::APPLY_LIMIT;

use super::located::Located;
use crate::Problem;

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(super) fn check(crd: &Located, problems: &mut Vec<Problem>) {
    let (spec, metadata) = (crd.get("spec"), crd.get("metadata"));
    let (group, names) = (spec.get("group"), spec.get("names"));
    if !is_domain(group.text()) || !group.text().contains('.') {
        problems.push(group.invalid(
            "group",
            "use a lower-case domain with a dot, such as `example.com`",
        ));
    }
    problems.extend(approval(&group, &metadata));
    problems.extend(
        spec.get("scope")
            .one_of("scope", &["Namespaced", "Cluster"]),
    );
    check_names(&names, problems);

    let (name, expected) = (
        metadata.get("name"),
        format!("{}.{}", names.get("plural").text(), group.text()),
    );
    if name.text() != expected {
        problems.push(name.problem(
            "the name is not the plural and the group",
            format!("write `name: {expected}`"),
        ));
    } else if expected.len() > 253 {
        problems.push(name.problem(
            "the name is over 253 characters",
            "shorten the plural or the group",
        ));
    }
    check_metadata(&metadata, problems);
}

fn check_names(names: &Located, problems: &mut Vec<Problem>) {
    problems.extend(label(&names.get("plural"), "plural"));
    if !names.get("singular").text().is_empty() {
        problems.extend(label(&names.get("singular"), "singular"));
    }
    for (field, what) in [("shortNames", "short name"), ("categories", "category")] {
        problems.extend(
            names
                .get(field)
                .items()
                .iter()
                .filter_map(|name| label(name, what)),
        );
    }

    let (kind, list_kind) = (names.get("kind"), names.get("listKind"));
    let is_kind = |name: &str| is_label(&name.to_lowercase());
    let hint =
        "use letters, digits and inner hyphens, starting with a letter: 63 at most, with `List`";
    let has_list_kind = !list_kind.text().is_empty();
    if !is_kind(kind.text()) || !(has_list_kind || is_kind(&format!("{}List", kind.text()))) {
        problems.push(kind.invalid("kind", hint));
    } else if has_list_kind && !is_kind(list_kind.text()) {
        problems.push(list_kind.invalid("list kind", hint));
    } else if list_kind.text() == kind.text() {
        problems.push(list_kind.problem("the list kind is the kind", "remove `listKind`"));
    }
}

/// Kubernetes keeps its own domains for APIs that it has reviewed.
fn approval(group: &Located, metadata: &Located) -> Option<Problem> {
    let dotted = format!(".{}", group.text());
    let is_reserved = dotted.ends_with(".k8s.io") || dotted.ends_with(".kubernetes.io");
    let note = metadata.get("annotations").get(APPROVAL).text();
    let is_url = note
        .split_once("://")
        .is_some_and(|(scheme, rest)| !scheme.is_empty() && !rest.is_empty());
    (is_reserved && !is_url && !note.starts_with("unapproved")).then(|| {
        let hint = format!(
            "use your own domain, or set the annotation `{APPROVAL}` to the URL of the \
            API review or to `unapproved`"
        );
        group.problem("the group belongs to Kubernetes", hint)
    })
}

fn check_metadata(metadata: &Located, problems: &mut Vec<Problem>) {
    let hint = "use at most 63 letters and digits, with `-`, `_` or `.` inside; a key may start with a domain and `/`";
    for (key, value) in metadata.get("labels").members() {
        if !is_key(key) {
            problems.push(value.problem(format!("`{key}` is not a valid label key"), hint));
        } else if !value.text().is_empty() && !is_word(value.text()) {
            problems.push(value.invalid("label value", hint));
        }
    }
    let (annotations, mut size) = (metadata.get("annotations"), 0);
    for (key, value) in annotations.members() {
        size += key.len() + value.text().len();
        if !is_key(&key.to_lowercase()) {
            problems.push(value.problem(format!("`{key}` is not a valid annotation key"), hint));
        }
    }
    if size > APPLY_LIMIT {
        let cause = format!("the annotations are {size} bytes, and the limit is {APPLY_LIMIT}");
        problems.push(annotations.problem(cause, "remove the large ones"));
    }
}

/// A problem unless the string is a DNS label that starts with a letter.
pub(super) fn label(name: &Located, what: &str) -> Option<Problem> {
    let hint =
        "use at most 63 lower-case letters, digits and inner hyphens, starting with a letter";
    (!is_label(name.text())).then(|| name.invalid(what, hint))
}

fn is_label(text: &str) -> bool {
    text.len() <= 63 && text.starts_with(|c: char| c.is_ascii_lowercase()) && is_domain_part(text)
}

pub(super) fn is_domain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_domain_part)
}

fn is_domain_part(text: &str) -> bool {
    is_alphanumeric_around(text, "-") && !text.contains(|c: char| c.is_ascii_uppercase())
}

fn is_key(text: &str) -> bool {
    match text.split_once('/') {
        Some((domain, name)) => is_domain(domain) && is_word(name),
        None => is_word(text),
    }
}

fn is_word(text: &str) -> bool {
    text.len() <= 63 && is_alphanumeric_around(text, "-_.")
}

/// Letters and digits at both ends, and between them also `marks`.
fn is_alphanumeric_around(text: &str, marks: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(plain)
        && text.ends_with(plain)
        && text.chars().all(|c| plain(c) || marks.contains(c))
}
