//! Makes a CustomResourceDefinition ready to install.
//!
//! Authors call [`finish`], and put `markers` on types whose doc comments hold markers.
//!
//! `finish` judges schemas in an operator's own build, so the server's rules for schemas are here.
//! They are hidden, and `kubesmith-validate` builds on them.

mod fault;
mod finish;
mod markers;
mod quantities;
mod rules;
mod size;

#[doc(hidden)]
pub use fault::field_path;
pub use fault::{Fault, FinishError};
pub use finish::{FinishOptions, finish};
#[cfg(feature = "schemars")]
pub use markers::markers;
pub(crate) use rules::as_int64;
#[doc(hidden)]
pub use rules::{Mismatch, TextRules, VersionSchema, check_junctors, check_value};
#[doc(hidden)]
pub use size::{APPLY_LIMIT, STORAGE_LIMIT, applied_size};
