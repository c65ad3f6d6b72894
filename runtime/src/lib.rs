#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod int_or_string;
mod merge;
mod quantity;

pub use int_or_string::{IntOrString, PercentageError, Rounding};
pub use merge::{DeepMerge, strategies as merge_strategies};
pub use quantity::{Quantity, QuantityError};
