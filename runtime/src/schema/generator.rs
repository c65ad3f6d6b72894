//! Serves a schemars generator in the form that its settings ask for.

use alloc::format;

use schemars::SchemaGenerator;
use serde_json::Value;

use super::render::{Dialect, Renderer, link_name};
use super::{Descriptions, last_pass};
use crate::descriptor::Descriptor;

/// The body of every type's `JsonSchema::json_schema`.
///
/// A generator that inlines, as `kube`'s does, gets a CRD schema. Any other gets plain JSON Schema
/// with a `$ref` for each named type.
#[inline]
pub fn json_schema(
    descriptor: &Descriptor<'_>,
    generator: &mut SchemaGenerator,
) -> schemars::Schema {
    #[cfg(feature = "std")]
    let descriptions = super::DESCRIPTIONS.get();
    #[cfg(not(feature = "std"))]
    let descriptions = Descriptions::Brief;

    if !generator.settings().inline_subschemas {
        return linked(descriptor, generator, descriptions);
    }
    if !last_pass::install(generator) {
        return Renderer::render(descriptor, Dialect::Crd, descriptions).into();
    }
    let mut schema = Renderer::render(descriptor, Dialect::Kube, descriptions);
    last_pass::tag::attach(&mut schema, descriptor);
    schema.into()
}

#[inline]
fn linked(
    descriptor: &Descriptor<'_>,
    generator: &mut SchemaGenerator,
    descriptions: Descriptions,
) -> schemars::Schema {
    let mut renderer = Renderer::new(Dialect::Linked, descriptions);
    let folder = generator
        .settings()
        .definitions_path
        .trim_matches(['#', '/']);
    renderer.link_prefix = format!("#/{folder}/");
    let schema = renderer.definition(descriptor);
    while let Some(linked) = renderer.linked.pop() {
        let name = link_name(linked);
        if !generator.definitions().contains_key(&name) {
            let definition = Value::Object(renderer.definition(linked));
            generator.definitions_mut().insert(name, definition);
        }
    }
    schema.into()
}
