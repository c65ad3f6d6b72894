//! The rules for list types, list keys and map types.

use alloc::{format, string::String};

use serde_json::Value;

use super::Checker;
use crate::crd::markers::{MISUSE, MISUSE_HINT};
use crate::crd::node::{self, LIST_KEYS, LIST_TYPE, MAP_TYPE, Step, is_set, is_true, list, text};

impl Checker<'_> {
    #[inline]
    pub(super) fn topology(&mut self, node: &Value, at: &str) {
        let kind = text(node, "type");
        let found = if kind.is_empty() { "no type" } else { kind };
        if let Value::String(map_type) = &node[MAP_TYPE] {
            if kind != "object" {
                let cause = format!("only an object can have a map type; this has {found}");
                let hint = "remove `x-kubernetes-map-type` (marker: `+mapType` or `+structType`)";
                self.refuse(at, MAP_TYPE, &cause, hint);
            } else if map_type != "atomic" && map_type != "granular" {
                let cause = format!("`{map_type}` is not a map type");
                self.refuse(at, MAP_TYPE, &cause, "use `atomic` or `granular`");
            }
        }

        let (list_type, has_keys) = (text(node, LIST_TYPE), is_set(node, LIST_KEYS));
        if let Some(misuse) = list_type.strip_prefix(MISUSE) {
            let (cause, hint) = misuse.split_once(MISUSE_HINT).unwrap_or((misuse, ""));
            return self.refuse(at, LIST_TYPE, cause, hint);
        }
        if !is_set(node, LIST_TYPE) && !has_keys {
            return;
        }
        if kind != "array" {
            let cause =
                format!("only a list can have a list type or keys; this is of type {found}");
            let hint = "remove `x-kubernetes-list-type` and its keys (markers: `+listType`, \
                        `+listMapKey`); an object takes `x-kubernetes-map-type` (`+mapType`)";
            return self.refuse(
                at,
                if list_type.is_empty() {
                    LIST_KEYS
                } else {
                    LIST_TYPE
                },
                &cause,
                hint,
            );
        }
        let (items, items_at) = (&node["items"], Step::Items.after(at));
        if matches!(list_type, "map" | "set") && is_true(items, "nullable") {
            let cause = format!("the items of a {list_type} list cannot be nullable");
            self.refuse(
                &items_at,
                "nullable",
                &cause,
                "remove `nullable` (in Rust, the `Option`)",
            );
        }
        match list_type {
            "map" => self.map_list(node, at),
            "" | "atomic" | "set" if has_keys => {
                let hint = "write `x-kubernetes-list-type: map` (marker: `+listType=map`), or \
                            remove the keys";
                self.refuse(at, LIST_KEYS, "only a map list has keys", hint);
            }
            "atomic" => {}
            "set" => {
                let merges = match text(items, "type") {
                    "object" => text(items, MAP_TYPE) != "atomic",
                    "array" => matches!(text(items, LIST_TYPE), "map" | "set"),
                    _ => false,
                };
                if merges {
                    let hint = "make it a `map` list with keys, or an `atomic` one; atomic items \
                                would pass, but break server-side apply";
                    self.refuse(
                        at,
                        LIST_TYPE,
                        "a set holds scalars only, not objects or lists",
                        hint,
                    );
                }
            }
            _ => {
                let cause = format!("`{list_type}` is not a list type");
                self.refuse(at, LIST_TYPE, &cause, "use `atomic`, `set` or `map`");
            }
        }
    }

    #[inline]
    fn map_list(&mut self, node: &Value, at: &str) {
        let (items, keys) = (&node["items"], list(node, LIST_KEYS));
        if text(items, "type") != "object" {
            let hint = "use the list type `set` for scalars, else `atomic`";
            return self.refuse(
                at,
                LIST_TYPE,
                "the items of a map list must be objects",
                hint,
            );
        }
        if keys.is_empty() {
            let hint = "name the fields that identify an item in `x-kubernetes-list-map-keys` \
                        (marker: `+listMapKey=<field>`)";
            self.refuse(at, LIST_TYPE, "the map list has no keys", hint);
        }
        for (index, key) in keys.iter().enumerate() {
            let (name, keyword) = (key.as_str().unwrap_or(""), format!("{LIST_KEYS}/{index}"));
            let field = &items["properties"][name];
            let fields;
            let (cause, hint) = if keys.split_at(index).0.contains(key) {
                ("is listed twice", "list it once")
            } else if field.is_null() {
                fields = name_the_fields(items);
                ("is not a field of the items", fields.as_str())
            } else if matches!(text(field, "type"), "array" | "object") {
                (
                    "is not a scalar",
                    "choose a string, number or boolean field of the item itself",
                )
            } else if field["default"].is_null() && !list(items, "required").contains(key) {
                (
                    "is optional and has no default",
                    "make the field required, or give it a default",
                )
            } else if is_true(field, "nullable") {
                ("is nullable", "remove `nullable` from the field")
            } else {
                continue;
            };
            self.refuse(at, &keyword, &format!("the key `{name}` {cause}"), hint);
        }
    }
}

#[inline]
fn name_the_fields(items: &Value) -> String {
    let mut hint = String::from("use a field's name as it is in JSON");
    let mut separator = ": ";
    for (step, _) in node::subschemas(items) {
        if let Step::Property(name) = step {
            hint.push_str(separator);
            hint.push_str(name);
            separator = ", ";
        }
    }
    hint
}
