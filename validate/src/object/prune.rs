//! What the server does to an object before it validates it: pruning, then defaulting.

use std::sync::LazyLock;

use kubesmith_runtime::schema::Schema;
use serde_json::Value;

use super::{At, metadata};
use crate::{Problem, suggest::did_you_mean};

/// The schema of a value that has none, such as one under `additionalProperties: true`.
static EMPTY: LazyLock<Schema> = LazyLock::new(Schema::default);

/// Removes and reports unknown fields, and drops each `null` that is not allowed and has no default.
pub(super) fn prune(schema: &Schema, value: &mut Value, at: &At<'_>, problems: &mut Vec<Problem>) {
    prune_within(schema, value, at, false, problems);
}

/// A list that preserves unknown fields does so for its items too: that is `list_preserves`.
fn prune_within(
    schema: &Schema,
    value: &mut Value,
    at: &At<'_>,
    list_preserves: bool,
    problems: &mut Vec<Problem>,
) {
    let preserves = list_preserves || schema.constraints.preserve_unknown_fields;
    let is_resource = matches!(at, At::Root) || schema.constraints.embedded_resource;
    match value {
        // `kubectl` sends `1.0` as `1`.
        Value::Number(number) if number.is_f64() => {
            let whole = number
                .as_f64()
                .filter(|it| it.fract() == 0.0 && it.abs() < i64::MAX as f64);
            *number = whole.map_or(number.clone(), |it| (it as i64).into());
        }
        Value::Array(items) => {
            let inner = schema.items.as_deref().unwrap_or(&EMPTY);
            for (index, item) in items.iter_mut().enumerate() {
                prune_within(inner, item, &at.index(index), preserves, problems);
            }
        }
        Value::Object(members) => members.retain(|name, member| {
            let (at, inner) = (at.field(name), schema.member(name));
            if member.is_null()
                && inner.is_some_and(|it| !it.nullable && it.constraints.default.is_none())
            {
                return false;
            }
            match (name.as_str(), inner) {
                ("apiVersion" | "kind", _) if is_resource => {}
                ("metadata", _) if is_resource => metadata::decode(member, &at, problems),
                (_, Some(inner)) => prune(inner, member, &at, problems),
                _ if schema.constraints.allows_additional.is_some() => {
                    prune(&EMPTY, member, &at, problems)
                }
                _ if preserves => {}
                _ => {
                    let hint = unknown_field_hint(schema, name);
                    problems.push(at.problem("is an unknown field", hint));
                    return false;
                }
            }
            true
        }),
        _ => {}
    }
}

fn unknown_field_hint(schema: &Schema, name: &str) -> String {
    let mut fields = schema.properties.iter();
    if let Some((owner, _)) = fields.find(|(_, it)| it.properties.contains_key(name)) {
        return format!("`{owner}` has such a field; check the indentation");
    }
    did_you_mean(name, schema.properties.keys().map(String::as_str))
        .unwrap_or_else(|| "remove it, or check its indentation".to_owned())
}

/// Puts the default in place of each absent field, and of each `null` that is not allowed.
pub(super) fn fill_defaults(schema: &Schema, value: &mut Value) {
    if let (Value::Null, false, Some(default)) =
        (&*value, schema.nullable, &schema.constraints.default)
    {
        *value = default.clone();
    }
    match (value, &schema.items) {
        (Value::Array(items), Some(inner)) => {
            items.iter_mut().for_each(|item| fill_defaults(inner, item))
        }
        (Value::Object(members), _) => {
            for (name, property) in &schema.properties {
                if let Some(default) = &property.constraints.default
                    && !members.contains_key(name)
                {
                    members.insert(name.clone(), default.clone());
                }
            }
            for (name, member) in members {
                if let Some(inner) = schema.member(name) {
                    fill_defaults(inner, member);
                }
            }
        }
        _ => {}
    }
}
