//! Reads the members of an object into a struct's fields ([`read_fields`]) or a map
//! ([`read_member`]).

use alloc::{borrow::Cow, string::String};
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use super::decode::{Place, Read, zero};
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
    while let Some(member) = members.next_key_seed(Lookup(descriptor))? {
        match member {
            Member::Known(index) => match (names.get(index), slots.get_mut(index)) {
                (Some(name), Some(slot)) => {
                    let path = Path::Field(path, name);
                    match members.next_value_seed(&mut Place::new(*slot, &path, inside)) {
                        Ok(Read::Value) if inside != Context::Reused => {}
                        Ok(read) => settle(*slot, read, descriptor, index),
                        Err(error) => return Err(discreet(error, descriptor, index)),
                    }
                }
                _ => read_type_meta(members, descriptor, index, context)?,
            },
            Member::Extra(name) => match slots.last_mut().map(|extra| extra.view_mut()) {
                Some(ViewMut::Map(extra)) => read_member(members, extra, &name, path, inside)?,
                _ => drop(members.next_value::<IgnoredAny>()?),
            },
            Member::Unknown => drop(members.next_value::<IgnoredAny>()?),
        }
    }
    Ok(())
}

/// Does what is left to do for a field that was `null`, or is in a reused type.
fn settle(slot: &mut dyn Slot, read: Read, descriptor: &Descriptor<'_>, index: usize) {
    let Some(field) = descriptor.fields.get(index) else {
        return;
    };
    match (read, field.storage) {
        (Read::Value, _) => empty_name::note_given(&field, slot),
        (Read::Null, Storage::OptionalNullable) => slot.clear(Blank::Null),
        (Read::Null, _) => slot.clear(Blank::Absent),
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
    if let Read::Null = members.next_value_seed(&mut Place::new(slot, &path, context))? {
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

/// Finds a member among a struct's fields without copying its name.
struct Lookup(&'static Descriptor<'static>);

enum Member {
    /// An index into [`Descriptor::wire_names`].
    Known(usize),
    Extra(String),
    Unknown,
}

impl<'de> DeserializeSeed<'de> for Lookup {
    type Value = Member;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Member, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Lookup {
    type Value = Member;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field name")
    }

    #[inline]
    fn visit_str<E: Error>(self, name: &str) -> Result<Member, E> {
        let first = name.as_bytes().first();
        // Length and first byte settle nearly every miss without a call to `memcmp`.
        let is_it = |known: &&str| {
            known.len() == name.len() && known.as_bytes().first() == first && *known == name
        };
        // The names are nearly sorted, so the search starts at the nearer end.
        let mut names = self.0.wire_names.iter();
        let found = if first < Some(&b'p') {
            names.position(is_it)
        } else {
            names.rposition(is_it)
        };
        if let Some(index) = found {
            return Ok(Member::Known(index));
        }
        Ok(match self.0.extra {
            Some(_) => Member::Extra(String::from(name)),
            None => Member::Unknown,
        })
    }
}
