//! The record of what a literal named ([`Named`]), and the JSON that follows from it
//! ([`Selection`]).

use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::descriptor::Descriptor;
use crate::document::Json;

/// Which parts of a value go into the patch.
#[derive(Clone, Default)]
pub enum Named {
    #[default]
    Nothing,
    /// All that the value serializes.
    Whole,
    /// Some fields of a struct, by index. One past the last stands for its map of other members.
    Fields(&'static Descriptor<'static>, Vec<(usize, Named)>),
    /// Every entry of a map. Those that are not listed go whole.
    Entries(BTreeMap<String, Named>),
    /// Every item of a list. Those past the end go whole.
    Items(Vec<Named>),
}

impl Named {
    #[inline]
    pub(super) fn open_struct(&mut self, descriptor: &'static Descriptor<'static>) {
        let mut fields = Vec::new();
        match self {
            Self::Fields(..) => return,
            Self::Whole => {
                fields.extend((0..=descriptor.fields.len()).zip(core::iter::repeat(Self::Whole)))
            }
            _ => {}
        }
        *self = Self::Fields(descriptor, fields);
    }

    #[inline]
    pub(super) fn open_collection(&mut self) {
        if let Self::Nothing = self {
            *self = Self::Whole;
        }
    }

    /// The record of the field with this name in Rust.
    #[inline]
    pub fn field(&mut self, rust_name: &str) -> &mut Self {
        let Self::Fields(descriptor, _) = self else {
            return self;
        };
        let found = descriptor
            .rust_fields
            .iter()
            .position(|name| *name == rust_name);
        let index = found.unwrap_or(descriptor.fields.len());
        self.field_at(index)
    }

    #[inline]
    pub(super) fn field_at(&mut self, index: usize) -> &mut Self {
        let Self::Fields(_, fields) = self else {
            return self;
        };
        let found = fields.iter().position(|(known, _)| *known == index);
        let position = found.unwrap_or(fields.len());
        if found.is_none() {
            fields.push((index, Self::Nothing));
        }
        &mut fields[position].1
    }

    /// Takes out the record of a map's entry.
    #[inline]
    pub(super) fn take_entry(&mut self, name: &str) -> Self {
        match self {
            Self::Entries(entries) => entries.remove(name).unwrap_or(Self::Whole),
            _ => Self::Whole,
        }
    }

    #[inline]
    pub(super) fn set_entry(&mut self, name: &str, entry: Self) {
        match (&mut *self, entry) {
            (_, Self::Whole) => drop(self.take_entry(name)),
            (Self::Entries(entries), entry) => drop(entries.insert(name.into(), entry)),
            (_, entry) => *self = Self::Entries(BTreeMap::from([(name.into(), entry)])),
        }
    }

    /// The record of a list's item.
    #[inline]
    pub(super) fn item(&mut self, position: usize) -> &mut Self {
        if !matches!(self, Self::Items(_)) {
            *self = Self::Items(vec![]);
        }
        let Self::Items(items) = self else {
            return self;
        };
        if items.len() <= position {
            items.resize(position + 1, Self::Whole);
        }
        &mut items[position]
    }
}

/// Serializes as the named parts of a JSON value.
pub(super) struct Selection<'a> {
    json: Json<'a>,
    named: &'a Named,
    is_root: bool,
}

impl<'a> Selection<'a> {
    #[inline]
    pub fn root(json: Json<'a>, named: &'a Named) -> Self {
        let is_root = true;
        Self {
            json,
            named,
            is_root,
        }
    }

    /// The selection of one member or item, unless it is left out.
    #[inline]
    fn part(&self, (position, json): (usize, Json<'a>)) -> Option<Self> {
        let entry = |map: &'a Named| match map {
            Named::Entries(entries) => entries.get(json.name()).unwrap_or(&Named::Whole),
            whole_or_nothing => whole_or_nothing,
        };
        let named = match self.named {
            Named::Items(items) => items.get(position).unwrap_or(&Named::Whole),
            Named::Fields(descriptor, fields) => {
                let (names, count) = (descriptor.wire_names, descriptor.fields.len());
                let is_it = |index: usize| index < count && names[index] == json.name();
                match fields.iter().find(|(index, _)| is_it(*index)) {
                    Some((_, field)) => field,
                    None => match names.iter().position(|name| *name == json.name()) {
                        // `apiVersion` and `kind`.
                        Some(index) if index >= count && self.is_root => &Named::Whole,
                        Some(_) => return None,
                        None => entry(&fields.iter().find(|(index, _)| *index == count)?.1),
                    },
                }
            }
            map => entry(map),
        };
        let is_root = false;
        (!matches!(named, Named::Nothing)).then_some(Self {
            json,
            named,
            is_root,
        })
    }
}

impl Serialize for Selection<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = || {
            self.json
                .parts()
                .enumerate()
                .filter_map(|part| self.part(part))
        };
        match self.named {
            Named::Nothing | Named::Whole => self.json.serialize(serializer),
            Named::Items(_) => serializer.collect_seq(Vec::from_iter(parts())),
            Named::Fields(..) | Named::Entries(_) => {
                // Only binary formats write the count down, so only they pay for it.
                let count = (!serializer.is_human_readable()).then(|| parts().count());
                let mut object = serializer.serialize_map(count)?;
                for member in parts() {
                    object.serialize_entry(member.json.name(), &member)?;
                }
                object.end()
            }
        }
    }
}
