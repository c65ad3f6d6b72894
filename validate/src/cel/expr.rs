//! An expression after type checking: names are resolved, and each part has its type.

use std::ops::Range;

use super::{library::Overload, types::Type, value::Value};
use crate::pattern::Pattern;

/// The index of `oldSelf` among the variables. `self` is 0, and those of loops follow.
pub(super) const OLD_SELF: usize = 1;

#[derive(Debug)]
pub(super) struct Expr {
    pub kind: Kind,
    pub type_: Type,
    /// The bytes of the source to point at: an operator, a name or a literal.
    pub span: Range<usize>,
}

#[derive(Debug)]
pub(super) enum Kind {
    Literal(Value<'static>),
    /// The name of a type used as a value, as in `type(self) == string`.
    TypeName(Value<'static>),
    Variable(usize),
    Select(Box<Expr>, String, Selection),
    List(Vec<Entry>),
    Map(Vec<(Expr, Entry)>),
    Call(Call),
    Macro(Box<Macro>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Selection {
    /// `a.b`
    Field,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

/// An item of a list literal, or a value of a map literal.
#[derive(Debug)]
pub(super) struct Entry {
    pub value: Expr,
    /// Written with `?`: the value is an optional, and is left out if empty.
    pub is_optional: bool,
}

#[derive(Debug)]
pub(super) struct Call {
    pub name: &'static str,
    pub is_method: bool,
    /// With the receiver first.
    pub arguments: Vec<Expr>,
    /// Those that the arguments' types allow: several only if one is `dyn`.
    pub overloads: Vec<&'static Overload>,
    /// The regular expression, if the function takes one and it is a literal.
    pub pattern: Option<Pattern>,
}

/// A call that binds variables, such as `range.all(x, body)` or `range.map(x, filter, body)`.
#[derive(Debug)]
pub(super) struct Macro {
    pub kind: MacroKind,
    pub range: Expr,
    /// Binds an index or key, and then the value.
    pub has_two_variables: bool,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MacroKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`.
    TransformList,
    TransformMap,
    TransformMapEntry,
    SortBy,
    OptMap,
    OptFlatMap,
}

impl Expr {
    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            Kind::Literal(_) | Kind::TypeName(_) | Kind::Variable(_) => Vec::new(),
            Kind::Select(operand, ..) => vec![operand],
            Kind::List(items) => items.iter_mut().map(|item| &mut item.value).collect(),
            Kind::Map(entries) => {
                let pairs = entries
                    .iter_mut()
                    .map(|(key, entry)| [key, &mut entry.value]);
                pairs.flatten().collect()
            }
            Kind::Call(call) => call.arguments.iter_mut().collect(),
            Kind::Macro(it) => {
                let parts = [Some(&mut it.range), it.filter.as_mut(), Some(&mut it.body)];
                parts.into_iter().flatten().collect()
            }
        }
    }

    pub fn as_literal(&self) -> Option<&Value<'static>> {
        match &self.kind {
            Kind::Literal(value) => Some(value),
            _ => None,
        }
    }

    /// Whether the server computes it once, when it compiles the rule, so that it is free to run.
    pub fn is_constant(&self) -> bool {
        const CONVERSIONS: [&str; 10] = [
            "bool",
            "bytes",
            "double",
            "duration",
            "dyn",
            "int",
            "string",
            "timestamp",
            "type",
            "uint",
        ];
        match &self.kind {
            Kind::Literal(_) | Kind::TypeName(_) => true,
            Kind::List(items) => items.iter().all(|item| item.value.is_constant()),
            Kind::Map(entries) => {
                (entries.iter()).all(|(key, entry)| key.is_constant() && entry.value.is_constant())
            }
            Kind::Call(call) => CONVERSIONS.contains(&call.name) && call.arguments[0].is_constant(),
            Kind::Variable(_) | Kind::Select(..) | Kind::Macro(_) => false,
        }
    }
}
