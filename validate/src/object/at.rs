//! Where a value is in an object, and how a problem names that place.

use std::fmt;

use crate::{Pointer, Problem};

/// A path that lives on the stack, so that a valid object costs no allocation for it.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum At<'a> {
    Root,
    Field(&'a At<'a>, &'a str),
    Index(&'a At<'a>, usize),
}

#[allow(missing_docs)]
impl<'a> At<'a> {
    pub fn field(&'a self, name: &'a str) -> Self {
        Self::Field(self, name)
    }

    pub fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }

    pub fn pointer(&self) -> Pointer {
        match self {
            Self::Root => Pointer::root(),
            Self::Field(parent, name) => parent.pointer().child(name),
            Self::Index(parent, index) => parent.pointer().child(index),
        }
    }

    /// `predicate` completes a sentence that starts with the value's path.
    pub(crate) fn problem(&self, predicate: impl fmt::Display, hint: impl Into<String>) -> Problem {
        Problem::new(&self.pointer(), format!("{self} {predicate}"), hint)
    }

    /// Such as `spec.ports[0].name`.
    fn path(&self) -> String {
        match self {
            Self::Root => String::new(),
            Self::Field(Self::Root, name) => (*name).to_owned(),
            Self::Field(parent, name) => format!("{}.{name}", parent.path()),
            Self::Index(parent, index) => format!("{}[{index}]", parent.path()),
        }
    }
}

/// The subject of a sentence.
impl fmt::Display for At<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => f.write_str("the object"),
            _ => write!(f, "`{}`", self.path()),
        }
    }
}
