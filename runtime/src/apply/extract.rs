//! Copies what a manager owns out of a live object. Start at [`extract`].

use alloc::{string::String, string::ToString, vec::Vec};
use core::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::NotLean;
use super::owned::{Live, Owned, Parts};
use crate::document::{Layout, Path};

/// The apply patch that holds what `manager` owns in `object`, with its kind, name and namespace.
///
/// Edit it to change one field and keep the others. Only what the manager applied counts, not what
/// it wrote by an update or another kind of patch; a manager with no entry owns nothing. `object`
/// must still have the `managedFields` that the server sent.
///
/// For a built-in kind or a [`Lossless`](crate::Lossless), applying the patch changes neither the
/// object nor who owns what. From a plain custom resource it has the values as the type writes
/// them: a stored `9` as `"9"`, a time in UTC, and an atomic value without the fields that the type
/// lacks. Where that differs from what is stored, applying it raises the generation, or conflicts
/// with a co-owner.
///
/// `managedFields` record an empty struct just as they do an atomic one. So if the manager applied
/// an empty struct of a hand-written kind and only CRD defaults fill it, the patch claims those.
///
/// A field that Go leaves out when it is zero, such as `hostPID: false`, is extracted as `null`,
/// which keeps it owned. Sending that can renew the manager's timestamp, as sending `false` can.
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
pub fn extract<T, M>(object: &T, manager: &str) -> Result<Value, ExtractError>
where
    T: Serialize + NotLean<M> + ?Sized,
{
    patch(Live::of(object), manager, "")
}

/// As [`extract`], for what `manager` applied to the `status` subresource.
pub fn extract_status<T, M>(object: &T, manager: &str) -> Result<Value, ExtractError>
where
    T: Serialize + NotLean<M> + ?Sized,
{
    patch(Live::of(object), manager, "status")
}

/// Why there is no patch. One that lacked an owned field would delete that field.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExtractError {
    /// The manager owns the field at this path, which the object's type did not keep.
    Missing(String),
    /// The object has no `managedFields`, most likely as they were removed after it was read.
    NoManagedFields,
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
            Self::NoManagedFields => {
                formatter.write_str("the object has no managedFields: read it again, and keep them")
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
    live: serde_json::Result<Live>,
    manager: &str,
    subresource: &str,
) -> Result<Value, ExtractError> {
    let live = live.map_err(ExtractError::Encode)?;
    let (object, metadata) = (live.json(), live.json().get("metadata"));
    let address = [
        object.get("apiVersion"),
        object.get("kind"),
        metadata.get("name"),
    ];
    let [Some(api_version), Some(kind), Some(name)] = address.map(|part| part.as_str()) else {
        return Err(ExtractError::Unnamed);
    };
    let layout = Layout::of(object);
    let owned = Owned::root(object, &layout, manager, subresource)?;
    let mut patch = copy(&owned, &Path::Root)?;

    // Indexing needs an object or `null`, and the root of what is owned is always an object.
    patch["apiVersion"] = api_version.into();
    patch["kind"] = kind.into();
    if !patch["metadata"].is_object() {
        patch["metadata"] = Value::Null;
    }
    patch["metadata"]["name"] = name.into();
    if let Some(namespace) = metadata.get("namespace").as_str() {
        patch["metadata"]["namespace"] = namespace.into();
    }
    Ok(patch)
}

#[inline]
fn copy(owned: &Owned<'_>, path: &Path<'_>) -> Result<Value, ExtractError> {
    Ok(match owned.parts()? {
        Parts::Lost => return Err(ExtractError::Missing(path.to_string())),
        Parts::Whole => owned.live.value.to_value(),
        Parts::Nothing => Value::Null,
        Parts::Members(members) => {
            let mut copies = Map::new();
            for (name, member) in &members {
                copies.insert((*name).into(), copy(member, &Path::Member(path, name))?);
            }
            Value::Object(copies)
        }
        Parts::Items(items) => {
            let mut copies = Vec::with_capacity(items.len());
            for (position, item) in &items {
                copies.push(copy(item, &Path::Item(path, *position))?);
            }
            Value::Array(copies)
        }
    })
}
