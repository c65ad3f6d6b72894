//! Mends what a type cannot see from inside its own schema, once the whole CRD is there.
//!
//! A `Vec<Condition>` needs its keys on the array, which is schemars' to write. `kube` rewrites the
//! `oneOf` of an imported type until it says something else. An author's flattening, enums, keys
//! and defaults must stay legal around our keywords. `#[derive(CustomResource)]` offers no hook, so
//! the first of our types that a generator meets appends one transform to it, and each leaves a
//! [`tag`] for that transform to act on and remove.

mod lists;
pub(super) mod tag;

use alloc::{boxed::Box, format};

use schemars::SchemaGenerator;
use schemars::transform::Transform;
use serde_json::Value;

use super::QUANTITY_PATTERN;
use super::render::VERBATIM;
use crate::crd::node::{self, MAP_TYPE, PRESERVE, Step, VALIDATIONS};

#[derive(Clone)]
struct LastPass;

/// Whether the last pass will run on what this generator makes.
#[inline]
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

impl Transform for LastPass {
    #[inline]
    fn transform(&mut self, schema: &mut schemars::Schema) {
        if let Some(root) = schema.pointer_mut("") {
            mend(root, false, false);
        }
    }
}

/// Returns the schema's tag, or `null`. `under_rule` says that a CEL rule may read this value.
#[inline]
fn mend(schema: &mut Value, in_branch: bool, under_rule: bool) -> Value {
    let under_rule = under_rule || node::is_set(schema, VALIDATIONS);
    lists::forbid_null_times(schema);
    let (mut item_tag, mut preserves) = (Value::Null, false);
    for (step, inner) in node::subschemas_mut(schema) {
        let tag = mend(inner, in_branch || step.is_junctor(), under_rule);
        match step {
            Step::Items => item_tag = tag,
            // A variant may only constrain. What it keeps, the enum must.
            Step::Branch(..) => preserves |= !take(inner, PRESERVE).is_null(),
            _ => {}
        }
    }
    if preserves {
        node::set(schema, PRESERVE, Value::Bool(true));
    }
    if !in_branch && !item_tag.is_null() {
        lists::give_keys(schema, &item_tag, under_rule);
    }
    if let Value::Object(verbatim) = take(schema, VERBATIM) {
        for (keyword, value) in verbatim {
            node::set(schema, &keyword, value);
        }
    }
    if let Some(default) = schema.get("default").cloned() {
        admit_empty_quantities(schema, &default);
    }

    let mut tag = take(schema, tag::TAG);
    if tag.is_null() {
        return tag;
    }
    if in_branch {
        node::remove(schema, "nullable");
    } else {
        for name in ["apiVersion", "kind"] {
            if let Some(property) = property(schema, name)
                && !tag[name].is_null()
                && property["pattern"].is_null()
            {
                node::set(property, "pattern", tag[name].clone());
            }
        }
    }
    // What holds for a type by itself does not hold for one that it is flattened into.
    if in_branch || tag[tag::PROPERTIES] != tag::property_count(schema.get("properties")) {
        node::remove(&mut tag, tag::USUAL_KEYS);
        if tag[tag::HAS_MAP_TYPE] == true {
            node::remove(schema, MAP_TYPE);
        }
    }
    tag
}

/// `Quantity::default()` is empty text, and a server refuses a CRD whose default breaks a pattern.
#[inline]
fn admit_empty_quantities(schema: &mut Value, default: &Value) {
    if default == "" && schema["pattern"] == QUANTITY_PATTERN {
        node::set(schema, "pattern", format!("^$|{QUANTITY_PATTERN}").into());
    }
    for (step, inner) in node::subschemas_mut(schema) {
        match (step, default) {
            (Step::Property(name), Value::Object(members)) if members.contains_key(name) => {
                admit_empty_quantities(inner, &default[name]);
            }
            (Step::Items, Value::Array(items)) => {
                for item in items {
                    admit_empty_quantities(inner, item);
                }
            }
            (Step::Values, Value::Object(members)) => {
                for member in members.values() {
                    admit_empty_quantities(inner, member);
                }
            }
            _ => {}
        }
    }
}

#[inline]
fn property<'a>(schema: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    schema.get_mut("properties")?.get_mut(name)
}

#[inline]
fn take(schema: &mut Value, keyword: &str) -> Value {
    match schema {
        Value::Object(keywords) => keywords.remove(keyword).unwrap_or_default(),
        _ => Value::Null,
    }
}
