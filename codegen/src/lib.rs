//! The library behind the `kubesmith` command, for running it from your own xtask.
//!
//! [`vendor::plan`] works out what `kubesmith vendor` would change, and the plan can be applied or
//! reported as drift. [`Source`] says where the Kubernetes types come from, and every error is a
//! set of [`diagnostic::Diagnostics`].
//!
//! The hidden modules are the stages of the generator, which `ARCHITECTURE.md` describes. They are
//! public only for the command, the maintainers' tools and the tests, and may change at any time.

pub mod diagnostic;
pub mod vendor;
pub mod version;

#[doc(inline)]
pub use self::input::Source;

#[doc(hidden)]
pub mod check;
mod decode;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod lookup;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod models;
#[doc(hidden)]
pub mod quirks;
#[doc(hidden)]
pub mod reflect;
#[doc(hidden)]
pub mod select;
#[cfg(unix)]
#[doc(hidden)]
pub mod server;
mod spec;
#[doc(hidden)]
pub mod tree;
#[doc(hidden)]
pub mod validate;
