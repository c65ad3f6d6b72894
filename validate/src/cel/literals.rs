//! The checks that follow type inference: literals that could only fail when the rule runs.

use super::{
    Error,
    eval::Evaluator,
    expr::{Call, Entry, Expr, Kind},
    types::{Generic, Inference, Type},
    value::{Failure, Value},
};
use crate::{go_regex::translate, pattern::Pattern};

/// Gives each part of `expr` its final type, and checks its literals.
pub(super) fn check(
    expr: &mut Expr,
    inference: &Inference,
    may_mix_types: bool,
) -> Result<(), Error> {
    expr.type_ = inference
        .resolve(&expr.type_)
        .replace_variables(&|_| Type::Dyn);
    let is_format = matches!(&expr.kind, Kind::Call(call) if call.name == "format");
    for child in expr.children_mut() {
        check(child, inference, may_mix_types || is_format)?;
    }
    if matches!(expr.kind, Kind::Call(_))
        && expr.is_constant()
        && let Err(Failure::Error(cause)) = Evaluator::new(Vec::new()).evaluate(expr)
    {
        let cause = format!("this conversion always fails: {cause}");
        let hint = match expr.type_ {
            Type::Duration | Type::Timestamp => {
                "write it as in `duration('1h30m')` or `timestamp('2030-01-01T00:00:00Z')`"
            }
            _ => "give it a value that it can convert",
        };
        return Err(Error::new(&expr.span, cause, hint));
    }
    match &mut expr.kind {
        Kind::List(items) if !may_mix_types => check_one_type(items.iter().map(entry_type)),
        Kind::Map(entries) if !may_mix_types => {
            check_one_type(entries.iter().map(|(key, _)| (key, &key.type_)))?;
            check_one_type(entries.iter().map(|(_, entry)| entry_type(entry)))
        }
        Kind::Call(call) if is_format => check_format(call),
        Kind::Call(call) if ["matches", "find", "findAll"].contains(&call.name) => {
            check_pattern(call)
        }
        _ => Ok(()),
    }
}

fn entry_type(Entry { value, is_optional }: &Entry) -> (&Expr, &Type) {
    match value.type_.inside(Generic::Optional) {
        Some(inside) if *is_optional => (value, inside),
        _ => (value, &value.type_),
    }
}

fn check_one_type<'a>(
    mut entries: impl Iterator<Item = (&'a Expr, &'a Type)>,
) -> Result<(), Error> {
    if let Some((_, first)) = entries.next()
        && let Some((odd, type_)) = entries.find(|(_, type_)| *type_ != first)
    {
        let cause = format!("this literal mixes `{first}` and `{type_}`");
        let hint = "give its entries one type, or wrap each in `dyn()`";
        return Err(Error::new(&odd.span, cause, hint));
    }
    Ok(())
}

fn check_pattern(call: &mut Call) -> Result<(), Error> {
    let argument = &call.arguments[1];
    if let Some(Value::String(source)) = argument.as_literal() {
        translate(source).map_err(|why| {
            let cause = format!("the regular expression is not valid: {why}");
            Error::new(&argument.span, cause, "write it in Go's syntax (RE2)")
        })?;
        call.pattern = Some(Pattern::new(source));
    }
    Ok(())
}

/// Checks the clauses of `'%s of %d'.format([a, b])` against the list.
fn check_format(call: &Call) -> Result<(), Error> {
    let (template, list) = (&call.arguments[0], &call.arguments[1]);
    let (Some(Value::String(text)), Kind::List(items)) = (template.as_literal(), &list.kind) else {
        return Ok(());
    };
    let text = text.replace("%%", "");
    let clauses: Vec<&str> = text.split('%').skip(1).collect();
    let (wanted, given) = (clauses.len(), items.len());
    if wanted != given {
        let cause = format!("the text asks for {wanted} values and gets {given}");
        let hint = "write `%%` for a percent sign";
        return Err(Error::new(&template.span, cause, hint));
    }
    for (clause, Entry { value, .. }) in clauses.into_iter().zip(items) {
        let is_digit = |c: char| c.is_ascii_digit();
        let after_precision = match clause.strip_prefix('.') {
            Some(rest) if rest.starts_with(is_digit) => rest.trim_start_matches(is_digit),
            _ => clause,
        };
        let verb = after_precision.chars().next().unwrap_or(' ');
        if !"sdfebxXo".contains(verb) {
            let hint = "use `%s`, `%d`, `%f`, `%e`, `%b`, `%o` or `%x`";
            return Err(Error::new(
                &template.span,
                format!("`%{verb}` is not a clause"),
                hint,
            ));
        } else if !can_format(verb, value) {
            let cause = format!("`%{verb}` cannot format a value of type `{}`", value.type_);
            return Err(Error::new(
                &value.span,
                cause,
                "`%s` takes scalars, lists and maps",
            ));
        }
    }
    Ok(())
}

fn can_format(verb: char, value: &Expr) -> bool {
    match (verb, &value.type_, &value.kind) {
        ('s', _, Kind::List(items)) => items.iter().all(|item| can_format(verb, &item.value)),
        ('s', _, Kind::Map(entries)) => entries.iter().all(|(_, it)| can_format(verb, &it.value)),
        ('s', Type::Object(_) | Type::Library(_) | Type::Generic(Generic::Optional, _), _) => false,
        ('s', ..)
        | (_, Type::Dyn, _)
        | ('d' | 'b' | 'o' | 'x' | 'X', Type::Int | Type::Uint, _)
        | ('f' | 'e', Type::Double | Type::String, _)
        | ('x' | 'X', Type::String | Type::Bytes, _)
        | ('b', Type::Bool, _) => true,
        _ => false,
    }
}
