//! Finishing and judging a CustomResourceDefinition, held as JSON.
//!
//! Authors call [`finish`], and put `markers` on types whose doc comments hold markers.
//! [`check_schemas`] and [`applied_size`] are the rules on their own, for tools.

mod fault;
mod finish;
mod markers;
pub(crate) mod node;
mod quantities;
mod rules;
mod size;

pub use fault::{Fault, FinishError, field_path};
pub use finish::{FinishOptions, finish};
#[cfg(feature = "schemars")]
pub use markers::markers;
pub use node::{Step, subschemas};
pub use rules::{TextRules, check_schemas};
pub use size::{APPLY_LIMIT, STORAGE_LIMIT, applied_size};
