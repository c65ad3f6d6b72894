//! What makes two list items the same item: their keys in a map list, and their value in a set.

use alloc::{collections::BTreeMap, vec::Vec};

use serde_json::Value;

use crate::IntOrString;
use crate::codec::whole;
use crate::descriptor::Literal;
use crate::view::View;
use crate::wire::timestamp::Timestamp;

/// A value in a form that can be compared and sorted, whichever Rust type holds it.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Identity<'a> {
    Null,
    Bool(bool),
    Int(i64),
    BigInt(u64),
    /// The bits of a number that is not whole.
    Float(u64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Time(Timestamp),
    List(Vec<Self>),
    /// Sorted by name.
    Object(Vec<(&'a str, Self)>),
}

impl<'a> Identity<'a> {
    /// The identity of an item of a map list, from the value and the default of each key.
    pub fn of_keys(keys: impl Iterator<Item = (View<'a>, Option<Literal<'a>>)>) -> Self {
        Self::List(Vec::from_iter(
            keys.map(|(value, default)| Self::of_key(value, default)),
        ))
    }

    /// The value of one key, which is its default if the item leaves it out.
    #[inline]
    pub fn of_key(value: View<'a>, default: Option<Literal<'a>>) -> Self {
        match (Self::of(value), default) {
            (Self::Null, Some(Literal::Bool(default))) => Self::Bool(default),
            (Self::Null, Some(Literal::Int(default))) => Self::Int(default),
            (Self::Null, Some(Literal::Str(default))) => Self::Text(default),
            (identity, _) => identity,
        }
    }

    /// The identity of a member of a set.
    #[inline]
    pub fn of(value: View<'a>) -> Self {
        match value {
            View::Absent | View::Null => Self::Null,
            View::Bool(value) => Self::Bool(value),
            View::Int(number) => Self::Int(number),
            View::BigInt(number) => Self::BigInt(number),
            View::Float(number) => whole(number).map_or(Self::Float(number.to_bits()), Self::Int),
            View::Str(text) => Self::Text(text),
            View::Bytes(bytes) => Self::Bytes(&bytes.0),
            View::Time(time) => Self::Time(time.0),
            View::MicroTime(time) => Self::Time(time.0),
            View::Quantity(quantity) => Self::Text(&quantity.0),
            View::IntOrString(IntOrString::Int(number)) => Self::Int(i64::from(*number)),
            View::IntOrString(IntOrString::String(text)) => Self::Text(text),
            View::Json(json) => Self::of_json(json),
            View::List(list) => Self::List(Vec::from_iter(
                (0..list.count()).map(|at| Self::of(list.item(at))),
            )),
            View::Map(map) => {
                let mut members = Vec::new();
                map.members(&mut |name, member| members.push((name, Self::of(member))));
                Self::Object(members)
            }
            View::Record(record) => Self::List(record.views().map(Self::of).collect()),
        }
    }

    #[inline]
    fn of_json(json: &'a Value) -> Self {
        match json {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => match number.as_i64() {
                Some(integer) => Self::Int(integer),
                None => Self::of(View::Float(number.as_f64().unwrap_or(f64::NAN))),
            },
            Value::String(text) => Self::Text(text),
            Value::Array(items) => Self::List(Vec::from_iter(items.iter().map(Self::of_json))),
            Value::Object(members) => {
                let member = |(name, value): (&'a alloc::string::String, _)| {
                    (name.as_str(), Self::of_json(value))
                };
                let mut members = Vec::from_iter(members.iter().map(member));
                // They are not sorted if a user turns on serde_json's `preserve_order`.
                members.sort();
                Self::Object(members)
            }
        }
    }
}

/// The positions of a list's items by identity, so that matching two lists is not quadratic.
#[derive(Default)]
pub(crate) struct Positions<'a>(BTreeMap<Identity<'a>, Vec<usize>>);

impl<'a> Positions<'a> {
    #[inline]
    pub fn push(&mut self, identity: Identity<'a>, position: usize) {
        self.0.entry(identity).or_default().push(position);
    }

    /// The position last pushed with this identity.
    #[inline]
    pub fn peek(&self, identity: &Identity<'a>) -> Option<usize> {
        self.0.get(identity)?.last().copied()
    }
}
