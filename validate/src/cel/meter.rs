//! What a call costs when it runs. It is charged first, so that a huge one is never made.

use super::{
    estimate::{build_list, scaled, scan, sort_factor},
    expr::Call,
    kubernetes::Object,
    library::Cost,
    value::Value,
};

pub(super) fn cost(call: &Call, arguments: &[Value<'_>]) -> u64 {
    // The server prices most functions by overload, and knows none if an argument is `dyn`.
    let kind = call.overloads[0].cost;
    if call.overloads.iter().any(|it| it.cost != kind) {
        return 1;
    }
    let size = |index: usize| arguments.get(index).map_or(0, Value::size);
    let count = |index: usize| match arguments.get(index) {
        Some(Value::Int(count)) => (*count).max(0) as u64,
        _ => 1,
    };
    let first_item = || match &arguments[0] {
        Value::List(list) => list.get(0)?.ok(),
        _ => None,
    };
    match kind {
        Cost::Constant
        | Cost::Cast
        | Cost::ListConcatenation
        | Cost::ListIndex
        | Cost::MapIndex => 1,
        Cost::Logic | Cost::Conditional => 0,
        Cost::Equality | Cost::Comparison => scan(size(0).min(size(1))),
        Cost::Concatenation => scan(size(0) + size(1)),
        // The server turns a constant list into a hash set.
        Cost::ListSearch if call.arguments[1].is_constant() => 0,
        Cost::ListSearch => size(1),
        Cost::Scan(times) => scaled(size(0), 0.1 * f64::from(times)),
        Cost::Rewrite(_) | Cost::Quote | Cost::Affix => scan(size(0)),
        Cost::Contains => scan(size(0)) * scan(size(1)),
        Cost::Regex => scan(size(0) + 1) * scaled(size(1), 0.25),
        Cost::Replace | Cost::Split => scaled(size(0), 0.2),
        Cost::Join => {
            let Value::List(items) = &arguments[0] else {
                return 1;
            };
            let length: u64 = items.iter().flatten().map(|item| item.size()).sum();
            scaled(length + size(1) * size(0).saturating_sub(1), 0.2)
        }
        Cost::Traversal => traversal(&arguments[0]),
        Cost::Network(steps) => u64::from(steps) / 3 + scan(size(1)),
        Cost::NamedFormat => match &arguments[0] {
            Value::Kubernetes(object) => match **object {
                Object::Format(format) => scan(size(1) + 1) * scaled(format.regex_length, 0.25),
                _ => 1,
            },
            _ => 1,
        },
        Cost::Sets(times) => 1 + size(0) * size(1) * u64::from(times),
        Cost::Slice => build_list(count(2).saturating_sub(count(1)).min(size(0)), 1.0),
        Cost::Range => build_list(count(0), 1.0),
        Cost::Copy => build_list(size(0), 1.0),
        Cost::Flatten => build_list(size(0), count(1) as f64),
        Cost::Distinct | Cost::Sort => sort(size(0), first_item().as_ref()),
    }
}

pub(super) fn sort(count: u64, first: Option<&Value<'_>>) -> u64 {
    let is_text = first.is_some_and(|it| matches!(it.type_name(), "string" | "bytes"));
    build_list(count * count, sort_factor(is_text))
}

fn traversal(value: &Value<'_>) -> u64 {
    match value {
        Value::String(text) => text.len() as u64 / 10,
        Value::List(items) => items.iter().flatten().map(|item| traversal(&item)).sum(),
        Value::Map(map) => {
            let entries = map.entries().into_iter().flatten();
            entries
                .map(|(key, value)| traversal(&key) + traversal(&value))
                .sum()
        }
        _ => 1,
    }
}
