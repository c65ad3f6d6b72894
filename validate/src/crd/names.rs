//! The server's rules for a CRD's group, names and metadata.

use super::located::Located;
use crate::{
    Problem,
    names::{is_dns_1035_label, is_dns_subdomain},
    object::{At, metadata::check_labels_and_owners},
};

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(super) fn check(crd: &Located, problems: &mut Vec<Problem>) {
    let (spec, metadata) = (crd.get("spec"), crd.get("metadata"));
    let (group, names) = (spec.get("group"), spec.get("names"));
    if !is_dns_subdomain(group.text()) || !group.text().contains('.') {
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

    let name = metadata.get("name");
    let expected = format!("{}.{}", names.get("plural").text(), group.text());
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
    check_labels_and_owners(metadata.value, &At::Root.field("metadata"), problems);
}

fn check_names(names: &Located, problems: &mut Vec<Problem>) {
    problems.extend(label(&names.get("plural"), "plural"));
    if !names.get("singular").text().is_empty() {
        problems.extend(label(&names.get("singular"), "singular"));
    }
    for (field, what) in [("shortNames", "short name"), ("categories", "category")] {
        for name in names.get(field).items() {
            problems.extend(label(&name, what));
        }
    }

    let (kind, list_kind) = (names.get("kind"), names.get("listKind"));
    let is_kind = |name: &str| is_dns_1035_label(&name.to_lowercase());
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

/// A problem unless the string is a DNS label that starts with a letter.
pub(super) fn label(name: &Located, what: &str) -> Option<Problem> {
    let hint =
        "use at most 63 lower-case letters, digits and inner hyphens, starting with a letter";
    (!is_dns_1035_label(name.text())).then(|| name.invalid(what, hint))
}
