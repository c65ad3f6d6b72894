//! An object that is read without its `managedFields`.

use core::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::record::Record;
use crate::{ListableResource, Metadata, Resource, codec};

/// A built-in or imported object whose `metadata.managedFields` is skipped while decoding.
///
/// Those are often half of a stored object, and few controllers read them. Nothing else is dropped.
/// It is safe to replace an object with this, because a server keeps the `managedFields` of an
/// update that has none. Use it wherever `kube` takes a kind, as in `Api<Lean<Pod>>`.
///
/// ```
/// use k8s_openapi::api::core::v1::Pod;
/// use k8s_openapi::kubesmith::Lean;
///
/// let stored = r#"{ "metadata": { "name": "web", "managedFields": [{ "manager": "kubectl" }] } }"#;
/// let pod: Lean<Pod> = serde_json::from_str(stored)?;
/// assert_eq!(pod.metadata.name.as_deref(), Some("web"));
/// assert_eq!(pod.metadata.managed_fields, None);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lean<T>(T);

impl<T> Lean<T> {
    /// The object.
    pub fn into_inner(self) -> T {
        self.0
    }
}

/// Wraps an object as it is, such as one to create through an `Api<Lean<T>>`.
impl<T> From<T> for Lean<T> {
    fn from(object: T) -> Self {
        Self(object)
    }
}

impl<T> Deref for Lean<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Lean<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<'de, T: Record> Deserialize<'de> for Lean<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut object = T::default();
        codec::decode(&mut object, deserializer, true)?;
        Ok(Self(object))
    }
}

impl<T: Serialize> Serialize for Lean<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<T: Resource> Resource for Lean<T> {
    const API_VERSION: &'static str = T::API_VERSION;
    const GROUP: &'static str = T::GROUP;
    const KIND: &'static str = T::KIND;
    const VERSION: &'static str = T::VERSION;
    const URL_PATH_SEGMENT: &'static str = T::URL_PATH_SEGMENT;
    type Scope = T::Scope;
}

impl<T: ListableResource> ListableResource for Lean<T> {
    const LIST_KIND: &'static str = T::LIST_KIND;
}

impl<T: Metadata> Metadata for Lean<T> {
    type Ty = T::Ty;

    fn metadata(&self) -> &T::Ty {
        self.0.metadata()
    }

    fn metadata_mut(&mut self) -> &mut T::Ty {
        self.0.metadata_mut()
    }
}
