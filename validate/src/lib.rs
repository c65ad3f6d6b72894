//! What a Kubernetes API server would say, without a server.
//!
//! [`crd::check`] judges a CustomResourceDefinition. The `kubesmith` command runs the same rules,
//! and tests compare their verdicts with a real server's.

#![warn(missing_docs)]

pub mod crd;
#[doc(hidden)]
pub mod go_regex;
mod problem;

pub use self::problem::{Pointer, Problem};
