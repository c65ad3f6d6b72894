//! Reads lists and maps.

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::decode::{NextValue, OrNull, StringVisitor, read_or_zero};
use super::path::Path;
use crate::slot::{ListMut, MapMut};

/// The most items to make room for in advance, as a length can come from the input.
const TRUSTED_LENGTH: usize = 256;

pub(super) struct ListVisitor<'a>(pub &'a mut dyn ListMut, pub &'a Path<'a>);

impl<'de> DeserializeSeed<'de> for ListVisitor<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for ListVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.expected("a list", f)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self(list, path) = self;
        let capacity = items.size_hint().unwrap_or(0).min(TRUSTED_LENGTH);
        if let Some(strings) = list.reset(capacity) {
            return read_strings(items, strings, path);
        }
        let mut index = 0;
        while let Some(()) = items.next_element_seed(ItemSeed(list, &Path::Item(path, index)))? {
            index += 1;
        }
        Ok(())
    }
}

/// The commonest list needs no erased slot for each item, which saves a ClusterRole 4% of its
/// instructions.
#[inline(never)]
fn read_strings<'de, A: SeqAccess<'de>>(
    mut items: A,
    strings: &mut Vec<String>,
    parent: &Path<'_>,
) -> Result<(), A::Error> {
    loop {
        let (mut item, path) = (String::new(), Path::Item(parent, strings.len()));
        match items.next_element_seed(OrNull(StringVisitor(&mut item, &path)))? {
            Some(_) => strings.push(item),
            None => return Ok(()),
        }
    }
}

/// Adds an item to a list, once the input turns out to have one.
struct ItemSeed<'a>(&'a mut dyn ListMut, &'a Path<'a>);

impl<'de> DeserializeSeed<'de> for ItemSeed<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if let Some(slot) = self.0.push_default() {
            read_or_zero(slot, deserializer, self.1)?;
        }
        Ok(())
    }
}

pub(super) struct MapVisitor<'a>(pub &'a mut dyn MapMut, pub &'a Path<'a>);

impl<'de> DeserializeSeed<'de> for MapVisitor<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for MapVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.expected("a map", f)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(name) = members.next_key()? {
            read_member(&mut members, self.0, name, self.1, false)?;
        }
        Ok(())
    }
}

/// Go keeps a member that is `null` with its zero value. A custom resource loses it, unless it is
/// nullable.
#[inline]
pub(super) fn read_member<'de, A: MapAccess<'de>>(
    members: &mut A,
    map: &mut dyn MapMut,
    name: String,
    parent: &Path<'_>,
    is_unknown_member: bool,
) -> Result<(), A::Error> {
    let mut result = Ok(());
    map.insert_with(name, &mut |name, slot| match read_or_zero(
        slot,
        NextValue(members),
        &Path::Member(parent, name),
    ) {
        Ok(is_as_sent) => is_as_sent || !(is_unknown_member || parent.is_in_imported_type()),
        Err(error) => {
            result = Err(error);
            false
        }
    });
    result
}
