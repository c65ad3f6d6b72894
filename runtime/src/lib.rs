//! What kubesmith's generated types stand on. Programs reach it as `k8s_openapi::kubesmith`.
//!
//! Each type is described once, by a [`Descriptor`]. Its JSON codec, its CRD [`schema`] and the
//! way it merges all follow from that, through one driver each.
//!
//! # Decoding
//!
//! | On the wire | Reads as |
//! |---|---|
//! | `null` or nothing for a field | `None`, or the default if the field is no `Option` |
//! | `null` as a list item or map value | The zero value: `""`, or `0` for a quantity |
//! | An unknown field | Nothing; `Lossless` keeps it |
//! | No `apiVersion` or `kind` | The type's own. Other values are an error, except in a nested resource |
//! | A quantity as a number | Its text |
//! | `3.0` or `3.0000000000000004` for an integer, as a server allows | `3`. A fraction of up to 2e-9 of the number is dropped |
//! | A time with an offset or a fraction | That instant. A built-in `Time` is written in seconds, a `MicroTime` with six digits |
//! | What the type cannot hold | An error such as `expected a 32-bit integer for spec.containers[1].ports[0].containerPort` |
//!
//! In a struct of your own, serde's rule holds: a missing field is an error unless it is an
//! `Option` or has a default.

// Every user builds this crate, and few use all of it. So the tools are behind a feature, and all
// but the codec's common paths are `#[inline]`: they become machine code only where they are called.

#![no_std]
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(all(feature = "tools", feature = "std"))]
mod apply;
mod codec;
#[cfg(feature = "tools")]
mod conditions;
pub mod descriptor;
#[cfg(all(feature = "tools", feature = "std"))]
mod document;
mod identity;
mod int_or_string;
mod lean;
#[cfg(all(feature = "tools", feature = "std"))]
mod lossless;
mod macros;
mod merge;
#[doc(hidden)]
pub mod private;
mod quantity;
mod record;
mod resource;
pub mod schema;
mod slot;
mod text;
mod value;
mod view;
mod wire;

pub use descriptor::{Described, Descriptor};
pub use int_or_string::{IntOrString, PercentageError, Rounding};
pub use lean::Lean;
pub use merge::{DeepMerge, strategies as merge_strategies};
pub use quantity::{Quantity, QuantityError};
pub use record::Record;
pub use resource::{
    ClusterResourceScope, ListableResource, Metadata, NamespaceResourceScope, Resource,
    ResourceScope, SubResourceScope, api_version, group, kind, version,
};
pub use wire::{ByteString, MicroTime, Number, Patch, Time};

// The compiler shows the line of the `cfg` to a user who names a tool that is left out.

#[cfg(feature = "tools")] // Not vendored yet: run `kubesmith vendor`.
pub mod crd;
#[cfg(feature = "tools")] // Not vendored yet: run `kubesmith vendor`.
pub mod selector;

#[cfg(feature = "tools")] // Not vendored yet: run `kubesmith vendor`.
#[cfg(feature = "schemars08")]
pub use crd::structural_schema;
#[cfg(feature = "tools")] // Not vendored yet: run `kubesmith vendor`.
#[cfg(feature = "schemars")]
pub use crd::{markers, structural};
#[cfg(all(feature = "tools", feature = "std"))] // Not vendored yet: run `kubesmith vendor`.
pub use {
    apply::{ExtractError, Partial, extract, extract_status, would_change, would_change_status},
    lossless::{Lossless, StrictError, decode_strict},
};
#[cfg(feature = "tools")] // Not vendored yet: run `kubesmith vendor`.
pub use {
    conditions::Conditions,
    crd::{FinishError, FinishOptions, finish},
};

/// Stands in for a macro that is left out.
#[cfg(not(feature = "tools"))]
#[doc(hidden)]
#[macro_export]
macro_rules! not_vendored {
    ($($any:tt)*) => {
        ::core::compile_error! { "kubesmith's tools are not vendored yet: run `kubesmith vendor`" }
    };
}
#[cfg(not(feature = "tools"))]
pub use {not_vendored as lossless_resource, not_vendored as partial};
