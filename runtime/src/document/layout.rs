//! What an object's `managedFields` reveal of its schema: which values the server splits among
//! managers, and the keys of its lists. For a hand-written type nothing else says so.

use alloc::{string::String, vec::Vec};
use core::cell::OnceCell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Json;

/// The union of all managers' FieldsV1 trees, with the items of each list folded into one.
/// Only values of which some manager owns a part are in it.
#[derive(Default)]
pub(crate) struct Layout<'a> {
    /// By the name of the member, or `None` for the items of a list.
    parts: BTreeMap<Option<&'a str>, Self>,
    /// The JSON in each `k:` step of a list.
    item_keys: Vec<&'a str>,
    key_names: OnceCell<Vec<String>>,
}

impl<'a> Layout<'a> {
    #[inline]
    pub fn of(object: Json<'a>) -> Self {
        let mut layout = Self::default();
        for entry in object.get("metadata").get("managedFields").parts() {
            layout.add(entry.get("fieldsV1"));
        }
        layout
    }

    #[inline]
    fn add(&mut self, fields: Json<'a>) {
        for step in fields.parts() {
            if let Some(key) = step.name().strip_prefix("k:") {
                self.item_keys.push(key);
            }
            if step.parts().any(|below| below.name() != ".") {
                let name = step.name().strip_prefix("f:");
                self.parts.entry(name).or_default().add(step);
            }
        }
    }

    /// The layout of the member with this name or, without one, of the items.
    #[inline]
    pub(super) fn part(&self, name: Option<&'a str>) -> Option<&Self> {
        self.parts.get(&name)
    }

    #[inline]
    pub(super) fn key_names(&self) -> &[String] {
        self.key_names.get_or_init(|| {
            let mut names = Vec::new();
            for key in &self.item_keys {
                if let Ok(Value::Object(key)) = key.parse() {
                    for (name, _) in key {
                        if !names.contains(&name) {
                            names.push(name);
                        }
                    }
                }
            }
            names
        })
    }
}
