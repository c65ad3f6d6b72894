#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod crd;
mod int_or_string;
mod merge;
mod quantity;

#[cfg(feature = "schemars")]
pub use crd::markers;
pub use crd::{FinishError, FinishOptions, finish};
pub use int_or_string::{IntOrString, PercentageError, Rounding};
pub use merge::{DeepMerge, strategies as merge_strategies};
pub use quantity::{Quantity, QuantityError};

pub mod schema {
    /// The grammar of a quantity, as a schema's `pattern`.
    pub const QUANTITY_PATTERN: &str =
        r"^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$";
}
