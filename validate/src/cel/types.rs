//! CEL's static types, and the rule for when one may stand for another.

use std::{fmt, slice, sync::Arc};

use super::shape::Shape;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    /// Known only when the rule runs.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    /// A type that a library adds, such as `Quantity`.
    Library(&'static str),
    /// An object of the schema. Two objects with the same fields are still different types.
    Object(Arc<Shape>),
    Generic(Generic, Vec<Type>),
    /// A type that is still to be inferred, such as that of the items of `[]`.
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Generic {
    List,
    Map,
    Optional,
    /// The type of a value that is a type, such as `type(1)`.
    Type,
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::Generic(Generic::List, vec![item])
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Generic(Generic::Map, vec![key, value])
    }

    pub fn optional(value: Self) -> Self {
        Self::Generic(Generic::Optional, vec![value])
    }

    /// The last parameter, if this is that generic type: a list's items, a map's values.
    pub fn inside(&self, generic: Generic) -> Option<&Self> {
        match self {
            Self::Generic(own, parameters) if *own == generic => parameters.last(),
            _ => None,
        }
    }

    /// The type with each variable in it replaced.
    pub fn replace_variables(&self, replace: &impl Fn(usize) -> Self) -> Self {
        match self {
            Self::Variable(variable) => replace(*variable),
            Self::Generic(generic, parameters) => {
                let replaced = parameters.iter().map(|it| it.replace_variables(replace));
                Self::Generic(*generic, replaced.collect())
            }
            other => other.clone(),
        }
    }

    /// How many types it takes to write this one.
    pub fn size(&self) -> usize {
        match self {
            Self::Generic(_, parameters) => 1 + parameters.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn is_at_least_as_general_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dyn | Self::Variable(_), _) => true,
            (Self::Generic(Generic::Type, _), Self::Generic(Generic::Type, _)) => true,
            (Self::Generic(left, lefts), Self::Generic(right, rights)) if left == right => {
                let mut pairs = lefts.iter().zip(rights);
                pairs.all(|(left, right)| left.is_at_least_as_general_as(right))
            }
            _ => self == other,
        }
    }

    fn admits_null(&self) -> bool {
        use Type::{Duration, Library, Null, Object, Timestamp};
        matches!(self, Null | Duration | Timestamp | Library(_) | Object(_))
            || self.inside(Generic::Optional).is_some()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(_) => f.write_str("dyn"),
            Self::Library(name) => f.write_str(name),
            Self::Object(shape) => write!(f, "object {}", shape.path),
            Self::Generic(generic, parameters) => {
                let parameters: Vec<String> = parameters.iter().map(Self::to_string).collect();
                let name = format!("{generic:?}").to_lowercase();
                write!(f, "{name}({})", parameters.join(", "))
            }
            scalar => f.write_str(&format!("{scalar:?}").to_lowercase()),
        }
    }
}

/// What has been inferred about the type variables of one expression.
#[derive(Default)]
pub(super) struct Inference {
    variables: Vec<Option<Type>>,
    /// Each change to a variable with its former value, so that a failed match can be undone.
    changes: Vec<(usize, Option<Type>)>,
}

impl Inference {
    pub fn new_variable(&mut self) -> Type {
        self.variables.push(None);
        Type::Variable(self.variables.len() - 1)
    }

    /// The type with all that is known so far filled in.
    pub fn resolve(&self, type_: &Type) -> Type {
        type_.replace_variables(&|variable| match &self.variables[variable] {
            Some(known) => self.resolve(known),
            None => Type::Variable(variable),
        })
    }

    /// Whether one type matches another, as in [`Self::matches_all`].
    pub fn matches(&mut self, given: &Type, wanted: &Type) -> bool {
        self.matches_all(slice::from_ref(given), slice::from_ref(wanted))
    }

    /// Whether each given type matches its wanted one. Only a full match infers anything.
    pub fn matches_all(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        self.changes.clear();
        let matches = self.unify_all(given, wanted);
        while !matches && let Some((variable, former)) = self.changes.pop() {
            self.variables[variable] = former;
        }
        matches
    }

    fn unify_all(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        given.len() == wanted.len() && given.iter().zip(wanted).all(|(a, b)| self.unify(a, b))
    }

    fn unify(&mut self, given: &Type, wanted: &Type) -> bool {
        match (given, wanted) {
            _ if given == wanted => true,
            (other, Type::Variable(variable)) | (Type::Variable(variable), other) => {
                self.bind(*variable, other)
            }
            (Type::Dyn, _) | (_, Type::Dyn) => true,
            (Type::Null, other) | (other, Type::Null) => other.admits_null(),
            (Type::Generic(left, lefts), Type::Generic(right, rights)) => {
                left == right && (*left == Generic::Type || self.unify_all(lefts, rights))
            }
            _ => false,
        }
    }

    /// A variable that already has a type takes the more general of the two.
    fn bind(&mut self, variable: usize, type_: &Type) -> bool {
        let bound = match self.variables[variable].clone() {
            Some(known) if !self.unify(type_, &known) => return false,
            Some(known) if !type_.is_at_least_as_general_as(&known) => return true,
            known => known.is_some(),
        };
        if self.occurs(variable, type_) {
            return bound || self.resolve(type_) == Type::Variable(variable);
        }
        let former = self.variables[variable].replace(type_.clone());
        self.changes.push((variable, former));
        true
    }

    fn occurs(&self, variable: usize, within: &Type) -> bool {
        match within {
            Type::Variable(other) => {
                let known = self.variables[*other].as_ref();
                *other == variable || known.is_some_and(|it| self.occurs(variable, it))
            }
            Type::Generic(_, parameters) => parameters.iter().any(|it| self.occurs(variable, it)),
            _ => false,
        }
    }
}
