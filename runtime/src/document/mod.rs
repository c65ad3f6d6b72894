//! Any serde value as a JSON tree, with what is known of its schema.
//!
//! Apply and `Lossless` work on these trees, so the same code serves built-in, imported and
//! hand-written types. [`Document::capture`] and [`Document::read`] add a tree, [`Json`] reads it,
//! and a [`SchemaCursor`] walks it together with its schema.
//!
//! `serde_json::Value` would do, but it allocates for every name, string and object, which alone
//! costs about as much as decoding. A `Document` holds all of them in a few buffers.

mod capture;
mod cursor;
mod json;
mod layout;
mod path;
mod read;

use alloc::{string::String, vec::Vec};

use serde_json::Number;

pub(crate) use self::capture::{
    LOSSLESS, answer_type_request, answer_with_descriptor, descriptor_of,
};
pub(crate) use self::cursor::SchemaCursor;
pub(crate) use self::json::Json;
pub(crate) use self::layout::Layout;
pub(crate) use self::path::Path;
use crate::descriptor::Descriptor;

/// Storage for JSON trees.
#[derive(Clone)]
pub(crate) struct Document {
    /// The parts of a list or object are adjacent, and an object's are sorted by name.
    nodes: Vec<Node>,
    /// The parts so far of the lists and objects that are being built.
    pending: Vec<Node>,
    /// All names and strings.
    text: String,
    /// Apart from the nodes, which are then `Copy` whatever serde_json's features are.
    numbers: Vec<Number>,
}

/// The position of a value in its [`Document`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NodeId(usize);

/// The first node, which stands for every value that is not there.
const ABSENT: NodeId = NodeId(0);

#[derive(Clone, Copy, Default)]
struct Node {
    /// Empty unless this is a member of an object.
    name: Span,
    data: Data,
    rust_type: TypeInfo,
}

#[derive(Clone, Copy, Default)]
enum Data {
    /// As a member, a field that a hand-written struct has and did not write.
    #[default]
    Absent,
    Null,
    Bool(bool),
    /// A position in [`Document::numbers`].
    Number(usize),
    String(Span),
    List(Span),
    Object(Span),
}

/// A range of [`Document::text`] or [`Document::nodes`].
#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    end: usize,
}

/// What is known of the Rust type that wrote a value.
#[derive(Clone, Copy, Default)]
pub(crate) struct TypeInfo {
    /// Set for the outermost generated types. Those inside them follow from it.
    pub descriptor: Option<&'static Descriptor<'static>>,
    /// A `Lossless`, which writes all that it read.
    pub is_lossless: bool,
    /// A collection other than a `Vec`, which may have sorted its items or dropped repeated ones.
    pub may_reorder: bool,
    /// A `None` in a hand-written type, which unlike a JSON `null` may have been read from absence.
    pub is_none: bool,
}

impl Document {
    #[inline]
    pub fn new() -> Self {
        // Room for a small object, which saves 6% of the instructions of decoding it as `Lossless`.
        let mut nodes = Vec::with_capacity(128);
        nodes.push(Node::default());
        Self {
            nodes,
            pending: Vec::with_capacity(32),
            text: String::with_capacity(2048),
            numbers: Vec::new(),
        }
    }

    #[inline]
    pub fn get(&self, id: NodeId) -> Json<'_> {
        Json { document: self, id }
    }

    /// Gives one value the content of another.
    #[inline]
    pub fn overwrite(&mut self, target: NodeId, source: NodeId) {
        self.nodes[target.0].data = self.nodes[source.0].data;
    }

    /// Removes a member from its object.
    #[inline]
    pub fn remove(&mut self, member: NodeId) {
        self.overwrite(member, ABSENT);
    }

    /// Adds a member to an object.
    #[inline]
    pub fn add_member(&mut self, object: NodeId, name: &str, value: NodeId) {
        let Data::Object(members) = self.nodes[object.0].data else {
            return;
        };
        self.pending
            .extend_from_slice(&self.nodes[members.start..members.end]);
        let name = self.store(name);
        self.push(name, self.nodes[value.0].data);
        self.nodes[object.0].data = self.close_object(0);
    }

    /// Frees the memory that was only needed for building.
    #[inline]
    pub fn shrink(&mut self) {
        self.pending = Vec::new();
        self.nodes.shrink_to_fit();
        self.text.shrink_to_fit();
    }

    #[inline]
    fn store(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text.push_str(text);
        let end = self.text.len();
        Span { start, end }
    }

    #[inline]
    fn store_number(&mut self, number: Number) -> Data {
        self.numbers.push(number);
        Data::Number(self.numbers.len() - 1)
    }

    /// JSON has no infinity and no NaN, so serde_json writes `null` for them.
    #[inline]
    fn store_float(&mut self, number: f64) -> Data {
        match Number::from_f64(number) {
            Some(number) => self.store_number(number),
            None => Data::Null,
        }
    }

    /// As bytes, which spares the check that the span lies on character boundaries.
    #[inline]
    fn bytes(&self, span: Span) -> &[u8] {
        &self.text.as_bytes()[span.start..span.end]
    }

    #[inline]
    fn push(&mut self, name: Span, data: Data) {
        let rust_type = TypeInfo::default();
        self.pending.push(Node {
            name,
            data,
            rust_type,
        });
    }

    /// Moves the pending nodes from position `first` on to their final place.
    #[inline]
    fn close(&mut self, first: usize) -> Span {
        let start = self.nodes.len();
        self.nodes.extend_from_slice(&self.pending[first..]);
        self.pending.truncate(first);
        let end = self.nodes.len();
        Span { start, end }
    }

    #[inline]
    fn close_object(&mut self, first: usize) -> Data {
        let text = self.text.as_bytes();
        let name = |node: &Node| &text[node.name.start..node.name.end];
        self.pending[first..].sort_by(|left, right| compare_names(name(left), name(right)));
        Data::Object(self.close(first))
    }

    /// Ends a tree, whose root is the only pending node.
    #[inline]
    fn close_root(&mut self) -> NodeId {
        NodeId(self.close(0).start)
    }
}

/// As `Ord`. Most names differ within their first bytes, sooner than a call to `memcmp` returns.
/// That saves up to 4% of the instructions of `extract` and `would_change`.
#[inline]
fn compare_names(left: &[u8], right: &[u8]) -> core::cmp::Ordering {
    match (left, right) {
        ([first, ..], [other, ..]) if first != other => first.cmp(other),
        _ => left.cmp(right),
    }
}
