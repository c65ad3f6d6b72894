//! What an object's `managedFields` give away about its schema: which places the server splits
//! among managers, and the keys of its lists. For a user's own type nothing else says so.

use alloc::string::String;

use serde_json::{Map, Value};

/// Holds the layout that all items of a list share.
pub(super) const ITEMS: &str = "items";
/// Holds an object with the names of a list's keys.
pub(super) const KEYS: &str = "keys";

/// All managers' FieldsV1 trees laid over each other, with a list's items folded into one.
#[inline]
pub(super) fn of(object: &Value) -> Value {
    let mut layout = Map::new();
    for entry in managed_fields(object) {
        add(&mut layout, &entry["fieldsV1"]);
    }
    Value::Object(layout)
}

#[inline]
pub(crate) fn managed_fields(object: &Value) -> &[Value] {
    match &object["metadata"]["managedFields"] {
        Value::Array(entries) => entries,
        _ => &[],
    }
}

#[inline]
fn add(layout: &mut Map<String, Value>, fields: &Value) {
    let Value::Object(fields) = fields else {
        return;
    };
    for (step, below) in fields {
        if let Some(key) = step.strip_prefix("k:")
            && let Ok(Value::Object(key)) = key.parse()
            && let Value::Object(names) = layout.entry(KEYS).or_insert(Value::Object(Map::new()))
        {
            for (name, _) in key {
                names.insert(name, Value::Null);
            }
        }
        let name = if step.starts_with("f:") { step } else { ITEMS };
        if step != "."
            && let Value::Object(inner) = layout.entry(name).or_insert(Value::Object(Map::new()))
        {
            add(inner, below);
        }
    }
}
