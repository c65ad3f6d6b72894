//! Where the decoder is. It is kept on the stack, and looked at only for errors and rare cases.

use alloc::string::String;
use core::cell::Cell;
use core::fmt;

use super::members::NOT_FOUND;
use crate::descriptor::{Descriptor, Origin};

/// A place in the value that is being decoded. Each variant starts with its parent.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    /// The value itself.
    Root(&'a Decoding),
    /// The `items` of a list of objects.
    Objects(&'a Self),
    /// The field of this struct with this index in its `wire_names`.
    Field(&'a Self, &'static Descriptor<'static>, usize),
    /// A member of a map.
    Member(&'a Self, &'a str),
    /// An item of a list.
    Item(&'a Self, usize),
}

/// What holds for one call of `deserialize`.
#[derive(Default)]
pub struct Decoding {
    pub(super) skips_managed_fields: bool,
    /// What was expected where a confidential value was refused. The deserializer's own error
    /// quotes that value, so one made from this takes its place.
    pub(super) confidential_refusal: Cell<Option<String>>,
}

impl<'a> Path<'a> {
    #[inline]
    fn ancestors(&self) -> impl Iterator<Item = &Self> {
        core::iter::successors(Some(self), |path| match **path {
            Self::Root(_) => None,
            Self::Objects(parent)
            | Self::Field(parent, ..)
            | Self::Member(parent, _)
            | Self::Item(parent, _) => Some(parent),
        })
    }

    /// Whether this is a whole object, and not a resource nested in another.
    #[inline]
    pub(super) fn is_object(&self) -> bool {
        matches!(self, Self::Root(_) | Self::Item(Self::Objects(_), _))
    }

    /// The index of the field to skip in the struct here: `managedFields`, if this is the `metadata`
    /// of an object that is read as a [`Lean`](crate::Lean).
    #[inline]
    pub(super) fn skipped_field(&self, own: &Descriptor<'_>) -> usize {
        match self {
            Self::Field(Self::Root(decoding), owner, index) if decoding.skips_managed_fields => {
                managed_fields(owner, *index, own)
            }
            _ => NOT_FOUND,
        }
    }

    #[inline]
    pub(super) fn is_in_imported_type(&self) -> bool {
        self.ancestors().any(
            |path| matches!(path, Self::Field(_, owner, _) if owner.origin != Origin::Kubernetes),
        )
    }

    /// Completes "expected ..." for a value that is refused here. Every such error passes through
    /// this, whether the deserializer or our visitor makes it.
    pub(super) fn expected(&self, what: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_confidential = self.ancestors().any(|path| {
            matches!(path, Self::Field(_, owner, index)
                if owner.fields.get(*index).is_some_and(|field| field.confidential))
        });
        if is_confidential && let Some(Self::Root(decoding)) = self.ancestors().last() {
            decoding
                .confidential_refusal
                .set(Some(alloc::format!("{what}{self}")));
        }
        write!(f, "{what}{self}")
    }

    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parent, name) = match *self {
            Self::Root(_) => return f.write_str(" for "),
            Self::Item(parent, index) => {
                parent.write_steps(f)?;
                return write!(f, "[{index}]");
            }
            Self::Objects(parent) => (parent, "items"),
            Self::Field(parent, owner, index) => {
                (parent, *owner.wire_names.get(index).unwrap_or(&""))
            }
            Self::Member(parent, name) => (parent, name),
        };
        parent.write_steps(f)?;
        let dot = if matches!(parent, Self::Root(_)) {
            ""
        } else {
            "."
        };
        write!(f, "{dot}{name}")
    }
}

#[inline]
fn managed_fields(owner: &Descriptor<'_>, index: usize, own: &Descriptor<'_>) -> usize {
    match owner.wire_names.get(index) {
        Some(&"metadata") => own.position("managedFields").unwrap_or(NOT_FOUND),
        _ => NOT_FOUND,
    }
}

/// The end of a sentence: ` for spec.containers[0].name`, or nothing at the root.
impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root(_) => Ok(()),
            _ => self.write_steps(f),
        }
    }
}
