//! Makes a CustomResourceDefinition ready to install.
//!
//! Authors call [`finish`], and put the `structural` transform on their spec.
//!
//! `finish` judges schemas in an operator's own build, so the server's rules for schemas are here.
//! They are hidden, and `kubesmith-validate` builds on them.
//!
//! # What built-in types give
//!
//! | In your type | In the CRD |
//! |---|---|
//! | Keys or a set of your own, by `#[x_kube(merge_strategy)]` or `schema_with` | They stand, and are not nullable |
//! | A struct or map that upstream marks atomic | `x-kubernetes-map-type: atomic` |
//! | An `Option`; any `Time` or `MicroTime` | `nullable`, so `creationTimestamp: null` passes at any depth |
//! | `Time`, `MicroTime` | `date-time` with a pattern, and item bounds that shut out the lists which a server otherwise takes for a formatted string |
//! | `IntOrString` | `x-kubernetes-int-or-string`, within 32 bits |
//! | `Quantity` | The same with a pattern: `500m`, `"0.5"` and `2` pass; `banana` and the number `0.5` do not, nor `""` unless that is your `#[serde(default)]` |
//! | `i32`, `ByteString` | Bounds, and a base64 pattern that takes empty bytes. To CEL, bytes are text and not `bytes` |
//! | A reference's `name`, a resource's `metadata` | Optional, as upstream has them, which raises the estimated cost of a rule that walks a list of those. Under a rule, a `Vec` of references requires `name` |
//! | A nested `ObjectMeta` | All its fields, so labels and annotations are not pruned |
//! | `RawExtension`; a type inside itself | An object that preserves unknown fields |
//!
//! # Corner cases
//!
//! - A structural schema does not check the order of a tuple's types, a map's keys, the values of a
//!   flattened map, or anything below the point where a type recurs. A list's item without a `type`
//!   may be `null`. A default is left to Rust if only some variants have the field.
//! - A CEL rule that holds for only one of the variants that share a value is an error.
//! - The server holds integers in 64 signed bits, and refuses a `u64` or `i128` beyond those.
//! - A list key is a scalar field that is required or has a default. An `Option` with
//!   `#[serde(default = "...")]` will do, and stops being nullable; add
//!   `skip_serializing_if = "Option::is_none"` to it.
//! - List keys come from a last pass, which any generated type adds to `kube`'s generator. If a
//!   schema comes from a bare `subschema_for`, or all of a CRD's generated types from that of a
//!   cloned generator, call `schema::complete`. That also removes our `$comment`s.
//! - A derived CRD lists its imported types and Rust sets for `finish` in its root's
//!   `externalDocs`, which the server ignores.

mod fault;
mod finish;
mod markers;
mod misuse;
mod repair;
mod rules;
mod size;
#[cfg(any(feature = "schemars", feature = "schemars08"))]
mod transforms;
mod untyped;
mod variants;
mod versions;

#[doc(hidden)]
pub use fault::field_path;
pub use fault::{Fault, FinishError};
pub use finish::{FinishOptions, finish};
#[doc(hidden)]
pub use markers::split_markers;
#[doc(hidden)]
pub use rules::{Mismatch, TextRules, VersionSchema, check_junctors, check_value};
#[doc(hidden)]
pub use size::{APPLY_LIMIT, STORAGE_LIMIT, applied_size};
#[cfg(feature = "schemars08")]
pub use transforms::structural_schema;
#[cfg(feature = "schemars")]
pub use transforms::{markers, structural};
#[doc(hidden)]
pub use versions::lost_fields;
