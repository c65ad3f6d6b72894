//! An input cut at its `---` lines, so that its documents can be parsed apart: in parallel, and
//! without an error in one hiding the others.

use std::{ops::Range, path::Path, sync::Arc};

use super::{Document, text::Text};
use crate::diagnostic::Diagnostics;

/// One YAML document of an input, or all of an input that has no `---` line.
#[derive(Clone)]
pub struct Part {
    text: Arc<Text>,
    span: Range<usize>,
}

impl Part {
    /// Reads a file, or standard input (`-`).
    pub fn read_all(path: &Path) -> Result<Vec<Self>, Diagnostics> {
        let text = super::read_text(path)?;
        let content = text.as_str();
        // A directive such as `%TAG` stands before the `---` of the document that it belongs to.
        let has_directives = content.starts_with('%') || content.contains("\n%");
        let markers = content.match_indices("\n---").map(|(at, _)| at + 1);
        let is_marker = |at: &usize| content[at + 3..].starts_with([' ', '\t', '\r', '\n']);
        let ends = markers
            .filter(|at| !has_directives && is_marker(at))
            .chain([content.len()]);
        let mut start = 0;
        let spans = ends.map(|end| std::mem::replace(&mut start, end)..end);
        Ok(spans
            .map(|span| Self {
                text: Arc::clone(&text),
                span,
            })
            .collect())
    }

    /// The text, which is cheaper to search than to parse.
    pub fn as_str(&self) -> &str {
        &self.text.as_str()[self.span.clone()]
    }

    /// As [`read`](super::read).
    pub fn parse(&self) -> Result<Vec<Document>, Diagnostics> {
        super::parse_span(&self.text, self.span.clone(), None)
    }
}
