//! Makes a CustomResourceDefinition ready to install.
//!
//! Authors call [`finish`], and put the `structural` transform on their spec.
//!
//! `finish` judges schemas in an operator's own build, so the server's rules for schemas are here.
//! They are hidden, and `kubesmith-validate` builds on them.

mod fault;
mod finish;
mod markers;
mod misuse;
mod repair;
mod rules;
mod size;
#[cfg(any(feature = "schemars", feature = "schemars08"))]
mod transforms;
mod untyped;
mod variants;
mod versions;

#[doc(hidden)]
pub use fault::field_path;
pub use fault::{Fault, FinishError};
pub use finish::{FinishOptions, finish};
#[doc(hidden)]
pub use markers::split_markers;
#[doc(hidden)]
pub use rules::{Mismatch, TextRules, VersionSchema, check_junctors, check_value};
#[doc(hidden)]
pub use size::{APPLY_LIMIT, STORAGE_LIMIT, applied_size};
#[cfg(feature = "schemars08")]
pub use transforms::structural_schema;
#[cfg(feature = "schemars")]
pub use transforms::{markers, structural};
#[doc(hidden)]
pub use versions::lost_fields;
