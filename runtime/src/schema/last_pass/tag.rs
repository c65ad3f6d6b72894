//! What a type tells the last pass about itself. It is JSON, as it travels inside the schema.

use alloc::vec::Vec;

use serde_json::Value;

use crate::descriptor::{Descriptor, Origin, Shape, Storage};
use crate::schema::render::{Schema, put, this_or_empty};

/// The keyword that holds a tag: an object with the members below and, for a resource, the
/// patterns of its `apiVersion` and `kind` under those names.
pub(super) const TAG: &str = "x-kubesmith-tag";
/// How many properties the type has. A schema with more is that of a host it is flattened into.
pub(super) const PROPERTIES: &str = "properties";
pub(super) const HAS_MAP_TYPE: &str = "hasMapType";
/// The names of a type's usual keys.
pub(super) const USUAL_KEYS: &str = "usualKeys";
/// The defaults of those keys, by name.
pub(super) const DEFAULTS: &str = "defaults";
/// The names of the optional fields that Rust holds as a plain `String`.
pub(super) const ALWAYS_WRITTEN: &str = "alwaysWritten";

#[inline]
pub(in crate::schema) fn attach(schema: &mut Schema, descriptor: &Descriptor<'_>) {
    let (mut keys, mut defaults, mut written) = (Vec::new(), Schema::new(), Vec::new());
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

    let mut tag = Schema::new();
    put(
        &mut tag,
        PROPERTIES,
        property_count(schema.get("properties")).into(),
    );
    put(&mut tag, HAS_MAP_TYPE, descriptor.map_type.is_some().into());
    put(&mut tag, USUAL_KEYS, Value::Array(keys));
    put(&mut tag, DEFAULTS, Value::Object(defaults));
    put(&mut tag, ALWAYS_WRITTEN, Value::Array(written));
    if let Some(meta) = descriptor.type_meta
        && descriptor.origin != Origin::Crd
    {
        put(
            &mut tag,
            "apiVersion",
            this_or_empty(meta.api_version).into(),
        );
        put(&mut tag, "kind", this_or_empty(meta.kind).into());
    }
    put(schema, TAG, Value::Object(tag));
}

#[inline]
pub(super) fn property_count(properties: Option<&Value>) -> usize {
    match properties {
        Some(Value::Object(properties)) => properties.len(),
        _ => 0,
    }
}
