//! Reads the members of an object into a struct's fields ([`read_fields`]) or a map
//! ([`read_member`]).

use alloc::{borrow::Cow, string::String};
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use super::decode::{Place, zero};
use super::path::Path;
use super::{Context, empty_name, reword};
use crate::descriptor::{Descriptor, Storage};
use crate::slot::{Blank, Map, Slot, View, ViewMut};

#[inline]
pub(super) fn read_fields<'de, A: MapAccess<'de>>(
    members: &mut A,
    descriptor: &'static Descriptor<'static>,
    slots: &mut [&mut dyn Slot],
    path: &Path<'_>,
    context: Context,
) -> Result<(), A::Error> {
    let inside = context.inside(descriptor);
    let names = descriptor.field_names();
    let mut other = String::new();
    while let Some(index) = members.next_key_seed(Lookup(descriptor, &mut other))? {
        if let (Some(name), Some(slot)) = (names.get(index), slots.get_mut(index)) {
            let path = Path::Field(path, name);
            let mut place = Place::new(*slot, &path, inside);
            if let Err(error) = members.next_value_seed(&mut place) {
                return Err(discreet(error, descriptor, index));
            }
            let was_null = place.was_null;
            if was_null || inside == Context::Reused {
                settle(*slot, was_null, descriptor, index);
            }
        } else if index != NOT_FOUND {
            read_type_meta(members, descriptor, index, context)?;
        } else if descriptor.extra.is_some()
            && let Some(ViewMut::Map(extra)) = slots.last_mut().map(|extra| extra.view_mut())
        {
            read_member(members, extra, &other, path, inside)?;
        } else {
            members.next_value::<IgnoredAny>()?;
        }
    }
    Ok(())
}

/// Does what is left to do for a field that was `null`, or is in a reused type.
fn settle(slot: &mut dyn Slot, was_null: bool, descriptor: &Descriptor<'_>, index: usize) {
    let Some(field) = descriptor.fields.get(index) else {
        return;
    };
    match field.storage {
        _ if !was_null => empty_name::note_given(&field, slot),
        Storage::OptionalNullable => slot.clear(Blank::Null),
        _ => slot.clear(Blank::Absent),
    }
}

/// The error about a field, without the value if that is confidential.
#[cold]
fn discreet<E: Error>(error: E, descriptor: &Descriptor<'_>, index: usize) -> E {
    match descriptor.fields.get(index) {
        Some(field) if field.confidential => reword::without_value(error),
        _ => error,
    }
}

/// Refuses an object of another kind. A nested resource's `apiVersion` and `kind` mean nothing
/// to the server, so those may say anything.
fn read_type_meta<'de, A: MapAccess<'de>>(
    members: &mut A,
    descriptor: &Descriptor<'_>,
    index: usize,
    context: Context,
) -> Result<(), A::Error> {
    let (name, expected) = match descriptor.type_meta {
        Some(meta) if index == descriptor.fields.len() => ("apiVersion", meta.api_version),
        Some(meta) => ("kind", meta.kind),
        None => ("", ""),
    };
    let mut found = String::new();
    let path = Path::Field(&Path::Root, name);
    members.next_value_seed(&mut Place::new(&mut found, &path, context))?;
    if context != Context::Top || found.is_empty() || found == expected {
        return Ok(());
    }
    Err(Error::custom(format_args!(
        "invalid value: string {found:?}, expected {expected:?}{path}"
    )))
}

pub(super) fn read_member<'de, A: MapAccess<'de>>(
    members: &mut A,
    map: &mut dyn Map,
    name: &str,
    path: &Path<'_>,
    context: Context,
) -> Result<(), A::Error> {
    let slot = map.member_mut(String::from(name));
    let path = Path::Field(path, name);
    let mut place = Place::new(slot, &path, context);
    members.next_value_seed(&mut place)?;
    if place.was_null {
        // Go keeps the member with its zero value. A custom resource loses it.
        match slot.view() {
            View::Absent | View::Json(_) => {}
            _ if context.is_exact() => map.delete(name),
            _ => zero(slot),
        }
    }
    Ok(())
}

/// The name of a map's member, borrowed from the input where it can be.
pub(super) struct Name;

impl<'de> DeserializeSeed<'de> for Name {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_string(self)
    }
}

impl<'de> Visitor<'de> for Name {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_borrowed_str<E: Error>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(Cow::Borrowed(name))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(Cow::Owned(String::from(name)))
    }
}

/// Finds a member's index in [`Descriptor::wire_names`] without copying its name. A struct that
/// keeps other members gets the name in the string.
struct Lookup<'a>(&'static Descriptor<'static>, &'a mut String);

/// Not an `Option`, so that one comparison tells a field from all else.
const NOT_FOUND: usize = usize::MAX;

impl<'de> DeserializeSeed<'de> for Lookup<'_> {
    type Value = usize;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Lookup<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field name")
    }

    #[inline]
    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        let first = name.as_bytes().first();
        let is_it = |known: &&str| is_same(known.as_bytes(), name.as_bytes());
        // The names are nearly sorted, so the search starts at the nearer end.
        let mut names = self.0.wire_names.iter();
        let found = if first < Some(&b'p') {
            names.position(is_it)
        } else {
            names.rposition(is_it)
        };
        if found.is_none() && self.0.extra.is_some() {
            *self.1 = String::from(name);
        }
        Ok(found.unwrap_or(NOT_FOUND))
    }
}

/// As `==`. Most names are two overlapping words, and a call to `memcmp` costs more than those.
#[inline(always)]
fn is_same(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && match left.len() {
            4..8 => has_same_ends::<4>(left, right),
            8..=16 => has_same_ends::<8>(left, right),
            17..=32 => has_same_ends::<16>(left, right),
            _ => left == right,
        }
}

#[inline(always)]
fn has_same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
    left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
}
