//! A value outside the schemas of a CRD, with its pointer, so that a rule can blame what it read.

use serde_json::Value;

use crate::{Pointer, Problem};

/// An absent value is null, as it is to the server.
#[derive(Clone)]
pub(super) struct Located<'a> {
    pub value: &'a Value,
    pub at: Pointer,
}

impl<'a> Located<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self {
            value,
            at: Pointer::root(),
        }
    }

    pub fn get(&self, key: &str) -> Self {
        Self {
            value: &self.value[key],
            at: self.at.child(key),
        }
    }

    pub fn items(&self) -> Vec<Self> {
        let items = self.value.as_array().into_iter().flatten().enumerate();
        items
            .map(|(index, value)| Self {
                value,
                at: self.at.child(index),
            })
            .collect()
    }

    /// The string here, or an empty one.
    pub fn text(&self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn is_present(&self) -> bool {
        !self.value.is_null()
    }

    pub fn problem(&self, cause: impl Into<String>, hint: impl Into<String>) -> Problem {
        Problem::new(&self.at, cause, hint)
    }

    /// A problem unless the string here is one of `allowed`.
    pub fn one_of(&self, what: &str, allowed: &[&str]) -> Option<Problem> {
        let hint = || format!("use one of: {}", allowed.join(", "));
        (!allowed.contains(&self.text())).then(|| self.invalid(what, hint()))
    }

    /// Says that the string here is missing or is no valid `what`.
    pub fn invalid(&self, what: &str, hint: impl Into<String>) -> Problem {
        match self.text() {
            "" => self.problem(format!("the {what} is missing"), hint),
            text => self.problem(format!("`{text}` is not a valid {what}"), hint),
        }
    }
}
