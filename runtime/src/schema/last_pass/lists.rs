//! Gives an author's list of one of our types its keys, and makes its items fit the keys.

use serde_json::Value;

use super::{property, tag};
use crate::crd::node::{self, LIST_KEYS, LIST_TYPE, list, text};

/// Keys that the author chose stand. Otherwise the list gets the usual ones, if it can hold them.
#[inline]
pub(super) fn give_keys(array: &mut Value, item_tag: &Value, under_rule: bool) {
    let mut keys = list(array, LIST_KEYS).to_vec();
    let is_open = keys.is_empty() && matches!(text(array, LIST_TYPE), "" | "map");
    let Some(items) = array.get_mut("items") else {
        return;
    };
    let defaults = &item_tag[tag::DEFAULTS];
    // A key needs a value. And a rule's cost goes by how many of the smallest items fit a request.
    for name in list(item_tag, tag::ALWAYS_WRITTEN) {
        if under_rule || (keys.contains(name) && defaults[name_of(name)].is_null()) {
            require(items, name);
        }
    }
    if is_open && !node::is_true(items, "nullable") {
        keys = list(item_tag, tag::USUAL_KEYS).to_vec();
        for key in &keys {
            // The author may have taken the field out, or made it optional.
            if property(items, name_of(key)).is_none()
                || (!list(items, "required").contains(key) && defaults[name_of(key)].is_null())
            {
                return;
            }
        }
    }
    for key in &keys {
        let is_required = list(items, "required").contains(key);
        if let Some(property) = property(items, name_of(key)) {
            node::remove(property, "nullable");
            if let (false, Some(default)) = (is_required, defaults.get(name_of(key))) {
                node::set(property, "default", default.clone());
            }
        }
    }
    if is_open && !keys.is_empty() {
        node::set(array, LIST_TYPE, "map".into());
        node::set(array, LIST_KEYS, Value::Array(keys));
    }
}

/// A time is nullable wherever it stands, but a key or an item of a set may not be. This needs the
/// tags of the items and their fields, so it runs before they are mended.
#[inline]
pub(super) fn forbid_null_times(array: &mut Value) {
    let (keys, is_set) = (
        list(array, LIST_KEYS).to_vec(),
        text(array, LIST_TYPE) == "set",
    );
    let Some(items) = array.get_mut("items") else {
        return;
    };
    if is_set {
        forbid_null_time(items);
    }
    for key in &keys {
        if let Some(property) = property(items, name_of(key)) {
            forbid_null_time(property);
        }
    }
}

#[inline]
fn forbid_null_time(schema: &mut Value) {
    if schema[tag::TAG].is_object() && schema["format"] == "date-time" {
        node::remove(schema, "nullable");
    }
}

#[inline]
fn require(items: &mut Value, name: &Value) {
    let mut required = list(items, "required").to_vec();
    if let Some(property) = property(items, name_of(name))
        && !required.contains(name)
    {
        node::remove(property, "nullable");
        required.push(name.clone());
        node::set(items, "required", Value::Array(required));
    }
}

#[inline]
fn name_of(key: &Value) -> &str {
    key.as_str().unwrap_or_default()
}
