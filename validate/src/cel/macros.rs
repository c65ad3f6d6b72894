//! Type checking for the calls that bind variables, such as `all`, `map` and `optMap`.

use std::ops::Range;

use cel::common::ast::{self, CallExpr, IdedExpr};

use super::{
    Error,
    check::Checker,
    expr::{Kind, Macro, MacroKind},
    library,
    types::{Generic, Type},
};
use crate::Release;

impl<'a> Checker<'a> {
    /// Checks `call` if it is a macro.
    pub fn macro_call(
        &mut self,
        call: &'a CallExpr,
        span: &Range<usize>,
    ) -> Result<Option<(Kind, Type)>, Error> {
        use MacroKind::*;
        let name = call.func_name.as_str();
        let (kind, variable_count, since) = match (name, call.args.len()) {
            ("all", 2) => (All, 1, 29),
            ("exists", 2) => (Exists, 1, 29),
            ("exists_one", 2) => (ExistsOne, 1, 29),
            ("map", 2 | 3) | ("filter", 2) => (TransformList, 1, 29),
            ("optMap", 2) => (OptMap, 1, 29),
            ("optFlatMap", 2) => (OptFlatMap, 1, 29),
            ("all", 3) => (All, 2, 33),
            ("exists", 3) => (Exists, 2, 33),
            ("exists_one" | "existsOne", 3) => (ExistsOne, 2, 33),
            ("transformList", 3 | 4) => (TransformList, 2, 33),
            ("transformMap", 3 | 4) => (TransformMap, 2, 33),
            ("transformMapEntry", 3 | 4) => (TransformMapEntry, 2, 33),
            ("sortBy", 2) => (SortBy, 1, 35),
            _ => return Ok(None),
        };
        let Some(range) = &call.target else {
            return Ok(None);
        };
        let has_two_variables = variable_count == 2;
        let form = if has_two_variables {
            " with two variables"
        } else {
            ""
        };
        self.require(Release::v1(since), &format!("`{name}`{form}"), span)?;

        let range = self.check(range)?;
        let (variables, rest) = call.args.split_at(variable_count);
        let Some(types) = self.variable_types(kind, &range.type_, has_two_variables) else {
            let cause = format!("`{name}` cannot be used on `{}`", range.type_);
            let hint = match kind {
                OptMap | OptFlatMap => "it takes an optional",
                _ => "it takes a list or a map",
            };
            return Err(Error::new(span, cause, hint));
        };
        let outer = self.variables.len();
        for (variable, type_) in variables.iter().zip(&types) {
            self.bind(variable, type_, outer)?;
        }
        let (filter, body) = match rest {
            // `filter` is a `map` that gives each item as it is.
            [filter] if name == "filter" => (Some(filter), &variables[0]),
            [filter, body] => (Some(filter), body),
            _ => (None, &rest[0]),
        };
        let filter = filter.map(|it| self.check_as(it, Type::Bool)).transpose()?;
        let [key, value] = [self.inference.new_variable(), self.inference.new_variable()];
        let (body_type, type_) = match kind {
            All | Exists | ExistsOne => (Type::Bool, Type::Bool),
            TransformList => (value.clone(), Type::list(value)),
            TransformMap => (value.clone(), Type::map(types[0].clone(), value)),
            TransformMapEntry => (Type::map(key.clone(), value.clone()), Type::map(key, value)),
            SortBy => (value, Type::list(types[0].clone())),
            OptMap => (value.clone(), Type::optional(value)),
            OptFlatMap => (Type::optional(value.clone()), Type::optional(value)),
        };
        let body = self.check_as(body, body_type)?;
        self.variables.truncate(outer);
        if kind == SortBy {
            let keys = [Type::list(body.type_.clone())];
            self.resolve_overloads(library::overloads("sort"), true, &keys, span)?;
        }
        let checked = Macro {
            kind,
            range,
            has_two_variables,
            filter,
            body,
        };
        Ok(Some((Kind::Macro(Box::new(checked)), type_)))
    }

    /// The types of a macro's first and second variable, or `None` if it cannot take this range.
    fn variable_types(
        &mut self,
        kind: MacroKind,
        range: &Type,
        has_two: bool,
    ) -> Option<[Type; 2]> {
        let takes_optional = matches!(kind, MacroKind::OptMap | MacroKind::OptFlatMap);
        match range {
            Type::Dyn | Type::Variable(_) => {
                self.inference.matches(&Type::Dyn, range);
                Some([Type::Dyn, Type::Dyn])
            }
            _ if takes_optional => Some([range.inside(Generic::Optional)?.clone(), Type::Dyn]),
            Type::Generic(Generic::List, items) if has_two => Some([Type::Int, items[0].clone()]),
            Type::Generic(Generic::List, items) => Some([items[0].clone(), Type::Dyn]),
            Type::Generic(Generic::Map, parameters) if kind != MacroKind::SortBy => {
                parameters.clone().try_into().ok()
            }
            _ => None,
        }
    }

    /// Brings a variable into scope. Those of the same macro start at `outer`.
    fn bind(&mut self, variable: &'a IdedExpr, type_: &Type, outer: usize) -> Result<(), Error> {
        match &variable.expr {
            ast::Expr::Ident(name)
                if name != "__result__"
                    && self.variables[outer..].iter().all(|(own, _)| own != name) =>
            {
                self.variables.push((name, type_.clone()));
                Ok(())
            }
            _ => {
                let hint = "name each item first, as in `self.all(item, item > 0)`";
                Err(Error::new(
                    &self.span(variable),
                    "expected the name of a new variable",
                    hint,
                ))
            }
        }
    }
}
