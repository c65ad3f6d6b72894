//! Reads a value in a [`Document`].

use alloc::vec::Vec;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Number, Value};

use super::{ABSENT, Data, Document, Node, NodeId, Span, TypeInfo, compare_names};
use crate::descriptor::Key;
use crate::identity::Identity;
use crate::view::View;

/// A JSON value, or the absence of one.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    pub(super) document: &'a Document,
    pub id: NodeId,
}

impl<'a> Json<'a> {
    /// The member with this name, which may be absent.
    #[inline]
    pub fn get(self, name: &str) -> Self {
        let Span { start, end } = self.span();
        let found = self.document.nodes[start..end].binary_search_by(|member| {
            compare_names(self.document.bytes(member.name), name.as_bytes())
        });
        match found {
            Ok(position) if self.is_object() => self.document.get(NodeId(start + position)),
            _ => self.document.get(ABSENT),
        }
    }

    /// The items of a list, or the members of an object. Other values have none.
    #[inline]
    pub fn parts(self) -> Parts<'a> {
        Parts(self.document, self.span())
    }

    /// The name under which this is a member of its object.
    #[inline]
    pub fn name(self) -> &'a str {
        self.text(self.document.nodes[self.id.0].name)
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self.data() {
            Data::String(text) => Some(self.text(text)),
            _ => None,
        }
    }

    #[inline]
    pub fn as_number(self) -> Option<&'a Number> {
        match self.data() {
            Data::Number(at) => Some(&self.document.numbers[at]),
            _ => None,
        }
    }

    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self.data(), Data::Object(_))
    }

    #[inline]
    pub fn is_list(self) -> bool {
        matches!(self.data(), Data::List(_))
    }

    #[inline]
    pub fn is_absent(self) -> bool {
        matches!(self.data(), Data::Absent)
    }

    #[inline]
    pub fn is_null_or_absent(self) -> bool {
        matches!(self.data(), Data::Absent | Data::Null)
    }

    /// Whether this is a field that a hand-written struct has, and did not write.
    #[inline]
    pub fn is_skipped(self) -> bool {
        self.is_absent() && self.id.0 != ABSENT.0
    }

    /// Whether this is what a Go field holds when nobody has set it.
    #[inline]
    pub fn is_zero(self) -> bool {
        match self.data() {
            Data::Bool(value) => !value,
            Data::Number(at) => self.document.numbers[at].as_f64() == Some(0.0),
            Data::String(text) => text.start == text.end,
            _ => self.parts().next().is_none(),
        }
    }

    #[inline]
    pub fn rust_type(self) -> TypeInfo {
        self.document.nodes[self.id.0].rust_type
    }

    #[inline]
    pub fn to_value(self) -> Value {
        // Only a name that is no string could make this fail.
        serde_json::to_value(self).unwrap_or_default()
    }

    /// What two list items share if they have the same `keys` or, with none, are equal.
    #[inline]
    pub fn identity(self, keys: &[Key<'a>]) -> Identity<'a> {
        if !keys.is_empty() {
            return Identity::of_keys(
                keys.iter()
                    .map(|key| (self.get(key.name).view(), key.default)),
            );
        }
        match self.data() {
            Data::List(_) | Data::Object(_) => {
                let mut parts = Vec::new();
                for part in self.parts() {
                    parts.push((part.name(), part.identity(&[])));
                }
                Identity::Object(parts)
            }
            _ => Identity::of(self.view()),
        }
    }

    /// A scalar. Lists and objects, which cannot be keys, give `Absent`.
    #[inline]
    fn view(self) -> View<'a> {
        match self.data() {
            Data::Bool(value) => View::Bool(value),
            Data::Number(at) => match self.document.numbers[at].as_i64() {
                Some(integer) => View::Int(integer),
                None => View::Float(self.document.numbers[at].as_f64().unwrap_or_default()),
            },
            Data::String(text) => View::Str(self.text(text)),
            _ => View::Absent,
        }
    }

    #[inline]
    pub(super) fn data(self) -> Data {
        self.document.nodes[self.id.0].data
    }

    #[inline]
    fn span(self) -> Span {
        match self.data() {
            Data::List(parts) | Data::Object(parts) => parts,
            _ => Span::default(),
        }
    }

    #[inline]
    pub(super) fn text(self, span: Span) -> &'a str {
        &self.document.text[span.start..span.end]
    }
}

/// What [`Json::parts`] gives.
pub(crate) struct Parts<'a>(&'a Document, Span);

impl<'a> Iterator for Parts<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let Self(document, rest) = self;
        while rest.start < rest.end {
            let part = document.get(NodeId(rest.start));
            rest.start += 1;
            if !part.is_absent() {
                return Some(part);
            }
        }
        None
    }
}

/// By spelling: `1` differs from `1.0`, and `null` from absence.
impl PartialEq for Json<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        equal(self.document, self.data(), other.document, other.data())
    }
}

/// Reads the nodes directly, as every `Lossless` is compared once when it is decoded.
#[inline]
fn equal(document: &Document, data: Data, other: &Document, other_data: Data) -> bool {
    match (data, other_data) {
        (Data::Absent, Data::Absent) | (Data::Null, Data::Null) => true,
        (Data::Bool(left), Data::Bool(right)) => left == right,
        (Data::Number(left), Data::Number(right)) => document.numbers[left] == other.numbers[right],
        (Data::String(left), Data::String(right)) => document.bytes(left) == other.bytes(right),
        (Data::List(left), Data::List(right)) | (Data::Object(left), Data::Object(right)) => {
            let is_present = |node: &&Node| !matches!(node.data, Data::Absent);
            let mut rights = other.nodes[right.start..right.end].iter();
            for left in document.nodes[left.start..left.end]
                .iter()
                .filter(is_present)
            {
                match rights.find(is_present) {
                    Some(right)
                        if document.bytes(left.name) == other.bytes(right.name)
                            && equal(document, left.data, other, right.data) => {}
                    _ => return false,
                }
            }
            rights.find(is_present).is_none()
        }
        _ => false,
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.data() {
            Data::Absent | Data::Null => serializer.serialize_unit(),
            Data::Bool(value) => serializer.serialize_bool(value),
            Data::Number(at) => self.document.numbers[at].serialize(serializer),
            Data::String(text) => serializer.serialize_str(self.text(text)),
            Data::List(items) => {
                let positions = items.start..items.end;
                serializer.collect_seq(positions.map(|at| self.document.get(NodeId(at))))
            }
            Data::Object(_) => {
                let mut object = serializer.serialize_map(Some(self.parts().count()))?;
                for member in self.parts() {
                    object.serialize_entry(member.name(), &member)?;
                }
                object.end()
            }
        }
    }
}
