//! Decoding that loses nothing: [`Lossless`] keeps what its type cannot hold, and [`decode_strict`]
//! refuses unknown fields.

mod resource;
mod restore;
mod strict;
mod unknown;

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};
use serde::ser::{self, Serialize, Serializer};

use self::restore::Restored;
pub use self::strict::{StrictError, decode_strict};
use self::unknown::UnknownField;
use crate::document::{self, Document, Layout, NodeId, Path, SchemaCursor, TypeInfo};
use crate::resource::forward_to_object;

/// A `T` that writes back whatever you did not edit exactly as it came.
///
/// That covers fields that `T` does not know, the spelling of quantities and times, `null`s, and
/// absent fields for which `T` has a default. So get, edit and replace changes only what you
/// changed. `T` is any serde type. If it is a generated kind then so is this:
/// `kube::Api<Lossless<Pod>>`. For a derived kind, see [`lossless_resource!`](crate::lossless_resource).
///
/// ```
/// use k8s_openapi::api::core::v1::PodSpec;
/// use k8s_openapi::kubesmith::Lossless;
/// use serde_json::json;
///
/// let mut spec: Lossless<PodSpec> = serde_json::from_value(json!({
///     "containers": [{ "name": "app", "novelty": 1 }, { "name": "proxy" }],
///     "overhead": { "cpu": 2 },
/// }))?;
/// assert_eq!(spec.unknown_fields(), ["containers[0].novelty"]);
///
/// spec.containers.reverse();
/// assert_eq!(serde_json::to_value(&spec)?, json!({
///     "containers": [{ "name": "proxy" }, { "name": "app", "novelty": 1 }],
///     "overhead": { "cpu": 2 },
/// }));
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// An unknown field goes when its struct or list item does. It follows an item that keeps its list
/// keys or is unchanged. If a list loses an item and gains another, that may be one item edited, so
/// serializing fails with the path of its unknown field, until you
/// [drop that](Self::drop_unknown_fields). In a set of your own, such as a `BTreeSet` of structs,
/// no item can be traced, so the whole set counts as one field.
#[derive(Clone, Default)]
pub struct Lossless<T> {
    value: T,
    /// `None` if `T` alone wrote back what was decoded.
    original: Option<Box<Original>>,
    /// False if this was made from a `T` or has dropped a field, so that `extract` does not take a
    /// field that is missing here for one that the server does not have.
    is_complete: bool,
}

#[derive(Clone)]
struct Original {
    document: Document,
    /// The JSON that was decoded.
    stored: NodeId,
    /// What the value wrote before any edit.
    read: NodeId,
}

impl Original {
    #[inline]
    fn new(mut document: Document, stored: NodeId, read: NodeId) -> Option<Box<Self>> {
        // The items of a built-in list come without these, and a request needs them.
        let descriptor = document.get(read).rust_type().descriptor;
        if descriptor.is_some_and(|descriptor| descriptor.type_meta.is_some()) {
            for name in ["apiVersion", "kind"] {
                if document.get(stored).get(name).is_absent() {
                    document.add_member(stored, name, document.get(read).get(name).id);
                }
            }
        }
        if document.get(stored) == document.get(read) {
            return None;
        }
        document.shrink();
        Some(Box::new(Self {
            document,
            stored,
            read,
        }))
    }

    #[inline]
    fn unknown_fields(&self) -> Vec<UnknownField> {
        let read = SchemaCursor::root(self.document.get(self.read), None);
        unknown::unknown_fields(self.document.get(self.stored), &read, &Path::Root)
    }
}

impl<T> Lossless<T> {
    /// The paths of the unknown fields, as they were when decoded.
    pub fn unknown_fields(&self) -> Vec<String> {
        let mut paths = Vec::new();
        if let Some(original) = &self.original {
            for field in original.unknown_fields() {
                paths.push(field.path);
            }
        }
        paths
    }

    /// Gives up the unknown fields at or below `path`, such as `spec.tolerations`. The empty path
    /// stands for all of them. Positions in lists are those at the time of decoding.
    pub fn drop_unknown_fields(&mut self, path: &str) {
        let Some(original) = &mut self.original else {
            return;
        };
        for field in original.unknown_fields() {
            if let Some(rest) = field.path.strip_prefix(path)
                && (path.is_empty() || rest.is_empty() || rest.starts_with(['.', '[']))
            {
                original.document.overwrite(field.stored, field.read);
                self.is_complete = false;
            }
        }
    }

    /// The `T` alone.
    #[inline]
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<'de, T: DeserializeOwned + Serialize> Deserialize<'de> for Lossless<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut document = Document::new();
        let stored = document.read(deserializer)?;
        let value: T = document.get(stored).decode().map_err(de::Error::custom)?;
        let read = document.capture(&value).map_err(de::Error::custom)?;
        let original = Original::new(document, stored, read);
        Ok(Self {
            value,
            original,
            is_complete: true,
        })
    }
}

impl<T: Serialize> Serialize for Lossless<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let result = serializer.serialize_newtype_struct(document::LOSSLESS, &Content(self));
        if let Err(error) = &result {
            document::answer_type_request(error, &|| TypeInfo {
                descriptor: document::descriptor_of(&self.value),
                is_lossless: self.is_complete,
                ..TypeInfo::default()
            });
        }
        result
    }
}

struct Content<'a, T>(&'a Lossless<T>);

impl<T: Serialize> Serialize for Content<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(original) = &self.0.original else {
            return self.0.value.serialize(serializer);
        };
        let mut document = Document::new();
        let edited = document
            .capture(&self.0.value)
            .map_err(ser::Error::custom)?;
        let stored = original.document.get(original.stored);
        let (read, edited) = (original.document.get(original.read), document.get(edited));
        if edited == read {
            return stored.serialize(serializer);
        }
        let layout = Layout::of(stored);
        let restored = Restored {
            stored,
            read: SchemaCursor::root(read, Some(&layout)),
            edited,
            path: Path::Root,
        };
        restored.serialize(serializer)
    }
}

/// Two are equal if their values are, and they write the same JSON.
impl<T: PartialEq + Serialize> PartialEq for Lossless<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
            && (self.original.is_none() && other.original.is_none()
                || serde_json::to_value(self).ok() == serde_json::to_value(other).ok())
    }
}

/// Names the unknown fields and hides their values, as nothing says which of them are secret.
impl<T: fmt::Debug> fmt::Debug for Lossless<T> {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = formatter.debug_struct("Lossless");
        out.field("value", &self.value)
            .field("unknown_fields", &self.unknown_fields())
            .finish()
    }
}

impl<T> From<T> for Lossless<T> {
    #[inline]
    fn from(value: T) -> Self {
        Self {
            value,
            original: None,
            is_complete: false,
        }
    }
}

forward_to_object!(Lossless.value);
