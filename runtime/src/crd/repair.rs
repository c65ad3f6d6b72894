//! Turns the schema of a Rust type into a structural one that stores unchanged whatever the type
//! writes, and refuses what it cannot read. Start at [`repair`].
//!
//! The input is what schemars derives, before or after `kube` has rewritten it. Where a shape
//! cannot be said exactly, the result admits more. Repairing twice changes nothing.

use alloc::{boxed::Box, vec, vec::Vec};
use core::mem::take;

use serde_json::{Number, Value};

use super::variants;
use crate::schema::{LIST_TYPE, ListType, Schema, TIME_PATTERN, Type, copied};

/// The formats that schemars gives to integers, with their ranges as far as the server's `int64`
/// reaches.
const INTEGERS: [(&str, i64, i64); 12] = [
    ("int8", -128, 127),
    ("int16", -32768, 32767),
    ("int32", i32::MIN as i64, i32::MAX as i64),
    ("int64", i64::MIN, i64::MAX),
    ("int128", i64::MIN, i64::MAX),
    ("int", i64::MIN, i64::MAX),
    ("uint8", 0, 255),
    ("uint16", 0, 65535),
    ("uint32", 0, u32::MAX as i64),
    ("uint64", 0, i64::MAX),
    ("uint128", 0, i64::MAX),
    ("uint", 0, i64::MAX),
];

/// Repairs `schema` and all inside it, except what was copied from an imported schema.
#[inline]
pub(super) fn repair(schema: &mut Schema) {
    if copied::has_copied_keywords(schema) {
        return;
    }
    variants::unwrap_option(schema);
    translate_values(schema);
    translate_collections(schema);
    for (step, inner) in copied::authors_children(schema) {
        if !step.is_junctor() {
            repair(inner);
        }
    }
    variants::lift(schema);
    limit_integer(schema);
    limit_formatted_string(schema);
    make_set(schema);
    keep_all_values(schema);
}

/// Restates JSON Schema's keywords for types and values in those that a CRD has.
#[inline]
fn translate_values(schema: &mut Schema) {
    if variants::is_null(schema) {
        // The server skips `not` for null, so this admits null alone.
        schema.constraints.verbatim.remove("type");
        schema.constraints.enum_.clear();
        (schema.nullable, schema.constraints.not) = (true, Some(Box::default()));
    } else if let Value::Array(names) = schema.constraints.verbatim("type") {
        schema.nullable |= names.contains(&"null".into());
        let types: Vec<Type> = names.iter().filter_map(Type::of).collect();
        schema.constraints.verbatim.remove("type");
        if let [only] = types[..] {
            schema.type_ = Some(only);
        } else {
            let branches = types
                .iter()
                .map(|it| serde_json::json!({"type": it.name()}));
            schema.set("anyOf".into(), branches.collect());
        }
    }
    let limits = &mut schema.constraints;
    // Only a type inside itself is left as a reference.
    if limits.verbatim.remove("$ref").is_some() {
        limits.preserve_unknown_fields = true;
        schema.nullable |= schema.type_.is_none();
    }
    limits.verbatim.remove("definitions");
    if let Some(value) = limits.verbatim.remove("const") {
        limits.enum_ = vec![value];
    }
    for (keyword, bound) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        if limits.verbatim(keyword).is_number() {
            limits.set(bound.into(), limits.verbatim(keyword).clone());
            limits.set(keyword.into(), true.into());
        }
    }
}

/// Gives a tuple, and a map whose keys have a pattern, one schema for all their elements.
#[inline]
fn translate_collections(schema: &mut Schema) {
    let verbatim = &mut schema.constraints.verbatim;
    let mut items = Vec::new();
    for keyword in ["prefixItems", "items", "additionalItems"] {
        if let Some(Value::Array(positions)) = verbatim.remove(keyword) {
            items.extend(positions.into_iter().map(Schema::from));
        }
    }
    let mut values = Vec::new();
    if let Some(Value::Object(by_pattern)) = verbatim.remove("patternProperties") {
        values.extend(by_pattern.into_values().map(Schema::from));
        values.extend(schema.additional_properties.take().map(|other| *other));
    }
    if let Some(flattened) = verbatim.remove("unevaluatedProperties") {
        schema.set("additionalProperties".into(), flattened);
    }
    if !values.is_empty() {
        let map_values = schema.additional_properties.insert(Box::default());
        map_values.constraints.any_of = values;
    }
    if !items.is_empty() {
        schema.items.insert(Box::default()).constraints.any_of = items;
        // Otherwise a tuple of Kubernetes types would get their list keys.
        if !schema.has(LIST_TYPE) {
            schema.list_type = Some(ListType::Atomic);
        }
    } else if schema.is(Type::Array) {
        schema.items.get_or_insert_default();
    }
}

/// The type that the format of a Rust number implies.
#[inline]
pub(super) fn number_type(schema: &Schema) -> Option<Type> {
    match schema.constraints.format.as_str() {
        "float" | "double" => Some(Type::Number),
        format => (INTEGERS.iter().any(|row| row.0 == format)).then_some(Type::Integer),
    }
}

/// States the range of a Rust integer, because the server does not enforce its format.
#[inline]
pub(super) fn limit_integer(schema: &mut Schema) {
    let limits = &mut schema.constraints;
    let row = INTEGERS.iter().find(|row| row.0 == limits.format);
    let (Some(Type::Integer), Some(&(_, min, max))) = (schema.type_, row) else {
        return;
    };
    let lower = (&mut limits.minimum, &mut limits.exclusive_minimum);
    let upper = (&mut limits.maximum, &mut limits.exclusive_maximum);
    for ((bound, is_exclusive), limit, sign) in [(lower, min, -1.0), (upper, max, 1.0)] {
        let stated = bound.as_ref().and_then(Number::as_f64);
        let excess = stated.map_or(1.0, |stated| sign * (stated - limit as f64));
        // The server holds bounds as floats, and one at the end of `int64` overflows.
        let is_end = limit == i64::MIN || limit == i64::MAX;
        if excess > 0.0 || (is_end && excess == 0.0) {
            (*bound, *is_exclusive) = ((!is_end).then(|| limit.into()), false);
        }
    }
    // A signed `NonZero` says `not: {const: 0}`, of which a typed CRD may keep only `not: {}`.
    if let Some(not) = &mut limits.not {
        translate_values(not);
        if **not == Schema::default() {
            not.constraints.enum_ = vec![0.into()];
        }
    }
}

#[inline]
fn limit_formatted_string(schema: &mut Schema) {
    let limits = &mut schema.constraints;
    if schema.type_ == Some(Type::String) && !limits.format.is_empty() {
        // The server takes any list for a string that has a format. None meets these bounds.
        (limits.min_items, limits.max_items) = (Some(1), Some(0));
        if limits.format == "date-time" && limits.pattern.is_empty() {
            limits.pattern = TIME_PATTERN.into();
        }
    }
}

/// A Rust set of scalars becomes a `set` list. Server-side apply fails on any other set.
#[inline]
fn make_set(schema: &mut Schema) {
    if *schema.constraints.verbatim("uniqueItems") != true {
        return;
    }
    schema.constraints.verbatim.remove("uniqueItems");
    if let Some(items) = &schema.items
        && (items.int_or_string || !matches!(items.type_, None | Some(Type::Object | Type::Array)))
        && !items.nullable
        && !schema.has(LIST_TYPE)
    {
        schema.list_type = Some(ListType::Set);
    }
}

/// Keeps the server from pruning or refusing free-form values, flattened maps and `None`.
#[inline]
pub(super) fn keep_all_values(schema: &mut Schema) {
    if variants::admits_only_null(schema) {
        schema.type_.get_or_insert(Type::Object);
    } else if is_any_value(schema) {
        (schema.nullable, schema.constraints.preserve_unknown_fields) = (true, true);
    }
    let (limits, has_fields) = (&mut schema.constraints, !schema.properties.is_empty());
    let is_map = schema.additional_properties.is_some();
    // `additionalProperties: true` keeps the keys, but prunes every object below them.
    if limits.allows_additional == Some(true) || (is_map && has_fields) {
        (schema.additional_properties, limits.allows_additional) = (None, None);
        limits.preserve_unknown_fields = true;
    } else if is_map || has_fields {
        // `deny_unknown_fields` needs nothing: the server prunes those fields.
        limits.allows_additional = None;
    }
    admit_null_beside_enum(schema);
}

/// Whether nothing says what kind of value this is, as for a `serde_json::Value`.
#[inline]
pub(super) fn is_any_value(schema: &Schema) -> bool {
    !(schema.has("type") || schema.int_or_string || schema.constraints.preserve_unknown_fields)
}

/// The server holds null against `enum`, even if that lists it, but not against `allOf`.
#[inline]
pub(super) fn admit_null_beside_enum(schema: &mut Schema) {
    let limits = &mut schema.constraints;
    if !schema.nullable || limits.enum_.iter().all(Value::is_null) {
        return;
    }
    let mut listed = Schema::default();
    listed.constraints.enum_ = take(&mut limits.enum_);
    listed.constraints.enum_.retain(|value| !value.is_null());
    // CEL's cost estimate took a string's size from `enum`.
    let texts = listed.constraints.enum_.iter().filter_map(Value::as_str);
    let longest = texts.map(|text| text.chars().count() as i64).max();
    limits.max_length = limits.max_length.or(longest);
    limits.all_of.push(listed);
}
