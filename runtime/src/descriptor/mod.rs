//! What is known about a type, as data.
//!
//! Start at [`Descriptor`]. Generated code holds one per type, and the codec, the schema and merging
//! all read it, so they cannot disagree. The lifetime is `'static` there; the generator builds
//! short-lived ones to print schemas with the same code.

mod constraint;
mod fields;
mod reference;

pub use self::constraint::{Constraint, Literal, Rule};
#[doc(hidden)]
pub use self::fields::Row;
pub use self::fields::{Fields, Iter};
pub use self::reference::{DescriptorRef, Getter};
#[doc(no_inline)]
pub use crate::Number;

/// A type that has a [`Descriptor`].
pub trait Described {
    /// The description of this type. It dereferences to a [`Descriptor`].
    const DESCRIPTOR: &'static DescriptorRef<'static>;
}

/// The description of a named type.
#[derive(Clone, Copy)]
pub struct Descriptor<'a> {
    /// The definition's name, such as `io.k8s.api.core.v1.PodSpec`.
    pub name: &'a str,
    /// The API description, or empty.
    pub description: &'a str,
    /// The name of the Rust type.
    pub rust_name: &'a str,
    /// The Rust names of its fields or variants.
    pub rust_fields: &'a [&'a str],
    /// The names of `fields` and then, for a resource, `apiVersion` and `kind`. For an enum, its
    /// values. Serde wants these as one slice.
    pub wire_names: &'a [&'a str],
    /// The fields of a struct, or the variants of a union.
    pub fields: Fields<'a>,
    /// The kind of document that the type came from.
    pub origin: Origin,
    /// What its values look like.
    pub body: Body<'a>,
    /// The `apiVersion` and `kind` that a resource has on the wire, and not as fields.
    pub type_meta: Option<TypeMeta<'a>>,
    /// What a struct holds under names that are none of its fields, if it keeps those.
    pub extra: Option<&'a Node<'a>>,
    /// `x-kubernetes-map-type`.
    pub map_type: Option<MapType>,
    /// The keys by which most of upstream's lists of this type merge, or none.
    pub usual_keys: &'a [Key<'a>],
    /// What a server checks or fills in, wherever the type is used.
    pub constraints: &'a [Constraint<'a>],
}

/// The kind of document that a type came from.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Origin {
    /// Kubernetes' own spec. Values travel as Go reads and writes them.
    Kubernetes,
    /// A CRD. Values travel unchanged, and the schema is the CRD's, word for word.
    Crd,
    /// Any other OpenAPI document. Values travel unchanged.
    OpenApi,
}

/// What the values of a named type look like.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    /// An object with [`Descriptor::fields`].
    Struct,
    /// A string, meant to be one of [`Descriptor::wire_names`].
    Enum,
    /// One of [`Descriptor::fields`], with no tag around it.
    Union {
        /// The property whose value selects the variant, or empty.
        discriminator: &'a str,
        /// The values that the document declares for it, each with the index of a variant. A
        /// variant with none is selected by its name.
        tags: &'a [(&'a str, usize)],
    },
    /// A value without parts of its own.
    Plain(Shape<'a>),
}

/// The `apiVersion` and `kind` of a resource.
#[derive(Clone, Copy)]
pub struct TypeMeta<'a> {
    /// Such as `apps/v1`.
    pub api_version: &'a str,
    /// Such as `Deployment`.
    pub kind: &'a str,
}

/// A field of a struct.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The name on the wire.
    pub name: &'a str,
    /// What it holds.
    pub node: Node<'a>,
    /// Whether the schema demands it.
    pub required: bool,
    /// How the Rust field says "not set".
    pub storage: Storage,
    /// Whether `Debug` hides its values.
    pub confidential: bool,
    /// The values that mean the same as absence in a built-in kind, as the server fills them in or
    /// leaves them out. They are no part of the schema.
    pub implied: &'a [Literal<'a>],
    /// `x-kubernetes-patch-strategy`, or empty. Only strategic merge patches follow it.
    pub patch_strategy: &'a str,
    /// `x-kubernetes-patch-merge-key`, or empty.
    pub patch_merge_key: &'a str,
}

/// How a Rust field says "not set".
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Storage {
    /// `T`. Absent and `null` read as its default.
    Plain,
    /// `Option<T>`. `None` is left out, and `null` reads as `None`.
    Optional,
    /// `Option<T>`. `None` is written as `null`.
    Nullable,
    /// `Option<Option<T>>`. `None` is left out, and `Some(None)` is `null`.
    OptionalNullable,
}

/// The schema of one value: a field, a list's item or a map's value.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// What it holds.
    pub shape: Shape<'a>,
    /// The API description, or empty. It wins over that of a named type.
    pub description: &'a str,
    /// Whether the schema lets `null` in.
    pub nullable: bool,
    /// `x-kubernetes-map-type`. It wins over that of a named type.
    pub map_type: Option<MapType>,
    /// What a server checks or fills in here: bounds, patterns, defaults and CEL rules.
    pub constraints: &'a [Constraint<'a>],
}

/// What a value looks like.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    /// `true` or `false`.
    Bool,
    /// An integer of 32 bits.
    Int32,
    /// An integer of 64 bits.
    Int64,
    /// An unsigned integer of 64 bits, which only OpenAPI documents have.
    UInt64,
    /// Any number.
    Number,
    /// Text.
    String,
    /// Base64 text.
    Bytes,
    /// RFC 3339 text, in seconds.
    Time,
    /// RFC 3339 text, in microseconds.
    MicroTime,
    /// An amount, such as `500m`.
    Quantity,
    /// An integer of 32 bits, or text.
    IntOrString,
    /// An object with any members.
    Object,
    /// Any JSON value.
    Any,
    /// A list, and how it merges.
    List(Element<'a>, ListType<'a>),
    /// An object whose members are all alike.
    Map(Element<'a>),
    /// A named type.
    Named(DescriptorRef<'a>),
}

/// The items of a list, or the values of a map.
#[derive(Clone, Copy, Debug)]
pub enum Element<'a> {
    /// A named type, with no description or constraints of its own.
    Named(DescriptorRef<'a>),
    /// Anything else.
    Node(&'a Node<'a>),
}

/// `x-kubernetes-list-type`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ListType<'a> {
    /// Not stated, which merges as [`Self::Atomic`].
    Unmarked,
    /// Replaced whole.
    Atomic,
    /// Each value is owned by itself.
    Set,
    /// Items with equal keys are the same item.
    Map(&'a [Key<'a>]),
}

/// One of `x-kubernetes-list-map-keys`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Key<'a> {
    /// The item's field.
    pub name: &'a str,
    /// What the key is when an item leaves it out.
    pub default: Option<Literal<'a>>,
}

/// `x-kubernetes-map-type`.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum MapType {
    /// Replaced whole.
    Atomic,
    /// Merged member by member, which is also what an unmarked object does.
    Granular,
}

impl<'a> Descriptor<'a> {
    /// A built-in struct with nothing in it, to fill in with `..`.
    pub const BLANK: Self = Self {
        name: "",
        description: "",
        rust_name: "",
        rust_fields: &[],
        wire_names: &[],
        fields: Fields::Rows(&[]),
        origin: Origin::Kubernetes,
        body: Body::Struct,
        type_meta: None,
        extra: None,
        map_type: None,
        usual_keys: &[],
        constraints: &[],
    };

    /// The field with this name on the wire.
    #[inline]
    pub fn field(&self, name: &str) -> Option<Field<'a>> {
        self.fields.get(self.position(name)?)
    }

    /// The index in [`Self::fields`] of the field with this name on the wire.
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        match self.field_names() {
            [] => self.fields.iter().position(|field| field.name == name),
            names => names.iter().position(|known| *known == name),
        }
    }

    /// The names of a struct's fields, without a look at the fields. A union has none.
    #[inline]
    pub(crate) fn field_names(&self) -> &'a [&'a str] {
        self.wire_names.get(..self.fields.len()).unwrap_or_default()
    }
}

// Shallow, as descriptors may refer to themselves.
impl core::fmt::Debug for Descriptor<'_> {
    #[inline]
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Descriptor({})", self.name)
    }
}

impl<'a> Field<'a> {
    /// A field that may be absent, held as `Option<T>`, to fill in with `..`.
    pub const BLANK: Self = Self::new("", Node::BLANK, false, Storage::Optional);

    /// A field that the schema demands, held as `T`.
    pub const fn required(name: &'a str, shape: Shape<'a>, description: &'a str) -> Self {
        Self::new(name, Node::new(shape, description), true, Storage::Plain)
    }

    /// A field that may be absent or `null`, held as `Option<T>`.
    pub const fn optional(name: &'a str, shape: Shape<'a>, description: &'a str) -> Self {
        let node = Node::new(shape, description).or_null();
        Self::new(name, node, false, Storage::Optional)
    }

    /// Any other field.
    pub const fn new(name: &'a str, node: Node<'a>, required: bool, storage: Storage) -> Self {
        Self {
            name,
            node,
            required,
            storage,
            confidential: false,
            implied: &[],
            patch_strategy: "",
            patch_merge_key: "",
        }
    }

    /// The same, with a patch strategy and its merge key.
    pub const fn patched(mut self, strategy: &'a str, merge_key: &'a str) -> Self {
        self.patch_strategy = strategy;
        self.patch_merge_key = merge_key;
        self
    }

    /// How this field merges, if it is a list.
    #[inline]
    pub fn list_type(&self) -> Option<ListType<'a>> {
        match self.node.shape {
            Shape::List(_, list_type) => Some(list_type),
            _ => None,
        }
    }

    /// The keys of this field if it is a map list, and otherwise none.
    #[inline]
    pub fn keys(&self) -> &'a [Key<'a>] {
        match self.node.shape {
            Shape::List(_, ListType::Map(keys)) => keys,
            _ => &[],
        }
    }

    /// Whether the schema lets `null` in.
    #[inline]
    pub fn is_nullable(&self) -> bool {
        self.node.nullable
    }
}

impl<'a> Node<'a> {
    /// A node for any value but `null`, to fill in with `..`.
    pub const BLANK: Self = Self::new(Shape::Any, "");

    /// A node that is not nullable and has no constraints.
    pub const fn new(shape: Shape<'a>, description: &'a str) -> Self {
        Self {
            shape,
            description,
            nullable: false,
            map_type: None,
            constraints: &[],
        }
    }

    /// The same, but nullable.
    pub const fn or_null(mut self) -> Self {
        self.nullable = true;
        self
    }

    /// The named type that this node holds.
    #[inline]
    pub fn descriptor(&self) -> Option<&'a Descriptor<'a>> {
        match self.shape {
            Shape::Named(named) => Some(named.get()),
            _ => None,
        }
    }

    /// The node of a list's items or a map's values.
    #[inline]
    pub fn element(&self) -> Option<Self> {
        match self.shape {
            Shape::List(element, _) | Shape::Map(element) => Some(element.node()),
            _ => None,
        }
    }

    /// What a server fills in if the value is absent.
    #[inline]
    pub fn default_value(&self) -> Option<Literal<'a>> {
        let inherited = self.descriptor().map_or(&[][..], |named| named.constraints);
        let mut all = self.constraints.iter().chain(inherited);
        all.find_map(|constraint| match constraint {
            Constraint::Default(value) => Some(*value),
            _ => None,
        })
    }

    /// Whether a map or struct here is replaced whole.
    #[inline]
    pub fn is_atomic_map(&self) -> bool {
        let inherited = self.descriptor().and_then(|named| named.map_type);
        self.map_type.or(inherited) == Some(MapType::Atomic)
    }
}

impl<'a> Element<'a> {
    const STRING: Self = Self::Node(&Node::new(Shape::String, ""));

    /// The node of each one.
    #[inline]
    pub fn node(self) -> Node<'a> {
        match self {
            Self::Named(named) => Node::new(Shape::Named(named), ""),
            Self::Node(node) => *node,
        }
    }
}

impl Shape<'_> {
    /// The commonest list.
    pub const ATOMIC_STRINGS: Self = Self::List(Element::STRING, ListType::Atomic);
    /// The commonest map.
    pub const STRING_MAP: Self = Self::Map(Element::STRING);
}
