//! The adapter for schemars 1.

use alloc::{borrow::Cow, boxed::Box, string::String};

use schemars::transform::Transform;
pub use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use super::{Generator, Object};
use crate::Described;

pub type Name = Cow<'static, str>;

pub fn name<T: Described>(suffix: &'static str) -> Name {
    Cow::Borrowed(T::DESCRIPTOR.name) + suffix
}

pub fn schema<T: Described>(generator: &mut SchemaGenerator) -> Schema {
    super::schema(T::DESCRIPTOR, generator).into()
}

/// A schemars transform that completes the Kubernetes types in a schema.
///
/// A type cannot see what surrounds it, so this gives a `Vec<Condition>` its list keys, and keeps
/// your own keys, defaults and flattening legal. `#[derive(CustomResource)]` runs it by itself.
/// Call it when you take a schema from a generator in another way: by a bare `subschema_for`, or
/// from a clone of the generator.
///
/// ```
/// use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
/// use schemars::{Schema, SchemaGenerator, generate::SchemaSettings};
///
/// fn conditions(generator: &mut SchemaGenerator) -> Schema {
///     let mut schema = generator.clone().subschema_for::<Vec<Condition>>();
///     k8s_openapi::kubesmith::schema::complete(&mut schema);
///     schema
/// }
///
/// let mut settings = SchemaSettings::openapi3();
/// (settings.inline_subschemas, settings.meta_schema) = (true, None);
/// let schema = conditions(&mut settings.into_generator());
/// assert_eq!(schema.as_value()["x-kubernetes-list-map-keys"][0], "type");
/// ```
#[inline]
pub fn complete(schema: &mut Schema) {
    if let Some(root) = schema.pointer_mut("") {
        crate::schema::Schema::edit(root, &mut crate::schema::completion::complete);
    }
}

/// [`complete`] as a type, by which it is found among a generator's transforms.
#[derive(Clone)]
struct Complete;

impl Transform for Complete {
    #[inline]
    fn transform(&mut self, schema: &mut Schema) {
        complete(schema);
    }
}

impl Generator for SchemaGenerator {
    #[inline]
    fn definitions_path(&self) -> Option<&str> {
        let settings = self.settings();
        (!settings.inline_subschemas).then_some(&settings.definitions_path)
    }

    #[inline]
    fn is_defined(&self, name: &str) -> bool {
        self.definitions().contains_key(name)
    }

    #[inline]
    fn define(&mut self, name: String, schema: Object) {
        self.definitions_mut().insert(name, Value::Object(schema));
    }

    #[inline]
    fn complete_at_end(&mut self) -> bool {
        let settings = self.settings();
        if settings.transforms.iter().any(|pass| pass.is::<Complete>()) {
            return true;
        }
        let makes_crd = settings.meta_schema.is_none() && !settings.transforms.is_empty();
        if makes_crd {
            let mut settings = settings.clone();
            settings.transforms.push(Box::new(Complete));
            let definitions = self.take_definitions(false);
            *self = Self::new(settings);
            *self.definitions_mut() = definitions;
        }
        makes_crd
    }
}
