//! An error in an expression, and how it is shown with the place where it is.

use std::ops::Range;

use super::{expr::Expr, types::Type};
use crate::{Pointer, Problem};

/// How many characters of a long line are shown on each side of the error.
const CONTEXT: usize = 45;

#[derive(Debug)]
pub(super) struct Error {
    span: Range<usize>,
    cause: String,
    hint: String,
}

impl Error {
    pub fn new(span: &Range<usize>, cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            span: span.clone(),
            cause: cause.into(),
            hint: hint.into(),
        }
    }

    pub fn mismatch(expr: &Expr, wanted: &Type) -> Self {
        let hint = match wanted {
            Type::Bool => "compare it with something, as in `x > 0` or `x == true`",
            Type::String => "convert it with `string()`",
            _ => "change the expression to give that type",
        };
        Self::new(
            &expr.span,
            format!("expected `{wanted}`, found `{}`", expr.type_),
            hint,
        )
    }

    /// The cause, followed by the line of `source` with the place underlined.
    pub fn into_problem(self, source: &str, at: &Pointer) -> Problem {
        let start = (0..=self.span.start)
            .rfind(|it| source.is_char_boundary(*it))
            .unwrap_or(0);
        let (before, after) = source.split_at(start);
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let after = after.lines().next().unwrap_or_default();
        let width = after
            .char_indices()
            .take_while(|(at, _)| *at < self.span.len())
            .count()
            .max(1);
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) => format!("...{}", &before[cut..]),
            None => before.to_owned(),
        };
        let after = match after.char_indices().nth(width + CONTEXT) {
            Some((cut, _)) => format!("{}...", &after[..cut]),
            None => after.to_owned(),
        };
        let line = format!("{before}{after}").replace('\t', " ");
        let marks = " ".repeat(before.chars().count()) + &"^".repeat(width);
        Problem::new(
            at,
            format!("{}\n  {line}\n  {marks}", self.cause),
            self.hint,
        )
    }
}
