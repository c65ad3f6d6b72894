//! Mends what a type cannot see from inside its own schema, once the whole CRD is there.
//!
//! A `Vec<Condition>` needs its keys on the array, which is schemars' to write. `kube` rewrites the
//! `oneOf` of an imported type until it says something else. `#[serde(flatten)]` would spread an
//! atomic struct's map type over its host. `#[derive(CustomResource)]` offers no hook, so the first
//! of our types that a generator meets appends one transform to it, and each leaves a tag for that
//! transform to act on and remove.

use alloc::{boxed::Box, vec::Vec};

use schemars::SchemaGenerator;
use schemars::transform::Transform;
use serde_json::Value;

use super::render::{Schema, VERBATIM, put, set_keys};
use crate::descriptor::{Descriptor, Key, Literal};

const TAG: &str = "x-kubesmith-tag";
const KEYS: &str = "x-kubernetes-list-map-keys";

#[derive(Clone)]
struct LastPass;

/// Whether the last pass will run on what this generator makes.
pub(super) fn install(generator: &mut SchemaGenerator) -> bool {
    let settings = generator.settings();
    if settings.transforms.iter().any(|pass| pass.is::<LastPass>()) {
        return true;
    }
    // A generator's settings are fixed, so it has to be replaced. One that makes a CRD has no
    // definitions to lose, since a CRD cannot hold a `$ref`.
    let makes_crd = settings.meta_schema.is_none() && !settings.transforms.is_empty();
    if !makes_crd || !generator.definitions().is_empty() {
        return false;
    }
    let mut settings = settings.clone();
    settings.transforms.push(Box::new(LastPass));
    *generator = SchemaGenerator::new(settings);
    true
}

/// Leaves `[number of properties, is atomic, [key, default]...]` in the schema.
pub(super) fn tag(schema: &mut Schema, descriptor: &Descriptor<'_>) {
    let mut tag = Vec::from([
        Value::from(property_count(schema)),
        Value::Bool(descriptor.map_type.is_some()),
    ]);
    for key in descriptor.usual_keys {
        let default = key.default.map_or(Value::Null, Literal::to_json);
        tag.push(Value::Array(Vec::from([Value::from(key.name), default])));
    }
    put(schema, TAG, Value::Array(tag));
}

impl Transform for LastPass {
    fn transform(&mut self, schema: &mut schemars::Schema) {
        if let Some(schema) = schema.as_object_mut() {
            mend(schema, false);
        }
    }
}

/// Returns the schema's tag, if the schema is still that of the tagged type alone.
fn mend(schema: &mut Schema, in_branch: bool) -> Vec<Value> {
    for (keyword, value) in schema.iter_mut() {
        match (keyword.as_str(), value) {
            ("additionalProperties", Value::Object(member)) => drop(mend(member, in_branch)),
            ("properties", Value::Object(properties)) => {
                for property in properties.values_mut() {
                    if let Value::Object(property) = property {
                        mend(property, in_branch);
                    }
                }
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => {
                for branch in branches {
                    if let Value::Object(branch) = branch {
                        mend(branch, true);
                    }
                }
            }
            _ => {}
        }
    }
    if let Some(Value::Object(items)) = schema.get_mut("items") {
        let nullable = items.contains_key("nullable");
        let tag = mend(items, in_branch);
        let list_type = schema.get("x-kubernetes-list-type").and_then(Value::as_str);
        if !nullable && !in_branch && matches!(list_type, None | Some("map")) {
            give_usual_keys(schema, &tag);
        }
    }
    if let Some(Value::Object(verbatim)) = schema.remove(VERBATIM) {
        for (keyword, value) in verbatim {
            schema.insert(keyword, value);
        }
    }

    let Some(Value::Array(tag)) = schema.remove(TAG) else {
        return Vec::new();
    };
    if in_branch {
        schema.remove("nullable");
    } else if tag.first() == Some(&Value::from(property_count(schema))) {
        return tag;
    }
    if tag.get(1) == Some(&Value::Bool(true)) {
        schema.remove("x-kubernetes-map-type");
    }
    Vec::new()
}

fn give_usual_keys(array: &mut Schema, item_tag: &[Value]) {
    let mut keys = Vec::new();
    for key in item_tag {
        if let Some(name) = key.get(0).and_then(Value::as_str) {
            let default = match key.get(1) {
                Some(Value::String(text)) => Some(Literal::Str(text)),
                Some(Value::Bool(value)) => Some(Literal::Bool(*value)),
                other => other.and_then(Value::as_i64).map(Literal::Int),
            };
            keys.push(Key { name, default });
        }
    }
    // Keys that the author chose stand. Those that are usual ones still need mending in the items.
    if let Some(Value::Array(chosen)) = array.get(KEYS).cloned() {
        keys.retain(|key| chosen.contains(&Value::from(key.name)));
        if !keys.is_empty() {
            set_keys(array, &keys, true);
            put(array, KEYS, Value::Array(chosen));
        }
    } else if !keys.is_empty() {
        set_keys(array, &keys, true);
    }
}

fn property_count(schema: &Schema) -> usize {
    match schema.get("properties") {
        Some(Value::Object(properties)) => properties.len(),
        _ => 0,
    }
}
