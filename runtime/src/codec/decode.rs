//! Fills a slot from any serde deserializer, in place. Start at [`decode`].
//!
//! One visitor serves every type, so a program holds one copy of this code per deserializer.

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::Value;

use super::json::JsonSeed;
use super::members::{read_fields, read_member};
use super::path::{Decoding, Path};
use super::scalar::{self, Scalar};
use super::union::{Token, variant_for};
use crate::IntOrString;
use crate::slot::{Chooser, List, Slot, Union, View, ViewMut};

/// Reads one value into `slot`, which holds its default.
///
/// A `null` leaves the default in place, as it does in Go. A wrong type is an error that names the
/// field's path.
#[inline(never)]
pub(crate) fn decode<'de, D: Deserializer<'de>>(
    slot: &mut dyn Slot,
    deserializer: D,
    skips_managed_fields: bool,
) -> Result<(), D::Error> {
    at_root(skips_managed_fields, |path| match &mut slot.view_mut() {
        // Only bytes are asked for as an option, which serde's derive takes to mean that a field
        // of the type may be missing.
        ViewMut::Bytes(_) => read_or_zero(slot, deserializer, path),
        target => ValueVisitor { target, path }.read(deserializer),
    })
}

/// Runs `read` at the root of a path, and keeps confidential values out of its error.
pub(super) fn at_root<T, E: Error>(
    skips_managed_fields: bool,
    read: impl FnOnce(&Path<'_>) -> Result<T, E>,
) -> Result<T, E> {
    let decoding = Decoding {
        skips_managed_fields,
        ..Decoding::default()
    };
    read(&Path::Root(&decoding)).map_err(|error| match decoding.confidential_refusal.take() {
        Some(expected) => E::invalid_type(Unexpected::Other("<hidden>"), &expected.as_str()),
        None => error,
    })
}

#[inline(always)]
pub(super) fn read_or_zero<'de, D: Deserializer<'de>>(
    slot: &mut dyn Slot,
    deserializer: D,
    path: &Path<'_>,
) -> Result<(), D::Error> {
    let mut seed = SlotSeed::new(slot, path);
    seed.deserialize(deserializer)?;
    if seed.was_null {
        set_to_zero(slot);
    }
    Ok(())
}

/// Go's zero quantity is `0`, where the Rust default is empty text that Go refuses.
pub(super) fn set_to_zero(slot: &mut dyn Slot) {
    if let View::Quantity(_) = slot.view() {
        scalar::store(&mut slot.view_mut(), Scalar::Int(0));
    }
}

/// Reads a value or `null` into a slot. For `null`, the slot is left alone.
pub(super) struct SlotSeed<'a> {
    slot: &'a mut dyn Slot,
    path: &'a Path<'a>,
    pub(super) was_null: bool,
}

impl<'a> SlotSeed<'a> {
    #[inline]
    pub(super) fn new(slot: &'a mut dyn Slot, path: &'a Path<'a>) -> Self {
        Self {
            slot,
            path,
            was_null: false,
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut SlotSeed<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for &mut SlotSeed<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.expected("a value", f)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.was_null = true;
        Ok(())
    }

    #[inline(always)]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let path = self.path;
        match &mut self.slot.view_mut() {
            ViewMut::String(slot) => deserializer.deserialize_string(StringVisitor(slot, path)),
            target => ValueVisitor { target, path }.read(deserializer),
        }
    }
}

/// Fast path for strings, which most fields are.
struct StringVisitor<'a>(&'a mut String, &'a Path<'a>);

impl Visitor<'_> for StringVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.expected("a string", f)
    }

    #[inline]
    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.visit_string(String::from(text))
    }

    #[inline]
    fn visit_string<E: Error>(self, text: String) -> Result<(), E> {
        *self.0 = text;
        Ok(())
    }
}

/// Stores a value that is not `null`.
struct ValueVisitor<'a, 'slot> {
    target: &'a mut ViewMut<'slot>,
    path: &'a Path<'a>,
}

impl ValueVisitor<'_, '_> {
    /// Asks for what the target is, as formats such as YAML and RON need to be told. A number is
    /// asked for as any value, since a server lets `1.0` into an integer.
    #[inline]
    fn read<'de, D: Deserializer<'de>>(&mut self, deserializer: D) -> Result<(), D::Error> {
        let newtype = match self.target {
            ViewMut::Record(record) => {
                // The names tell `#[serde(flatten)]` which members this takes from its siblings.
                let own = record.descriptor();
                return match own.extra {
                    None => deserializer.deserialize_struct(own.rust_name, own.wire_names, self),
                    Some(_) => deserializer.deserialize_map(self),
                };
            }
            ViewMut::List(_) => return deserializer.deserialize_seq(self),
            ViewMut::Map(_) => return deserializer.deserialize_map(self),
            ViewMut::Bool(_) => return deserializer.deserialize_bool(self),
            ViewMut::Time(_) => "Time",
            ViewMut::MicroTime(_) => "MicroTime",
            ViewMut::Quantity(_) => "Quantity",
            ViewMut::JsonNewtype(name, _) => *name,
            _ => return self.read_content(deserializer),
        };
        deserializer.deserialize_newtype_struct(newtype, self)
    }

    #[inline(always)]
    fn read_content<'de, D: Deserializer<'de>>(&mut self, deserializer: D) -> Result<(), D::Error> {
        match self.target {
            ViewMut::Enum(_) | ViewMut::Time(_) | ViewMut::MicroTime(_) => {
                deserializer.deserialize_str(self)
            }
            ViewMut::Json(slot) | ViewMut::JsonNewtype(_, slot) => {
                JsonSeed(slot).deserialize(deserializer)
            }
            ViewMut::Union(union) => match union.chooser() {
                Some(choose) => read_overlapping_union(*union, choose, self.path, deserializer),
                None => deserializer.deserialize_any(self),
            },
            _ => deserializer.deserialize_any(self),
        }
    }

    fn store<E: Error>(&mut self, value: Scalar<'_>) -> Result<(), E> {
        if scalar::store(self.target, value) {
            return Ok(());
        }
        let found = match value {
            Scalar::Bool(value) => Unexpected::Bool(value),
            Scalar::Int(number) => Unexpected::Signed(number),
            Scalar::BigInt(number) => Unexpected::Unsigned(number),
            Scalar::Float(number) => Unexpected::Float(number),
            // A `ByteString` in a user's own struct may hold a secret, and errors end up in logs.
            Scalar::Str(_) if matches!(self.target, ViewMut::Bytes(_)) => {
                Unexpected::Other("string")
            }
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
    Some(union.selected().1.view_mut())
}

impl<'de> Visitor<'de> for &mut ValueVisitor<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.expected(scalar::expectation(self.target), f)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    /// Only for the root: below it, a [`SlotSeed`] has dealt with `null`.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        match self.target {
            ViewMut::Record(_) => Err(E::invalid_type(Unexpected::Unit, &self)),
            ViewMut::Quantity(_) => self.store(Scalar::Int(0)),
            _ => Ok(()),
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.target {
            // Asked for any value, the deserializer lets a `null` through to `visit_unit`.
            ViewMut::Time(_) | ViewMut::MicroTime(_) if self.path.is_object() => {
                deserializer.deserialize_any(self)
            }
            _ => self.read_content(deserializer),
        }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        match self.target {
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
        match (&mut *self.target, i32::try_from(number)) {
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
        match self.target {
            ViewMut::Quantity(slot) => slot.0 = text,
            ViewMut::IntOrString(slot) => **slot = IntOrString::String(text),
            _ => return self.visit_str(&text),
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let path = self.path;
        match self.target {
            ViewMut::Union(union) => match &mut variant(*union, Token::List) {
                Some(target) => ValueVisitor { target, path }.visit_seq(items),
                None => Err(Error::custom(format_args!("a list is not allowed{path}"))),
            },
            ViewMut::List(list) => {
                list.reset();
                let mut index = 0;
                while let Some(()) = items.next_element_seed(ItemSeed(*list, index, path))? {
                    index += 1;
                }
                Ok(())
            }
            ViewMut::Bytes(bytes) => {
                bytes.0 = Vec::new();
                let (mut byte, refusal) = (0_i64, Unexpected::Seq);
                while let Some(()) = items.next_element_seed(&mut SlotSeed::new(&mut byte, path))? {
                    match u8::try_from(core::mem::take(&mut byte)) {
                        Ok(byte) => bytes.0.push(byte),
                        Err(_) => return Err(Error::invalid_type(refusal, &self)),
                    }
                }
                Ok(())
            }
            _ => Err(Error::invalid_type(Unexpected::Seq, &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let path = self.path;
        match self.target {
            ViewMut::Record(record) => read_fields(&mut members, *record, path),
            ViewMut::Map(map) => {
                while let Some(name) = members.next_key()? {
                    read_member(&mut members, *map, name, path, false)?;
                }
                Ok(())
            }
            ViewMut::Union(union) => match &mut variant(*union, Token::Object) {
                Some(target) => ValueVisitor { target, path }.visit_map(members),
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

/// Adds the item with this index to a list, once the input turns out to have one.
struct ItemSeed<'a>(&'a mut dyn List, usize, &'a Path<'a>);

impl<'de> DeserializeSeed<'de> for ItemSeed<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self(list, index, parent) = self;
        let path = Path::Item(parent, index);
        let Some(slot) = list.item_mut(index) else {
            return Err(Error::custom(format_args!("no room{path}")));
        };
        read_or_zero(slot, deserializer, &path)
    }
}
