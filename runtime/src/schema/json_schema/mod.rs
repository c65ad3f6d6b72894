//! `JsonSchema` for generated types, under schemars 1 and 0.8. Start at `schema`.
//!
//! Each schemars major has a module that adapts its generator. Only the macros call into them.

#[cfg(feature = "schemars")]
mod shortcut;
#[cfg(feature = "schemars08")]
pub mod v08;
#[cfg(feature = "schemars")]
pub mod v1;

use alloc::{format, string::String};

use super::note;
use super::render::{Dialect, Object, Renderer, link_name};
use crate::descriptor::Descriptor;

/// What we need of a schemars generator.
trait Generator {
    /// Where `$ref`s point, or `None` if the generator writes subschemas in place, as `kube`'s does.
    fn definitions_path(&self) -> Option<&str>;

    /// Adds a definition, unless there is one of this name.
    fn define(&mut self, name: String, schema: &mut dyn FnMut() -> Object);

    /// Has [`complete`](super::complete) run last on the finished schema, if the generator makes
    /// a CRD. Returns whether it will run.
    ///
    /// `#[derive(CustomResource)]` offers no hook for that, and a generator's settings are fixed,
    /// so the generator is replaced by one with the same definitions and our passes.
    fn complete_at_end(&mut self) -> bool;
}

/// A CRD schema for a generator that inlines, and otherwise plain JSON Schema with a `$ref` for
/// each named type.
#[inline]
fn schema(descriptor: &Descriptor<'_>, generator: &mut dyn Generator) -> Object {
    #[cfg(feature = "std")]
    let descriptions = super::DESCRIPTIONS.get();
    #[cfg(not(feature = "std"))]
    let descriptions = super::Descriptions::Brief;
    let Some(path) = generator.definitions_path() else {
        if !generator.complete_at_end() {
            return Renderer::render(descriptor, Dialect::Crd, descriptions);
        }
        let mut schema = Renderer::render(descriptor, Dialect::Kube, descriptions);
        note::describe_type(&mut schema, descriptor);
        return schema;
    };

    let mut renderer = Renderer::new(Dialect::Linked, descriptions);
    renderer.link_prefix = format!("#/{}/", path.trim_matches(['#', '/']));
    let schema = renderer.definition(descriptor);
    while let Some(linked) = renderer.linked.pop() {
        generator.define(link_name(linked), &mut || renderer.definition(linked));
    }
    schema
}
