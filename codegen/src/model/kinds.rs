//! What the model knows about kinds, beyond their fields.

use serde::Serialize;
use serde_json::Value;

use super::TypeId;

/// A group, version and kind.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct TypeMeta {
    pub group: String,
    pub version: String,
    pub kind: String,
}

/// How a kind is served.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Resource {
    pub type_meta: TypeMeta,
    /// Its segment in URLs, which is empty for a kind that has no URL of its own.
    pub plural: String,
    pub scope: Scope,
    /// The kind of its lists, if it can be listed.
    pub list_kind: Option<String>,
    pub subresources: Vec<String>,
}

/// Where the objects of a kind live.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Scope {
    Namespace,
    Cluster,
    /// Only below an object of another kind.
    Subresource,
}

/// An imported CRD.
#[derive(Clone, Debug, Serialize)]
pub struct Crd {
    /// Such as `widgets.example.com`.
    pub name: String,
    /// The CRD without its schemas, its status and what a server adds to its metadata.
    pub without_schemas: Value,
    /// The root type of each version, in the CRD's order.
    pub versions: Vec<TypeId>,
}

impl TypeMeta {
    /// `group/version`, or the bare version in the core group.
    pub fn api_version(&self) -> String {
        match self.group.as_str() {
            "" => self.version.clone(),
            group => format!("{group}/{}", self.version),
        }
    }
}
