//! CRD schemas: that of any generated type, and the typed [`Schema`] that tools read.
//!
//! With the `schemars` feature every type's `JsonSchema` comes from here. [`crd_schema`] gives the
//! same without schemars.

#[cfg(any(feature = "schemars", feature = "schemars08"))]
mod completion;
mod constraints;
pub(crate) mod copied;
#[cfg(feature = "tools")]
mod imported;
#[cfg(any(feature = "schemars", feature = "schemars08"))]
#[doc(hidden)]
pub mod json_schema;
mod keyword;
#[doc(hidden)]
pub mod macros;
mod note;
pub(crate) mod record;
mod render;
mod structural;

use serde_json::Value;

pub use self::constraints::{Constraints, Rule};
#[doc(hidden)]
#[cfg(feature = "tools")]
pub use self::imported::imported_crd;
#[cfg(feature = "tools")]
pub(crate) use self::imported::is_imported;
#[cfg(feature = "schemars")]
pub use self::json_schema::v1::complete;
pub(crate) use self::keyword::as_int64;
pub(crate) use self::render::TIME_PATTERN;
use self::render::{Dialect, Renderer};
pub use self::structural::{ListType, Schema, Step, Type};
use crate::descriptor::Descriptor;

pub(crate) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(crate) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
pub(crate) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(crate) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(crate) const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub(crate) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(crate) const VALIDATIONS: &str = "x-kubernetes-validations";

/// schemars 0.8 makes one line of each paragraph of a doc comment.
pub(crate) const JOINS_DOC_LINES: bool =
    cfg!(all(feature = "schemars08", not(feature = "schemars")));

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
