//! What a generated type tells [`completion`](super::completion), which runs later on the whole CRD.
//!
//! A note has to travel inside the schema. It is JSON text in `$comment`, which every reader of
//! JSON Schema ignores, so it does no harm where nothing comes to remove it.

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

use super::Schema;
use super::render::{Object, put, this_or_empty};
use crate::descriptor::{Descriptor, Origin, Shape, Storage};

const COMMENT: &str = "$comment";
const PREFIX: &str = "for kubesmith::schema::complete: ";

/// What completion needs to know about the type that a schema came from.
pub(super) struct TypeNote {
    /// A schema with another number of properties is that of a struct it is flattened into.
    pub property_count: usize,
    pub has_map_type: bool,
    /// The keys by which upstream's lists of this type merge.
    pub usual_keys: Vec<String>,
    /// The defaults of those keys, by name.
    pub key_defaults: Value,
    /// The optional fields that Rust holds as a plain `String`, and so always writes.
    pub always_written: Vec<String>,
    /// For a resource, the patterns of `apiVersion` and `kind`, by name.
    pub type_meta: Value,
}

/// Notes what the type is.
#[inline]
pub(super) fn describe_type(schema: &mut Object, descriptor: &Descriptor<'_>) {
    let (mut keys, mut defaults, mut written) = (Vec::new(), Object::new(), Vec::new());
    for key in descriptor.usual_keys {
        keys.push(Value::from(key.name));
        if let Some(default) = key.default {
            put(&mut defaults, key.name, default.to_json());
        }
    }
    for field in descriptor.fields {
        if descriptor.origin == Origin::Kubernetes
            && !field.required
            && field.storage == Storage::Plain
            && matches!(field.node.shape, Shape::String)
        {
            written.push(Value::from(field.name));
        }
    }
    let mut type_meta = Object::new();
    if let Some(meta) = descriptor.type_meta
        && descriptor.origin != Origin::Crd
    {
        for (name, value) in [("apiVersion", meta.api_version), ("kind", meta.kind)] {
            put(&mut type_meta, name, this_or_empty(value).into());
        }
    }
    let properties = schema.get("properties").and_then(Value::as_object);
    let count = properties.map_or(0, Object::len);
    add(schema, "type", "properties", count.into());
    for (name, value) in [
        ("hasMapType", descriptor.map_type.is_some().into()),
        ("usualKeys", Value::Array(keys)),
        ("keyDefaults", Value::Object(defaults)),
        ("alwaysWritten", Value::Array(written)),
        ("typeMeta", Value::Object(type_meta)),
    ] {
        add(schema, "type", name, value);
    }
}

/// Keeps a keyword out of sight until `kube` has rewritten the schema.
#[inline]
pub(super) fn defer(schema: &mut Object, keyword: &str, value: Value) {
    add(schema, "deferred", keyword, value);
}

#[inline]
fn add(schema: &mut Object, part: &str, name: &str, value: Value) {
    let mut note = schema.get(COMMENT).and_then(parse).unwrap_or_default();
    note[part][name] = value;
    put(schema, COMMENT, format!("{PREFIX}{note}").into());
}

#[inline]
fn parse(comment: &Value) -> Option<Value> {
    comment.as_str()?.strip_prefix(PREFIX)?.parse().ok()
}

/// Removes the note from a schema. Returns what it says of the type, and the deferred keywords.
#[inline]
pub(super) fn take(schema: &mut Schema) -> (Option<TypeNote>, Object) {
    let Some(Value::Object(mut note)) = parse(schema.constraints.verbatim(COMMENT)) else {
        return (None, Object::new());
    };
    schema.constraints.verbatim.remove(COMMENT);
    let names = |list: &Value| -> Vec<String> {
        let items = list.as_array().into_iter().flatten();
        items.filter_map(Value::as_str).map(String::from).collect()
    };
    let of_type = note.get("type").map(|facts| TypeNote {
        property_count: facts["properties"].as_u64().unwrap_or(0) as usize,
        has_map_type: facts["hasMapType"] == true,
        usual_keys: names(&facts["usualKeys"]),
        key_defaults: facts["keyDefaults"].clone(),
        always_written: names(&facts["alwaysWritten"]),
        type_meta: facts["typeMeta"].clone(),
    });
    match note.remove("deferred") {
        Some(Value::Object(deferred)) => (of_type, deferred),
        _ => (of_type, Object::new()),
    }
}
