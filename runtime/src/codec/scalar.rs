//! Stores one scalar from the wire in a slot. Nothing here depends on the deserializer, so it is
//! compiled once.

use alloc::string::{String, ToString};

use super::union::{Token, variant_for};
use crate::slot::{Intent, ViewMut};
use crate::wire::{bytes, timestamp};
use crate::{IntOrString, Number};

#[derive(Clone, Copy)]
pub(super) enum Scalar<'a> {
    Bool(bool),
    Int(i64),
    /// Above `i64::MAX`.
    BigInt(u64),
    Float(f64),
    Str(&'a str),
}

/// Whether the scalar suited the target.
pub(super) fn store(target: &mut ViewMut<'_>, scalar: Scalar<'_>) -> bool {
    try_store(target, scalar).is_some()
}

fn try_store(target: &mut ViewMut<'_>, scalar: Scalar<'_>) -> Option<()> {
    match (target, scalar) {
        (ViewMut::String(slot), Scalar::Str(text)) => **slot = String::from(text),
        (ViewMut::Enum(slot), Scalar::Str(text)) => slot.set(text),
        (ViewMut::Bool(slot), Scalar::Bool(value)) => **slot = value,
        (ViewMut::Int32(slot), _) => **slot = integer(scalar)?.try_into().ok()?,
        (ViewMut::Int64(slot), _) => **slot = integer(scalar)?,
        (ViewMut::UInt64(slot), Scalar::BigInt(number)) => **slot = number,
        (ViewMut::UInt64(slot), _) => **slot = integer(scalar)?.try_into().ok()?,
        (ViewMut::Float(slot), _) => **slot = float(scalar)?,
        (ViewMut::Number(slot), Scalar::Int(number)) => **slot = Number::Int(number),
        (ViewMut::Number(slot), _) => **slot = Number::Float(float(scalar)?),
        (ViewMut::Bytes(slot), Scalar::Str(text)) => **slot = bytes::parse(text)?,
        (ViewMut::Time(slot), Scalar::Str(text)) => slot.0 = timestamp::parse(text)?,
        (ViewMut::MicroTime(slot), Scalar::Str(text)) => slot.0 = timestamp::parse(text)?,
        (ViewMut::Quantity(slot), Scalar::Str(text)) => slot.0 = String::from(text),
        (ViewMut::Quantity(slot), Scalar::Int(number)) => slot.0 = number.to_string(),
        (ViewMut::Quantity(slot), Scalar::BigInt(number)) => slot.0 = number.to_string(),
        (ViewMut::Quantity(slot), Scalar::Float(number)) => slot.0 = number.to_string(),
        (ViewMut::IntOrString(slot), Scalar::Str(text)) => {
            **slot = IntOrString::String(String::from(text));
        }
        (ViewMut::IntOrString(slot), _) => {
            **slot = IntOrString::Int(integer(scalar)?.try_into().ok()?);
        }
        (ViewMut::Union(slot), _) => {
            let token = match scalar {
                Scalar::Bool(_) => Token::Bool,
                Scalar::Int(_) => Token::Int,
                Scalar::BigInt(_) => Token::BigInt,
                Scalar::Float(_) => Token::Float,
                Scalar::Str(_) => Token::Str,
            };
            let index = variant_for(slot.descriptor(), token)?;
            return try_store(&mut slot.select(index)?.view_mut(Intent::Value), scalar);
        }
        _ => return None,
    }
    Some(())
}

fn integer(scalar: Scalar<'_>) -> Option<i64> {
    match scalar {
        Scalar::Int(number) => Some(number),
        Scalar::Float(number) => nearly_whole(number),
        _ => None,
    }
}

/// A server takes `1.0` for a schema's `integer`, and any number whose fraction is a tiny part of
/// it, such as `3.0000000000000004`. It stores these as they are, also in a built-in type inside a
/// custom resource.
fn nearly_whole(number: f64) -> Option<i64> {
    const TOLERANCE: f64 = 2e-9;
    let integer = whole(number - number % 1.0)?;
    ((number % 1.0).abs() <= TOLERANCE * number.abs()).then_some(integer)
}

fn float(scalar: Scalar<'_>) -> Option<f64> {
    match scalar {
        Scalar::Int(number) => Some(number as f64),
        Scalar::BigInt(number) => Some(number as f64),
        Scalar::Float(number) => Some(number),
        Scalar::Bool(_) | Scalar::Str(_) => None,
    }
}

/// The integer that has exactly this value.
pub(crate) fn whole(number: f64) -> Option<i64> {
    let integer = number as i64;
    // The cast saturates, and `i64::MAX` rounds up to 2^63 on the way back.
    (integer as f64 == number && integer != i64::MAX).then_some(integer)
}

/// What a target takes, to follow "expected".
pub(super) fn expectation(target: &ViewMut<'_>) -> &'static str {
    match target {
        ViewMut::Null => "null",
        ViewMut::Bool(_) => "a boolean",
        ViewMut::Int32(_) => "a 32-bit integer",
        ViewMut::Int64(_) => "a 64-bit integer",
        ViewMut::UInt64(_) => "an unsigned 64-bit integer",
        ViewMut::Float(_) | ViewMut::Number(_) => "a number",
        ViewMut::String(_) | ViewMut::Enum(_) => "a string",
        ViewMut::Bytes(_) => "padded base64 text",
        ViewMut::Time(_) | ViewMut::MicroTime(_) => "an RFC 3339 time",
        ViewMut::Quantity(_) => "a quantity",
        ViewMut::IntOrString(_) => "a 32-bit integer or a string",
        ViewMut::Json(_) | ViewMut::JsonNewtype(..) => "any value",
        ViewMut::List(_) => "a list",
        ViewMut::Map(_) => "a map",
        ViewMut::Record(_, descriptor) => descriptor.rust_name,
        ViewMut::Union(union) => union.descriptor().rust_name,
    }
}
