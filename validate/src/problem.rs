//! A fault at a place in a JSON value.
//!
//! Rules know nothing of files. The caller that read the document adds the file and line.

use std::fmt;

use serde::Serialize;

/// A JSON pointer (RFC 6901) into one document.
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Pointer(String);

impl Pointer {
    /// The pointer to the whole document.
    pub fn root() -> Self {
        Self::default()
    }

    /// A pointer that is already written out, such as `/a~1b/0`.
    pub fn from_escaped(pointer: String) -> Self {
        Self(pointer)
    }

    /// The pointer to a member or an item of this value.
    pub fn child(&self, step: impl fmt::Display) -> Self {
        let step = step.to_string().replace('~', "~0").replace('/', "~1");
        Self(format!("{}/{step}", self.0))
    }

    /// The keys and indices from the root down, unescaped.
    pub fn steps(&self) -> impl Iterator<Item = String> {
        let steps = self.0.split('/').skip(1);
        steps.map(|step| step.replace("~1", "/").replace("~0", "~"))
    }

    /// The pointer as `serde_json::Value::pointer` takes it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_empty() { "/" } else { &self.0 })
    }
}

/// One fault in a document, with the next step.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{at}: {cause}\n  hint: {hint}")]
pub struct Problem {
    /// Where it is.
    pub at: Pointer,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub hint: String,
}

impl Problem {
    /// A problem at this place.
    pub fn new(at: &Pointer, cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            at: at.clone(),
            cause: cause.into(),
            hint: hint.into(),
        }
    }
}
