//! Any serializable object as JSON, with all that can be known of its schema.
//!
//! Start at [`Survey::of`]. Apply and `Lossless` walk the JSON with a [`Guide`] beside it, which
//! draws on descriptors where there are some (`outline`) and on `managedFields` (`layout`). So one
//! driver serves built-in, imported and hand-written types.

mod layout;
pub(crate) mod outline;

use alloc::{format, string::String, string::ToString};

use serde::Serialize;
use serde_json::{Map, Value};

pub(crate) use self::layout::managed_fields;
use self::outline::Outline;
use crate::descriptor::{Body, Descriptor, DescriptorRef, ListType, Node, Origin, Shape};

pub(crate) struct Survey {
    pub json: Value,
    outline: Outline,
    layout: Value,
}

impl Survey {
    pub fn of<T: Serialize + ?Sized>(object: &T) -> serde_json::Result<Self> {
        Self::of_encoded(&|| serde_json::to_value(object))
    }

    #[inline]
    fn of_encoded(encode: &dyn Fn() -> serde_json::Result<Value>) -> serde_json::Result<Self> {
        let json = encode()?;
        Ok(Self {
            outline: Outline::of(encode),
            layout: layout::of(&json),
            json,
        })
    }

    #[inline]
    pub fn guide(&self) -> Guide<'_> {
        let unknown = Guide {
            descriptors: &self.outline.descriptors,
            outline: &Value::Null,
            layout: &Value::Null,
            node: None,
            shape: None,
            origin: None,
            lossless: false,
        };
        let mut guide = unknown.enter(&self.outline.json, &self.layout, None);
        if !guide.is_flattened() {
            guide.origin = guide.record().map(|record| record.origin);
        }
        guide
    }
}

/// What is known of one place in an object.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    descriptors: &'a [&'static Descriptor<'static>],
    outline: &'a Value,
    layout: &'a Value,
    /// The field, item or map value that this is, inside a generated struct.
    pub node: Option<Node<'static>>,
    /// `None` in a hand-written type, and in a field that the type lacks.
    pub shape: Option<Shape<'static>>,
    /// Where the whole object's type came from, or `None` if it is hand-written. A hand-written
    /// type may embed a generated one under other rules than its descriptor's.
    pub origin: Option<Origin>,
    /// Whether the JSON here is certain to hold all that the server sent.
    pub lossless: bool,
}

impl<'a> Guide<'a> {
    #[inline]
    pub fn member(&self, name: &str) -> Self {
        let node = match (self.shape, self.record_with(name)) {
            (Some(Shape::Map(member)), _) => Some(member.node()),
            (_, Some(record)) => match record.field(name) {
                Some(field) => Some(field.node),
                None => record.extra.copied(),
            },
            _ => None,
        };
        self.enter(
            &self.outline[name],
            &self.layout[format!("f:{name}").as_str()],
            node,
        )
    }

    #[inline]
    pub fn item(&self, position: usize) -> Self {
        let node = match self.shape {
            Some(Shape::List(item, _)) => Some(item.node()),
            _ => None,
        };
        self.enter(&self.outline[position], &self.layout[layout::ITEMS], node)
    }

    #[inline]
    fn enter(&self, outline: &'a Value, layout: &'a Value, node: Option<Node<'static>>) -> Self {
        if let Some(inner) = outline.get(outline::LOSSLESS) {
            return Self {
                lossless: true,
                ..self.enter(inner, layout, node)
            };
        }
        let marked = self.marked(&outline[outline::RECORD][0]);
        let shape = match (marked, node.map(|node| node.shape)) {
            (Some(descriptor), _) => Some(Shape::Named(DescriptorRef::Direct(descriptor))),
            (_, Some(Shape::Named(named))) => match named.body {
                Body::Plain(shape) => Some(shape),
                _ => Some(Shape::Named(named)),
            },
            (_, shape) => shape,
        };
        Self {
            outline,
            layout,
            node,
            shape,
            ..*self
        }
    }

    #[inline]
    fn marked(&self, mark: &Value) -> Option<&'static Descriptor<'static>> {
        self.descriptors.get(mark.as_u64()? as usize).copied()
    }

    /// As [`Self::record`], but of several that are flattened, the one that has this member.
    #[inline]
    pub fn record_with(&self, name: &str) -> Option<&'static Descriptor<'static>> {
        if let Value::Array(marks) = &self.outline[outline::RECORD] {
            for mark in marks {
                let record = self.marked(mark)?;
                if record.wire_names.contains(&name) {
                    return Some(record);
                }
            }
        }
        self.record()
    }

    /// The generated struct here.
    #[inline]
    pub fn record(&self) -> Option<&'static Descriptor<'static>> {
        match self.shape {
            Some(Shape::Named(named)) if matches!(named.body, Body::Struct) => Some(named.get()),
            _ => None,
        }
    }

    /// Whether the generated struct here is flattened into a hand-written one with more members.
    #[inline]
    fn is_flattened(&self) -> bool {
        self.shape.is_some() && has_siblings(self.outline)
    }

    /// Whether this member is no part of a generated type.
    #[inline]
    pub fn is_hand_written(&self, name: &str) -> bool {
        self.shape.is_none() || self.outline.get(name).is_some()
    }

    /// Whether Go's types store this object, and so fill in defaults and leave out zero values.
    #[inline]
    pub fn is_built_in(&self) -> bool {
        self.origin == Some(Origin::Kubernetes)
    }

    /// Whether some manager owns a part of the value here, which proves that it is not atomic.
    #[inline]
    pub fn is_split(&self) -> bool {
        matches!(self.layout, Value::Object(parts) if !parts.is_empty())
    }

    /// Whether the descriptor says that the value here is replaced whole.
    #[inline]
    pub fn is_atomic(&self) -> bool {
        match (self.shape, self.node) {
            (Some(Shape::List(_, list_type)), _) => {
                matches!(list_type, ListType::Atomic | ListType::Unmarked)
            }
            (_, Some(node)) => node.is_atomic_map(),
            (Some(shape), None) => Node::new(shape, "").is_atomic_map() && !self.is_flattened(),
            (None, None) => false,
        }
    }

    /// The keys of the list here, each with its default or `null`. Empty if none are known.
    #[inline]
    pub fn keys(&self) -> Map<String, Value> {
        let mut keys = self.layout[layout::KEYS]
            .as_object()
            .cloned()
            .unwrap_or_default();
        if let Some(Shape::List(_, ListType::Map(described))) = self.shape {
            for key in described {
                keys.insert(
                    key.name.into(),
                    key.default.map_or(Value::Null, |default| default.to_json()),
                );
            }
        }
        keys
    }
}

#[inline]
fn has_siblings(outline: &Value) -> bool {
    matches!(outline, Value::Object(members) if members.len() > 1)
        || !outline[outline::RECORD][1].is_null()
}

/// A text that two list items share if they have the same `keys` or, with none, are equal.
#[inline]
pub(crate) fn identity(item: &Value, keys: &Map<String, Value>) -> String {
    if keys.is_empty() {
        let mut item = item.clone();
        // Users may turn on serde_json's `preserve_order`.
        item.sort_all_objects();
        return item.to_string();
    }
    let mut text = String::new();
    for (name, default) in keys {
        let value = &item[name.as_str()];
        text += &format!("{},", if value.is_null() { default } else { value });
    }
    text
}

/// Whether this is what a Rust or Go field holds when nobody has set it.
#[inline]
pub(crate) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(value) => !value,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
    }
}
