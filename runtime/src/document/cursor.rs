//! A position in a JSON tree, with what is known of the schema there.

use alloc::vec::Vec;

use super::{Json, Layout};
use crate::descriptor::{Body, Descriptor, DescriptorRef, Key, ListType, Node, Origin, Shape};

/// Draws on descriptors inside generated types, and on `managedFields` everywhere.
#[derive(Clone, Copy)]
pub(crate) struct SchemaCursor<'a> {
    pub value: Json<'a>,
    /// `None` in a hand-written type, and for a field that the type lacks.
    pub node: Option<Node<'static>>,
    /// Where the whole object's type came from, or `None` if it is hand-written. A hand-written
    /// type may embed a generated one under other rules than its descriptor's.
    pub origin: Option<Origin>,
    /// The generated struct of which this is a member.
    pub parent: Option<&'static Descriptor<'static>>,
    /// Whether the JSON here is all that the server sent, as it was spelt.
    pub is_lossless: bool,
    layout: Option<&'a Layout<'a>>,
}

impl<'a> SchemaCursor<'a> {
    #[inline]
    pub fn root(value: Json<'a>, layout: Option<&'a Layout<'a>>) -> Self {
        let outside = Self {
            value,
            node: None,
            origin: value.rust_type().descriptor.map(|root| root.origin),
            parent: None,
            is_lossless: false,
            layout,
        };
        outside.enter(value, None, layout)
    }

    /// The member with this name, which may be absent.
    #[inline]
    pub fn member(&self, name: &'a str) -> Self {
        let parent = self.record();
        let node = match (self.shape(), parent) {
            (Some(Shape::Map(member)), _) => Some(member.node()),
            (_, Some(record)) => match record.field(name) {
                Some(field) => Some(field.node),
                None => record.extra.copied(),
            },
            _ => None,
        };
        let layout = self.layout.and_then(|layout| layout.part(Some(name)));
        let member = self.enter(self.value.get(name), node, layout);
        Self { parent, ..member }
    }

    /// One of the items of the list here.
    #[inline]
    pub fn item(&self, item: Json<'a>) -> Self {
        let node = self.node.and_then(|list| list.element());
        self.enter(item, node, self.layout.and_then(|layout| layout.part(None)))
    }

    #[inline]
    fn enter(
        &self,
        value: Json<'a>,
        mut node: Option<Node<'static>>,
        layout: Option<&'a Layout<'a>>,
    ) -> Self {
        let rust_type = value.rust_type();
        if let Some(descriptor) = rust_type.descriptor {
            let shape = Shape::Named(DescriptorRef::Direct(descriptor));
            node = Some(Node::new(shape, ""));
        }
        Self {
            value,
            node,
            origin: self.origin,
            parent: None,
            is_lossless: self.is_lossless || rust_type.is_lossless,
            layout,
        }
    }

    /// The shape here. For a named type without parts, such as `Quantity`, that of its values.
    #[inline]
    pub fn shape(&self) -> Option<Shape<'static>> {
        let node = self.node.as_ref()?;
        match node.descriptor() {
            Some(Descriptor {
                body: Body::Plain(shape),
                ..
            }) => Some(*shape),
            _ => Some(node.shape),
        }
    }

    /// The descriptor of the generated struct here.
    #[inline]
    pub fn record(&self) -> Option<&'static Descriptor<'static>> {
        let named = self.node.as_ref()?.descriptor()?;
        matches!(named.body, Body::Struct).then_some(named)
    }

    /// Whether Go's types store this object, and so fill in defaults and leave out zero values.
    #[inline]
    pub fn is_built_in(&self) -> bool {
        self.origin == Some(Origin::Kubernetes)
    }

    /// Whether the server may hold this text in another spelling. It stores a custom resource as it
    /// was sent, and a plain type forgets how that was.
    #[inline]
    pub fn may_be_respelt(&self) -> bool {
        match self.value.as_str() {
            Some(text) if !self.is_lossless && !self.is_built_in() => match self.shape() {
                Some(Shape::Time | Shape::MicroTime) => true,
                // A `Quantity` holds the number 9 as "9".
                Some(Shape::Quantity) => text.parse::<i64>().is_ok(),
                // The symbol before the padding has bits that no decoder reads.
                Some(Shape::Bytes) => text.ends_with('='),
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether some manager owns a part of the value here, which proves that it is not atomic.
    #[inline]
    pub fn is_split(&self) -> bool {
        self.layout.is_some()
    }

    /// Whether the descriptor says that the value here is replaced whole.
    #[inline]
    pub fn is_atomic(&self) -> bool {
        match self.shape() {
            Some(Shape::List(_, merging)) => {
                matches!(merging, ListType::Atomic | ListType::Unmarked)
            }
            _ => self.node.is_some_and(|node| node.is_atomic_map()),
        }
    }

    /// The keys of the list here. Empty if it has none, or they are not known.
    #[inline]
    pub fn keys(&self) -> Vec<Key<'a>> {
        let mut keys = match self.shape() {
            Some(Shape::List(_, ListType::Map(keys))) => keys.to_vec(),
            _ => Vec::new(),
        };
        for name in self.layout.map_or(&[][..], Layout::key_names) {
            if !keys.iter().any(|key| key.name == name) {
                let default = None;
                keys.push(Key { name, default });
            }
        }
        keys
    }
}
