//! The adapter for schemars 1.

use alloc::{borrow::Cow, boxed::Box, string::String};

use schemars::transform::{Transform, transform_subschemas};
pub use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use super::{Generator, Object, shortcut::Shortcut};
use crate::Described;
use crate::schema::{INT_OR_STRING, note};

pub type Name = Cow<'static, str>;

pub fn name<T: Described>(suffix: &'static str) -> Name {
    Cow::Borrowed(T::DESCRIPTOR.name) + suffix
}

pub fn schema<T: Described>(generator: &mut SchemaGenerator) -> Schema {
    schema_of(T::DESCRIPTOR, generator)
}

#[inline]
fn schema_of(descriptor: &crate::Descriptor<'_>, generator: &mut SchemaGenerator) -> Schema {
    let mut schema = super::schema(descriptor, generator);
    if schema.contains_key(INT_OR_STRING) && schema.contains_key("$comment") {
        // `Option` leaves no trace in a schema without a `type`, unless that has a keyword such as
        // this one, which demands nothing.
        schema.insert("if".into(), Value::Bool(true));
    }
    schema.into()
}

/// A schemars transform that completes the Kubernetes types in a schema.
///
/// A type cannot see what surrounds it, so this gives a `Vec<Condition>` its list keys, and keeps
/// your own keys, defaults and flattening legal. `#[derive(CustomResource)]` runs it by itself.
/// Call it on a schema that no generator finishes: one from a bare `subschema_for`, or from that of
/// a cloned generator.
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
    prepare(schema, false);
    Complete.transform(schema);
}

/// Changes a schema in its typed form. `true` and `false` stay as they are.
#[inline]
pub(crate) fn edit(schema: &mut Schema, change: fn(&mut crate::schema::Schema)) {
    if let Some(json @ Value::Object(_)) = schema.pointer_mut("") {
        let mut typed = json.take().into();
        change(&mut typed);
        *json = typed.into();
    }
}

/// Runs first, to keep two facts that `kube` would erase: that an integer-or-string is in an
/// `Option`, and that a list is a set.
#[inline]
fn prepare(schema: &mut Schema, in_enum: bool) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    if let Some(Value::Array(branches)) = keywords.get_mut("anyOf")
        && let [Value::Object(some), none] = &mut branches[..]
        && some.contains_key(INT_OR_STRING)
        && none["type"] == "null"
    {
        let mut some = core::mem::take(some);
        keywords.remove("anyOf");
        some.append(keywords);
        some.insert("nullable".into(), Value::Bool(true));
        *keywords = some;
    }
    if keywords.contains_key(INT_OR_STRING) {
        keywords.remove("if");
    }
    // Variants that share a field must agree on its schema, and one may have a plain list.
    if !in_enum && keywords.get("uniqueItems") == Some(&Value::Bool(true)) {
        note::edit(keywords, &mut |note| note.is_set = true);
    }
    let in_enum = in_enum || has_branches(schema);
    transform_subschemas(&mut |inner: &mut Schema| prepare(inner, in_enum), schema);
}

#[inline]
pub(super) fn has_branches(schema: &Schema) -> bool {
    let branches = schema.get("anyOf").or(schema.get("oneOf"));
    branches.or(schema.get("allOf")).is_some()
}

/// Runs last. It is a type, by which it is found among a generator's transforms.
#[derive(Clone)]
struct Complete;

impl Transform for Complete {
    #[inline]
    fn transform(&mut self, schema: &mut Schema) {
        edit(schema, crate::schema::completion::complete);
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
        entry.or_insert_with(|| Value::Object(schema()));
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
            let passes = &mut settings.transforms;
            for pass in &mut *passes {
                if alloc::format!("{pass:?}") == "kube_core::schema::StructuralSchemaRewriter" {
                    *pass = Box::new(Shortcut(pass.clone()));
                }
            }
            passes.insert(0, Box::new(|root: &mut Schema| prepare(root, false)));
            passes.push(Box::new(Complete));
            let definitions = self.take_definitions(false);
            *self = Self::new(settings);
            *self.definitions_mut() = definitions;
        }
        makes_crd
    }
}
