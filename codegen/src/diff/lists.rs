//! Compares how two lists merge.

use std::collections::BTreeSet;

use super::Impact::{Merge, Stored};
use super::change::{Site, both};
use super::{Aspect, Comparison, Side};
use crate::model::{Effect, Keys, ListKind};

impl Comparison<'_> {
    pub(super) fn list_kinds(&mut self, site: &Site, old: &ListKind, new: &ListKind) {
        let (was, is) = (Identity::of(old), Identity::of(new));
        // Items that could stand side by side may now be duplicates.
        let is_stricter = match (&was, &is) {
            (_, Identity::None) | (Identity::Value | Identity::Keys(_), Identity::Value) => false,
            (Identity::Keys(was), Identity::Keys(is)) => !is.is_superset(was),
            _ => true,
        };
        let impacts = [(Merge, was != is), (Stored, is_stricter)];
        match (old, new) {
            (ListKind::Map(old), ListKind::Map(new)) if was != is => {
                self.note(site, Aspect::MapKeys, both(old, new, key_names), &impacts);
            }
            _ => {
                let names = [self.old.list_type(site, old), self.new.list_type(site, new)];
                self.note(site, Aspect::ListType, names, &impacts);
            }
        }
        if let (ListKind::Map(old), ListKind::Map(new)) = (old, new) {
            for key in old.iter() {
                let later = new.iter().find(|other| other.name == key.name);
                if let (Some(was), Some(is)) =
                    (&key.default, later.and_then(|it| it.default.as_ref()))
                {
                    let defaults = both(was, is, |it| {
                        format!("{} (default {})", key.name, serde_json::json!(it))
                    });
                    self.note(site, Aspect::MapKeys, defaults, &[(Merge, true)]);
                }
            }
        }
    }
}

/// What tells the items of a list apart.
#[derive(PartialEq)]
enum Identity<'a> {
    None,
    Value,
    Keys(BTreeSet<&'a str>),
}

impl<'a> Identity<'a> {
    fn of(kind: &'a ListKind) -> Self {
        match kind {
            ListKind::Unmarked | ListKind::Atomic => Self::None,
            ListKind::Set | ListKind::SetOfAtoms => Self::Value,
            ListKind::Map(keys) => Self::Keys(keys.iter().map(|key| key.name.as_str()).collect()),
        }
    }
}

impl Side<'_> {
    /// The list type in words, which say so where the document itself states another or none.
    fn list_type(&self, site: &Site, kind: &ListKind) -> Option<String> {
        let name = match kind {
            ListKind::Unmarked => return None,
            ListKind::Atomic => "atomic".to_owned(),
            ListKind::Set | ListKind::SetOfAtoms => "set".to_owned(),
            ListKind::Map(keys) => format!("map by {}", key_names(keys)),
        };
        Some(if self.has_quirk(site, Effect::AtomicFallback) {
            format!("{name} (a CRD cannot state the spec's merging)")
        } else if self.has_quirk(site, Effect::InferredListType) {
            format!("unstated ({name}, from its patch strategy)")
        } else {
            name
        })
    }
}

/// In order of name, as their order means nothing.
fn key_names(keys: &Keys) -> String {
    let names: BTreeSet<&str> = keys.iter().map(|key| key.name.as_str()).collect();
    Vec::from_iter(names).join(", ")
}
