//! Finds and compiles all the rules of a schema.

use std::{collections::BTreeMap, sync::Arc};

use kubesmith_runtime::schema::{ListType, Rule, Schema, Step, Type as JsonType};

use super::{
    Error,
    budget::{self, Priced},
    program::{CompiledRule, Program, with_stack},
    shape::{Limit, Shape},
    types::Type,
};
use crate::{Pointer, Problem, Release};

/// The rules on a value and below it. Branches of the schema that have none are left out.
#[derive(Debug, Default)]
pub(crate) struct Rules {
    pub own: Vec<CompiledRule>,
    pub properties: BTreeMap<String, Rules>,
    /// Those on the items of a list, or on the values of a map.
    pub items: Option<Box<Rules>>,
    /// The limits of the lists and maps around the value.
    enclosing: Vec<Limit>,
}

/// Where a schema stands.
#[derive(Clone, Default)]
struct Position {
    at: Pointer,
    path: String,
    /// Known if there is a rule further up.
    shape: Option<Arc<Shape>>,
    /// Between a rule further up and here is a value without a type, which ends all typing.
    is_hidden: bool,
    enclosing: Vec<Limit>,
    /// The outermost list around it whose items have no keys.
    unkeyed_list: Option<String>,
}

impl Rules {
    /// Compiles the rules of the schema at `at`. Each that is refused is a problem, and left out.
    pub fn compile(
        root: &Schema,
        at: &Pointer,
        release: Release,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let position = Position {
            at: at.clone(),
            ..Position::default()
        };
        let compiled =
            has_rules(root).then(|| with_stack(|| compile(root, position, release, problems)));
        compiled.unwrap_or_default()
    }

    /// The rules that are estimated to cost too much, alone or together.
    pub fn check_costs(&self, at: &Pointer, release: Release) -> Vec<Problem> {
        let mut all = Vec::new();
        self.collect_expressions(&mut all);
        with_stack(|| budget::check(&all, at, release))
    }

    fn collect_expressions<'a>(&'a self, all: &mut Vec<Priced<'a>>) {
        for rule in &self.own {
            let priced = |program, enclosing| Priced {
                program,
                shape: &rule.shape,
                enclosing,
            };
            all.push(priced(&rule.condition, &self.enclosing));
            all.extend(rule.message.as_ref().map(|message| priced(message, &[])));
        }
        for inner in self.properties.values().chain(self.items.as_deref()) {
            inner.collect_expressions(all);
        }
    }
}

fn has_rules(schema: &Schema) -> bool {
    let mut inner = schema
        .properties
        .values()
        .chain(schema.items.as_deref())
        .chain(schema.additional_properties.as_deref());
    !schema.constraints.rules.is_empty() || inner.any(has_rules)
}

fn compile(
    schema: &Schema,
    mut position: Position,
    release: Release,
    problems: &mut Vec<Problem>,
) -> Rules {
    let mut rules = Rules {
        enclosing: position.enclosing.clone(),
        ..Rules::default()
    };
    for (index, rule) in schema.constraints.rules.iter().enumerate() {
        let at = position.at.child("x-kubernetes-validations").child(index);
        if position.shape.is_none() {
            position.shape = Shape::of(schema, &position.path, release);
        }
        match compile_rule(rule, &at, &position, release) {
            // The checks on the entry itself report an empty rule.
            _ if rule.rule.trim().is_empty() => {}
            Ok(compiled) => rules.own.push(compiled),
            Err(problem) => problems.push(problem),
        }
    }

    let is_map =
        schema.additional_properties.is_some() || schema.constraints.allows_additional.is_some();
    if is_map || schema.is(JsonType::Array) {
        position.enclosing.push(Limit::of(schema, &position.path));
    }
    if schema.is(JsonType::Array) && schema.list_type != Some(ListType::Map) {
        position.unkeyed_list.get_or_insert(position.path.clone());
    }
    for (step, inner) in schema.children() {
        let shape = position.shape.as_deref();
        let (suffix, shape) = match step {
            _ if step.is_junctor() || !has_rules(inner) => continue,
            Step::Property(name) => (format!(".{name}"), shape.and_then(|it| it.field(name))),
            Step::Items => ("[*]".to_owned(), shape.and_then(Shape::items)),
            _ => (".*".to_owned(), shape.and_then(Shape::items)),
        };
        let path = position.path.clone() + &suffix;
        let is_below_rule = position.shape.is_some();
        let own_shape = || Shape::of(inner, &path, release);
        let shape = shape.cloned().or_else(|| is_below_rule.then(own_shape)?);
        let inside = Position {
            at: Pointer::from_escaped(step.after(position.at.as_str())),
            is_hidden: position.is_hidden || (is_below_rule && shape.is_none()),
            path,
            shape,
            ..position.clone()
        };
        let found = compile(inner, inside, release, problems);
        match step {
            Step::Property(name) => _ = rules.properties.insert(name.to_owned(), found),
            _ => rules.items = Some(Box::new(found)),
        }
    }
    rules
}

fn compile_rule(
    rule: &Rule,
    at: &Pointer,
    position: &Position,
    release: Release,
) -> Result<CompiledRule, Problem> {
    let shape = position.shape.clone().filter(|_| !position.is_hidden);
    let shape = shape.ok_or_else(|| {
        let hint = "give the field, its items or values, and the fields around it a `type`";
        Problem::new(
            at,
            "a rule cannot stand on or below a value that has no type",
            hint,
        )
    })?;
    // Kubernetes 1.29 drops the field.
    let optional_old_self = rule
        .optional_old_self
        .filter(|_| release >= Release::v1(30));
    let has_optional_old_self = optional_old_self == Some(true);
    let variables = match has_optional_old_self {
        true => [shape.type_(), Type::optional(shape.type_())],
        false => [shape.type_(), shape.type_()],
    };
    let compile = |field: &str, source: &str, result: Type| {
        let at = at.child(field);
        Program::compile(source, &at, &variables, &result, release)
            .map_err(|it| it.into_problem(source, &at))
    };
    let condition = compile("rule", &rule.rule, Type::Bool)?;
    match (&condition.old_self, &position.unkeyed_list) {
        (Some(span), Some(list)) => {
            let cause =
                format!("`oldSelf` cannot be used in the items of `{list}`, which have no keys");
            let hint = "give the list `x-kubernetes-list-type: map` and keys, or move the rule up to the list";
            return Err(Error::new(span, cause, hint).into_problem(&rule.rule, &condition.at));
        }
        (None, _) if optional_old_self.is_some() => {
            let at = at.child("optionalOldSelf");
            return Err(Problem::new(
                &at,
                "the rule does not use `oldSelf`",
                "remove `optionalOldSelf`",
            ));
        }
        _ => {}
    }
    let message = rule
        .message_expression
        .as_deref()
        .filter(|it| !it.trim().is_empty());
    let message = message
        .map(|source| compile("messageExpression", source, Type::String))
        .transpose()?;
    Ok(CompiledRule {
        source: rule.clone(),
        shape,
        condition,
        message,
        has_optional_old_self,
    })
}
