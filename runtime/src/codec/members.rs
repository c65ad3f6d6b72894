//! Reads the members of an object into a struct's fields. Start at [`RecordVisitor`].

use alloc::string::String;
use core::{fmt, mem};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use super::collections::read_member;
use super::decode::{NextValue, OrNull, read_slot};
use super::names;
use super::path::Path;
use crate::descriptor::Descriptor;
use crate::slot::{Intent, RecordMut, ViewMut};
use crate::text::same_text;

pub(super) struct RecordVisitor<'a>(
    pub &'a mut dyn RecordMut,
    pub &'static Descriptor<'static>,
    pub &'a Path<'a>,
);

impl<'de> DeserializeSeed<'de> for RecordVisitor<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        // The names tell `#[serde(flatten)]` which members this takes from its siblings.
        let own = self.1;
        match own.extra {
            None => deserializer.deserialize_struct(own.rust_name, own.wire_names, self),
            Some(_) => deserializer.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for RecordVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.2.expected(self.1.rust_name, f)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let Self(record, descriptor, parent) = self;
        let (field_count, skipped) = (descriptor.fields.len(), parent.skipped_field(descriptor));
        let mut lookup = FieldLookup {
            names: descriptor.wire_names,
            descriptor,
            next: 0,
            unknown_name: None,
        };
        while let Some(index) = members.next_key_seed(&mut lookup)? {
            lookup.next = index.wrapping_add(1);
            let path = Path::Field(parent, descriptor, index);
            if index < field_count && index != skipped {
                let target = &mut record.field_mut(index, Intent::Value);
                if !read_slot(target, NextValue(&mut members), &path)? {
                    record.field_mut(index, Intent::Null);
                }
            } else {
                read_other(&mut members, record, index, &mut lookup, parent)?;
            }
        }
        Ok(())
    }
}

/// Reads a member that no field takes.
#[inline(never)]
fn read_other<'de, A: MapAccess<'de>>(
    members: &mut A,
    record: &mut dyn RecordMut,
    index: usize,
    lookup: &mut FieldLookup,
    parent: &Path<'_>,
) -> Result<(), A::Error> {
    let descriptor = lookup.descriptor;
    let field_count = descriptor.fields.len();
    if let Some(meta) = descriptor.type_meta.filter(|_| index != NOT_FOUND) {
        let expected = match index == field_count {
            true => meta.api_version,
            false => meta.kind,
        };
        let path = Path::Field(parent, descriptor, index);
        read_type_meta(members, parent.is_object().then_some(expected), &path)
    } else if let Some(name) = mem::take(&mut lookup.unknown_name)
        && let ViewMut::Map(unknown) = record.field_mut(field_count, Intent::Value)
    {
        read_member(members, unknown, name, parent, true)
    } else {
        members.next_value::<IgnoredAny>().map(drop)
    }
}

/// Reads `apiVersion` or `kind`, and refuses an object of another kind. Nothing is `expected` of a
/// nested resource, whose own mean nothing to the server.
pub(super) fn read_type_meta<'de, A: MapAccess<'de>>(
    members: &mut A,
    expected: Option<&str>,
    path: &Path<'_>,
) -> Result<(), A::Error> {
    members.next_value_seed(OrNull(TypeMetaVisitor(expected, path)))?;
    Ok(())
}

struct TypeMetaVisitor<'a>(Option<&'a str>, &'a Path<'a>);

impl<'de> DeserializeSeed<'de> for TypeMetaVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_string(self)
    }
}

impl Visitor<'_> for TypeMetaVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.expected("a string", f)
    }

    fn visit_str<E: Error>(self, found: &str) -> Result<(), E> {
        match self {
            Self(Some(expected), path) if !found.is_empty() && found != expected => Err(E::custom(
                format_args!("invalid value: string {found:?}, expected {expected:?}{path}"),
            )),
            _ => Ok(()),
        }
    }
}

/// Finds a member's index in [`Descriptor::wire_names`] without copying its name.
struct FieldLookup {
    names: &'static [&'static str],
    descriptor: &'static Descriptor<'static>,
    /// The index after the last one found, which is tried first. A server sorts the members of a
    /// custom resource as `names` are sorted, and this decodes a filled object 4% faster.
    next: usize,
    /// For a struct that keeps unknown members, the name of the last one.
    unknown_name: Option<String>,
}

/// The index of an unknown member.
pub(super) const NOT_FOUND: usize = usize::MAX;

impl FieldLookup {
    /// Out of line, so that the deserializer's code for a key stays small enough to be inlined.
    #[inline(never)]
    fn find(&mut self, name: &str) -> usize {
        match self.names.get(self.next) {
            Some(next) if same_text(next, name) => self.next,
            _ => names::recall(self.names, name).unwrap_or_else(|| self.search(name)),
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&mut self, name: &str) -> usize {
        let found = names::search(self.names, name);
        if found.is_none() && self.descriptor.extra.is_some() {
            self.unknown_name = Some(String::from(name));
        }
        found.unwrap_or(NOT_FOUND)
    }
}

impl<'de> DeserializeSeed<'de> for &mut FieldLookup {
    type Value = usize;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for &mut FieldLookup {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field name")
    }

    #[inline(always)]
    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        Ok(self.find(name))
    }
}
