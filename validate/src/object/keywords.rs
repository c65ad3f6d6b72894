//! Checks an object against the keywords of its schema, and reports every failure.
//!
//! What a keyword admits is decided in the runtime, which checks a CRD's defaults with the same code.

use std::collections::HashMap;

use kubesmith_runtime::{
    crd::{Mismatch, check_junctors, check_value},
    schema::{ListType, Schema, Type},
};
use serde_json::Value;

use super::{
    At, metadata,
    ratchet::{OldItems, is_unchanged, keys_of},
};
use crate::{Problem, formats, suggest::did_you_mean, text::Texts};

/// After a failure of one of these the server runs no CEL rule: its types and costs rely on them.
const BLOCKS_RULES: [&str; 7] = [
    "type",
    "format",
    "required",
    "enum",
    "maxLength",
    "maxItems",
    "maxProperties",
];

/// A problem, and whether it keeps the rules from running.
type Failure = (Problem, bool);

/// Reports what is wrong in a resource, and says whether its rules can run. `old` is for ratcheting.
pub(super) fn check(
    schema: &Schema,
    object: &Value,
    old: Option<&Value>,
    texts: &Texts,
    problems: &mut Vec<Problem>,
) -> bool {
    let failures = failures(schema, object, old, texts, &At::Root);
    let may_run_rules = failures.iter().all(|(_, blocks)| !blocks);
    problems.extend(failures.into_iter().map(|(problem, _)| problem));

    let mut repeats = Vec::new();
    if let Some(old) = old {
        check_identities(schema, old, &At::Root, &mut repeats, &mut Vec::new());
    }
    // One repeated item in the old object excuses all in the new one.
    let is_excused = !repeats.is_empty();
    check_identities(schema, object, &At::Root, &mut repeats, problems);
    problems.extend(repeats.into_iter().filter(|_| !is_excused));
    may_run_rules
}

pub(super) fn failures(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    texts: &Texts,
    at: &At<'_>,
) -> Vec<Failure> {
    let mut found = Vec::new();
    if let Err(mismatch) =
        check_type_extensions(schema, value).and_then(|()| check_value(schema, value, texts))
    {
        let blocks = BLOCKS_RULES.contains(&mismatch.keyword);
        let problems = explain(schema, value, mismatch, at);
        found.extend(problems.into_iter().map(|problem| (problem, blocks)));
    }
    match (value, &schema.items) {
        (Value::Array(items), Some(inner)) => {
            let old_items = OldItems::of(schema, old);
            for (index, item) in items.iter().enumerate() {
                let old = old_items.get(item);
                found.extend(failures(inner, item, old, texts, &at.index(index)));
            }
        }
        (Value::Object(members), _) => {
            for (name, member) in members {
                let at = at.field(name);
                if let Some(inner) = schema.member(name) {
                    let old = old.and_then(|it| it.get(name));
                    found.extend(failures(inner, member, old, texts, &at));
                } else if schema.constraints.allows_additional == Some(false) {
                    found.push((at.problem("is not allowed", "remove it"), false));
                }
            }
        }
        _ => {}
    }
    let mut reasons = Vec::new();
    let mut admits = |branch: &Schema| {
        let first = failures(branch, value, old, texts, at).into_iter().next();
        first
            .map(|(problem, _)| reasons.push(problem.cause))
            .is_none()
    };
    if !value.is_null()
        && let Err(Mismatch { keyword, cause }) = check_junctors(schema, &mut admits)
    {
        let hint = match keyword {
            "not" => "the schema forbids this value, or these fields together".to_owned(),
            "oneOf" if reasons.len() < schema.constraints.one_of.len() => {
                "it fits several alternatives; keep only one".to_owned()
            }
            _ => reasons.join(", or else "),
        };
        found.push((at.problem(cause, hint), false));
    }
    if !found.is_empty() && !matches!(at, At::Root) && is_unchanged(schema, value, old) {
        found.clear();
    }
    found
}

/// The demands on a type that the server makes of objects, but not of defaults.
fn check_type_extensions(schema: &Schema, value: &Value) -> Result<(), Mismatch> {
    let number = value.as_f64().unwrap_or(0.0);
    let cause = match (value, schema.constraints.format.as_str()) {
        (Value::Null, _) if schema.nullable => return Ok(()),
        _ if schema.int_or_string && !value.is_string() && !value.is_i64() => {
            "is neither an integer nor a string"
        }
        (_, "int32") if !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&number) => {
            "does not fit 32 bits"
        }
        (_, "float") if number.abs() > f64::from(f32::MAX) => "does not fit 32 bits",
        _ => return Ok(()),
    };
    Err(Mismatch {
        keyword: "type",
        cause: cause.to_owned(),
    })
}

fn explain(
    schema: &Schema,
    value: &Value,
    Mismatch { keyword, cause }: Mismatch,
    at: &At<'_>,
) -> Vec<Problem> {
    let limits = &schema.constraints;
    let takes_text = schema.int_or_string || schema.is(Type::String);
    let hint = match (keyword, value) {
        ("required", _) => {
            let missing = schema.required.iter().filter(|it| value.get(it).is_none());
            let problem = |name: &String| at.field(name).problem("is required", "add it");
            return missing.map(problem).collect();
        }
        ("type", Value::Bool(_) | Value::Number(_)) if takes_text => {
            format!("it is read as {value}; put it in quotes")
        }
        ("type", Value::Null) => "give it a value, or remove it".to_owned(),
        ("type", Value::String(_)) => {
            "it is a string; a number or boolean must not be in quotes".to_owned()
        }
        ("type", Value::Array(_)) => "it is a list; check for a stray `-`".to_owned(),
        ("type", Value::Object(_)) => {
            "it is an object; the items of a list each need a `-`".to_owned()
        }
        ("enum", _) => {
            let texts = limits.enum_.iter().filter_map(Value::as_str);
            did_you_mean(value.as_str().unwrap_or_default(), texts).unwrap_or_else(|| {
                let all: Vec<String> = limits.enum_.iter().map(Value::to_string).collect();
                format!("use one of: {}", all.join(", "))
            })
        }
        ("format", _) => format!(
            "write it like `{}`",
            formats::find(&limits.format).map_or("", |it| it.example)
        ),
        ("pattern", _) => "change it to match".to_owned(),
        (_, Value::String(text)) => format!("it has {} characters", text.chars().count()),
        (_, Value::Array(items)) => format!("it has {} items", items.len()),
        (_, Value::Object(members)) => format!("it has {} entries", members.len()),
        _ => format!("it is {value}"),
    };
    vec![at.problem(cause, hint)]
}

/// Checks what identifies things, which is not ratcheted value by value: the items of sets and map
/// lists go to `repeats`, and the type and metadata of embedded resources to `embedded`.
fn check_identities(
    schema: &Schema,
    value: &Value,
    at: &At<'_>,
    repeats: &mut Vec<Problem>,
    embedded: &mut Vec<Problem>,
) {
    match (value, &schema.items) {
        (Value::Array(items), Some(inner)) => {
            let mut seen = HashMap::new();
            for (index, item) in items.iter().enumerate() {
                check_identities(inner, item, &at.index(index), repeats, embedded);
                let identity = match schema.list_type {
                    Some(ListType::Set) if items.len() > 1 => vec![Some(item)],
                    Some(ListType::Map) if items.len() > 1 => keys_of(schema, item),
                    _ => continue,
                };
                let first = *seen.entry(identity).or_insert(index);
                if first != index {
                    let hint = match schema.list_keys.join("` and `") {
                        keys if keys.is_empty() => "the list is a set; remove one".to_owned(),
                        keys => format!("the items must differ in `{keys}`"),
                    };
                    let cause = format!("repeats item {first}");
                    repeats.push(at.index(index).problem(cause, hint));
                }
            }
        }
        (Value::Object(members), _) => {
            if schema.constraints.embedded_resource && !matches!(at, At::Root) {
                metadata::check_embedded(value, at, embedded);
            }
            for (name, member) in members
                .iter()
                .filter(|(_, it)| it.is_object() || it.is_array())
            {
                if let Some(inner) = schema.member(name) {
                    check_identities(inner, member, &at.field(name), repeats, embedded);
                }
            }
        }
        _ => {}
    }
}
