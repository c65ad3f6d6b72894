//! The rules for list types, list keys and map types.

use alloc::{format, string::String, vec::Vec};

use super::Checker;
use crate::crd::misuse;
use crate::descriptor::MapType;
use crate::schema::{LIST_KEYS, LIST_TYPE, ListType, MAP_TYPE, Schema, Step, Type};

impl Checker<'_> {
    #[inline]
    pub(super) fn map_type(&mut self, schema: &Schema, at: &str) {
        if schema.has(MAP_TYPE) && !schema.is(Type::Object) {
            let found = type_name(schema);
            let cause = format!("only an object can have a map type; this has {found}");
            let hint = "remove `x-kubernetes-map-type` (marker: `+mapType` or `+structType`)";
            self.refuse(at, MAP_TYPE, &cause, hint);
        } else if let Some(invalid) = schema.constraints.verbatim(MAP_TYPE).as_str() {
            let cause = format!("`{invalid}` is not a map type");
            self.refuse(at, MAP_TYPE, &cause, "use `atomic` or `granular`");
        }
    }

    #[inline]
    pub(super) fn list_type(&mut self, schema: &Schema, at: &str) {
        let misuses = misuse::all(schema);
        for (cause, hint) in &misuses {
            self.refuse(at, LIST_TYPE, cause, hint);
        }
        let is_typed = schema.has(LIST_TYPE);
        let keyword = if is_typed { LIST_TYPE } else { LIST_KEYS };
        if !schema.has(keyword) || !misuses.is_empty() {
            return;
        }
        if !schema.is(Type::Array) {
            let found = type_name(schema);
            let cause =
                format!("only a list can have a list type or keys; this is of type {found}");
            let hint = "remove `x-kubernetes-list-type` and its keys (markers: `+listType`, \
                        `+listMapKey`); an object takes `x-kubernetes-map-type` (`+mapType`)";
            return self.refuse(at, keyword, &cause, hint);
        }
        if let Some(invalid) = schema.constraints.verbatim(LIST_TYPE).as_str() {
            let cause = format!("`{invalid}` is not a list type");
            return self.refuse(at, LIST_TYPE, &cause, "use `atomic`, `set` or `map`");
        }
        let empty = Schema::default();
        let items = schema.items.as_deref().unwrap_or(&empty);
        if let Some(list_type @ (ListType::Map | ListType::Set)) = schema.list_type
            && items.nullable
        {
            let name = list_type.name();
            let cause = format!("the items of a {name} list cannot be nullable");
            let hint = "remove `nullable` (in Rust, the `Option`)";
            self.refuse(&Step::Items.after(at), "nullable", &cause, hint);
        }
        match schema.list_type {
            Some(ListType::Map) => self.map_list(&schema.list_keys, items, at),
            _ if !schema.list_keys.is_empty() => {
                let hint = "write `x-kubernetes-list-type: map` (marker: `+listType=map`), or \
                            remove the keys";
                self.refuse(at, LIST_KEYS, "only a map list has keys", hint);
            }
            Some(ListType::Set) if items.merges_by_parts() => {
                let cause = "a set holds scalars only, not objects or lists";
                let hint = "make it a `map` list with keys, or an `atomic` one; atomic items \
                            would pass, but break server-side apply";
                self.refuse(at, LIST_TYPE, cause, hint);
            }
            _ => {}
        }
    }

    #[inline]
    fn map_list(&mut self, keys: &[String], items: &Schema, at: &str) {
        if !items.is(Type::Object) {
            let cause = "the items of a map list must be objects";
            let hint = "use the list type `set` for scalars, else `atomic`";
            return self.refuse(at, LIST_TYPE, cause, hint);
        }
        if keys.is_empty() {
            let hint = "name the fields that identify an item in `x-kubernetes-list-map-keys` \
                        (marker: `+listMapKey=<field>`)";
            self.refuse(at, LIST_TYPE, "the map list has no keys", hint);
        }
        for (index, key) in keys.iter().enumerate() {
            let fields;
            let (cause, hint) = match items.properties.get(key) {
                _ if keys.split_at(index).0.contains(key) => ("is listed twice", "list it once"),
                None => {
                    fields = name_the_fields(items);
                    ("is not a field of the items", fields.as_str())
                }
                Some(field) if field.is(Type::Array) || field.is(Type::Object) => (
                    "is not a scalar",
                    "choose a string, number or boolean field of the item itself",
                ),
                Some(field) if field.constraints.default.is_none() && !items.requires(key) => (
                    "is optional and has no default",
                    "make the field required, or give it a default (in Rust, remove its `Option` or \
                     add `#[serde(default = \"...\")]`)",
                ),
                Some(field) if field.nullable => {
                    ("is nullable", "remove `nullable` from the field")
                }
                Some(_) => continue,
            };
            let keyword = format!("{LIST_KEYS}/{index}");
            self.refuse(at, &keyword, &format!("the key `{key}` {cause}"), hint);
        }
    }
}

impl Schema {
    /// Whether it is an object or list that server-side apply does not replace whole.
    #[inline]
    pub fn merges_by_parts(&self) -> bool {
        match self.type_ {
            Some(Type::Object) => self.map_type != Some(MapType::Atomic),
            Some(Type::Array) => matches!(self.list_type, Some(ListType::Map | ListType::Set)),
            _ => false,
        }
    }
}

#[inline]
fn type_name(schema: &Schema) -> &str {
    schema.type_.map_or("no type", Type::name)
}

#[inline]
pub(in crate::crd) fn name_the_fields(items: &Schema) -> String {
    let names: Vec<&str> = items.properties.keys().map(String::as_str).collect();
    let (colon, names) = (if names.is_empty() { "" } else { ": " }, names.join(", "));
    format!("use a field's name as it is in JSON{colon}{names}")
}
