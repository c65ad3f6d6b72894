//! The server's rules for `metadata`, which are the same whatever a schema says.

use std::sync::LazyLock;

use kubesmith_runtime::{crd::APPLY_LIMIT, schema::Schema};
use serde_json::{Value, json};

use super::{
    At, Report, keywords,
    prune::{fill_defaults, prune},
};
use crate::{names, text::Texts};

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
pub(super) fn decode(metadata: &mut Value, at: &At<'_>, report: &mut Report) {
    prune(&OBJECT_META, metadata, at, report);
    fill_defaults(&OBJECT_META, metadata);
    let failures = keywords::failures(&OBJECT_META, metadata, None, &Texts::default(), at);
    report
        .problems
        .extend(failures.into_iter().map(|(problem, _)| problem));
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
    let prefix = metadata
        .get("generateName")
        .and_then(Value::as_str)
        .filter(|_| !metadata.contains_key("name"));
    // The server cuts the prefix so that five random characters make at most 63.
    let name = prefix.map(|it| it.chars().take(58).collect::<String>() + "xxxxx");
    name.map(|name| metadata.insert("name".to_owned(), name.into()))
        .is_some()
}

/// Checks the metadata of a custom resource.
pub(super) fn check_resource(object: &Value, report: &mut Report) {
    let (metadata, at) = (&object["metadata"], At::Root.field("metadata"));
    let hint = || format!("{DNS_HINT} and dots, at most 253");
    match (metadata["generateName"].as_str(), metadata.get("name")) {
        (Some(prefix), _) if !names::is_dns_subdomain(&names::complete_prefix(prefix)) => {
            report.add(
                &at.field("generateName"),
                "is not the start of a valid name",
                hint(),
            );
        }
        (_, Some(Value::String(name))) if !names::is_dns_subdomain(name) => {
            report.add(&at.field("name"), "is not a valid name", hint())
        }
        (_, None) => report.add(
            &at.field("name"),
            "is required",
            "add it, or `generateName`",
        ),
        _ => {}
    }
    check_common(metadata, &at, report);
}

/// Checks the type and metadata of a value with `x-kubernetes-embedded-resource`.
pub(super) fn check_embedded(resource: &Value, at: &At<'_>, report: &mut Report) {
    let text = |name: &str| resource[name].as_str().unwrap_or_default();
    if text("apiVersion").is_empty() || text("apiVersion").matches('/').count() > 1 {
        report.add(
            &at.field("apiVersion"),
            "is missing or not valid",
            "an embedded resource needs one, such as `apps/v1`",
        );
    }
    if !names::is_dns_1035_label(&text("kind").to_lowercase()) {
        report.add(
            &at.field("kind"),
            "is missing or not valid",
            "an embedded resource needs one, such as `Deployment`",
        );
    }
    let (metadata, at) = (&resource["metadata"], at.field("metadata"));
    for field in ["name", "generateName"] {
        let name = metadata[field].as_str().unwrap_or_default();
        if name.contains(['/', '%']) || (field == "name" && [".", ".."].contains(&name)) {
            report.add(
                &at.field(field),
                "is not a valid name",
                "it cannot be `.` or `..`, nor hold `/` or `%`",
            );
        }
    }
    if metadata["generation"].as_i64().is_some_and(|it| it < 0) {
        report.add(&at.field("generation"), "is negative", "remove it");
    }
    check_common(metadata, &at, report);
}

fn check_common(metadata: &Value, at: &At<'_>, report: &mut Report) {
    if metadata["namespace"]
        .as_str()
        .is_some_and(|it| !it.is_empty() && !names::is_dns_label(it))
    {
        report.add(
            &at.field("namespace"),
            "is not a valid namespace",
            format!("{DNS_HINT}, at most 63"),
        );
    }
    check_labels_and_owners(metadata, at, report);
}

/// Checks labels, annotations, finalizers and owner references.
pub(crate) fn check_labels_and_owners(metadata: &Value, at: &At<'_>, report: &mut Report) {
    let entries = |name: &str| metadata[name].as_object().into_iter().flatten();
    let items = |name: &str| metadata[name].as_array().map_or(&[][..], Vec::as_slice);
    for (key, value) in entries("labels") {
        if !names::is_qualified_name(key) {
            report.add(
                &at.field("labels").field(key),
                "is not a valid label key",
                KEY_HINT,
            );
        } else if !names::is_label_value(value.as_str().unwrap_or_default()) {
            report.add(
                &at.field("labels").field(key),
                "is not a valid label value",
                KEY_HINT,
            );
        }
    }
    let mut size = 0;
    for (key, value) in entries("annotations") {
        size += key.len() + value.as_str().map_or(0, str::len);
        if !names::is_qualified_name(&key.to_lowercase()) {
            report.add(
                &at.field("annotations").field(key),
                "is not a valid annotation key",
                KEY_HINT,
            );
        }
    }
    if size > APPLY_LIMIT {
        report.add(
            &at.field("annotations"),
            format!("has {size} bytes, and the limit is {APPLY_LIMIT}"),
            "remove the large ones",
        );
    }
    check_finalizers(items("finalizers"), &at.field("finalizers"), report);
    check_owners(
        items("ownerReferences"),
        &at.field("ownerReferences"),
        report,
    );
}

fn check_finalizers(finalizers: &[Value], at: &At<'_>, report: &mut Report) {
    for (index, finalizer) in finalizers.iter().enumerate() {
        if finalizer
            .as_str()
            .is_some_and(|it| !names::is_qualified_name(it))
        {
            report.add(&at.index(index), "is not a valid finalizer", KEY_HINT);
        }
    }
    if ["orphan", "foregroundDeletion"]
        .iter()
        .all(|name| finalizers.iter().any(|it| it == name))
    {
        report.add(
            at,
            "has both `orphan` and `foregroundDeletion`",
            "remove one",
        );
    }
}

fn check_owners(owners: &[Value], at: &At<'_>, report: &mut Report) {
    for (index, owner) in owners.iter().enumerate() {
        for field in ["apiVersion", "kind", "name", "uid"] {
            let text = owner[field].as_str().unwrap_or_default();
            let lacks_version =
                field == "apiVersion" && (text.ends_with('/') || text.matches('/').count() > 1);
            if text.is_empty() || lacks_version {
                report.add(
                    &at.index(index).field(field),
                    "is missing or not valid",
                    "copy it from the owner",
                );
            }
        }
        if owner["apiVersion"] == "v1" && owner["kind"] == "Event" {
            report.add(
                &at.index(index),
                "is an Event, which cannot own anything",
                "remove it",
            );
        }
    }
    if owners
        .iter()
        .filter(|owner| owner["controller"] == true)
        .count()
        > 1
    {
        report.add(
            at,
            "has several controllers",
            "set `controller: true` on one owner only",
        );
    }
}
