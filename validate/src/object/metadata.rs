//! The server's rules for `metadata`, which are the same whatever a schema says.

use std::sync::LazyLock;

use kubesmith_runtime::{crd::APPLY_LIMIT, schema::Schema};
use serde_json::{Value, json};

use super::{
    At, keywords,
    prune::{fill_defaults, prune},
};
use crate::{Problem, names, text::Texts};

const DNS_HINT: &str = "use lower-case letters, digits and inner hyphens";
const KEY_HINT: &str = "use at most 63 letters and digits, with `-`, `_` or `.` inside; a key may start with a domain and `/`";

/// The fields of `ObjectMeta`. The default of a map's value or a list's item is what Go reads `null` as.
static OBJECT_META: LazyLock<Schema> = LazyLock::new(|| {
    let [string, integer, boolean] =
        ["string", "integer", "boolean"].map(|it| json!({ "type": it }));
    let time = json!({ "type": "string", "format": "date-time" });
    let text = json!({ "type": "string", "default": "" });
    let map = json!({ "type": "object", "additionalProperties": text });
    let list = |fields: Value| json!({ "type": "array", "items": { "type": "object", "default": {}, "properties": fields } });
    let owners = list(json!({
        "apiVersion": string, "kind": string, "name": string, "uid": string,
        "controller": boolean, "blockOwnerDeletion": boolean,
    }));
    let managers = list(json!({
        "manager": string, "operation": string, "apiVersion": string, "time": time, "subresource": string,
        "fieldsType": string, "fieldsV1": { "x-kubernetes-preserve-unknown-fields": true },
    }));
    Schema::from(json!({ "type": "object", "default": {}, "properties": {
        "name": string, "generateName": string, "namespace": string,
        "selfLink": string, "uid": string, "resourceVersion": string, "generation": integer,
        "creationTimestamp": time, "deletionTimestamp": time, "deletionGracePeriodSeconds": integer,
        "labels": map, "annotations": map, "finalizers": { "type": "array", "items": text },
        "ownerReferences": owners, "managedFields": managers,
    } }))
});

/// Reads `metadata` as Go's struct does: it checks fields and types, and drops what is empty.
pub(super) fn decode(metadata: &mut Value, at: &At<'_>, problems: &mut Vec<Problem>) {
    prune(&OBJECT_META, metadata, at, problems);
    fill_defaults(&OBJECT_META, metadata);
    let failures = keywords::failures(&OBJECT_META, metadata, None, &Texts::default(), at);
    problems.extend(failures.into_iter().map(|(problem, _)| problem));
    if let Value::Object(members) = metadata {
        members.retain(|name, value| match value {
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(entries) => !entries.is_empty(),
            _ => name != "generation" || *value != 0,
        });
    }
}

/// Clears the namespace of a cluster-scoped object, and gives one that has only `generateName` a
/// name, as rules may read it. Says whether it did the latter.
pub(super) fn prepare(object: &mut Value, is_namespaced: bool) -> bool {
    let Some(Value::Object(metadata)) = object.get_mut("metadata") else {
        return false;
    };
    if !is_namespaced {
        metadata.remove("namespace");
    }
    let (None, Some(Value::String(prefix))) = (metadata.get("name"), metadata.get("generateName"))
    else {
        return false;
    };
    // The server cuts the prefix so that five random characters make at most 63.
    let name = prefix.chars().take(58).collect::<String>() + "xxxxx";
    metadata.insert("name".to_owned(), name.into());
    true
}

/// Checks the metadata of a custom resource.
pub(super) fn check_resource(object: &Value, problems: &mut Vec<Problem>) {
    let (metadata, at) = (&object["metadata"], At::Root.field("metadata"));
    let hint = || format!("{DNS_HINT} and dots, at most 253");
    match (metadata["generateName"].as_str(), metadata.get("name")) {
        (Some(prefix), _) if !names::is_dns_subdomain(&names::complete_prefix(prefix)) => {
            let at = at.field("generateName");
            problems.push(at.problem("is not the start of a valid name", hint()));
        }
        (_, Some(Value::String(name))) if !names::is_dns_subdomain(name) => {
            problems.push(at.field("name").problem("is not a valid name", hint()));
        }
        (_, None) => {
            let hint = "add it, or `generateName`";
            problems.push(at.field("name").problem("is required", hint));
        }
        _ => {}
    }
    check_common(metadata, &at, problems);
}

/// Checks the type and metadata of a value with `x-kubernetes-embedded-resource`.
pub(super) fn check_embedded(resource: &Value, at: &At<'_>, problems: &mut Vec<Problem>) {
    let invalid = |field: &str, example: &str| {
        let hint = format!("an embedded resource needs one, such as `{example}`");
        at.field(field).problem("is missing or not valid", hint)
    };
    let api_version = text(&resource["apiVersion"]);
    if api_version.is_empty() || api_version.matches('/').count() > 1 {
        problems.push(invalid("apiVersion", "apps/v1"));
    }
    if !names::is_dns_1035_label(&text(&resource["kind"]).to_lowercase()) {
        problems.push(invalid("kind", "Deployment"));
    }
    let (metadata, at) = (&resource["metadata"], at.field("metadata"));
    for field in ["name", "generateName"] {
        let name = text(&metadata[field]);
        if name.contains(['/', '%']) || (field == "name" && [".", ".."].contains(&name)) {
            let hint = "it cannot be `.` or `..`, nor hold `/` or `%`";
            problems.push(at.field(field).problem("is not a valid name", hint));
        }
    }
    if metadata["generation"].as_i64().is_some_and(|it| it < 0) {
        problems.push(at.field("generation").problem("is negative", "remove it"));
    }
    check_common(metadata, &at, problems);
}

fn check_common(metadata: &Value, at: &At<'_>, problems: &mut Vec<Problem>) {
    let namespace = text(&metadata["namespace"]);
    if !namespace.is_empty() && !names::is_dns_label(namespace) {
        let (at, hint) = (at.field("namespace"), format!("{DNS_HINT}, at most 63"));
        problems.push(at.problem("is not a valid namespace", hint));
    }
    check_labels_and_owners(metadata, at, problems);
}

/// Checks labels, annotations, finalizers and owner references.
pub(crate) fn check_labels_and_owners(metadata: &Value, at: &At<'_>, problems: &mut Vec<Problem>) {
    let entries = |name: &str| metadata[name].as_object().into_iter().flatten();
    let items = |name: &str| metadata[name].as_array().map_or(&[][..], Vec::as_slice);
    let (labels, annotations) = (at.field("labels"), at.field("annotations"));
    for (key, value) in entries("labels") {
        let at = labels.field(key);
        if !names::is_qualified_name(key) {
            problems.push(at.problem("is not a valid label key", KEY_HINT));
        } else if !names::is_label_value(text(value)) {
            problems.push(at.problem("is not a valid label value", KEY_HINT));
        }
    }
    let mut size = 0;
    for (key, value) in entries("annotations") {
        size += key.len() + text(value).len();
        if !names::is_qualified_name(&key.to_lowercase()) {
            let at = annotations.field(key);
            problems.push(at.problem("is not a valid annotation key", KEY_HINT));
        }
    }
    if size > APPLY_LIMIT {
        let cause = format!("has {size} bytes, and the limit is {APPLY_LIMIT}");
        problems.push(annotations.problem(cause, "remove the large ones"));
    }
    check_finalizers(items("finalizers"), &at.field("finalizers"), problems);
    check_owners(
        items("ownerReferences"),
        &at.field("ownerReferences"),
        problems,
    );
}

fn check_finalizers(finalizers: &[Value], at: &At<'_>, problems: &mut Vec<Problem>) {
    for (index, finalizer) in finalizers.iter().enumerate() {
        if let Value::String(name) = finalizer
            && !names::is_qualified_name(name)
        {
            let at = at.index(index);
            problems.push(at.problem("is not a valid finalizer", KEY_HINT));
        }
    }
    let has = |name: &str| finalizers.iter().any(|it| it == name);
    if has("orphan") && has("foregroundDeletion") {
        problems.push(at.problem("has both `orphan` and `foregroundDeletion`", "remove one"));
    }
}

fn check_owners(owners: &[Value], at: &At<'_>, problems: &mut Vec<Problem>) {
    for (index, owner) in owners.iter().enumerate() {
        let at = at.index(index);
        for field in ["apiVersion", "kind", "name", "uid"] {
            let (text, at) = (text(&owner[field]), at.field(field));
            let lacks_version =
                field == "apiVersion" && (text.ends_with('/') || text.matches('/').count() > 1);
            if text.is_empty() || lacks_version {
                problems.push(at.problem("is missing or not valid", "copy it from the owner"));
            }
        }
        if owner["apiVersion"] == "v1" && owner["kind"] == "Event" {
            problems.push(at.problem("is an Event, which cannot own anything", "remove it"));
        }
    }
    let controllers = owners.iter().filter(|owner| owner["controller"] == true);
    if controllers.count() > 1 {
        let hint = "set `controller: true` on one owner only";
        problems.push(at.problem("has several controllers", hint));
    }
}

/// The string, or an empty one for any other value.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
