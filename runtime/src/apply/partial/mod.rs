//! Typed literals that record which fields they name. Start at [`partial!`](crate::partial).
//!
//! The macro (`literal`) assigns to the fields of a default value, so the compiler checks names and
//! types with no code per type. `convert` has the conversions that it allows, and `named` the
//! record of what was assigned.

pub(crate) mod add;
pub mod convert;
mod literal;
mod named;

use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use serde::ser::{Error, Serialize, Serializer};

use self::add::Addition;
use self::named::Named;
use crate::Record;
use crate::descriptor::{DescriptorRef, Node, Shape};
use crate::document::Document;

/// What [`partial!`](crate::partial) gives: a `T`, and the record of which fields were named.
///
/// It serializes as just those fields, and dereferences to the whole value.
#[derive(Clone)]
pub struct Partial<T> {
    value: T,
    named: Named,
}

impl<T> Partial<T> {
    /// The plain value, in which the fields that were not named have their defaults.
    #[inline]
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T: Record> Partial<T> {
    /// Adds what `other` names.
    ///
    /// Structs and maps merge, and so do list items with the same keys. Other items are appended,
    /// unless the list is a set that has them. Any other value that both name becomes `other`'s.
    ///
    /// ```
    /// use k8s_openapi::api::core::v1::PodSpec;
    /// use k8s_openapi::kubesmith::partial;
    ///
    /// let mut pod = partial!(PodSpec { containers: [{ name: "app", args: ["-v"] }] });
    /// for port in [80, 443] {
    ///     pod.add(partial!(PodSpec { containers: [{ name: "app", ports: [{ container_port: port }] }] }));
    /// }
    /// assert_eq!(serde_json::json!(pod), serde_json::json!({ "containers": [
    ///     { "name": "app", "args": ["-v"], "ports": [{ "containerPort": 80 }, { "containerPort": 443 }] },
    /// ] }));
    /// ```
    pub fn add(&mut self, mut other: Self) {
        let node = Node::new(Shape::Named(DescriptorRef::Getter(T::GET_DESCRIPTOR)), "");
        let (named, added, node) = (&mut self.named, other.named, Some(node));
        Addition { named, added, node }.apply(&mut self.value, &mut other.value);
    }
}

/// Names all that `value` serializes.
impl<T> From<T> for Partial<T> {
    #[inline]
    fn from(value: T) -> Self {
        let named = Named::Whole;
        Self { value, named }
    }
}

impl<T> Deref for Partial<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Serialize> Serialize for Partial<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = Document::new();
        let root = document.capture_json(&self.value).map_err(Error::custom)?;
        let mut unnamed = Vec::new();
        self.named
            .find_unnamed(document.get(root), true, &mut unnamed);
        for member in unnamed {
            document.remove(member);
        }
        document.get(root).serialize(serializer)
    }
}

/// Shows the plain value, whose own `Debug` knows what is secret.
impl<T: fmt::Debug> fmt::Debug for Partial<T> {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Partial").field(&self.value).finish()
    }
}
