//! Fills a slot from any serde deserializer, in place. Start at [`decode`].
//!
//! One visitor serves every type, so a program holds one copy of this code per deserializer.

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::Value;

use super::Context;
use super::free::FreeSlot;
use super::members::{Name, read_fields, read_member};
use super::path::Path;
use super::scalar::{self, Scalar};
use super::union::{Token, variant_for};
use crate::slot::{Chooser, Slot, Union, View, ViewMut};

/// Reads one value into `slot`, which holds its default.
///
/// A `null` leaves the default in place, as it does in Go. A wrong type is an error that names the
/// field's path.
#[inline(never)]
pub fn decode<'de, D: Deserializer<'de>>(
    slot: &mut dyn Slot,
    deserializer: D,
) -> Result<(), D::Error> {
    let (path, context) = (&Path::Root, Context::Top);
    match slot.view_mut() {
        ViewMut::Record(record) => {
            // The names tell `#[serde(flatten)]` which members this takes from its siblings.
            let descriptor = record.descriptor();
            let target = &mut ViewMut::Record(record);
            let fill = &mut Fill {
                target,
                path,
                context,
            };
            match descriptor.extra {
                None => deserializer.deserialize_struct(
                    descriptor.rust_name,
                    descriptor.wire_names,
                    fill,
                ),
                Some(_) => deserializer.deserialize_map(fill),
            }
        }
        // Only bytes are asked for as an option, which serde's derive takes to mean that a field
        // of the type may be missing.
        ViewMut::Bytes(_) => read_or_zero(slot, deserializer, path, context),
        ViewMut::Enum(_) | ViewMut::Json(_) | ViewMut::Union(_) => {
            Place::new(slot, path, context).visit_some(deserializer)
        }
        ref mut target => deserializer.deserialize_any(&mut Fill {
            target,
            path,
            context,
        }),
    }
}

#[inline(always)]
pub(super) fn read_or_zero<'de, D: Deserializer<'de>>(
    slot: &mut dyn Slot,
    deserializer: D,
    path: &Path<'_>,
    context: Context,
) -> Result<(), D::Error> {
    let mut place = Place::new(slot, path, context);
    place.deserialize(deserializer)?;
    if place.was_null {
        zero(slot);
    }
    Ok(())
}

/// Go's zero quantity is `0`, where the Rust default is empty text that Go refuses.
pub(super) fn zero(slot: &mut dyn Slot) {
    if let View::Quantity(_) = slot.view() {
        scalar::store(&mut slot.view_mut(), Scalar::Int(0), Context::BuiltIn);
    }
}

/// A slot that is left alone if the wire says `null`.
pub(super) struct Place<'a> {
    slot: &'a mut dyn Slot,
    path: &'a Path<'a>,
    context: Context,
    /// Not returned, so that a result fits in a register.
    pub(super) was_null: bool,
}

impl<'a> Place<'a> {
    #[inline]
    pub(super) fn new(slot: &'a mut dyn Slot, path: &'a Path<'a>, context: Context) -> Self {
        Self {
            slot,
            path,
            context,
            was_null: false,
        }
    }
}

// By reference: copying a place that was only just written stalls the processor.
impl<'de> DeserializeSeed<'de> for &mut Place<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for &mut Place<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a value{}", self.path)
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
        let (path, context) = (self.path, self.context);
        match &mut self.slot.view_mut() {
            ViewMut::String(slot) => deserializer.deserialize_string(Text(slot, path)),
            target => Fill {
                target,
                path,
                context,
            }
            .read(deserializer),
        }
    }
}

/// The way for the commonest value.
struct Text<'a>(&'a mut String, &'a Path<'a>);

impl Visitor<'_> for Text<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a string{}", self.1)
    }

    #[inline]
    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        *self.0 = String::from(text);
        Ok(())
    }

    fn visit_string<E: Error>(self, text: String) -> Result<(), E> {
        *self.0 = text;
        Ok(())
    }
}

/// A slot that gets a value.
struct Fill<'a, 'slot> {
    target: &'a mut ViewMut<'slot>,
    path: &'a Path<'a>,
    context: Context,
}

impl Fill<'_, '_> {
    #[inline]
    fn read<'de, D: Deserializer<'de>>(&mut self, deserializer: D) -> Result<(), D::Error> {
        match self.target {
            // Asked for text, a YAML deserializer does not take `on` for a boolean.
            ViewMut::Enum(_) | ViewMut::Time(_) | ViewMut::MicroTime(_) => {
                deserializer.deserialize_string(self)
            }
            ViewMut::Json(slot) => FreeSlot(slot).deserialize(deserializer),
            ViewMut::Union(union) => match union.chooser() {
                Some(choose) => read_chosen(*union, choose, self.path, deserializer),
                None => deserializer.deserialize_any(self),
            },
            _ => deserializer.deserialize_any(self),
        }
    }

    fn store<E: Error>(&mut self, value: Scalar<'_>) -> Result<(), E> {
        if scalar::store(self.target, value, self.context) {
            return Ok(());
        }
        let found = match value {
            Scalar::Bool(value) => Unexpected::Bool(value),
            Scalar::Int(number) => Unexpected::Signed(number),
            Scalar::BigInt(number) => Unexpected::Unsigned(number),
            Scalar::Float(number) => Unexpected::Float(number),
            // Text where bytes or a map belong may be a secret, and errors end up in logs.
            Scalar::Str(_) if matches!(self.target, ViewMut::Bytes(_) | ViewMut::Map(_)) => {
                Unexpected::Other("string")
            }
            Scalar::Str(text) => Unexpected::Str(text),
        };
        Err(E::invalid_type(found, &self))
    }
}

/// Out of line, as its stack frame would slow every other value.
#[inline(never)]
fn read_chosen<'de, D: Deserializer<'de>>(
    union: &mut dyn Union,
    choose: Chooser,
    path: &Path<'_>,
    deserializer: D,
) -> Result<(), D::Error> {
    choose(union, &Value::deserialize(deserializer)?)
        .map_err(|error| Error::custom(format_args!("{error}{path}")))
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

impl<'de> Visitor<'de> for &mut Fill<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", scalar::expectation(self.target), self.path)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    /// Below the top, a [`Place`] has dealt with `null`.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        match self.target {
            ViewMut::Record(_) => Err(E::invalid_type(Unexpected::Unit, &self)),
            ViewMut::Quantity(_) => self.store(Scalar::Int(0)),
            _ => Ok(()),
        }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.store(Scalar::Bool(value))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.store(Scalar::Int(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.store(i64::try_from(number).map_or(Scalar::BigInt(number), Scalar::Int))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.store(Scalar::Float(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.store(Scalar::Str(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (path, context) = (self.path, self.context);
        match self.target {
            ViewMut::Union(union) => match &mut variant(*union, Token::List) {
                Some(target) => Fill {
                    target,
                    path,
                    context,
                }
                .visit_seq(items),
                None => Err(Error::custom(format_args!("a list is not allowed{path}"))),
            },
            ViewMut::List(list) => {
                list.reset();
                let mut index = 0;
                while let Some(()) = items.next_element_seed(Item {
                    list: *list,
                    index,
                    path,
                    context,
                })? {
                    index += 1;
                }
                Ok(())
            }
            ViewMut::Bytes(bytes) => {
                bytes.0 = Vec::new();
                while let Some(byte) = items.next_element()? {
                    bytes.0.push(byte);
                }
                Ok(())
            }
            _ => Err(Error::invalid_type(Unexpected::Seq, &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let (path, context) = (self.path, self.context);
        match self.target {
            ViewMut::Union(union) => match &mut variant(*union, Token::Object) {
                Some(target) => Fill {
                    target,
                    path,
                    context,
                }
                .visit_map(members),
                None => Err(Error::custom(format_args!("a map is not allowed{path}"))),
            },
            ViewMut::Record(record) => {
                let descriptor = record.descriptor();
                let mut result = Ok(());
                record.fields_mut(&mut |slots| {
                    result = read_fields(&mut members, descriptor, slots, path, context);
                });
                result
            }
            ViewMut::Map(map) => {
                while let Some(name) = members.next_key_seed(Name)? {
                    read_member(&mut members, *map, &name, path, context)?;
                }
                Ok(())
            }
            // With `arbitrary_precision`, serde_json hands a fraction over as a map.
            ViewMut::Float(_) | ViewMut::Number(_) | ViewMut::Quantity(_) => {
                let members = serde::de::value::MapAccessDeserializer::new(members);
                let number = serde_json::Number::deserialize(members).ok();
                match number.and_then(|number| number.as_f64()) {
                    Some(number) => self.store(Scalar::Float(number)),
                    None => Err(Error::invalid_type(Unexpected::Map, &self)),
                }
            }
            _ => Err(Error::invalid_type(Unexpected::Map, &self)),
        }
    }
}

/// An item that is added to its list only once the wire turns out to have one.
struct Item<'a> {
    list: &'a mut dyn crate::slot::List,
    index: usize,
    path: &'a Path<'a>,
    context: Context,
}

impl<'de> DeserializeSeed<'de> for Item<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let path = Path::Item(self.path, self.index);
        let Some(slot) = self.list.item_mut(self.index) else {
            return Err(Error::custom(format_args!("no room{path}")));
        };
        read_or_zero(slot, deserializer, &path, self.context)
    }
}
