//! The body of a PATCH request.

use alloc::vec::Vec;

use serde::{Serialize, Serializer};
use serde_json::Value;

/// The body of a PATCH request. Only the content type tells the variants apart, so it is written
/// and never read.
#[derive(Clone, Debug, PartialEq)]
pub enum Patch {
    /// The operations of an `application/json-patch+json`.
    Json(Vec<Value>),
    /// An `application/merge-patch+json`.
    Merge(Value),
    /// An `application/strategic-merge-patch+json`.
    StrategicMerge(Value),
}

impl Serialize for Patch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Json(operations) => serializer.serialize_newtype_struct("Patch", operations),
            Self::Merge(patch) | Self::StrategicMerge(patch) => {
                serializer.serialize_newtype_struct("Patch", patch)
            }
        }
    }
}
