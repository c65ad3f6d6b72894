//! Nodes, which describe one value: fields, items of lists and values of maps.

use kubesmith_runtime::descriptor::MapType;
use kubesmith_runtime::schema::Constraints;
use serde::Serialize;
use serde_json::Value;

use super::TypeId;

/// The schema of one value.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Node {
    pub shape: Shape,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Whether the schema lets `null` in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nullable: bool,
    /// `x-kubernetes-map-type`. It overrides that of a named type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_type: Option<MapType>,
    /// Bounds, defaults and rules, which only a server acts on. A verbatim `null` says that the schema lacks a keyword which
    /// its shape implies.
    #[serde(skip_serializing_if = "Constraints::is_empty")]
    pub constraints: Constraints,
}

/// What a value looks like.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub enum Shape {
    Scalar(Scalar),
    /// An object with any members.
    FreeObject,
    /// Any JSON value.
    FreeValue,
    List(Box<Node>, ListKind),
    Map(Box<Node>),
    /// A type of this model.
    Named(TypeId),
    /// A type of the Kubernetes model that this one was imported against.
    BuiltIn(TypeId),
}

/// A value without parts.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
pub enum Scalar {
    Bool,
    Int32,
    Int64,
    /// Only in OpenAPI documents. A server's integers are signed.
    UInt64,
    Number,
    String,
    Bytes,
    Time,
    MicroTime,
    Quantity,
    IntOrString,
}

/// How a list merges under server-side apply.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub enum ListKind {
    /// Not stated, which merges as atomic.
    Unmarked,
    Atomic,
    /// A set of scalars.
    Set,
    /// A set of atomic objects or lists. Only an imported CRD has one, as it must come back the
    /// same; a server accepts it and then cannot merge it.
    SetOfAtoms,
    Map(Keys),
}

/// The keys of a map list, of which there is at least one.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Keys(Vec<Key>);

/// A field by which list items are told apart.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Key {
    pub name: String,
    /// What it is when an item leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Literal>,
}

/// The default of a key.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Literal {
    Bool(bool),
    Int(i64),
    Str(String),
}

impl Node {
    /// A node that is not nullable and has no constraints.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            description: String::new(),
            nullable: false,
            map_type: None,
            constraints: Constraints::default(),
        }
    }

    /// The node below all lists and maps.
    pub fn innermost(&self) -> &Self {
        match &self.shape {
            Shape::List(element, _) | Shape::Map(element) => element.innermost(),
            _ => self,
        }
    }

    /// Whether its schema has both a minimum and a maximum.
    pub fn is_bounded(&self) -> bool {
        self.constraints.minimum.is_some() && self.constraints.maximum.is_some()
    }

    /// The named type of this model that it refers to, unless a list or map lies between.
    pub fn named(&self) -> Option<&TypeId> {
        match &self.shape {
            Shape::Named(id) => Some(id),
            _ => None,
        }
    }
}

impl Keys {
    /// `None` if there are no keys.
    pub fn new(keys: Vec<Key>) -> Option<Self> {
        (!keys.is_empty()).then_some(Self(keys))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Key> {
        self.0.iter()
    }
}

impl Literal {
    /// `None` for a value that is no boolean, integer or string.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(value) => Some(Self::Bool(*value)),
            Value::String(text) => Some(Self::Str(text.clone())),
            _ => value.as_i64().map(Self::Int),
        }
    }
}
