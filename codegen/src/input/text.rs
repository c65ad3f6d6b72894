//! The text of one input, kept so that a byte offset can become a line and an excerpt.

use std::{ops::Range, sync::OnceLock};

use serde_json::Value;

use super::MAX_DEPTH;
use crate::diagnostic::{Diagnostic, Excerpt, Place};

/// A longer line is minified JSON or the like: it gets a position but is not shown.
const MAX_SHOWN_LINE: usize = 4096;

pub(super) struct Text {
    name: String,
    content: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// One document of a text, and the bytes that it came from.
pub(super) struct Parsed {
    pub(super) value: Value,
    pub(super) span: Range<usize>,
}

/// Why parsing stopped, and at which byte.
pub(super) struct Fault {
    pub(super) at: usize,
    cause: String,
    hint: &'static str,
    /// The text is malformed, as a template would be, rather than over a limit.
    is_syntax: bool,
}

impl Text {
    pub(super) fn new(name: &str, content: String) -> Self {
        Self {
            name: name.to_owned(),
            content,
            line_starts: OnceLock::new(),
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn as_str(&self) -> &str {
        &self.content
    }

    /// Reports a parse error, or the Helm template action that caused it.
    pub(super) fn explain(&self, fault: Fault) -> Diagnostic {
        if fault.is_syntax
            && let Some(at) = self.template_action_near(fault.at)
        {
            return self.error(at..at + 2, HELM_CAUSE, HELM_HINT);
        }
        let hint = self.paste_hint(fault.at).filter(|_| fault.is_syntax);
        self.error(fault.at..fault.at, &fault.cause, hint.unwrap_or(fault.hint))
    }

    /// A hint if the lines before an error have leftovers of copying from a web page. The parser
    /// reports only their consequence.
    fn paste_hint(&self, offset: usize) -> Option<&'static str> {
        let (_, line) = self.line_at(offset);
        let mut last_lines = self.content.get(..line.end)?.lines().rev().take(3);
        last_lines.find_map(|line| match line.trim_start() {
            text if text.starts_with("```") => Some("remove the Markdown fence"),
            text if text.starts_with("//") => Some("neither JSON nor YAML has `//` comments"),
            _ if line.contains('\u{a0}') => Some("replace the no-break space (U+00A0) by a space"),
            _ => None,
        })
    }

    pub(super) fn error(&self, span: Range<usize>, cause: &str, hint: &str) -> Diagnostic {
        let place = Some(self.place(span));
        Diagnostic {
            place,
            ..Diagnostic::error(cause, hint).in_file(&self.name)
        }
    }

    pub(super) fn place(&self, span: Range<usize>) -> Place {
        let (index, bytes) = self.line_at(span.start);
        let line = self.content.get(bytes.clone()).unwrap_or_default();
        let line = line.trim_end_matches(['\r', '\n']);
        let in_line = |at: usize| {
            let at = at.saturating_sub(bytes.start).min(line.len());
            (0..=at).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0)
        };
        let span = in_line(span.start)..in_line(span.end.max(span.start));
        Place {
            line: index + 1,
            column: line.get(..span.start).unwrap_or_default().chars().count() + 1,
            excerpt: (line.len() <= MAX_SHOWN_LINE).then(|| Excerpt {
                text: line.to_owned(),
                span,
            }),
        }
    }

    /// The index and the bytes of the line that holds an offset.
    fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            let after_breaks = self.content.match_indices('\n').map(|(at, _)| at + 1);
            [0].into_iter().chain(after_breaks).collect()
        });
        let index = starts
            .partition_point(|&start| start <= offset)
            .saturating_sub(1);
        let bound = |index: usize| starts.get(index).copied().unwrap_or(self.content.len());
        (index, bound(index)..bound(index + 1))
    }

    /// An action such as `{{- if .Values.crds }}` trips the parser on its own line or on the next
    /// one that has content. Braces further off are prose: descriptions do quote templates.
    fn template_action_near(&self, offset: usize) -> Option<usize> {
        let (_, line) = self.line_at(offset);
        let own = self.content.get(line.clone())?;
        let before = self.content.get(..line.start)?.trim_end();
        let (_, previous) = self.line_at(before.len().saturating_sub(1));
        let action_in = |start: usize, text: &str| {
            let at = text.find("{{").filter(|_| text.len() <= MAX_SHOWN_LINE)?;
            Some(start + at)
        };
        let previous_text = before.get(previous.start..)?;
        let opens_with_action = previous_text.trim_start().starts_with("{{");
        action_in(previous.start, previous_text)
            .filter(|_| opens_with_action)
            .or_else(|| action_in(line.start, own))
    }
}

pub(super) const HELM_CAUSE: &str = "this is a Helm template, not YAML";
pub(super) const HELM_HINT: &str =
    "render it with `helm template --include-crds CHART` and give the output";

impl Fault {
    pub(super) fn new(at: usize, cause: impl Into<String>, hint: &'static str) -> Self {
        Self {
            at,
            cause: cause.into(),
            hint,
            is_syntax: false,
        }
    }

    pub(super) fn syntax(at: usize, cause: impl Into<String>) -> Self {
        let hint = "the fault is here or shortly before";
        Self {
            is_syntax: true,
            ..Self::new(at, cause, hint)
        }
    }

    pub(super) fn too_deep(at: usize) -> Self {
        let cause = format!("the nesting is over the limit of {MAX_DEPTH} levels");
        Self::new(at, cause, "flatten the document")
    }
}
