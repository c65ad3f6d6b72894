//! Pairs the values of an update with their old ones, and says whether they changed.
//!
//! The server lets an invalid value pass if it is unchanged, so that a CRD can become stricter
//! without locking the objects that exist. Kubernetes calls this ratcheting.

use std::collections::HashMap;

use kubesmith_runtime::schema::{ListType, Schema};
use serde_json::Value;

/// What identifies an item of a map list.
pub(super) fn keys_of<'a>(list: &Schema, item: &'a Value) -> Vec<Option<&'a Value>> {
    list.list_keys.iter().map(|key| item.get(key)).collect()
}

/// Finds the old item for a new one. Only the items of a map list have one.
pub(super) struct OldItems<'a> {
    list: &'a Schema,
    by_keys: HashMap<Vec<Option<&'a Value>>, &'a Value>,
}

impl<'a> OldItems<'a> {
    pub fn of(list: &'a Schema, old: Option<&'a Value>) -> Self {
        let items = old
            .and_then(Value::as_array)
            .filter(|_| list.list_type == Some(ListType::Map));
        // In reverse, so that the first of several items with the same keys wins.
        let keyed = items
            .into_iter()
            .flatten()
            .rev()
            .map(|item| (keys_of(list, item), item));
        Self {
            list,
            by_keys: keyed.filter(|(keys, _)| !keys.contains(&None)).collect(),
        }
    }

    pub fn get(&self, item: &'a Value) -> Option<&'a Value> {
        if self.by_keys.is_empty() {
            return None;
        }
        self.by_keys.get(&keys_of(self.list, item)).copied()
    }
}

/// The order of a map list does not count. An object with a preserved field always counts as changed.
pub(super) fn is_unchanged(schema: &Schema, new: &Value, old: Option<&Value>) -> bool {
    match (new, old, &schema.items) {
        (Value::Object(members), Some(Value::Object(olds)), _) => {
            members.len() == olds.len()
                && members.iter().all(|(name, member)| {
                    schema
                        .member(name)
                        .is_some_and(|inner| is_unchanged(inner, member, olds.get(name)))
                })
        }
        (Value::Array(items), Some(Value::Array(olds)), Some(inner))
            if schema.list_type == Some(ListType::Map) =>
        {
            let old_items = OldItems::of(schema, old);
            items.len() == olds.len()
                && items
                    .iter()
                    .all(|item| is_unchanged(inner, item, old_items.get(item)))
        }
        _ => Some(new) == old,
    }
}
