//! What is known about a set of types: plain ordered data, with no OpenAPI and no Rust in it.
//!
//! [`lower`](crate::lower) makes a [`Model`]; everything after it reads one.

mod kinds;
mod name;
mod node;
mod quirk;

use std::fmt;

use indexmap::IndexMap;
pub use kubesmith_runtime::descriptor::MapType;
pub use kubesmith_runtime::schema::Constraints;
use kubesmith_validate::Problem;
use serde::Serialize;

pub use self::kinds::{Crd, Resource, Scope, TypeMeta};
pub use self::name::Name;
pub use self::node::{Key, Keys, ListKind, Literal, Node, Scalar, Shape};
pub use self::quirk::{AppliedQuirk, Effect};

/// The types of one Kubernetes release, one OpenAPI document or one set of CRDs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Model {
    pub origin: Origin,
    pub types: IndexMap<TypeId, TypeDef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub crds: Vec<Crd>,
    /// Which quirks applied where.
    #[serde(skip)]
    pub quirks: Vec<AppliedQuirk>,
    /// The flaws of an OpenAPI document, for which it got looser types.
    #[serde(skip)]
    pub warnings: Vec<Problem>,
}

/// The kind of document that a model came from.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
pub enum Origin {
    #[default]
    Kubernetes,
    Crd,
    OpenApi,
}

/// A definition's name, such as `io.k8s.api.core.v1.Pod`. A type without a name of its own has
/// its owner's, and then the fields that lead to it: `example.com.v1.Widget.spec.source`.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct TypeId(pub String);

/// A named type.
#[derive(Clone, Debug, Serialize)]
pub struct TypeDef {
    pub name: Name,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub body: Body,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_type: Option<MapType>,
    #[serde(skip_serializing_if = "Constraints::is_empty")]
    pub constraints: Constraints,
    pub representation: Representation,
    /// The keys by which the document's lists of this type mostly merge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usual_keys: Option<Keys>,
}

/// Which Rust type represents the values of a definition.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub enum Representation {
    /// A type generated for this definition.
    Own,
    /// This built-in type, which has the same shape.
    BuiltIn(TypeId),
    /// None of its own: the definition lies inside one that a built-in type represents, and gets
    /// only a descriptor.
    Inner,
    /// The generic list of this kind.
    ListOf(TypeId),
    /// The generic watch event.
    WatchEvent,
    /// The body of a PATCH request.
    Patch,
}

/// What the values of a named type look like.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub enum Body {
    Struct(Struct),
    /// A string that should be one of these values. Others are kept as they are.
    Enum(Vec<String>),
    Union(Union),
    /// A scalar that has a form of its own on the wire, such as `Time`.
    Wire(Scalar),
    /// An object with any members.
    FreeObject,
    /// Any JSON value.
    FreeValue,
    /// Another name for something. No [`Shape::Named`] points at one.
    Alias(Node),
}

/// An object with known fields.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq, Serialize)]
pub struct Struct {
    /// In order of name, and without the `apiVersion` and `kind` of a resource.
    pub fields: Vec<Field>,
    /// The schema of members that are none of its fields, if it keeps those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<Node>,
    /// How it is served, if it is a kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<Resource>,
}

/// A field of a struct.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Field {
    pub name: String,
    pub node: Node,
    /// Whether the schema demands it.
    pub required: bool,
    pub presence: Presence,
    /// How strategic merge patches treat it. Server-side apply follows the list type instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<PatchRule>,
    /// Whether its values must stay out of logs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub confidential: bool,
}

/// Which of "absent", `null` and a value the Rust field can tell apart.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize)]
pub enum Presence {
    /// Only a value. Absent and `null` read as the type's default.
    Always,
    /// A value, or absent. `null` reads as absent.
    Optional,
    /// A value, or `null`.
    Nullable,
    /// A value, absent or `null`.
    OptionalNullable,
}

/// `x-kubernetes-patch-strategy` and its merge key.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct PatchRule {
    pub strategy: String,
    pub merge_key: Option<String>,
}

/// A value of one of several shapes, with no tag around it.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Union {
    pub variants: Vec<Variant>,
    /// The property whose value selects the variant.
    pub discriminator: Option<String>,
    /// Whether two variants can be the same kind of JSON value. The last then holds any value.
    pub overlapping: bool,
    /// The index of the variant that `Default` gives. Its own default does not contain the union.
    pub default_variant: usize,
}

/// One shape of a union.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Variant {
    pub name: String,
    /// The values of the discriminator that the document declares for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub node: Node,
}

impl Model {
    /// What the values of the type with this id look like.
    pub fn body(&self, id: &TypeId) -> Option<&Body> {
        Some(&self.types.get(id)?.body)
    }

    /// Which Rust type holds the values of the type with this id.
    pub fn representation(&self, id: &TypeId) -> Option<&Representation> {
        Some(&self.types.get(id)?.representation)
    }

    /// The struct with this id, if it is one.
    pub fn structure(&self, id: &TypeId) -> Option<&Struct> {
        match self.body(id)? {
            Body::Struct(structure) => Some(structure),
            _ => None,
        }
    }

    /// The built-in types that this imported model uses, with repeats.
    pub fn built_in_types(&self) -> Vec<TypeId> {
        let mut used = Vec::new();
        for definition in self.types.values() {
            if let Representation::BuiltIn(id) = &definition.representation {
                used.push(id.clone());
            }
            for node in definition.body.nodes() {
                if let Shape::BuiltIn(id) = &node.innermost().shape {
                    used.push(id.clone());
                }
            }
        }
        if !self.crds.is_empty() {
            used.push(TypeId::from(TypeId::CRD));
        }
        used
    }
}

impl TypeDef {
    /// A definition that gets a Rust type of its own, and has no description or constraints.
    pub fn new(name: Name, body: Body) -> Self {
        Self {
            name,
            description: String::new(),
            body,
            map_type: None,
            constraints: Constraints::default(),
            representation: Representation::Own,
            usual_keys: None,
        }
    }
}

impl Body {
    /// The nodes directly inside it: of its fields, its variants or its target.
    pub fn nodes(&self) -> Vec<&Node> {
        match self {
            Self::Struct(structure) => {
                let fields = structure.fields.iter().map(|field| &field.node);
                fields.chain(&structure.extra).collect()
            }
            Self::Union(union) => union.variants.iter().map(|variant| &variant.node).collect(),
            Self::Alias(node) => vec![node],
            Self::Enum(_) | Self::Wire(_) | Self::FreeObject | Self::FreeValue => Vec::new(),
        }
    }
}

impl Struct {
    /// The field with this name on the wire.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

impl TypeId {
    pub const CRD: &str =
        "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinition";
    pub const LIST_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta";
    pub const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
    pub const RAW_EXTENSION: &str = "io.k8s.apimachinery.pkg.runtime.RawExtension";
    pub const STATUS: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.Status";

    /// The id of the unnamed type in this one's field. Distinct fields give distinct ids.
    pub fn child(&self, step: &str) -> Self {
        let step = step.replace('~', "~0").replace('.', "~2");
        Self(format!("{}.{step}", self.0))
    }
}

impl From<&str> for TypeId {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl fmt::Display for TypeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
