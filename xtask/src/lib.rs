//! Maintainers' commands.

pub mod bench;
mod compare;
pub mod compat;
pub mod conformance;
pub mod fetch;
pub mod matrix;
pub mod parity;
pub mod regen;
pub mod sample;
mod scratch;
pub mod specs;
pub mod vendoring;
pub mod verdicts;

use std::path::{Path, PathBuf};

pub use kubesmith::server;

/// The root of the checkout.
pub fn root() -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).to_owned()
}
