//! The adapter for schemars 0.8, whose schemas are typed trees that convert to and from JSON.

use alloc::string::String;

use schemars08::schema::{RootSchema, SchemaObject};
use schemars08::visit::{Visitor, visit_schema_object};
pub use schemars08::{JsonSchema, r#gen::SchemaGenerator, schema::Schema};
use serde_json::Value;

use super::{Generator, Object};
use crate::Described;

pub type Name = String;

pub fn name<T: Described>(suffix: &str) -> Name {
    String::from(T::DESCRIPTOR.name) + suffix
}

pub fn schema<T: Described>(generator: &mut SchemaGenerator) -> Schema {
    from_json(super::schema(T::DESCRIPTOR, generator)).into()
}

#[inline]
fn from_json(schema: Object) -> SchemaObject {
    // Schemars reads a few keywords more narrowly than a CRD does. As extensions, it writes them
    // back unread.
    let schema = Value::Object(schema);
    serde::Deserialize::deserialize(&schema).unwrap_or_else(|_| SchemaObject {
        extensions: serde_json::from_value(schema).unwrap_or_default(),
        ..SchemaObject::default()
    })
}

#[inline]
pub(crate) fn edit(schema: &mut SchemaObject, change: fn(&mut crate::schema::Schema)) {
    let mut typed = serde_json::to_value(&*schema).unwrap_or_default().into();
    change(&mut typed);
    if let Value::Object(changed) = typed.into() {
        *schema = from_json(changed);
    }
}

/// Runs first, to note the sets outside enums before `kube` erases their `uniqueItems`.
#[derive(Clone, Debug)]
struct NoteSets;

impl Visitor for NoteSets {
    #[inline]
    fn visit_schema_object(&mut self, schema: &mut SchemaObject) {
        if matches!(&schema.array, Some(array) if array.unique_items == Some(true)) {
            let mut noted = Object::new();
            crate::schema::note::edit(&mut noted, &mut |note| note.is_set = true);
            schema.extensions.extend(noted);
        }
        if schema.subschemas.is_none() {
            visit_schema_object(self, schema);
        }
    }
}

#[derive(Clone, Debug)]
struct Complete;

impl Visitor for Complete {
    #[inline]
    fn visit_root_schema(&mut self, root: &mut RootSchema) {
        edit(&mut root.schema, crate::schema::completion::complete);
    }
}

impl Generator for SchemaGenerator {
    #[inline]
    fn definitions_path(&self) -> Option<&str> {
        let settings = self.settings();
        (!settings.inline_subschemas).then_some(&settings.definitions_path)
    }

    #[inline]
    fn define(&mut self, name: String, schema: &mut dyn FnMut() -> Object) {
        let entry = self.definitions_mut().entry(name);
        entry.or_insert_with(|| from_json(schema()).into());
    }

    #[inline]
    fn complete_at_end(&mut self) -> bool {
        let settings = self.settings();
        let mut passes = settings.visitors.iter();
        if passes.any(|pass| pass.as_any().is::<Complete>()) {
            return true;
        }
        let makes_crd = settings.meta_schema.is_none() && !settings.visitors.is_empty();
        if makes_crd {
            let mut settings = settings.clone().with_visitor(Complete);
            settings
                .visitors
                .insert(0, alloc::boxed::Box::new(NoteSets));
            let generator = settings.into_generator();
            *self.definitions_mut() = core::mem::replace(self, generator).take_definitions();
        }
        makes_crd
    }
}
