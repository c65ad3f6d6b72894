//! An object that is read without its `managedFields`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::private;
use crate::record::Record;
use crate::resource::forward_to_object;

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

impl<'de, T: Record> Deserialize<'de> for Lean<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        private::deserialize(deserializer, true).map(Self)
    }
}

impl<T: Serialize> Serialize for Lean<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

forward_to_object!(Lean.0);
