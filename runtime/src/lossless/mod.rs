//! Fields that a type does not know: kept by [`Lossless`], or refused by [`decode_strict`].

mod kept;
mod pairing;
mod strict;

use alloc::{string::String, vec::Vec};
use core::fmt;
use core::ops::{Deref, DerefMut};

use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use self::kept::Kept;
pub use self::strict::{StrictError, decode_strict};
use crate::guide::{Survey, outline};
use crate::{ListableResource, Metadata, Resource};

/// A `T` that keeps the fields that `T` does not know, at any depth, and writes them back.
///
/// With it, get, edit and replace against a newer cluster erases nothing. If `T` is a generated
/// kind then so is this: `kube::Api<Lossless<Pod>>`.
///
/// Unknown fields go when the struct or list item that held them does. They follow an item by its
/// list's keys. In a list without keys they follow its `name`, or else the item that is equal, or
/// else one that still has at least half of its values.
///
/// ```
/// use k8s_openapi::api::core::v1::PodSpec;
/// use k8s_openapi::kubesmith::Lossless;
/// use serde_json::json;
///
/// let mut spec: Lossless<PodSpec> = serde_json::from_value(json!({
///     "containers": [{ "name": "app", "novelty": 1 }, { "name": "proxy" }],
/// }))?;
/// assert_eq!(spec.unknown_fields(), ["containers[0].novelty"]);
///
/// spec.containers.reverse();
/// assert_eq!(
///     serde_json::to_value(&spec)?,
///     json!({ "containers": [{ "name": "proxy" }, { "name": "app", "novelty": 1 }] }),
/// );
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Lossless<T> {
    value: T,
    kept: Kept,
}

impl<T> Lossless<T> {
    /// The paths of the unknown fields, as they were when decoded.
    #[inline]
    pub fn unknown_fields(&self) -> Vec<String> {
        let mut paths = Vec::new();
        self.kept.list_paths("", &mut paths);
        paths
    }

    /// The `T`, without the unknown fields.
    #[inline]
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T: DeserializeOwned + Serialize> Lossless<T> {
    #[inline]
    fn decode(sent: &Value) -> serde_json::Result<Self> {
        let value = T::deserialize(sent)?;
        let known = Survey::of(&value)?;
        Ok(Self {
            kept: Kept::between(sent, &known.json, &known.guide()),
            value,
        })
    }
}

impl<'de, T: DeserializeOwned + Serialize> Deserialize<'de> for Lossless<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(&Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl<T: Serialize> Serialize for Lossless<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if outline::is_outlining() {
            return outline::mark_lossless(&self.value, serializer);
        }
        let mut json = serde_json::to_value(&self.value).map_err(serde::ser::Error::custom)?;
        self.kept.restore(&mut json);
        json.serialize(serializer)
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
            kept: Kept::default(),
        }
    }
}

impl<T> Deref for Lossless<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Lossless<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Resource> Resource for Lossless<T> {
    const API_VERSION: &'static str = T::API_VERSION;
    const GROUP: &'static str = T::GROUP;
    const KIND: &'static str = T::KIND;
    const VERSION: &'static str = T::VERSION;
    const URL_PATH_SEGMENT: &'static str = T::URL_PATH_SEGMENT;
    type Scope = T::Scope;
}

impl<T: ListableResource> ListableResource for Lossless<T> {
    const LIST_KIND: &'static str = T::LIST_KIND;
}

impl<T: Metadata> Metadata for Lossless<T> {
    type Ty = T::Ty;

    #[inline]
    fn metadata(&self) -> &T::Ty {
        self.value.metadata()
    }

    #[inline]
    fn metadata_mut(&mut self) -> &mut T::Ty {
        self.value.metadata_mut()
    }
}
