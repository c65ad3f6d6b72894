//! What kubesmith's generated types stand on. Programs reach it as `k8s_openapi::kubesmith`.
//!
//! Each type is described once, by a [`Descriptor`]. Its JSON codec, its CRD [`schema`] and the
//! way it merges all follow from that, through one driver each.

// Every user builds this crate, and few use all of it. So all but the codec's common paths are
// `#[inline]`: they become machine code only in a program that calls them.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "std")]
mod apply;
mod codec;
mod conditions;
pub mod crd;
pub mod descriptor;
#[cfg(feature = "std")]
mod document;
mod identity;
mod int_or_string;
mod lean;
#[cfg(feature = "std")]
mod lossless;
mod macros;
mod merge;
#[doc(hidden)]
pub mod private;
mod quantity;
mod record;
mod resource;
pub mod schema;
pub mod selector;
#[doc(hidden)]
pub mod slot;
mod value;
mod wire;

#[cfg(feature = "std")]
pub use apply::{
    ExtractError, Partial, extract, extract_status, would_change, would_change_status,
};
pub use conditions::Conditions;
#[cfg(feature = "schemars08")]
pub use crd::structural_schema;
pub use crd::{FinishError, FinishOptions, finish};
#[cfg(feature = "schemars")]
pub use crd::{markers, structural};
pub use descriptor::{Described, Descriptor};
pub use int_or_string::{IntOrString, PercentageError, Rounding};
pub use lean::Lean;
#[cfg(feature = "std")]
pub use lossless::{Lossless, StrictError, decode_strict};
pub use merge::{DeepMerge, strategies as merge_strategies};
pub use quantity::{Quantity, QuantityError};
pub use record::Record;
pub use resource::{
    ClusterResourceScope, ListableResource, Metadata, NamespaceResourceScope, Resource,
    ResourceScope, SubResourceScope, api_version, group, kind, version,
};
pub use wire::{ByteString, MicroTime, Number, Patch, Time};
