//! One JSON value, and the way back from a pointer into it to a line of its file.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

use kubesmith_validate::{Pointer, Problem};
use serde_json::Value;

use super::{outline::Outline, text::Text};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};

/// One document of an input, or one item of a list.
#[derive(Clone)]
pub struct Document {
    /// The content, as `kubectl` would send it.
    pub value: Value,
    origin: Arc<Origin>,
    /// Where the value stands in its origin: at the root, unless it is an item of a list.
    base: Pointer,
}

/// One document of a text.
struct Origin {
    text: Arc<Text>,
    span: Range<usize>,
    /// Built at the first problem, so that sound input is parsed once.
    outline: OnceLock<Outline>,
}

impl Document {
    /// Shows a problem that a pure stage found in this document as an error.
    pub fn error(&self, problem: Problem) -> Diagnostic {
        let Origin {
            text,
            span,
            outline,
        } = &*self.origin;
        let place = (!span.is_empty()).then(|| {
            let outline = outline.get_or_init(|| Outline::of(text.as_str(), span.clone()));
            text.place(outline.find(self.base.steps().chain(problem.at.steps())))
        });
        let pointer = problem
            .at
            .steps()
            .fold(self.base.clone(), |at, step| at.child(step));
        Diagnostic {
            pointer: Some(pointer),
            place,
            ..Diagnostic::error(problem.cause, problem.hint).in_file(text.name())
        }
    }

    /// As [`error`](Self::error), for what does not fail the run.
    pub fn warning(&self, problem: Problem) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..self.error(problem)
        }
    }

    /// As [`error`](Self::error), for all that a stage returned.
    pub fn errors(&self, problems: impl IntoIterator<Item = Problem>) -> Diagnostics {
        problems
            .into_iter()
            .map(|problem| self.error(problem))
            .collect()
    }

    /// A document that has no text, so that its problems get a pointer but no line.
    pub fn from_value(name: &str, value: Value) -> Self {
        Self::parsed(&Arc::new(Text::new(name, String::new())), 0..0, value)
    }

    /// The path of the file, or what stands for it in messages.
    pub fn name(&self) -> &str {
        self.origin.text.name()
    }

    /// The string at a JSON pointer.
    pub fn text_at(&self, pointer: &str) -> Option<&str> {
        self.value.pointer(pointer)?.as_str()
    }

    pub(super) fn parsed(text: &Arc<Text>, span: Range<usize>, value: Value) -> Self {
        let origin = Origin {
            text: Arc::clone(text),
            span,
            outline: OnceLock::new(),
        };
        Self {
            value,
            origin: Arc::new(origin),
            base: Pointer::root(),
        }
    }

    /// Adds this document, or its items if it is a `List` or a typed list, or nothing if empty.
    pub(super) fn flatten_into(mut self, documents: &mut Vec<Self>) {
        let item_kind = self
            .text_at("/kind")
            .and_then(|kind| kind.strip_suffix("List"));
        let item_kind = item_kind.map(str::to_owned);
        let (item_kind, items) = match (item_kind, self.value.get_mut("items")) {
            (Some(kind), Some(Value::Array(items))) => (kind, std::mem::take(items)),
            (Some(_), Some(Value::Null)) => return,
            _ => return documents.extend((!self.value.is_null()).then_some(self)),
        };
        for (index, mut value) in items.into_iter().enumerate() {
            // A server leaves the type out of the items of a typed list.
            if let (Some(item), false) = (value.as_object_mut(), item_kind.is_empty()) {
                item.entry("kind").or_insert(item_kind.as_str().into());
                item.entry("apiVersion")
                    .or_insert(self.text_at("/apiVersion").into());
            }
            let (origin, base) = (
                Arc::clone(&self.origin),
                self.base.child("items").child(index),
            );
            Self {
                value,
                origin,
                base,
            }
            .flatten_into(documents);
        }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({}#{})", self.name(), self.base.as_str())
    }
}
