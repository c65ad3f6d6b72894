//! Problems as the user sees them: with file, line, JSON pointer, cause and hint.
//!
//! [`Diagnostics`] is the library's error type. A [`Problem`](kubesmith_validate::Problem) of a pure
//! stage becomes one through [`Document::error`](crate::input::Document::error).

use std::{fmt, io::Write as _};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use kubesmith_validate::Pointer;

/// Later diagnostics take one line each, so that a badly broken input stays readable.
const SHOWN_IN_FULL: usize = 40;

/// Everything that one run found, in the order of finding.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub cause: String,
    /// The next step; may be empty.
    pub hint: String,
    /// The path or other name of the input.
    pub file: Option<String>,
    pub pointer: Option<Pointer>,
    pub place: Option<Place>,
}

/// Whether a diagnostic fails the run.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Severity {
    Error,
    Warning,
}

/// A position in a file, and the text around it.
#[derive(Clone, Debug)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// `None` where the line is too long to show.
    pub(crate) excerpt: Option<Excerpt>,
}

/// A line, and the bytes of it to underline.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub(crate) text: String,
    pub(crate) span: std::ops::Range<usize>,
}

impl Diagnostics {
    /// One error that belongs to no file.
    pub fn error(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Diagnostic::error(cause, hint).into()
    }

    /// The error for a file or stream that cannot be read.
    pub(crate) fn unreadable(name: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::error(format!("cannot read {name}: {cause}"), "")
    }

    /// The value of a step that worked. The errors of one that failed are added to these.
    pub(crate) fn record<T>(&mut self, result: Result<T, Self>) -> Option<T> {
        result.map_err(|errors| self.extend(errors)).ok()
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many diagnostics have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|it| it.severity == severity).count()
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// `value` unless there is an error. Warnings alone are dropped, so print those first.
    pub fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.has_errors() {
            Err(self)
        } else {
            Ok(value)
        }
    }

    /// Writes them all to standard error, in colour if that is a terminal.
    pub fn print(&self) {
        if !self.is_empty() {
            // With standard error closed there is nobody left to tell.
            let _ = writeln!(anstream::stderr(), "{}", self.render(Renderer::styled()));
        }
    }

    fn render(&self, renderer: Renderer) -> String {
        let mut text = String::new();
        for (index, diagnostic) in self.iter().enumerate() {
            let in_full = index < SHOWN_IN_FULL;
            if index > 0 {
                text += if index <= SHOWN_IN_FULL { "\n\n" } else { "\n" };
            }
            let renderer = renderer.clone().short_message(!in_full);
            text += &renderer.render(&[diagnostic.group(in_full)]);
        }
        text
    }
}

impl Diagnostic {
    /// An error that belongs to no file.
    pub fn error(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            cause: cause.into(),
            hint: hint.into(),
            file: None,
            pointer: None,
            place: None,
        }
    }

    /// A warning that belongs to no file.
    pub fn warning(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        let severity = Severity::Warning;
        Self {
            severity,
            ..Self::error(cause, hint)
        }
    }

    /// The same, about a file as a whole.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        let file = Some(file.to_string());
        Self { file, ..self }
    }

    fn group(&self, in_full: bool) -> Group<'_> {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let pointer = self.pointer.as_ref().map(|at| printable(&at.to_string()));
        let title = match &pointer {
            Some(at) if !in_full => format!("{} (at {at})", printable(&self.cause)),
            _ => printable(&self.cause),
        };
        let mut group = Group::with_title(level.primary_title(title));
        if let Some(file) = &self.file {
            let origin = Origin::path(file);
            group = match &self.place {
                Some(Place {
                    line,
                    excerpt: Some(excerpt),
                    ..
                }) => group.element(
                    Snippet::source(&excerpt.text)
                        .path(file)
                        .line_start(*line)
                        .annotation(AnnotationKind::Primary.span(excerpt.span.clone())),
                ),
                Some(place) => group.element(origin.line(place.line).char_column(place.column)),
                None => group.element(origin),
            };
        }
        if let Some(at) = pointer {
            group = group.element(Level::NOTE.with_name("at").message(at));
        }
        if !self.hint.is_empty() {
            group = group.element(Level::HELP.with_name("hint").message(printable(&self.hint)));
        }
        group
    }
}

/// Messages quote the input, which must neither steer the terminal nor flood it.
fn printable(text: &str) -> String {
    const MAX_CHARS: usize = 2000;
    let mut shown = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == MAX_CHARS => return shown + "...",
            '\n' => shown.push('\n'),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Renderer::plain()))
    }
}

/// As `Display`, which is what a failed `unwrap` or `main` should show.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        Self(diagnostics.into_iter().collect())
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        self.0.extend(diagnostics);
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
