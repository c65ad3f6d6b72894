//! Finds the variant of a union that a value belongs to.

use serde::de::Error as _;
use serde_json::Value;

use super::decode::read_or_zero;
use super::path::Path;
use crate::descriptor::{Body, Descriptor, Shape};
use crate::slot::Union;

/// What a JSON value is, as seen from its start.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Bool,
    Int,
    /// An integer above `i64::MAX`.
    BigInt,
    Float,
    Str,
    List,
    Object,
}

/// The first variant that can start with this token.
#[inline]
pub(super) fn variant_for(union: &Descriptor<'_>, token: Token) -> Option<usize> {
    let mut variants = union.fields.iter();
    variants.position(|variant| admits(variant.node.shape, token))
}

#[inline]
fn admits(shape: Shape<'_>, token: Token) -> bool {
    match shape {
        Shape::Bool => token == Token::Bool,
        Shape::Int32 | Shape::Int64 => token == Token::Int,
        Shape::UInt64 => matches!(token, Token::Int | Token::BigInt),
        Shape::Number => matches!(token, Token::Int | Token::BigInt | Token::Float),
        Shape::String | Shape::Bytes | Shape::Time | Shape::MicroTime => token == Token::Str,
        Shape::Quantity => matches!(
            token,
            Token::Int | Token::BigInt | Token::Float | Token::Str
        ),
        Shape::IntOrString => matches!(token, Token::Int | Token::Str),
        Shape::Object | Shape::Map(_) => token == Token::Object,
        Shape::List(..) => token == Token::List,
        Shape::Any => true,
        Shape::Named(named) => match named.body {
            Body::Struct => token == Token::Object,
            Body::Enum => token == Token::Str,
            Body::Union { .. } => variant_for(&named, token).is_some(),
            Body::Plain(shape) => admits(shape, token),
        },
    }
}

/// How many levels of a value are compared with a variant. Nested unions would otherwise cost
/// exponential time.
const FIT_DEPTH: u8 = 3;

/// Stores `value` in the variant that its discriminator names, or else in the first that it fits.
/// The generator ends a union of overlapping
/// variants with one that holds any value, so nothing is lost when none does.
#[inline]
pub(crate) fn choose_variant(
    union: &mut dyn Union,
    value: &Value,
    path: &Path<'_>,
) -> serde_json::Result<()> {
    let index = variant_of(union.descriptor(), value, FIT_DEPTH);
    match index.and_then(|index| union.select(index)) {
        Some(slot) => read_or_zero(slot, value, path).map(drop),
        None => Err(serde_json::Error::custom(format_args!(
            "no variant fits this value{path}"
        ))),
    }
}

#[inline]
fn variant_of(union: &Descriptor<'_>, value: &Value, depth: u8) -> Option<usize> {
    let is_fit = |index: &usize| {
        let variant = union.fields.get(*index);
        variant.is_some_and(|variant| fits(variant.node.shape, value, depth))
    };
    let mut all = 0..union.fields.len();
    let Body::Union {
        discriminator,
        tags,
    } = union.body
    else {
        return None;
    };
    let Some(tag) = value.get(discriminator).and_then(Value::as_str) else {
        return all.find(is_fit);
    };
    let mut tagged = tags
        .iter()
        .filter(|(known, _)| *known == tag)
        .map(|(_, index)| *index);
    match (tagged.next(), tagged.next()) {
        (Some(only), None) => Some(only),
        // Several variants may allow one tag, as when they inherit an `enum` of all of them.
        (Some(first), Some(second)) => (union.position(tag))
            .or_else(|| [first, second].into_iter().chain(tagged).find(is_fit))
            .or(Some(first)),
        // A variant that has other tags is not meant, however well the value fits it.
        (None, _) => union.position(tag).or_else(|| {
            all.find(|index| tags.iter().all(|(_, other)| other != index) && is_fit(index))
        }),
    }
}

/// Whether the first `depth` levels of `value` suit `shape`.
#[inline]
fn fits(shape: Shape<'_>, value: &Value, depth: u8) -> bool {
    let token = match value {
        Value::Null => return true,
        Value::Bool(_) => Token::Bool,
        Value::Number(number) if number.is_i64() => Token::Int,
        Value::Number(number) if number.is_u64() => Token::BigInt,
        Value::Number(_) => Token::Float,
        Value::String(_) => Token::Str,
        Value::Array(_) => Token::List,
        Value::Object(_) => Token::Object,
    };
    let Some(depth) = depth.checked_sub(1).filter(|_| admits(shape, token)) else {
        return admits(shape, token);
    };
    match (shape, value) {
        (Shape::Int32, _) => value.as_i64().is_some_and(|n| i32::try_from(n).is_ok()),
        (Shape::UInt64, _) => value.is_u64(),
        (Shape::Bytes, Value::String(text)) => crate::wire::bytes::parse(text).is_some(),
        (Shape::Time, Value::String(text)) => crate::wire::timestamp::parse(text).is_some(),
        (Shape::List(item, _), Value::Array(items)) => items
            .iter()
            .all(|value| fits(item.node().shape, value, depth)),
        (Shape::Map(member), Value::Object(members)) => {
            (members.values()).all(|value| fits(member.node().shape, value, depth))
        }
        (Shape::Named(named), _) => match (named.body, value) {
            (Body::Enum, Value::String(text)) => named.wire_names.contains(&text.as_str()),
            (Body::Struct, Value::Object(members)) => {
                let mut fields = named.fields.iter();
                fields.all(|field| !field.required || members.contains_key(field.name))
                    && members.iter().all(|(name, value)| match named.field(name) {
                        Some(field) => fits(field.node.shape, value, depth),
                        None => named.extra.is_some() || named.wire_names.contains(&name.as_str()),
                    })
            }
            // That an inner union holds any value in its last variant does not make it the best.
            (Body::Union { .. }, _) => variant_of(&named, value, depth + 1)
                .and_then(|index| named.fields.get(index))
                .is_some_and(|variant| !matches!(variant.node.shape, Shape::Any)),
            _ => true,
        },
        _ => true,
    }
}
