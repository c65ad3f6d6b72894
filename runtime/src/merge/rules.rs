//! Decides how the value at one place merges. Start at [`Position`].
//!
//! Built-in types follow the original `k8s-openapi`, by rules that the generator states. Imported
//! types follow their schema, down through any built-in types that they reuse.

use alloc::vec::Vec;

use crate::descriptor::{Descriptor, Element, ListType, Literal, Node, Origin, Shape, Storage};

/// How a field merges, if it is a list that is not replaced or a map that is.
#[derive(Clone, Copy)]
pub enum MergeRule<'a> {
    /// A new item is added unless the list has an equal one.
    Set,
    /// A new item merges into the current one with the same keys.
    Keys(&'a [ItemKey]),
    /// A new item merges into the current one with the same `metadata.name`.
    ClaimTemplates,
    /// The new map replaces the current one.
    AtomicMap,
}

/// The index of a field of a list's items, and what it counts as when it is absent.
pub type ItemKey = (usize, Option<Literal<'static>>);

/// The index and rule of each field of a built-in struct that has one.
pub type MergeRules = &'static [(usize, MergeRule<'static>)];

/// What holds the values that are being merged.
pub enum Parent {
    /// A built-in struct, or a list or map in one.
    BuiltIn(MergeRules),
    /// Nothing: `merge_from` was called on them.
    Root,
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

/// A place in both of the values that are being merged. Most values need no rule to merge, so it
/// is looked up only on demand.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub(crate) parent: &'a Parent,
    /// Of the field, if the parent is a struct.
    pub(crate) index: usize,
}

impl<'a> Position<'a> {
    /// The place of the values that `merge_from` was called on.
    pub(crate) const ROOT: Self = Self::inside(&Parent::Root);

    /// The place of a collection's elements.
    #[inline]
    pub(super) const fn inside(parent: &'a Parent) -> Self {
        Self { parent, index: 0 }
    }

    #[inline]
    pub(super) fn is_built_in(self) -> bool {
        matches!(self.parent, Parent::BuiltIn(_))
    }

    #[inline]
    pub(super) fn built_in_rule(self) -> Option<MergeRule<'static>> {
        let Parent::BuiltIn(rules) = self.parent else {
            return None;
        };
        match rules.iter().find(|(index, _)| *index == self.index)?.1 {
            MergeRule::ClaimTemplates if cfg!(feature = "replace-claim-templates") => None,
            rule => Some(rule),
        }
    }

    /// The rule of the list here in an imported type. `keys` is room for the keys that it has.
    #[inline]
    pub(super) fn imported_rule<'k>(
        self,
        keys: &'k mut Vec<ItemKey>,
        item: Option<&Descriptor<'_>>,
    ) -> Option<MergeRule<'k>> {
        match self.imported_node()?.shape {
            Shape::List(_, ListType::Map(named)) => {
                for key in named {
                    keys.push((item?.position(key.name)?, key.default));
                }
                Some(MergeRule::Keys(keys))
            }
            Shape::List(_, ListType::Set) => Some(MergeRule::Set),
            _ => None,
        }
    }

    #[inline]
    fn imported_node(self) -> Option<Node<'static>> {
        match *self.parent {
            Parent::Imported { own, schema } => match own.fields.get(self.index) {
                Some(field) => Some(schema.field(field.name).unwrap_or(field).node),
                None => Some(Node::new(Shape::Map(Element::Node(own.extra?)), "")),
            },
            Parent::ImportedCollection(node) => Some(node),
            Parent::BuiltIn(_) | Parent::Root => None,
        }
    }

    /// Whether the new map, struct or free-form value here replaces the current one whole.
    #[inline]
    pub(crate) fn is_atomic(self) -> bool {
        match self.parent {
            Parent::BuiltIn(_) => matches!(self.built_in_rule(), Some(MergeRule::AtomicMap)),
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

    /// The parent of the fields of the struct here, which has this descriptor and these rules.
    #[inline]
    pub(super) fn as_struct(self, own: &'static Descriptor<'static>, rules: MergeRules) -> Parent {
        match self.imported_node() {
            None if own.origin == Origin::Kubernetes => Parent::BuiltIn(rules),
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
            return Parent::BuiltIn(&[]);
        }
        let element = self.imported_node().and_then(|node| node.element());
        Parent::ImportedCollection(element.unwrap_or(Node::BLANK))
    }
}
