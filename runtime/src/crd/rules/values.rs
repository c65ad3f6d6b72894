//! Judges a value by the keywords of its own schema. Start at [`check_value`].

use alloc::{format, string::String};

use serde_json::Value;

use super::{TextRules, numbers};
use crate::schema::{Schema, Type};

/// Applies `type`, `enum`, `required`, the bounds, `pattern` and `format`. The caller goes on into
/// items, members and junctors.
///
/// # Errors
/// The first thing that is wrong, as the rest of a sentence that starts with the value's name.
#[inline]
pub fn check_value(schema: &Schema, value: &Value, texts: &dyn TextRules) -> Result<(), String> {
    let limits = &schema.constraints;
    check_type(schema, value)?;
    let is_listed =
        |other: &Value| other == value || (value.is_number() && other.as_f64() == value.as_f64());
    if !limits.enum_.is_empty() && !limits.enum_.iter().any(is_listed) {
        return Err("is not one of the values in `enum`".into());
    }
    match value {
        Value::Null | Value::Bool(_) => Ok(()),
        Value::Number(number) => numbers::check_bounds(limits, number),
        Value::String(text) => {
            let length = text.chars().count();
            check_count(length, "Length", limits.min_length, limits.max_length)?;
            texts.refusal(limits, text).map_or(Ok(()), Err)
        }
        Value::Array(items) => {
            check_count(items.len(), "Items", limits.min_items, limits.max_items)
        }
        Value::Object(members) => {
            let (min, max) = (limits.min_properties, limits.max_properties);
            check_count(members.len(), "Properties", min, max)?;
            let mut required = schema.required.iter();
            match required.find(|name| !members.contains_key(*name)) {
                Some(name) => Err(format!("lacks the required field {name:?}")),
                None => Ok(()),
            }
        }
    }
}

#[inline]
fn check_type(schema: &Schema, value: &Value) -> Result<(), String> {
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
        Some(type_) if !fits => Err(format!("is not of type {}", type_.name())),
        None if !fits && by_format && !value.is_null() => {
            Err("is no string or list, as a `format` without a `type` demands".into())
        }
        _ => Ok(()),
    }
}

/// `what` ends the names of the two keywords, as `Items` does in `minItems` and `maxItems`.
#[inline]
fn check_count(count: usize, what: &str, min: Option<i64>, max: Option<i64>) -> Result<(), String> {
    let count = i64::try_from(count).unwrap_or(i64::MAX);
    match (min, max) {
        (Some(min), _) if count < min => Err(format!("is beyond the `min{what}` of {min}")),
        (_, Some(max)) if count > max => Err(format!("is beyond the `max{what}` of {max}")),
        _ => Ok(()),
    }
}
