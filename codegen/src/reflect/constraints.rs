//! Gives constraints the borrowed form that a descriptor holds.

use bumpalo::Bump;
use kubesmith_runtime::Number;
use kubesmith_runtime::descriptor::{Constraint, Literal, Rule};
use kubesmith_runtime::schema::Constraints;
use serde_json::Value;

pub(super) fn constraints<'a>(arena: &'a Bump, all: &'a Constraints) -> &'a [Constraint<'a>] {
    if all.is_empty() {
        return &[];
    }
    let text = |text: &'a str| Some(text).filter(|text| !text.is_empty());
    let number = |number: &Option<serde_json::Number>| {
        let number = number.as_ref()?;
        (number.as_i64().map(Number::Int)).or(number.as_f64().map(Number::Float))
    };
    let typed = [
        (all.default.as_ref()).map(|value| Constraint::Default(literal(arena, value))),
        (!all.enum_.is_empty()).then(|| Constraint::Enum(literals(arena, &all.enum_))),
        text(&all.format).map(Constraint::Format),
        text(&all.pattern).map(Constraint::Pattern),
        number(&all.minimum).map(Constraint::Minimum),
        number(&all.maximum).map(Constraint::Maximum),
        (all.exclusive_minimum).then_some(Constraint::ExclusiveMinimum),
        (all.exclusive_maximum).then_some(Constraint::ExclusiveMaximum),
        number(&all.multiple_of).map(Constraint::MultipleOf),
        all.min_length.map(Constraint::MinLength),
        all.max_length.map(Constraint::MaxLength),
        all.min_items.map(Constraint::MinItems),
        all.max_items.map(Constraint::MaxItems),
        all.min_properties.map(Constraint::MinProperties),
        all.max_properties.map(Constraint::MaxProperties),
        (all.preserve_unknown_fields).then_some(Constraint::PreserveUnknownFields),
        (all.embedded_resource).then_some(Constraint::EmbeddedResource),
    ];
    let mut found: Vec<Constraint<'a>> = typed.into_iter().flatten().collect();
    found.extend(all.rules.iter().map(|rule| {
        Constraint::Rule(arena.alloc(Rule {
            rule: &rule.rule,
            message: rule.message.as_deref(),
            message_expression: rule.message_expression.as_deref(),
            reason: rule.reason.as_deref(),
            field_path: rule.field_path.as_deref(),
            optional_old_self: rule.optional_old_self,
        }))
    }));
    // The runtime only ever writes these back into a schema.
    let others = Constraints {
        allows_additional: all.allows_additional,
        all_of: all.all_of.clone(),
        any_of: all.any_of.clone(),
        one_of: all.one_of.clone(),
        not: all.not.clone(),
        verbatim: all.verbatim.clone(),
        ..Constraints::default()
    };
    for (keyword, value) in &others.into_json() {
        let keyword = arena.alloc_str(keyword);
        found.push(Constraint::Verbatim(keyword, literal(arena, value)));
    }
    arena.alloc_slice_copy(&found)
}

fn literal<'a>(arena: &'a Bump, value: &Value) -> Literal<'a> {
    match value {
        Value::Null => Literal::Null,
        Value::Bool(value) => Literal::Bool(*value),
        Value::Number(number) => match (number.as_i64(), number.as_f64()) {
            (Some(integer), _) => Literal::Int(integer),
            (None, float) => float.map_or(Literal::Null, Literal::Float),
        },
        Value::String(text) => Literal::Str(arena.alloc_str(text)),
        Value::Array(items) => Literal::List(literals(arena, items)),
        Value::Object(members) => Literal::Object(arena.alloc_slice_fill_iter(
            (members.iter()).map(|(name, value)| (&*arena.alloc_str(name), literal(arena, value))),
        )),
    }
}

fn literals<'a>(arena: &'a Bump, items: &[Value]) -> &'a [Literal<'a>] {
    arena.alloc_slice_fill_iter(items.iter().map(|item| literal(arena, item)))
}
