//! Decoding that refuses unknown fields. Start at [`decode_strict`].

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::Lossless;
use crate::Record;

/// Decodes a hand-written manifest as a generated type, and fails with the path of every field
/// that the type does not know. For YAML, read it into a [`Value`] first.
///
/// ```
/// use k8s_openapi::api::core::v1::Pod;
/// use k8s_openapi::kubesmith::decode_strict;
///
/// let manifest = serde_json::json!({ "spec": { "containers": [{ "name": "app", "imag": "nginx" }] } });
/// let error = decode_strict::<Pod>(&manifest).unwrap_err();
/// assert_eq!(error.to_string(), "unknown field spec.containers[0].imag");
/// ```
pub fn decode_strict<T: Record + DeserializeOwned + Serialize>(
    manifest: &Value,
) -> Result<T, StrictError> {
    let decoded = Lossless::<T>::deserialize(manifest).map_err(StrictError::Invalid)?;
    let unknown = decoded.unknown_fields();
    if unknown.is_empty() {
        Ok(decoded.into_inner())
    } else {
        Err(StrictError::Unknown(unknown))
    }
}

/// Why [`decode_strict`] refused a manifest.
#[derive(Debug)]
pub enum StrictError {
    /// It has fields, at these paths, that the type does not know.
    Unknown(Vec<String>),
    /// It does not decode at all.
    Invalid(serde_json::Error),
}

impl fmt::Display for StrictError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(paths) => {
                let plural = if paths.len() == 1 { "" } else { "s" };
                write!(formatter, "unknown field{plural} {}", paths.join(", "))
            }
            Self::Invalid(error) => error.fmt(formatter),
        }
    }
}

impl core::error::Error for StrictError {}
