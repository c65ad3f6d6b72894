//! Where a model departs from the document that it was made of.

use std::fmt;

use super::TypeId;

/// A definition or field that a row of the quirk table changed.
#[derive(Clone, Debug)]
pub struct AppliedQuirk {
    /// The row's name.
    pub name: &'static str,
    /// The row's reason.
    pub why: &'static str,
    pub effect: Effect,
    pub definition: TypeId,
    /// Set if the change is to a field.
    pub field: Option<String>,
}

/// What a quirk did, as far as later stages care.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Effect {
    /// It added a field that the API does not have.
    PlaceholderField,
    /// It gave a list the type that upstream only implies.
    InferredListType,
    /// It made a list atomic that upstream merges.
    AtomicFallback,
    Other,
}

/// Where it applied: `definition` or `definition.field`.
impl fmt::Display for AppliedQuirk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.field {
            Some(field) => write!(f, "{}.{field}", self.definition),
            None => self.definition.fmt(f),
        }
    }
}
