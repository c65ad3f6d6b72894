//! What a generated type tells [`completion`](super::completion), which runs later on the whole CRD.
//!
//! A note has to travel inside the schema. It is JSON text in `$comment`, which every reader of
//! JSON Schema ignores, so it does no harm where nothing comes to remove it.

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

use super::render::{Object, put, this_or_empty};
use super::{JOINS_DOC_LINES, Schema};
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
    /// The fields of a type that comes from a CRD or an OpenAPI document.
    pub imported: Vec<String>,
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
    let is_imported = descriptor.origin != Origin::Kubernetes;
    let imported = properties.filter(|_| is_imported).into_iter().flatten();
    let imported = imported.map(|(name, _)| name.as_str()).collect();
    let mut facts = Object::new();
    for (name, value) in [
        ("properties", count.into()),
        ("imported", imported),
        ("hasMapType", descriptor.map_type.is_some().into()),
        ("usualKeys", Value::Array(keys)),
        ("keyDefaults", Value::Object(defaults)),
        ("alwaysWritten", Value::Array(written)),
        ("typeMeta", Value::Object(type_meta)),
    ] {
        put(&mut facts, name, value);
    }
    edit(schema, &mut |note| {
        note["type"] = core::mem::take(&mut facts).into()
    });
}

/// Notes a description that could be taken for the author's markers. It is noted by its text,
/// because a field's doc comment may replace it.
#[inline]
pub(super) fn describe_text(schema: &mut Object, description: &str) {
    let may_be_marker = |(at, _): (usize, &str)| {
        let before =
            description[..at].trim_end_matches(|it: char| it != '\n' && it.is_whitespace());
        (JOINS_DOC_LINES || before.is_empty() || before.ends_with('\n'))
            && description[at + 1..].starts_with(|it: char| it.is_ascii_alphabetic())
    };
    if description.match_indices('+').any(may_be_marker) {
        edit(schema, &mut |note| note["description"] = description.into());
    }
}

/// Keeps a keyword out of sight until `kube` has rewritten the schema.
#[inline]
pub(super) fn defer(schema: &mut Object, keyword: &str, value: Value) {
    edit(schema, &mut |note| {
        note["deferred"][keyword] = value.clone()
    });
}

#[inline]
pub(super) fn set(schema: &mut Schema, part: &str, mut value: Value) {
    edit(&mut schema.constraints.verbatim, &mut |note| {
        note[part] = value.take()
    });
}

/// The note of a schema, or `null`.
#[inline]
pub(super) fn read(schema: &Schema) -> Value {
    parse(schema.constraints.verbatim(COMMENT)).unwrap_or_default()
}

/// Removes the note of a schema, and returns it or `null`.
#[inline]
pub(super) fn remove(schema: &mut Schema) -> Value {
    let note = read(schema);
    if !note.is_null() {
        schema.constraints.verbatim.remove(COMMENT);
    }
    note
}

#[inline]
fn edit(schema: &mut Object, change: &mut dyn FnMut(&mut Value)) {
    let mut note = schema.get(COMMENT).and_then(parse).unwrap_or_default();
    change(&mut note);
    put(schema, COMMENT, format!("{PREFIX}{note}").into());
}

#[inline]
fn parse(comment: &Value) -> Option<Value> {
    let note = comment.as_str()?.strip_prefix(PREFIX)?.parse().ok();
    note.filter(Value::is_object)
}

/// Removes the note from a schema. Returns what it says of the type, and the deferred keywords.
#[inline]
pub(super) fn take(schema: &mut Schema) -> (Option<TypeNote>, Object) {
    let Value::Object(mut note) = remove(schema) else {
        return (None, Object::new());
    };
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
        imported: names(&facts["imported"]),
    });
    match note.remove("deferred") {
        Some(Value::Object(deferred)) => (of_type, deferred),
        _ => (of_type, Object::new()),
    }
}
