//! Fills a slot from any serde deserializer, in place. Start at [`decode`].
//!
//! The visitors serve every type, so a program holds one copy of this code per deserializer. Each
//! is small, as most values are, and entering a large function would cost more than reading them.

use alloc::string::String;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Unexpected, Visitor};

use super::collections::{ListVisitor, MapVisitor};
use super::leaf::LeafVisitor;
use super::members::RecordVisitor;
use super::path::{Decoding, Path};
use crate::slot::{Intent, Slot, ViewMut};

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
    at_root(skips_managed_fields, |path| {
        match &mut slot.view_mut(Intent::Value) {
            ViewMut::Record(record, own) => {
                RecordVisitor(*record, own, path).deserialize(deserializer)
            }
            // Only bytes are asked for as an option, which serde's derive takes to mean that a field
            // of the type may be missing.
            target @ ViewMut::Bytes(_) => OrNull(LeafVisitor(target, path))
                .deserialize(deserializer)
                .map(drop),
            target => LeafVisitor(target, path).deserialize(deserializer),
        }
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

/// Reads a value into a slot, or gives `false` for a `null`. The slot then holds its default, and
/// an `Option` is `Some` of that.
#[inline(always)]
pub(super) fn read_slot<'de, S: Source<'de>>(
    slot: &mut ViewMut<'_>,
    source: S,
    path: &Path<'_>,
) -> Result<bool, S::Error> {
    match slot {
        ViewMut::String(text) => source.feed(OrNull(StringVisitor(text, path))),
        ViewMut::Record(record, own) => source.feed(OrNull(RecordVisitor(*record, own, path))),
        ViewMut::List(list) => source.feed(OrNull(ListVisitor(*list, path))),
        ViewMut::Map(map) => source.feed(OrNull(MapVisitor(*map, path))),
        target => source.feed(OrNull(LeafVisitor(target, path))),
    }
}

/// As [`read_slot`], for an item or a member of a map, which is Go's zero value after a `null`.
/// Gives `false` if a zero value took the place of a `null`.
#[inline(always)]
pub(super) fn read_or_zero<'de, S: Source<'de>>(
    slot: &mut dyn Slot,
    source: S,
    path: &Path<'_>,
) -> Result<bool, S::Error> {
    let has_value = read_slot(&mut slot.view_mut(Intent::Value), source, path)?;
    Ok(has_value || store_null(slot))
}

/// Gives whether the slot can hold `null`.
fn store_null(slot: &mut dyn Slot) -> bool {
    match slot.view_mut(Intent::Null) {
        ViewMut::Null | ViewMut::Json(_) | ViewMut::JsonNewtype(..) => true,
        ViewMut::Union(union) => store_null(union.selected().1),
        // Go's zero quantity is `0`, where the Rust default is empty text that Go refuses.
        ViewMut::Quantity(quantity) => {
            quantity.0 = "0".into();
            false
        }
        _ => false,
    }
}

/// Where the next value comes from.
pub(super) trait Source<'de> {
    type Error;

    fn feed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Self::Error>;
}

impl<'de, D: Deserializer<'de>> Source<'de> for D {
    type Error = D::Error;

    #[inline(always)]
    fn feed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, D::Error> {
        seed.deserialize(self)
    }
}

/// The value of the member whose name was just read.
pub(super) struct NextValue<'a, A>(pub &'a mut A);

impl<'de, A: MapAccess<'de>> Source<'de> for NextValue<'_, A> {
    type Error = A::Error;

    #[inline(always)]
    fn feed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}

/// Reads as `V` does and gives `true`, or reads `null` and gives `false`.
pub(super) struct OrNull<V>(pub V);

impl<'de, V: DeserializeSeed<'de> + Visitor<'de>> DeserializeSeed<'de> for OrNull<V> {
    type Value = bool;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de, V: DeserializeSeed<'de> + Visitor<'de>> Visitor<'de> for OrNull<V> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_none<E: Error>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_unit<E: Error>(self) -> Result<bool, E> {
        Ok(false)
    }

    #[inline(always)]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        self.0.deserialize(deserializer)?;
        Ok(true)
    }
}

pub(super) struct StringVisitor<'a>(pub &'a mut String, pub &'a Path<'a>);

impl<'de> DeserializeSeed<'de> for StringVisitor<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_string(self)
    }
}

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
