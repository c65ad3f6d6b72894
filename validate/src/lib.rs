//! What a Kubernetes API server would say, without a server.
//!
//! A [`Validator`] stands in for a server in unit tests: it judges a CustomResourceDefinition, and
//! then creates and updates objects of it. [`crd::check`] also gives a CRD's warnings. The
//! `kubesmith` command runs the same code, and tests compare its verdicts with a real server's.
//!
//! Like the server, a `Validator` runs no CEL rule on an object that has a wrong type or format,
//! lacks a required field, or breaks an `enum` or an upper limit on size. A rule's run may cost
//! 1,000,000 and all runs on an object 10,000,000. These costs are counted to within a few steps of
//! the server's, so a verdict can differ right at the limit.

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
