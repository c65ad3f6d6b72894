//! Completes the schemas of generated types once the whole CRD is there. Start at [`complete`].
//!
//! A type cannot see what surrounds it. The keys of a `Vec<Condition>` go on the array, which
//! schemars writes, and an author's flattening, enums, keys and defaults must stay legal around our
//! keywords. So each type leaves a [`note`] in its schema, which this acts on and removes.

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

use super::note::{self, TypeNote};
use super::{ListType, QUANTITY_PATTERN, Schema, Step};

#[inline]
pub(super) fn complete(root: &mut Schema) {
    visit(root, false, false);
}

/// Returns the note of the type that `schema` came from, if it is one of ours. `under_rule` says
/// that a CEL rule may read this value.
#[inline]
fn visit(schema: &mut Schema, in_junctor: bool, under_rule: bool) -> Option<TypeNote> {
    let under_rule = under_rule || !schema.constraints.rules.is_empty();
    let (of_type, deferred) = note::take(schema);
    let (mut of_items, mut preserves) = (None, false);
    for (step, inner) in schema.children_mut() {
        let of_inner = visit(inner, in_junctor || step.is_junctor(), under_rule);
        match step {
            Step::Items => of_items = of_inner,
            // A branch may only constrain, so the enum around it has to keep unknown fields.
            Step::Branch(..) => {
                preserves |= core::mem::take(&mut inner.constraints.preserve_unknown_fields);
            }
            _ => {}
        }
    }
    schema.constraints.preserve_unknown_fields |= preserves;
    forbid_null_times(schema);
    if let Some(of_items) = of_items.filter(|_| !in_junctor) {
        give_keys(schema, &of_items, under_rule);
    }
    for (keyword, value) in deferred {
        schema.set(keyword, value);
    }
    if let Some(default) = schema.constraints.default.clone() {
        admit_empty_quantities(schema, &default);
    }

    let mut of_type = of_type?;
    schema.nullable &= !in_junctor;
    for name in ["apiVersion", "kind"] {
        if let Some(property) = schema.properties.get_mut(name)
            && let Some(pattern) = of_type.type_meta[name].as_str()
            && !in_junctor
            && property.constraints.pattern.is_empty()
        {
            property.constraints.pattern = pattern.into();
        }
    }
    // What holds for a type by itself does not hold for a struct that it is flattened into.
    if in_junctor || of_type.property_count != schema.properties.len() {
        of_type.usual_keys.clear();
        schema.map_type = schema.map_type.filter(|_| !of_type.has_map_type);
    }
    Some(of_type)
}

/// Gives a list of one of our types its usual keys, unless the author chose a list type or keys,
/// and makes the items fit the keys.
#[inline]
fn give_keys(list: &mut Schema, of_items: &TypeNote, under_rule: bool) {
    let is_undecided = list.list_keys.is_empty()
        && (list.list_type == Some(ListType::Map) || !list.has(super::LIST_TYPE));
    let Some(items) = &mut list.items else { return };
    let default = |key: &str| of_items.key_defaults.get(key);
    // A key needs a value. And a rule's cost goes by how many of the smallest items fit a request.
    for name in &of_items.always_written {
        if (under_rule || (list.list_keys.contains(name) && default(name).is_none()))
            && !items.requires(name)
            && let Some(property) = items.properties.get_mut(name)
        {
            property.nullable = false;
            items.required.push(name.clone());
        }
    }
    // The author may have taken a key's field out, or made it optional.
    let can_be_key = |key: &String| {
        items.properties.contains_key(key) && (items.requires(key) || default(key).is_some())
    };
    let usual = &of_items.usual_keys;
    if is_undecided && !items.nullable && !usual.is_empty() && usual.iter().all(can_be_key) {
        (list.list_type, list.list_keys) = (Some(ListType::Map), usual.clone());
    }
    for key in &list.list_keys {
        let default = default(key).filter(|_| !items.requires(key));
        if let Some(property) = items.properties.get_mut(key) {
            property.nullable = false;
            if default.is_some() {
                property.constraints.default = default.cloned();
            }
        }
    }
}

/// Our times are nullable wherever they stand, but a key or an item of a set may not be.
#[inline]
fn forbid_null_times(list: &mut Schema) {
    let Some(items) = &mut list.items else { return };
    let forbid = |schema: &mut Schema| {
        schema.nullable &= schema.constraints.pattern != super::render::TIME_PATTERN;
    };
    if list.list_type == Some(ListType::Set) {
        forbid(items);
    }
    for key in &list.list_keys {
        if let Some(property) = items.properties.get_mut(key) {
            forbid(property);
        }
    }
}

/// `Quantity::default()` is empty text, and a server refuses a CRD whose default breaks a pattern.
#[inline]
fn admit_empty_quantities(schema: &mut Schema, default: &Value) {
    if default == "" && schema.constraints.pattern == QUANTITY_PATTERN {
        schema.constraints.pattern = format!("^$|{QUANTITY_PATTERN}");
    }
    for (step, inner) in schema.children_mut() {
        let parts: Vec<&Value> = match (step, default) {
            (Step::Property(name), _) => default.get(name).into_iter().collect(),
            (Step::Items, Value::Array(items)) => items.iter().collect(),
            (Step::Values, Value::Object(members)) => members.values().collect(),
            _ => continue,
        };
        for part in parts {
            admit_empty_quantities(inner, part);
        }
    }
}
