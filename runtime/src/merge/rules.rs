//! Decides how the value at one place merges. Start at [`Position`].
//!
//! Built-in types follow the original `k8s-openapi`. Imported types follow their schema, down
//! through any built-in types that they reuse.

use crate::descriptor::{
    Descriptor, Field, Getter, Key, ListType, MapType, Node, Origin, Shape, Storage,
};

/// What holds the values that are being merged.
pub enum Parent {
    /// Nothing: `merge_from` was called on them.
    Root,
    /// A built-in struct.
    BuiltIn(Getter),
    /// A list or map in a built-in struct.
    BuiltInCollection,
    /// A struct in an imported type.
    Imported {
        /// That of the Rust type.
        own: &'static Descriptor<'static>,
        /// Differs from `own` where the imported type reuses a built-in one.
        schema: &'static Descriptor<'static>,
    },
    /// A list or map in an imported type, with the schema of its elements.
    ImportedCollection(Node<'static>),
}

/// A place in both of the values that are being merged. Most values need no schema to merge, so it
/// is looked up only on demand.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub(crate) parent: &'a Parent,
    /// Of the field, if the parent is a struct.
    pub(crate) index: usize,
}

/// What makes a new item of a list merge into a current one.
#[derive(Clone, Copy)]
pub(super) enum MatchBy<'a> {
    /// The same value: the list is a set.
    Value,
    Keys(&'a [Key<'a>]),
    Key(&'a str),
    MetadataName,
}

/// `shareID` has no default, so a CRD cannot have these keys and the descriptor says atomic.
const DEVICE_KEYS: &[Key<'_>] = &[key("driver"), key("device"), key("pool"), key("shareID")];

const fn key(name: &str) -> Key<'_> {
    Key {
        name,
        default: None,
    }
}

impl<'a> Position<'a> {
    /// The place of the values that `merge_from` was called on.
    pub const ROOT: Self = Self::inside(&Parent::Root);

    /// The place of a collection's elements.
    #[inline]
    pub(super) const fn inside(parent: &'a Parent) -> Self {
        Self { parent, index: 0 }
    }

    #[inline]
    pub(super) fn is_built_in(self) -> bool {
        matches!(self.parent, Parent::BuiltIn(_) | Parent::BuiltInCollection)
    }

    /// The schema here, inside an imported type.
    #[inline]
    fn imported_node(self) -> Option<Node<'static>> {
        match *self.parent {
            Parent::Imported { own, schema } => match own.fields.get(self.index) {
                Some(field) => Some(schema.field(field.name).unwrap_or(field).node),
                None => own.extra.map(|extra| {
                    Node::new(Shape::Map(crate::descriptor::Element::Node(extra)), "")
                }),
            },
            Parent::ImportedCollection(node) => Some(node),
            _ => None,
        }
    }

    /// Whether the new map, struct or free-form value here replaces the current one whole.
    #[inline]
    pub(crate) fn is_atomic(self) -> bool {
        match *self.parent {
            Parent::BuiltIn(descriptor) => (descriptor().fields.get(self.index))
                .is_some_and(|field| field.node.map_type == Some(MapType::Atomic)),
            _ => self
                .imported_node()
                .is_some_and(|node| node.is_atomic_map()),
        }
    }

    /// Whether this is a field of an imported type that Rust makes every literal fill in.
    #[inline]
    pub(super) fn is_mandatory_imported_field(self) -> bool {
        matches!(self.parent, Parent::Imported { own, .. }
            if own.fields.get(self.index).is_some_and(|field| field.storage == Storage::Plain))
    }

    /// The parent of the fields of the struct here, whose descriptor `get` returns.
    #[inline]
    pub(super) fn as_struct(self, get: Getter) -> Parent {
        let own = get();
        match self.imported_node() {
            None if own.origin == Origin::Kubernetes => Parent::BuiltIn(get),
            node => Parent::Imported {
                own,
                schema: node.and_then(|node| node.descriptor()).unwrap_or(own),
            },
        }
    }

    /// The parent of the elements of the list or map here.
    #[inline]
    pub(super) fn as_collection(self) -> Parent {
        if self.is_built_in() {
            return Parent::BuiltInCollection;
        }
        let element = self.imported_node().and_then(|node| node.element());
        Parent::ImportedCollection(element.unwrap_or(Node::BLANK))
    }

    /// How the items of the list here are matched, or `None` if the new list replaces it.
    #[inline]
    pub(super) fn list_rule(self) -> Option<MatchBy<'static>> {
        match *self.parent {
            Parent::BuiltIn(get) => built_in_list_rule(get(), &get().fields.get(self.index)?),
            _ => by_list_type(self.imported_node()?.shape),
        }
    }
}

#[inline]
fn by_list_type(list: Shape<'static>) -> Option<MatchBy<'static>> {
    match list {
        Shape::List(_, ListType::Map(keys)) => Some(MatchBy::Keys(keys)),
        Shape::List(_, ListType::Set) => Some(MatchBy::Value),
        _ => None,
    }
}

/// The original prefers the patch merge key to the list's keys. The two differ only where that key
/// would make 53/UDP overwrite 53/TCP, so here the list's keys come first.
#[inline]
fn built_in_list_rule(owner: &Descriptor<'_>, field: &Field<'static>) -> Option<MatchBy<'static>> {
    by_list_type(field.node.shape).or_else(|| match (owner.rust_name, field.name) {
        _ if !field.patch_merge_key.is_empty() => Some(MatchBy::Key(field.patch_merge_key)),
        ("ResourceClaimStatus", "devices") => Some(MatchBy::Keys(DEVICE_KEYS)),
        ("StatefulSetSpec", "volumeClaimTemplates") => {
            (!cfg!(feature = "replace-claim-templates")).then_some(MatchBy::MetadataName)
        }
        _ => None,
    })
}
