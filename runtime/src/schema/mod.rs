//! From a descriptor to the schema that a CRD needs. Start at [`crd_schema`].
//!
//! With the `schemars` feature every type's `JsonSchema` comes from here.

#[cfg(feature = "schemars")]
mod generator;
mod imported;
#[cfg(feature = "schemars")]
mod last_pass;
mod render;

use serde_json::Value;

#[cfg(feature = "schemars")]
pub use self::generator::json_schema;
pub use self::imported::imported_crd;
use self::render::{Dialect, Renderer};
use crate::descriptor::Descriptor;

/// What a quantity's text looks like. Go's parser takes all of it.
pub const QUANTITY_PATTERN: &str = r"^[+-]?(\d+\.?\d*|\.\d+)([numkMGTPE]|[KMGTPE]i|[eE][+-]?\d+)?$";

/// How many API descriptions a schema carries.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Descriptions {
    /// All of them. One pod template is then too big for client-side `kubectl apply`.
    Full,
    /// Those of a built-in type and its fields, and of as many further levels as fit in 20 kB.
    /// Imported types keep theirs.
    #[default]
    Brief,
    /// None.
    None,
}

/// The structural schema of a type, with every reference written out.
///
/// Where a type holds itself, the schema has an object that preserves unknown fields.
#[inline]
pub fn crd_schema(descriptor: &Descriptor<'_>, descriptions: Descriptions) -> Value {
    Value::Object(Renderer::render(descriptor, Dialect::Crd, descriptions))
}

#[cfg(feature = "std")]
std::thread_local! {
    static DESCRIPTIONS: core::cell::Cell<Descriptions> = const {
        core::cell::Cell::new(Descriptions::Brief)
    };
}

/// Runs `build`, in which every `JsonSchema` on this thread gives these descriptions:
/// `with_descriptions(Descriptions::Full, App::crd)`.
#[cfg(feature = "std")]
pub fn with_descriptions<T>(descriptions: Descriptions, build: impl FnOnce() -> T) -> T {
    struct Restore(Descriptions);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            DESCRIPTIONS.set(self.0);
        }
    }

    let _restore = Restore(DESCRIPTIONS.replace(descriptions));
    build()
}
