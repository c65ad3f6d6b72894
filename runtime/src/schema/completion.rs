//! Completes the schemas of generated types once the whole CRD is there. Start at [`complete`].
//!
//! A type cannot see what surrounds it. The keys of a `Vec<Condition>` go on the array, which
//! schemars writes, and an author's flattening, enums, keys and defaults must stay legal around our
//! keywords. So each type leaves a [`note`] in its schema, which this acts on and removes.

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

use super::note::{self, TypeNote};
use super::{ListType, QUANTITY_PATTERN, Schema, Step, copied};

#[inline]
pub(super) fn complete(root: &mut Schema) {
    let mut copied_parts = Vec::new();
    visit(root, false, false, &mut copied_parts);
    copied::write_record(root, &copied_parts);
}

/// Returns the note of the type that `schema` came from, if it is one of ours. `under_rule` says
/// that a CEL rule may read this value. Adds the pointers of the [`copied`] parts to `parts`.
#[inline]
fn visit(
    schema: &mut Schema,
    in_junctor: bool,
    under_rule: bool,
    parts: &mut Vec<String>,
) -> Option<TypeNote> {
    let under_rule = under_rule || !schema.constraints.rules.is_empty();
    if copied::has_copied_description(schema) {
        parts.push(copied::DESCRIPTION.into());
    }
    if copied::has_copied_keywords(schema) {
        parts.push(String::new());
    }
    let (of_type, deferred) = note::take(schema);
    let (mut of_items, mut preserves) = (None, false);
    let (first_inside, mut imported) = (parts.len(), Vec::new());
    let required = schema.required.clone();
    for (step, inner) in schema.children_mut() {
        let first = parts.len();
        let of_inner = visit(inner, in_junctor || step.is_junctor(), under_rule, parts);
        for pointer in &mut parts[first..] {
            pointer.insert_str(0, &step.after(""));
        }
        match step {
            Step::Items => of_items = of_inner,
            // A branch may only constrain, so the enum around it has to keep unknown fields.
            Step::Branch(..) => {
                let is_open = core::mem::take(&mut inner.constraints.preserve_unknown_fields);
                preserves |= is_open;
                if let Some(of_inner) = of_inner.filter(|it| is_open || it.property_count > 0) {
                    // `kube` has moved the fields out. This tells `finish` that it was an object.
                    if inner.required.is_empty() {
                        inner.constraints.min_properties.get_or_insert(0);
                    }
                    imported.extend(of_inner.imported);
                }
            }
            // schemars cannot show that a value without a type is in an `Option`.
            Step::Property(name) if of_inner.is_some() && inner.int_or_string => {
                inner.nullable |=
                    !inner.has("default") && !required.iter().any(|other| other == name);
            }
            _ => {}
        }
    }
    schema.constraints.preserve_unknown_fields |= preserves;
    match &of_type {
        Some(note) if !note.imported.is_empty() && !in_junctor && stands_alone(schema, note) => {
            parts.truncate(first_inside);
            parts.push(String::new());
        }
        Some(note) if !in_junctor => imported.extend_from_slice(&note.imported),
        _ => {}
    }
    parts.extend(imported.iter().map(|name| Step::Property(name).after("")));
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

/// Whether nothing of the author's is flattened into the type's schema.
#[inline]
fn stands_alone(schema: &Schema, of_type: &TypeNote) -> bool {
    of_type.property_count == schema.children().len() && !schema.has("additionalProperties")
}

/// Gives a list of one of our types its usual keys, unless the author chose a list type or keys,
/// and makes the items fit the keys.
#[inline]
fn give_keys(list: &mut Schema, of_items: &TypeNote, under_rule: bool) {
    let is_undecided = list.list_keys.is_empty()
        && !list.constraints.preserve_unknown_fields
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
        let is_optional = !items.requires(key);
        if let Some(property) = items.properties.get_mut(key) {
            property.nullable = false;
            match default(key) {
                Some(value) if is_optional => property.constraints.default = Some(value.clone()),
                None if is_optional && !property.has("default") => items.required.push(key.clone()),
                _ => {}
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
