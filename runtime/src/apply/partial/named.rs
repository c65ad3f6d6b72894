//! The record of what a literal named.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use crate::descriptor::Descriptor;
use crate::document::{Json, NodeId};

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

    /// Takes out the record of a field, if it has one.
    #[inline]
    pub(super) fn take_field(&mut self, index: usize) -> Option<Self> {
        let Self::Fields(_, fields) = self else {
            return None;
        };
        let position = fields.iter().position(|(known, _)| *known == index)?;
        Some(fields.swap_remove(position).1)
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
            *self = Self::Items(Vec::new());
        }
        let Self::Items(items) = self else {
            return self;
        };
        if items.len() <= position {
            items.resize(position + 1, Self::Whole);
        }
        &mut items[position]
    }

    /// Adds to `found` the members within `json` that this leaves out. Only at the root are
    /// `apiVersion` and `kind` named by themselves.
    #[inline]
    pub(super) fn find_unnamed(&self, json: Json<'_>, is_root: bool, found: &mut Vec<NodeId>) {
        for (position, part) in json.parts().enumerate() {
            let named = match self {
                Self::Items(items) => items.get(position).unwrap_or(&Self::Whole),
                Self::Fields(descriptor, fields) => {
                    let (names, count) = (descriptor.wire_names, descriptor.fields.len());
                    let index = names.iter().position(|name| *name == part.name());
                    let field = fields
                        .iter()
                        .find(|(known, _)| *known == index.unwrap_or(count));
                    match (index, field) {
                        (Some(index), _) if index >= count && is_root => &Self::Whole,
                        (Some(index), Some((_, field))) if index < count => field,
                        (None, Some((_, others))) => others.entry(part.name()),
                        _ => &Self::Nothing,
                    }
                }
                map => map.entry(part.name()),
            };
            match named {
                Self::Nothing => found.push(part.id),
                Self::Whole => {}
                _ => named.find_unnamed(part, false, found),
            }
        }
    }

    /// The record of a map's entry.
    #[inline]
    fn entry(&self, name: &str) -> &Self {
        match self {
            Self::Entries(entries) => entries.get(name).unwrap_or(&Self::Whole),
            whole_or_nothing => whole_or_nothing,
        }
    }
}
