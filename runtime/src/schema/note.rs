//! What a generated type tells the passes that run later on the whole CRD.
//!
//! A note has to travel inside the schema. It is JSON text in `$comment`, which every reader of
//! JSON Schema ignores, so it does no harm where nothing comes to remove it.

#![allow(dead_code, reason = "only the schemars features write notes")]

use alloc::{boxed::Box, format, string::String, vec::Vec};

use serde_json::Value;

use super::JOINS_DOC_LINES;
use super::keyword::{self, Item, keywords};
use super::render::{Object, put};
use crate::descriptor::{Descriptor, Origin, Shape, Storage};

const COMMENT: &str = "$comment";
const PREFIX: &str = "for kubesmith::schema::complete: ";

keywords! {
    /// What a schema's keywords do not tell of where it came from.
    pub struct Note {
        /// Its keywords and all inside it were copied from an imported schema. Its description and
        /// `nullable` may be those of the author's field.
        "copied" => is_copied: bool,
        /// A copied description. It is noted by its text, as a field's doc comment may replace it.
        "description" => description: String,
        /// It is the schema of a Rust set.
        "set" => is_set: bool,
        /// It is not nullable, though `kube` says so of each optional integer-or-string.
        "neverNull" => is_never_null: bool,
        /// Only the schema of a whole type has this and the rest. If it now has another number of
        /// properties, it is that of a struct into which the type is flattened.
        "propertyCount" => property_count: Option<i64>,
        "hasMapType" => has_map_type: bool,
        /// The keys by which upstream's lists of this type merge.
        "usualKeys" => usual_keys: Vec<String>,
        /// The default of each of those keys, or `null`.
        "keyDefaults" => key_defaults: Vec<Value>,
        /// The optional fields that Rust holds as a plain `String`, and so always writes.
        "alwaysWritten" => always_written: Vec<String>,
        /// For a resource, the values of `apiVersion` and `kind`.
        "typeMeta" => type_meta: Vec<String>,
        /// The fields of a type that comes from a CRD or an OpenAPI document.
        "imported" => imported: Vec<String>,
    } and {
        /// The keywords that are kept out of sight until `kube` has rewritten the schema.
        deferred: Object,
    }
}

impl Note {
    /// The default of one of the usual keys.
    #[inline]
    pub(super) fn key_default(&self, key: &str) -> Option<&Value> {
        let index = self.usual_keys.iter().position(|usual| usual == key)?;
        self.key_defaults.get(index).filter(|it| !it.is_null())
    }
}

impl Item for Box<Note> {
    #[inline]
    fn fits(comment: &Value) -> bool {
        comment.as_str().unwrap_or("").starts_with(PREFIX)
    }

    #[inline]
    fn read(comment: &mut Value) -> Option<Self> {
        let parts: Object = serde_json::from_str(comment.as_str()?.strip_prefix(PREFIX)?).ok()?;
        let mut note = Self::default();
        for (name, mut value) in parts {
            if !note.read_field(&name, &mut value) {
                note.deferred.insert(name, value);
            }
        }
        Some(note)
    }

    #[inline]
    fn write(self) -> Value {
        let mut parts = Object::new();
        let mut deferred = self.write_fields(&mut parts);
        parts.append(&mut deferred);
        Value::String(format!("{PREFIX}{}", Value::Object(parts)))
    }
}

/// Changes the note of a schema that is held as JSON.
#[inline]
pub(super) fn edit(schema: &mut Object, change: &mut dyn FnMut(&mut Note)) {
    let earlier = schema.get_mut(COMMENT).and_then(Item::read);
    let mut note: Box<Note> = earlier.unwrap_or_default();
    change(&mut note);
    put(schema, COMMENT, note.write());
}

/// Notes what the type is.
#[inline]
pub(super) fn describe_type(schema: &mut Object, descriptor: &Descriptor<'_>) {
    let mut names = Vec::new();
    if let Some(Value::Object(properties)) = schema.get("properties") {
        names.extend(properties.keys().cloned());
    }
    edit(schema, &mut |note| {
        note.property_count = Some(names.len() as i64);
        note.has_map_type = descriptor.map_type.is_some();
        for key in descriptor.usual_keys {
            note.usual_keys.push(key.name.into());
            let default = key.default.map(crate::descriptor::Literal::to_json);
            note.key_defaults.push(default.unwrap_or_default());
        }
        if let Some(meta) = descriptor.type_meta
            && descriptor.origin != Origin::Crd
        {
            note.type_meta = Vec::from([meta.api_version.into(), meta.kind.into()]);
        }
        if descriptor.origin != Origin::Kubernetes {
            return note.imported.append(&mut names);
        }
        for field in descriptor.fields {
            let is_text = matches!(field.node.shape, Shape::String);
            if is_text && !field.required && field.storage == Storage::Plain {
                note.always_written.push(field.name.into());
            }
        }
    });
}

/// Notes a description that could be taken for the author's markers.
#[inline]
pub(super) fn describe_text(schema: &mut Object, description: &str) {
    for (at, _) in description.match_indices('+') {
        let line = description[..at].rsplit('\n').next().unwrap_or("");
        if (JOINS_DOC_LINES || line.trim().is_empty())
            && description[at + 1..].starts_with(char::is_alphabetic)
        {
            return edit(schema, &mut |note| note.description = description.into());
        }
    }
}
