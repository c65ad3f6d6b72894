//! Judges a value by the keywords of its own schema. Start at [`check_value`].

use alloc::{format, string::String};

use serde_json::Value;

use super::{TextRules, numbers};
use crate::schema::{Schema, Type};

/// The keyword that refuses a value.
#[derive(Debug)]
pub struct Mismatch {
    /// Such as `maxLength`.
    pub keyword: &'static str,
    /// The rest of a sentence that starts with the value's name.
    pub cause: String,
}

#[inline]
pub(super) fn mismatch(keyword: &'static str, cause: String) -> Result<(), Mismatch> {
    Err(Mismatch { keyword, cause })
}

/// Applies `type`, `enum`, `required`, the bounds, `pattern` and `format`. The caller goes on into
/// items, members and junctors.
///
/// # Errors
/// The first thing that is wrong.
#[inline]
pub fn check_value(schema: &Schema, value: &Value, texts: &dyn TextRules) -> Result<(), Mismatch> {
    let limits = &schema.constraints;
    check_type(schema, value)?;
    let is_listed =
        |other: &Value| other == value || (value.is_number() && other.as_f64() == value.as_f64());
    if !limits.enum_.is_empty() && !limits.enum_.iter().any(is_listed) {
        return mismatch("enum", "is not one of the values in `enum`".into());
    }
    match value {
        Value::Null | Value::Bool(_) => Ok(()),
        Value::Number(number) => numbers::check_bounds(limits, number),
        Value::String(text) => {
            let (min, max) = (limits.min_length, limits.max_length);
            check_count(text.chars().count(), ("minLength", min), ("maxLength", max))?;
            texts.refusal(limits, text).map_or(Ok(()), Err)
        }
        Value::Array(items) => {
            let (min, max) = (limits.min_items, limits.max_items);
            check_count(items.len(), ("minItems", min), ("maxItems", max))
        }
        Value::Object(members) => {
            let (min, max) = (limits.min_properties, limits.max_properties);
            let count = members.len();
            check_count(count, ("minProperties", min), ("maxProperties", max))?;
            let mut required = schema.required.iter();
            match required.find(|name| !members.contains_key(*name)) {
                Some(name) => mismatch("required", format!("lacks the required field {name:?}")),
                None => Ok(()),
            }
        }
    }
}

/// Applies `allOf`, `anyOf`, `oneOf` and `not`, where `admits` judges the value by one branch.
///
/// # Errors
/// The first of them that does not hold.
#[inline]
pub fn check_junctors(
    schema: &Schema,
    admits: &mut dyn FnMut(&Schema) -> bool,
) -> Result<(), Mismatch> {
    let limits = &schema.constraints;
    let keyword = if !limits.all_of.iter().all(&mut *admits) {
        "allOf"
    } else if !limits.any_of.is_empty() && !limits.any_of.iter().any(&mut *admits) {
        "anyOf"
    } else if !limits.one_of.is_empty() && limits.one_of.iter().filter(|it| admits(it)).count() != 1
    {
        "oneOf"
    } else if limits.not.as_deref().is_some_and(admits) {
        "not"
    } else {
        return Ok(());
    };
    mismatch(keyword, format!("does not satisfy `{keyword}`"))
}

#[inline]
fn check_type(schema: &Schema, value: &Value) -> Result<(), Mismatch> {
    // To the server, a format on anything but a number stands for a type: string or list.
    let by_format = !schema.constraints.format.is_empty()
        && !matches!(schema.type_, Some(Type::Integer | Type::Number));
    let fits = match value {
        Value::String(_) | Value::Array(_) if by_format => true,
        Value::Null => schema.nullable,
        Value::Bool(_) => schema.is(Type::Boolean),
        Value::Number(number) => {
            schema.is(Type::Number) || (schema.is(Type::Integer) && numbers::is_integer(number))
        }
        Value::String(_) => schema.is(Type::String),
        Value::Array(_) => schema.is(Type::Array),
        Value::Object(_) => schema.is(Type::Object),
    };
    match schema.type_ {
        Some(type_) if !fits => mismatch("type", format!("is not of type {}", type_.name())),
        None if !fits && by_format && !value.is_null() => {
            let cause = "is no string or list, as a `format` without a `type` demands";
            mismatch("type", cause.into())
        }
        _ => Ok(()),
    }
}

/// A keyword that bounds a count, and its value.
type Bound = (&'static str, Option<i64>);

#[inline]
fn check_count(count: usize, min: Bound, max: Bound) -> Result<(), Mismatch> {
    let count = i64::try_from(count).unwrap_or(i64::MAX);
    let (keyword, bound) = match (min.1, max.1) {
        (Some(bound), _) if count < bound => (min.0, bound),
        (_, Some(bound)) if count > bound => (max.0, bound),
        _ => return Ok(()),
    };
    mismatch(keyword, format!("is beyond the `{keyword}` of {bound}"))
}
