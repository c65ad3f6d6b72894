//! One JSON value, and the way back from a pointer into it to a line of its file.

use std::{
    collections::HashMap,
    fmt,
    ops::Range,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use indexmap::IndexMap;
use kubesmith_validate::{Pointer, Problem};
use serde_json::Value;

use super::{Dialect, outline::Outline, text::Text};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::version::Release;

/// Up to this many warnings about one document are shown one by one.
const MAX_SINGLE_WARNINGS: usize = 10;

/// One document of an input, or one item of a list.
#[derive(Clone)]
pub struct Document {
    /// The content. That of a manifest is what `kubectl` would send.
    pub value: Value,
    /// The other files that were read to complete an OpenAPI document.
    pub neighbours: Vec<PathBuf>,
    origin: Arc<Origin>,
    /// Where the value stands in its origin: at the root, unless it is an item of a list.
    base: Pointer,
    /// For each part that was copied from a neighbouring file: that file, and where it stands there.
    inserted: HashMap<Pointer, (Arc<Origin>, Pointer)>,
}

/// One document of a text.
struct Origin {
    text: Arc<Text>,
    span: Range<usize>,
    dialect: Dialect,
    /// Built at the first problem, so that sound input is parsed once.
    outline: OnceLock<Outline>,
}

impl Document {
    /// Shows a problem that a pure stage found in this document as an error.
    pub fn error(&self, problem: Problem) -> Diagnostic {
        let (origin, pointer) = self.locate(&problem.at);
        let (text, span) = (&origin.text, &origin.span);
        let place = (!span.is_empty()).then(|| {
            let outline = || Outline::of(text.as_str(), span.clone(), origin.dialect);
            text.place(origin.outline.get_or_init(outline).find(pointer.steps()))
        });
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

    /// As [`warning`](Self::warning), for all that a stage returned. If they are many, those with
    /// the same hint are summed up under the first.
    pub fn warnings(&self, problems: &[Problem]) -> Diagnostics {
        if problems.len() <= MAX_SINGLE_WARNINGS {
            return problems.iter().map(|it| self.warning(it.clone())).collect();
        }
        let mut groups: IndexMap<&str, Vec<&Problem>> = IndexMap::new();
        for problem in problems {
            groups.entry(&problem.hint).or_default().push(problem);
        }
        let summary = |group: &Vec<&Problem>| {
            let (first, others) = group.split_first()?;
            let mut warning = self.warning((*first).clone());
            if !others.is_empty() {
                warning.cause += &format!(" (and {} more like it)", others.len());
            }
            for other in others.iter().take(3) {
                warning.hint += &format!("\nalso at {}", other.at);
            }
            Some(warning)
        };
        groups.values().filter_map(summary).collect()
    }

    /// Whether it says that it is a Swagger or OpenAPI document.
    pub fn is_openapi(&self) -> bool {
        let version = self.value.get("openapi").or(self.value.get("swagger"));
        version.is_some_and(|version| version.is_string() || version.is_number())
    }

    /// The release that a spec says it is of. Upstream's files say "unversioned".
    pub(crate) fn stated_release(&self) -> Option<Release> {
        Release::from_git_version(self.text_at("/info/version")?)
    }

    /// A document that has no text, so that its problems get a pointer but no line.
    pub fn from_value(name: &str, value: Value) -> Self {
        let text = Arc::new(Text::new(name, String::new()));
        Self::parsed(&text, 0..0, Dialect::Kubectl, value)
    }

    /// The path of the file, or what stands for it in messages.
    pub fn name(&self) -> &str {
        self.origin.text.name()
    }

    /// The string at a JSON pointer.
    pub fn text_at(&self, pointer: &str) -> Option<&str> {
        self.value.pointer(pointer)?.as_str()
    }

    pub(super) fn parsed(
        text: &Arc<Text>,
        span: Range<usize>,
        dialect: Dialect,
        value: Value,
    ) -> Self {
        let origin = Origin {
            text: Arc::clone(text),
            span,
            dialect,
            outline: OnceLock::new(),
        };
        Self::new(value, Arc::new(origin), Pointer::root())
    }

    fn new(value: Value, origin: Arc<Origin>, base: Pointer) -> Self {
        Self {
            value,
            neighbours: Vec::new(),
            origin,
            base,
            inserted: HashMap::new(),
        }
    }

    /// Puts `value`, which stands at `from` in `neighbour`, at `at`. It does nothing if something
    /// other than an object is in the way, which lowering reports.
    pub(super) fn insert(&mut self, at: Pointer, value: Value, neighbour: &Self, from: Pointer) {
        let slot = at.steps().try_fold(&mut self.value, |parent, step| {
            (parent.is_object() || parent.is_null()).then(|| &mut parent[step])
        });
        if let Some(slot) = slot {
            *slot = value;
            self.inserted
                .insert(at, (Arc::clone(&neighbour.origin), from));
        }
    }

    /// The text that the value at `at` was read from, and its pointer there.
    fn locate(&self, at: &Pointer) -> (&Origin, Pointer) {
        let (mut origin, mut there, mut here) = (&self.origin, self.base.clone(), Pointer::root());
        for step in at.steps() {
            here = here.child(&step);
            (origin, there) = match self.inserted.get(&here) {
                Some((neighbour, from)) => (neighbour, from.clone()),
                None => (origin, there.child(step)),
            };
        }
        (origin, there)
    }

    /// Adds this document, or its items if it is a `List` or a typed list, or nothing if empty.
    pub(super) fn flatten_into(mut self, documents: &mut Vec<Self>) {
        let kind = self.text_at("/kind").unwrap_or_default();
        let item_kind = kind.strip_suffix("List").map(str::to_owned);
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
            let base = self.base.child("items").child(index);
            Self::new(value, Arc::clone(&self.origin), base).flatten_into(documents);
        }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({}#{})", self.name(), self.base.as_str())
    }
}
