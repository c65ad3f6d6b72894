//! Reads a scalar, free-form JSON or a union: all that has no visitor of its own.

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::Value;

use super::collections::{ListVisitor, MapVisitor};
use super::decode::OrNull;
use super::json::JsonSeed;
use super::members::RecordVisitor;
use super::path::Path;
use super::scalar::{self, Scalar};
use super::union::{Token, variant_for};
use crate::IntOrString;
use crate::slot::{Chooser, Intent, Union, ViewMut};

/// Stores a value that is not `null`. A union's struct, list or map is passed on to its own visitor.
pub(super) struct LeafVisitor<'a, 'slot>(pub &'a mut ViewMut<'slot>, pub &'a Path<'a>);

impl<'de> DeserializeSeed<'de> for LeafVisitor<'_, '_> {
    type Value = ();

    /// Asks for what the target is, as formats such as YAML and RON need to be told. A number is
    /// asked for as any value, since a server lets `1.0` into an integer.
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let newtype = match self.0 {
            ViewMut::Int32(_) | ViewMut::Int64(_) => return deserializer.deserialize_any(self),
            ViewMut::Bool(_) => return deserializer.deserialize_bool(self),
            ViewMut::Time(_) => "Time",
            ViewMut::MicroTime(_) => "MicroTime",
            ViewMut::Quantity(_) => "Quantity",
            ViewMut::JsonNewtype(name, _) => *name,
            _ => return self.read_content(deserializer),
        };
        deserializer.deserialize_newtype_struct(newtype, self)
    }
}

impl LeafVisitor<'_, '_> {
    #[inline]
    fn read_content<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0 {
            ViewMut::Enum(_) | ViewMut::Time(_) | ViewMut::MicroTime(_) => {
                deserializer.deserialize_str(self)
            }
            ViewMut::Json(slot) | ViewMut::JsonNewtype(_, slot) => {
                JsonSeed(slot).deserialize(deserializer)
            }
            ViewMut::Union(union) => match union.chooser() {
                Some(choose) => read_overlapping_union(*union, choose, self.1, deserializer),
                None => deserializer.deserialize_any(self),
            },
            _ => deserializer.deserialize_any(self),
        }
    }

    fn store<E: Error>(self, value: Scalar<'_>) -> Result<(), E> {
        if scalar::store(self.0, value) {
            return Ok(());
        }
        let found = match value {
            Scalar::Bool(value) => Unexpected::Bool(value),
            Scalar::Int(number) => Unexpected::Signed(number),
            Scalar::BigInt(number) => Unexpected::Unsigned(number),
            Scalar::Float(number) => Unexpected::Float(number),
            // A `ByteString` in a user's own struct may hold a secret, and errors end up in logs.
            Scalar::Str(_) if matches!(self.0, ViewMut::Bytes(_)) => Unexpected::Other("string"),
            Scalar::Str(text) => Unexpected::Str(text),
        };
        Err(E::invalid_type(found, &self))
    }
}

/// Out of line, as its stack frame would slow every other value.
#[inline(never)]
fn read_overlapping_union<'de, D: Deserializer<'de>>(
    union: &mut dyn Union,
    choose: Chooser,
    path: &Path<'_>,
    deserializer: D,
) -> Result<(), D::Error> {
    choose(union, &Value::deserialize(deserializer)?, path).map_err(Error::custom)
}

/// The variant of a union that starts with this token.
fn variant(union: &mut dyn Union, token: Token) -> Option<ViewMut<'_>> {
    let index = variant_for(union.descriptor(), token)?;
    // Selecting the default variant anew would allocate its box a second time.
    if union.selected().0 != index {
        union.select(index)?;
    }
    Some(union.selected().1.view_mut(Intent::Value))
}

impl<'de> Visitor<'de> for LeafVisitor<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.expected(scalar::expectation(self.0), f)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    /// Only for the root: below it, an [`OrNull`] has dealt with `null`.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        match self.0 {
            ViewMut::Quantity(_) => self.store(Scalar::Int(0)),
            _ => Ok(()),
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0 {
            // Asked for any value, the deserializer lets a `null` through to `visit_unit`.
            ViewMut::Time(_) | ViewMut::MicroTime(_) if self.1.is_object() => {
                deserializer.deserialize_any(self)
            }
            _ => self.read_content(deserializer),
        }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        match self.0 {
            ViewMut::Bool(slot) => **slot = value,
            _ => return self.store(Scalar::Bool(value)),
        }
        Ok(())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.store(Scalar::Int(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        // Fast path for what most numbers are.
        match (&mut *self.0, i32::try_from(number)) {
            (ViewMut::Int32(slot), Ok(small)) => **slot = small,
            (ViewMut::Int64(slot), Ok(small)) => **slot = i64::from(small),
            _ => {
                return self
                    .store(i64::try_from(number).map_or(Scalar::BigInt(number), Scalar::Int));
            }
        }
        Ok(())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.store(Scalar::Float(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.store(Scalar::Str(text))
    }

    fn visit_string<E: Error>(self, text: String) -> Result<(), E> {
        match self.0 {
            ViewMut::Quantity(slot) => slot.0 = text,
            ViewMut::IntOrString(slot) => **slot = IntOrString::String(text),
            _ => return self.visit_str(&text),
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let path = self.1;
        match self.0 {
            ViewMut::Union(union) => match &mut variant(*union, Token::List) {
                Some(target) => LeafVisitor(target, path).visit_seq(items),
                None => Err(Error::custom(format_args!("a list is not allowed{path}"))),
            },
            ViewMut::List(list) => ListVisitor(*list, path).visit_seq(items),
            ViewMut::Bytes(bytes) => {
                bytes.0 = Vec::new();
                loop {
                    let mut byte = 0;
                    let seed = OrNull(LeafVisitor(&mut ViewMut::Int64(&mut byte), path));
                    if items.next_element_seed(seed)?.is_none() {
                        return Ok(());
                    }
                    match u8::try_from(byte) {
                        Ok(byte) => bytes.0.push(byte),
                        Err(_) => return Err(Error::invalid_type(Unexpected::Seq, &self)),
                    }
                }
            }
            _ => Err(Error::invalid_type(Unexpected::Seq, &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        let path = self.1;
        match self.0 {
            ViewMut::Record(record, own) => RecordVisitor(*record, own, path).visit_map(members),
            ViewMut::Map(map) => MapVisitor(*map, path).visit_map(members),
            ViewMut::Union(union) => match &mut variant(*union, Token::Object) {
                Some(target) => LeafVisitor(target, path).visit_map(members),
                None => Err(Error::custom(format_args!("a map is not allowed{path}"))),
            },
            // With `arbitrary_precision`, serde_json hands a fraction over as a map.
            _ => {
                let number = serde_json::Number::deserialize(MapAccessDeserializer::new(members));
                match number.ok().and_then(|number| number.as_f64()) {
                    Some(number) => self.store(Scalar::Float(number)),
                    None => Err(Error::invalid_type(Unexpected::Map, &self)),
                }
            }
        }
    }
}
