//! The type checker: a syntax tree comes in, an [`Expr`] or the first error goes out.
//!
//! The parser is run without macros, so that `all`, `map` and the others arrive as plain calls
//! and an error can speak of what the author wrote. `macros` checks those.

use std::ops::Range;

use cel::common::ast::{self, CallExpr, EntryExpr, IdedExpr, LiteralValue, SourceInfo};
use cel::common::types::CelType;

use super::{
    Error,
    escape::{escape, is_keyword, unescape},
    expr::{Call, Entry, Expr, Kind, OLD_SELF, Selection},
    library::{self, Overload},
    shape::Shape,
    types::{Generic, Inference, Type},
    value::Value,
};
use crate::{
    Release,
    suggest::{closest, did_you_mean},
};

/// Nested macros can double a type at each level. No real rule comes near this size.
const MAX_TYPE_SIZE: usize = 1000;

/// The identifiers that name a type, each with that type as the library's table writes it.
const TYPE_NAMES: &[(&str, &str)] = &[
    ("bool", "bool"),
    ("bytes", "bytes"),
    ("double", "double"),
    ("int", "int"),
    ("uint", "uint"),
    ("string", "string"),
    ("list", "list(dyn)"),
    ("map", "map(dyn,dyn)"),
    ("null_type", "null"),
    ("optional_type", "optional(dyn)"),
    ("type", "type(dyn)"),
    ("google.protobuf.Duration", "duration"),
    ("google.protobuf.Timestamp", "timestamp"),
    ("net.IP", "IP"),
    ("net.CIDR", "CIDR"),
];

pub(super) struct Checker<'a> {
    pub source: &'a SourceInfo,
    pub release: Release,
    /// The variables in scope, outermost first.
    pub variables: Vec<(&'a str, Type)>,
    pub inference: Inference,
    /// Where `oldSelf` is first used.
    pub old_self: Option<Range<usize>>,
}

impl<'a> Checker<'a> {
    pub fn check(&mut self, node: &'a IdedExpr) -> Result<Expr, Error> {
        let span = self.span(node);
        let (kind, type_) = match &node.expr {
            ast::Expr::Literal(literal) => check_literal(literal),
            ast::Expr::Ident(name) => self.identifier(name, &span)?,
            ast::Expr::Select(select) => match dotted_name(node).and_then(|it| type_name(&it)) {
                Some(found) => found,
                None => self.select(&select.operand, &select.field, Selection::Field, &span)?,
            },
            ast::Expr::Call(call) => self.call(call, &span)?,
            ast::Expr::List(list) => self.list(list)?,
            ast::Expr::Map(map) => self.map(map)?,
            _ => {
                let hint = "write a map with quoted keys, as in `{'name': 1}`";
                return Err(Error::new(&span, "a rule cannot build an object", hint));
            }
        };
        let type_ = self.inference.resolve(&type_);
        if type_.size() > MAX_TYPE_SIZE {
            let cause = format!("the type of this value has more than {MAX_TYPE_SIZE} parts");
            return Err(Error::new(&span, cause, "nest fewer lists and maps"));
        }
        Ok(Expr { kind, type_, span })
    }

    /// Checks an expression that must have this type.
    pub fn check_as(&mut self, node: &'a IdedExpr, wanted: Type) -> Result<Expr, Error> {
        let expr = self.check(node)?;
        match self.inference.matches(&expr.type_, &wanted) {
            true => Ok(expr),
            false => Err(Error::mismatch(&expr, &wanted)),
        }
    }

    /// The parser places a field at its dot and a call at its parenthesis. This finds the name.
    pub fn span(&self, node: &IdedExpr) -> Range<usize> {
        let text = &self.source.source;
        let (start, last) = self.source.offset_for(node.id).unwrap_or_default();
        let (start, end) = (start as usize, last as usize + 1);
        let after = |name: &str| Some((start + text.get(start..)?.find(name)?, name.len()));
        let name = match &node.expr {
            ast::Expr::Select(select) => after(&select.field),
            ast::Expr::Call(call) => match optional_field(call) {
                Some((_, field)) => after(field),
                None => (text.get(..start).map(str::trim_end))
                    .and_then(|before| before.strip_suffix(&call.func_name))
                    .map(|before| (before.len(), call.func_name.len())),
            },
            _ => None,
        };
        name.map_or(start..end, |(start, length)| start..start + length)
    }

    pub fn require(&self, since: Release, what: &str, span: &Range<usize>) -> Result<(), Error> {
        if self.release >= since {
            return Ok(());
        }
        let cause = format!(
            "Kubernetes {} does not accept {what} in a new rule",
            self.release
        );
        let hint = format!("do without it, or require Kubernetes {since}");
        Err(Error::new(span, cause, hint))
    }

    fn identifier(&mut self, name: &str, span: &Range<usize>) -> Result<(Kind, Type), Error> {
        let name = name.trim_start_matches('.');
        if let Some(index) = self.variables.iter().rposition(|(own, _)| *own == name) {
            if index == OLD_SELF {
                self.old_self.get_or_insert_with(|| span.clone());
            }
            return Ok((Kind::Variable(index), self.variables[index].1.clone()));
        }
        type_name(name).ok_or_else(|| {
            let names = self.variables.iter().map(|(name, _)| *name);
            let hint = match &self.variables[0].1 {
                Type::Object(shape) if shape.field(name).is_some() => {
                    format!("write `self.{name}`")
                }
                _ => did_you_mean(name, names).unwrap_or_else(|| {
                    "a rule starts from `self` or `oldSelf`, and text needs quotes".to_owned()
                }),
            };
            Error::new(span, format!("there is no variable `{name}`"), hint)
        })
    }

    fn select(
        &mut self,
        operand: &'a IdedExpr,
        field: &str,
        selection: Selection,
        span: &Range<usize>,
    ) -> Result<(Kind, Type), Error> {
        let operand = self.check(operand)?;
        let inside_optional = operand.type_.inside(Generic::Optional);
        let type_ = match inside_optional.unwrap_or(&operand.type_) {
            Type::Object(shape) => self.field_type(shape, field, span)?,
            Type::Generic(Generic::Map, parameters) => parameters[1].clone(),
            unknown @ (Type::Dyn | Type::Variable(_)) => {
                self.inference.matches(&Type::Dyn, unknown);
                Type::Dyn
            }
            other => {
                let cause = format!("a value of type `{other}` has no field `{field}`");
                let hint = "`self` is the value that the rule stands on; a method needs `()`";
                return Err(Error::new(span, cause, hint));
            }
        };
        let type_ = match selection {
            Selection::Presence => Type::Bool,
            Selection::Field if inside_optional.is_none() => type_,
            _ => Type::optional(type_),
        };
        Ok((
            Kind::Select(Box::new(operand), field.to_owned(), selection),
            type_,
        ))
    }

    fn field_type(
        &self,
        object: &Shape,
        written: &str,
        span: &Range<usize>,
    ) -> Result<Type, Error> {
        let name = unescape(written);
        let takes_keywords = self.release >= Release::v1(32) && is_keyword(written);
        let identifier = escape(&name);
        let hint = match (object.field(&name), identifier) {
            (Some(field), Some(identifier)) if identifier == written || takes_keywords => {
                return Ok(field.type_());
            }
            (Some(_), Some(identifier)) => format!("write it as `{identifier}`"),
            _ if matches!(object.fields().get(&*name), Some(None)) => {
                "CEL cannot see a field that has no `type`, nor a list or map of such".to_owned()
            }
            _ => {
                let known: Vec<String> =
                    object.fields().keys().filter_map(|it| escape(it)).collect();
                let dashed = format!("{written}__dash__");
                let known = || known.iter().map(String::as_str);
                match known()
                    .find(|it| it.starts_with(&dashed))
                    .or(closest(written, known()))
                {
                    Some(other) => format!("did you mean `{other}`?"),
                    None => format!("the fields are: {}", known().collect::<Vec<_>>().join(", ")),
                }
            }
        };
        let cause = format!("`{}` has no field `{written}`", object.path);
        Err(Error::new(span, cause, hint))
    }

    fn call(&mut self, call: &'a CallExpr, span: &Range<usize>) -> Result<(Kind, Type), Error> {
        let name = call.func_name.trim_start_matches('.');
        if let Some((operand, field)) = optional_field(call) {
            return self.select(operand, field, Selection::Optional, span);
        } else if let ("has", None, [argument]) = (name, &call.target, call.args.as_slice()) {
            let ast::Expr::Select(select) = &argument.expr else {
                let hint = "write `has(self.field)`, or `'key' in self` for a key of a map";
                return Err(Error::new(span, "`has` takes a field", hint));
            };
            let span = self.span(argument);
            return self.select(&select.operand, &select.field, Selection::Presence, &span);
        } else if let Some(checked) = self.macro_call(call, span)? {
            return Ok(checked);
        }

        // In `sets.contains(a, b)`, `sets` is a part of the function's name and not a receiver.
        let prefix = call.target.as_deref().and_then(dotted_name);
        let qualified = prefix.map(|prefix| library::overloads(&format!("{prefix}.{name}")));
        let (receiver, candidates) = match qualified {
            Some(overloads @ [_, ..]) => (None, overloads),
            _ => (call.target.as_deref(), library::overloads(name)),
        };
        let arguments = receiver.into_iter().chain(&call.args);
        let arguments = arguments
            .map(|it| self.check(it))
            .collect::<Result<Vec<_>, _>>()?;
        if candidates.is_empty() {
            let cause = format!("there is no function `{name}`");
            let hint = did_you_mean(name, library::names())
                .unwrap_or_else(|| "Kubernetes has only some of CEL's extensions".to_owned());
            return Err(Error::new(span, cause, hint));
        }
        let types: Vec<Type> = arguments.iter().map(|it| it.type_.clone()).collect();
        let (overloads, type_) =
            self.resolve_overloads(candidates, receiver.is_some(), &types, span)?;
        let call = Call {
            name: candidates[0].name,
            is_method: receiver.is_some(),
            arguments,
            overloads,
            pattern: None,
        };
        Ok((Kind::Call(call), type_))
    }

    /// The candidates that take these arguments, and their result: `dyn` if they disagree.
    pub fn resolve_overloads(
        &mut self,
        candidates: &'static [Overload],
        is_method: bool,
        arguments: &[Type],
        span: &Range<usize>,
    ) -> Result<(Vec<&'static Overload>, Type), Error> {
        let (mut overloads, mut result, mut later) = (Vec::new(), None, None);
        for overload in candidates.iter().filter(|it| it.is_method == is_method) {
            if overload.since > self.release && result.is_some() {
                continue;
            }
            let variables = [self.inference.new_variable(), self.inference.new_variable()];
            let fresh = |type_: &Type| type_.replace_variables(&|index| variables[index].clone());
            let parameters: Vec<Type> = overload.parameters.iter().map(fresh).collect();
            if !self.inference.matches_all(arguments, &parameters) {
                continue;
            } else if overload.since > self.release {
                later.get_or_insert(overload);
                continue;
            }
            let own = self.inference.resolve(&fresh(&overload.result));
            result = Some(if result.is_none_or(|it| it == own) {
                own
            } else {
                Type::Dyn
            });
            overloads.push(overload);
        }
        if let (None, Some(later)) = (&result, later) {
            self.require(later.since, &format!("`{}`", later.name), span)?;
        }
        let error = || no_overload(candidates, is_method, arguments, span);
        Ok((overloads, result.ok_or_else(error)?))
    }

    fn list(&mut self, list: &'a ast::ListExpr) -> Result<(Kind, Type), Error> {
        let (mut items, mut item_type) = (Vec::new(), None);
        for (index, item) in list.elements.iter().enumerate() {
            items.push(self.entry(item, list.optional_indices.contains(&index), &mut item_type)?);
        }
        let item_type = item_type.unwrap_or_else(|| self.inference.new_variable());
        Ok((Kind::List(items), Type::list(item_type)))
    }

    fn map(&mut self, map: &'a ast::MapExpr) -> Result<(Kind, Type), Error> {
        let (mut entries, mut key_type, mut value_type) = (Vec::new(), None, None);
        for entry in &map.entries {
            if let EntryExpr::MapEntry(entry) = &entry.expr {
                let key = self.entry(&entry.key, false, &mut key_type)?.value;
                entries.push((
                    key,
                    self.entry(&entry.value, entry.optional, &mut value_type)?,
                ));
            }
        }
        let [key_type, value_type] =
            [key_type, value_type].map(|it| it.unwrap_or_else(|| self.inference.new_variable()));
        Ok((Kind::Map(entries), Type::map(key_type, value_type)))
    }

    /// Checks a part of a list or map literal, and widens `common` to a type that holds it too.
    fn entry(
        &mut self,
        node: &'a IdedExpr,
        is_optional: bool,
        common: &mut Option<Type>,
    ) -> Result<Entry, Error> {
        let value = self.check(node)?;
        let own = match value.type_.inside(Generic::Optional) {
            Some(inside) if is_optional => inside.clone(),
            None if is_optional => {
                return Err(Error::mismatch(
                    &value,
                    &Type::optional(value.type_.clone()),
                ));
            }
            _ => value.type_.clone(),
        };
        *common = Some(match common.take() {
            Some(former) if !self.inference.matches(&former, &own) => Type::Dyn,
            Some(former) if former.is_at_least_as_general_as(&own) => former,
            _ => own,
        });
        Ok(Entry { value, is_optional })
    }
}

fn check_literal(literal: &LiteralValue) -> (Kind, Type) {
    let type_ = match literal {
        LiteralValue::Boolean(_) => Type::Bool,
        LiteralValue::Bytes(_) => Type::Bytes,
        LiteralValue::Double(_) => Type::Double,
        LiteralValue::Int(_) => Type::Int,
        LiteralValue::Null => Type::Null,
        LiteralValue::String(_) => Type::String,
        LiteralValue::UInt(_) => Type::Uint,
    };
    (Kind::Literal(Value::from_cel(&*literal.to_val())), type_)
}

fn type_name(name: &str) -> Option<(Kind, Type)> {
    let (_, type_) = TYPE_NAMES.iter().find(|(own, _)| *own == name)?;
    let type_ = Type::Generic(Generic::Type, vec![library::parse_type(type_, "")]);
    Some((Kind::TypeName(Value::from_cel(&CelType::new(name))), type_))
}

/// The text of `a.b.c`, if the expression is of that form.
fn dotted_name(node: &IdedExpr) -> Option<String> {
    match &node.expr {
        ast::Expr::Ident(name) => Some(name.trim_start_matches('.').to_owned()),
        ast::Expr::Select(select) => Some(dotted_name(&select.operand)? + "." + &select.field),
        _ => None,
    }
}

/// The parts of `operand.?field`, which the parser gives as a call.
fn optional_field(call: &CallExpr) -> Option<(&IdedExpr, &str)> {
    match call.args.as_slice() {
        [operand, field] if call.func_name == ast::operators::OPT_SELECT => match &field.expr {
            ast::Expr::Literal(LiteralValue::String(field)) => Some((operand, field.inner())),
            _ => None,
        },
        _ => None,
    }
}

fn no_overload(
    candidates: &[Overload],
    is_method: bool,
    arguments: &[Type],
    span: &Range<usize>,
) -> Error {
    let name = candidates[0].name;
    let shown = |is_method: bool, types: &[Type]| {
        let types: Vec<String> = types.iter().map(Type::to_string).collect();
        match types.split_first() {
            // An operator's name has an underscore for each operand.
            _ if name.contains(['_', '@']) => {
                let template = name.replace("@in", "_in_").replace('_', " _ ");
                let mut types = types.iter().map(String::as_str);
                let parts = template.split_whitespace().map(|part| match part {
                    "_" => types.next().unwrap_or(part),
                    _ => part,
                });
                format!("`{}`", parts.collect::<Vec<_>>().join(" "))
            }
            Some((receiver, rest)) if is_method => {
                format!("`{receiver}.{name}({})`", rest.join(", "))
            }
            _ => format!("`{name}({})`", types.join(", ")),
        }
    };
    let defined = candidates
        .iter()
        .map(|it| shown(it.is_method, &it.parameters));
    let hint = match name {
        "_==_" | "_!=_" => {
            "both sides must have one type; convert one, as in `double(1)`".to_owned()
        }
        "_?_:_" => {
            "the condition must be a `bool`, and both branches must have one type".to_owned()
        }
        _ => format!("there is {}", defined.collect::<Vec<_>>().join(", ")),
    };
    Error::new(
        span,
        format!("{} is not defined", shown(is_method, arguments)),
        hint,
    )
}
