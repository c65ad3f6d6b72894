//! Copies what a manager owns out of a live object. Start at [`extract`].

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::owned::{Owned, Parts};
use crate::DeepMerge;
use crate::guide::Survey;

/// The apply patch that holds what `manager` owns in `object`, with its kind, name and namespace.
///
/// Applying it changes neither the object nor who owns what. Edit it first to change one field
/// and keep the others. Only what the manager applied counts, not what it wrote by an update or
/// another kind of patch; a manager with no entry owns nothing. So `object` must still have the
/// `managedFields` that the server sent.
///
/// ```
/// use k8s_openapi::api::core::v1::ConfigMap;
/// use k8s_openapi::kubesmith::extract;
/// use serde_json::json;
///
/// let live: ConfigMap = serde_json::from_value(json!({
///     "metadata": { "name": "settings", "namespace": "shop", "managedFields": [
///         { "manager": "me", "operation": "Apply", "fieldsV1": { "f:data": { "f:mine": {} } } },
///     ] },
///     "data": { "mine": "1", "theirs": "2" },
/// }))?;
/// assert_eq!(extract(&live, "me")?, json!({
///     "apiVersion": "v1", "kind": "ConfigMap",
///     "metadata": { "name": "settings", "namespace": "shop" },
///     "data": { "mine": "1" },
/// }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn extract<T: Serialize + ?Sized>(object: &T, manager: &str) -> Result<Value, ExtractError> {
    patch(Survey::of(object), manager, "")
}

/// As [`extract`], for what `manager` applied to the `status` subresource.
pub fn extract_status<T: Serialize + ?Sized>(
    object: &T,
    manager: &str,
) -> Result<Value, ExtractError> {
    patch(Survey::of(object), manager, "status")
}

/// Why there is no patch. One that lacked an owned field would delete that field.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExtractError {
    /// The manager owns the field at this path, which the object's type did not keep.
    Missing(String),
    /// The object's `managedFields` were cleared after it was read.
    Cleared,
    /// The manager applied this other `apiVersion`, in which fields may have other paths.
    OtherVersion(String),
    /// `managedFields` hold this step, which names no field, key or value.
    UnknownStep(String),
    /// The object has no `apiVersion`, `kind` or name.
    Unnamed,
    /// The object cannot be written as JSON.
    Encode(serde_json::Error),
}

impl fmt::Display for ExtractError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(path) => write!(
                formatter,
                "the manager owns {path}, which this type did not keep: read the object as Lossless<T>"
            ),
            Self::Cleared => {
                formatter.write_str("the object's managedFields were cleared: read it again")
            }
            Self::OtherVersion(version) => write!(
                formatter,
                "the manager applied {version}: read the object in that version"
            ),
            Self::UnknownStep(step) => {
                write!(formatter, "managedFields hold the unknown step {step:?}")
            }
            Self::Unnamed => {
                formatter.write_str("the object lacks apiVersion, kind or metadata.name")
            }
            Self::Encode(error) => write!(formatter, "cannot write the object as JSON: {error}"),
        }
    }
}

impl core::error::Error for ExtractError {}

#[inline]
fn patch(
    live: serde_json::Result<Survey>,
    manager: &str,
    subresource: &str,
) -> Result<Value, ExtractError> {
    let mut live = live.map_err(ExtractError::Encode)?;
    let owned = Owned::root(&mut live, manager, subresource)?;
    let (object, metadata) = (owned.live, &owned.live["metadata"]);
    if !(object["apiVersion"].is_string()
        && object["kind"].is_string()
        && metadata["name"].is_string())
    {
        return Err(ExtractError::Unnamed);
    }
    let mut patch = copy(&owned)?;
    let mut address = Value::Object(pick(object, ["apiVersion", "kind"]));
    address["metadata"] = Value::Object(pick(metadata, ["name", "namespace"]));
    patch.merge_from(address);
    Ok(patch)
}

#[inline]
fn pick(object: &Value, names: [&str; 2]) -> Map<String, Value> {
    let mut picked = Map::new();
    for name in names {
        picked.insert(name.into(), object[name].clone());
    }
    picked
}

#[inline]
fn copy(owned: &Owned<'_>) -> Result<Value, ExtractError> {
    Ok(match owned.parts()? {
        Parts::Whole => owned.live.clone(),
        Parts::Nothing => Value::Null,
        Parts::Members(members) => {
            let mut copies = Map::new();
            for (name, member) in &members {
                copies.insert((*name).into(), copy_part(member, name)?);
            }
            Value::Object(copies)
        }
        Parts::Items(items) => {
            let mut copies = Vec::new();
            for item in &items {
                copies.push(copy_part(item, "[]")?);
            }
            Value::Array(copies)
        }
    })
}

#[inline]
fn copy_part(part: &Owned<'_>, step: &str) -> Result<Value, ExtractError> {
    match copy(part) {
        Err(ExtractError::Missing(path)) => {
            let dot = if path.starts_with('[') { "" } else { "." };
            Err(ExtractError::Missing(format!("{step}{dot}{path}")))
        }
        result => result,
    }
}
