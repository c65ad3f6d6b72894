//! What a Kubernetes API server would say, without a server.
//!
//! A [`Validator`] stands in for a server in unit tests: it judges a CustomResourceDefinition, and
//! then creates and updates objects of it. [`crd::check`] also gives a CRD's warnings. The
//! `kubesmith` command runs the same code, and tests compare its verdicts with a real server's.

#![warn(missing_docs)]

mod cel;
pub mod crd;
mod formats;
#[doc(hidden)]
pub mod go_regex;
mod names;
mod object;
mod pattern;
mod problem;
mod release;
mod suggest;
mod text;
mod url;

#[doc(hidden)]
pub use self::{object::At, suggest::closest};
pub use self::{
    object::{Refusal, Validator},
    problem::{Pointer, Problem},
    release::Release,
};
