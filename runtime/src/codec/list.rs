//! Reads the generic `List` of objects, with the paths and rules of any other struct.

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::decode::{NextValue, at_root, read_slot};
use super::members::read_type_meta;
use super::path::Path;
use crate::ListableResource;
use crate::slot::{Intent, Slot};

/// The members of a list of objects.
pub const LIST_MEMBERS: &[&str] = &["items", "metadata", "apiVersion", "kind"];

/// Returns the items, and reads the list's own metadata into `metadata`.
pub fn decode_list<'de, T: ListableResource + Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    metadata: &mut dyn Slot,
) -> Result<Vec<T>, D::Error> {
    at_root(false, |root| {
        let visitor = ObjectListVisitor {
            items: Vec::new(),
            metadata,
            root,
        };
        deserializer.deserialize_struct(T::LIST_KIND, LIST_MEMBERS, visitor)
    })
}

struct ObjectListVisitor<'a, T> {
    items: Vec<T>,
    metadata: &'a mut dyn Slot,
    root: &'a Path<'a>,
}

impl<'de, T: ListableResource + Deserialize<'de>> Visitor<'de> for ObjectListVisitor<'_, T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::LIST_KIND)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Vec<T>, A::Error> {
        while let Some(name) = members.next_key::<String>()? {
            let path = Path::Member(self.root, &name);
            match name.as_str() {
                "items" => match T::items_as_slot(&mut self.items) {
                    Some(items) => read_value(&mut members, items, &Path::Objects(self.root))?,
                    None => self.items = members.next_value::<Option<_>>()?.unwrap_or_default(),
                },
                "metadata" => read_value(&mut members, self.metadata, &path)?,
                "apiVersion" => read_type_meta(&mut members, Some(T::API_VERSION), &path)?,
                "kind" => read_type_meta(&mut members, Some(T::LIST_KIND), &path)?,
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        Ok(self.items)
    }
}

/// Out of line, so that all kinds share one copy.
#[inline(never)]
fn read_value<'de, A: MapAccess<'de>>(
    members: &mut A,
    slot: &mut dyn Slot,
    path: &Path<'_>,
) -> Result<(), A::Error> {
    read_slot(&mut slot.view_mut(Intent::Value), NextValue(members), path).map(drop)
}
