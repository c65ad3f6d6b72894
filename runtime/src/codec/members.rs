//! Reads the members of an object into a struct's fields ([`read_fields`]) or a map
//! ([`read_member`]).

use alloc::string::String;
use core::{fmt, mem};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use super::decode::{SlotSeed, set_to_zero};
use super::names;
use super::path::Path;
use crate::descriptor::{Descriptor, Storage};
use crate::slot::{AnyRecord, Blank, Map, Slot, View, ViewMut};

#[inline]
pub(super) fn read_fields<'de, A: MapAccess<'de>>(
    members: &mut A,
    record: &mut dyn AnyRecord,
    parent: &Path<'_>,
) -> Result<(), A::Error> {
    let descriptor = record.descriptor();
    let field_count = descriptor.fields.len();
    let skipped = match parent.is_lean_metadata() {
        true => descriptor.position("managedFields").unwrap_or(NOT_FOUND),
        false => NOT_FOUND,
    };
    let mut lookup = FieldLookup {
        names: descriptor.wire_names,
        unknown_name: descriptor.extra.map(|_| String::new()),
    };
    while let Some(index) = members.next_key_seed(&mut lookup)? {
        let path = Path::Field(parent, descriptor, index);
        if index < field_count
            && index != skipped
            && let Some(slot) = record.field_mut(index)
        {
            let mut seed = SlotSeed::new(slot, &path);
            members.next_value_seed(&mut seed)?;
            if seed.was_null {
                set_to_null(slot, descriptor, index);
            }
        } else if let Some(meta) = descriptor.type_meta.filter(|_| index != NOT_FOUND) {
            let expected = if index == field_count {
                meta.api_version
            } else {
                meta.kind
            };
            read_type_meta(members, parent.is_object().then_some(expected), &path)?;
        } else if let Some(name) = lookup.unknown_name.as_mut().map(mem::take)
            && let Some(ViewMut::Map(unknown)) = record.field_mut(field_count).map(Slot::view_mut)
        {
            read_member(members, unknown, name, parent, true)?;
        } else {
            members.next_value::<IgnoredAny>()?;
        }
    }
    Ok(())
}

fn set_to_null(slot: &mut dyn Slot, owner: &Descriptor<'_>, index: usize) {
    match owner.fields.get(index).map(|field| field.storage) {
        Some(Storage::OptionalNullable) => slot.clear(Blank::Null),
        _ => slot.clear(Blank::Absent),
    }
}

/// Reads `apiVersion` or `kind`, and refuses an object of another kind. Nothing is `expected` of a
/// nested resource, whose own mean nothing to the server.
pub(super) fn read_type_meta<'de, A: MapAccess<'de>>(
    members: &mut A,
    expected: Option<&str>,
    path: &Path<'_>,
) -> Result<(), A::Error> {
    let mut found = String::new();
    members.next_value_seed(&mut SlotSeed::new(&mut found, path))?;
    match expected {
        Some(expected) if !found.is_empty() && found != expected => Err(Error::custom(
            format_args!("invalid value: string {found:?}, expected {expected:?}{path}"),
        )),
        _ => Ok(()),
    }
}

pub(super) fn read_member<'de, A: MapAccess<'de>>(
    members: &mut A,
    map: &mut dyn Map,
    name: String,
    parent: &Path<'_>,
    is_unknown_member: bool,
) -> Result<(), A::Error> {
    let mut result = Ok(());
    map.insert_with(name, &mut |name, slot| {
        let path = Path::Member(parent, name);
        let mut seed = SlotSeed::new(slot, &path);
        result = members.next_value_seed(&mut seed);
        !seed.was_null || keeps_null_member(slot, is_unknown_member || parent.is_in_imported_type())
    });
    result
}

/// Go keeps a member that is `null` with its zero value. A custom resource loses it, unless it is
/// nullable.
fn keeps_null_member(slot: &mut dyn Slot, is_imported: bool) -> bool {
    set_to_zero(slot);
    matches!(slot.view(), View::Absent | View::Json(_)) || !is_imported
}

/// Finds a member's index in [`Descriptor::wire_names`] without copying its name.
struct FieldLookup {
    names: &'static [&'static str],
    /// For a struct that keeps unknown members, the name of the last one.
    unknown_name: Option<String>,
}

/// The index of an unknown member.
const NOT_FOUND: usize = usize::MAX;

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
        let found = names::position(self.names, name);
        if let (None, Some(unknown_name)) = (found, &mut self.unknown_name) {
            *unknown_name = String::from(name);
        }
        Ok(found.unwrap_or(NOT_FOUND))
    }
}
