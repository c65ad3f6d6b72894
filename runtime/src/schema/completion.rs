//! Completes the schemas of generated types once the whole CRD is there. Start at [`complete`].
//!
//! A type cannot see what surrounds it. The keys of a `Vec<Condition>` go on the array, which
//! schemars writes, and an author's flattening, enums, keys and defaults must stay legal around our
//! keywords. So each type leaves a [`Note`] in its schema, which this acts on and removes.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use serde_json::Value;

use super::render::{TIME_PATTERN, this_or_empty};
use super::{LIST_TYPE, ListType, QUANTITY_PATTERN, Schema, Step, copied, note::Note, record};

#[inline]
pub(super) fn complete(root: &mut Schema) {
    let mut parts = Vec::new();
    visit(root, false, false, &mut parts);
    record::write(root, &parts);
}

/// Returns the note of the type that `schema` came from, if it is one of ours. `under_rule` says
/// that a CEL rule may read this value. Adds the lines for the [`record`] to `parts`.
#[inline]
fn visit(
    schema: &mut Schema,
    in_junctor: bool,
    under_rule: bool,
    parts: &mut Vec<String>,
) -> Option<Box<Note>> {
    let under_rule = under_rule || !schema.constraints.rules.is_empty();
    if copied::has_copied_description(schema) {
        parts.push(record::DESCRIPTION.into());
    }
    let mut note = schema.note.take();
    let (mut of_items, mut preserves) = (None, false);
    let (first_inside, mut imported) = (parts.len(), Vec::new());
    for (step, inner) in schema.children_mut() {
        let first = parts.len();
        let of_inner = visit(inner, in_junctor || step.is_junctor(), under_rule, parts);
        for part in &mut parts[first..] {
            part.insert_str(0, &step.after(""));
        }
        match step {
            Step::Items => of_items = of_inner,
            // A branch may only constrain, so the enum around it has to keep unknown fields.
            Step::Branch(..) => {
                let is_open = core::mem::take(&mut inner.constraints.preserve_unknown_fields);
                preserves |= is_open;
                if let Some(mut of_inner) = of_inner
                    && (is_open || of_inner.property_count > Some(0))
                {
                    // `kube` has moved the fields out. This tells `finish` that it was an object.
                    if inner.required.is_empty() {
                        inner.constraints.min_properties.get_or_insert(0);
                    }
                    imported.append(&mut of_inner.imported);
                }
            }
            _ => {}
        }
    }
    schema.constraints.preserve_unknown_fields |= preserves;
    if let Some(note) = &mut note {
        // Nothing of the author's is flattened into it.
        let stands_alone = note.property_count == Some(schema.children().len() as i64)
            && !schema.has("additionalProperties");
        if note.is_copied || (stands_alone && !note.imported.is_empty() && !in_junctor) {
            parts.truncate(first_inside);
            parts.push(String::new());
        } else if !in_junctor {
            imported.append(&mut note.imported);
        }
        if note.is_set && !schema.has(LIST_TYPE) {
            parts.push(record::SET.into());
        }
        schema.nullable &= !note.is_never_null;
        for (keyword, value) in core::mem::take(&mut note.deferred) {
            schema.set(keyword, value);
        }
    }
    for name in &imported {
        parts.push(Step::Property(name).after(""));
    }
    forbid_null_times(schema);
    if let (Some(of_items), false) = (of_items, in_junctor) {
        give_keys(schema, &of_items, under_rule);
    }
    if let Some(default) = schema.constraints.default.clone() {
        admit_empty_quantities(schema, &default);
    }

    let note = note?;
    let count = note.property_count?;
    // What holds for a type by itself does not hold for a struct that it is flattened into.
    if in_junctor || count != schema.properties.len() as i64 {
        schema.map_type = schema.map_type.filter(|_| !note.has_map_type);
    }
    schema.nullable &= !in_junctor;
    for (name, value) in ["apiVersion", "kind"].into_iter().zip(&note.type_meta) {
        if let Some(property) = schema.properties.get_mut(name)
            && !in_junctor
            && property.constraints.pattern.is_empty()
        {
            property.constraints.pattern = this_or_empty(value);
        }
    }
    Some(note)
}

/// Gives a list of one of our types its usual keys, unless the author chose a list type or keys,
/// and makes the items fit the keys.
#[inline]
fn give_keys(list: &mut Schema, of_items: &Note, under_rule: bool) {
    let is_undecided = list.list_keys.is_empty()
        && !list.constraints.preserve_unknown_fields
        && (list.list_type == Some(ListType::Map) || !list.has(LIST_TYPE));
    let Some(items) = &mut list.items else { return };
    // A key needs a value. And a rule's cost goes by how many of the smallest items fit a request.
    for name in &of_items.always_written {
        if (under_rule || (list.list_keys.contains(name) && of_items.key_default(name).is_none()))
            && !items.requires(name)
            && let Some(property) = items.properties.get_mut(name)
        {
            property.nullable = false;
            items.required.push(name.clone());
        }
    }
    // The author may have flattened the type, taken a key's field out, or made it optional.
    let mut keys_fit = of_items.property_count == Some(items.properties.len() as i64);
    for key in &of_items.usual_keys {
        keys_fit &= items.properties.contains_key(key)
            && (items.requires(key) || of_items.key_default(key).is_some());
    }
    if is_undecided && keys_fit && !items.nullable && !of_items.usual_keys.is_empty() {
        (list.list_type, list.list_keys) = (Some(ListType::Map), of_items.usual_keys.clone());
    }
    for key in &list.list_keys {
        let is_optional = !items.requires(key);
        if let Some(property) = items.properties.get_mut(key) {
            property.nullable = false;
            match of_items.key_default(key) {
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
    if list.list_type == Some(ListType::Set) {
        items.nullable &= items.constraints.pattern != TIME_PATTERN;
    }
    for key in &list.list_keys {
        if let Some(property) = items.properties.get_mut(key) {
            property.nullable &= property.constraints.pattern != TIME_PATTERN;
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
        match (step, default) {
            (Step::Property(name), _) => admit_empty_quantities(inner, &default[name]),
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
