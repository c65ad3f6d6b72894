//! The operators and functions, on evaluated arguments.
//!
//! Arithmetic, time, strings and addresses are the `cel` crate's. Here are those that
//! must see our lists and maps, and those whose regular expressions must be read as Go reads them.

use std::{cmp::Ordering, sync::LazyLock};

use cel::common::{
    types::{CelDuration, CelTimestamp, CelType},
    value::CowVal,
};

use super::{
    collections::List,
    conversions,
    expr::{Call, Selection},
    kubernetes,
    types::Type,
    value::{Failure, Outcome, Value},
};
use crate::pattern::Pattern;

/// `replace` and `+` cost less than they can allocate. Nothing may grow past this many bytes or items.
const MAX_RESULT_SIZE: u64 = 32 << 20;

static STANDARD: LazyLock<cel::Env> = LazyLock::new(|| {
    let mut functions = cel::Env::stdlib();
    for extension in [cel::extensions::strings, cel::extensions::network] {
        functions
            .add_extension(extension)
            .expect("the extensions add different overloads");
    }
    functions
});

pub(super) fn call<'a>(call: &Call, arguments: &[Value<'a>]) -> Outcome<Value<'a>> {
    use Value::{Int, List, Map, Optional, String};
    Ok(match (call.name, arguments) {
        ("_==_", [left, right]) => left.equals(right)?.into(),
        ("_!=_", [left, right]) => (!left.equals(right)?).into(),
        ("_<_", [left, right]) => left.compare(right)?.is_lt().into(),
        ("_<=_", [left, right]) => left.compare(right)?.is_le().into(),
        ("_>_", [left, right]) => left.compare(right)?.is_gt().into(),
        ("_>=_", [left, right]) => left.compare(right)?.is_ge().into(),
        ("!_", [value]) => (!value.as_bool()?).into(),
        ("_[_]", [operand, key]) => select(operand, key, Selection::Field)?,
        ("_[?_]", [operand, key]) => select(operand, key, Selection::Optional)?,
        ("@in", [key, Map(map)]) => map.get(key).is_some().into(),
        ("@in", [item, List(list)]) | ("includes", [List(list), item]) => {
            list.contains(item)?.into()
        }
        ("includes", [value, item]) => value.equals(item)?.into(),
        ("size", [value @ (String(_) | List(_) | Map(_))]) => Int(value.size() as i64),
        ("dyn", [value]) => value.clone(),
        ("type", [value]) => Value::other(CelType::new(value.type_name())),
        ("int", [value @ Value::Other(other)]) => match other.downcast_ref::<CelDuration>() {
            Some(duration) => Int(duration
                .inner()
                .num_nanoseconds()
                .ok_or("integer overflow")?),
            None => standard("int", false, std::slice::from_ref(value))?,
        },
        // Kubernetes reads a timestamp in UTC, where the crate would keep its offset.
        (name, [time @ Value::Other(other)])
            if name.starts_with("get") && other.downcast_ref::<CelTimestamp>().is_some() =>
        {
            standard(name, true, &[time.clone(), "UTC".into()])?
        }
        ("matches" | "find" | "findAll", [String(text), String(source), limit @ ..]) => {
            let pattern = match &call.pattern {
                Some(literal) => literal,
                None => &Pattern::new(source),
            };
            let regex = pattern.regex()?;
            let mut found = regex.find_iter(text).map(|it| it.as_str().to_owned());
            match (call.name, limit) {
                ("matches", _) => regex.is_match(text).into(),
                ("find", _) => found.next().unwrap_or_default().into(),
                (_, [Int(limit @ 0..)]) => found.take(*limit as usize).collect(),
                _ => found.collect(),
            }
        }
        ("replace", [String(text), String(old), String(new), ..])
            if text.matches(&**old).count() as u64 * new.len() as u64 > MAX_RESULT_SIZE =>
        {
            return Err(Failure::OverBudget);
        }
        ("optional.none", []) => Optional(None),
        ("optional.of", [value]) => Value::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => {
            Value::optional(Some(value.clone()).filter(|it| !is_zero(it)))
        }
        ("hasValue", [Optional(value)]) => value.is_some().into(),
        ("value", [Optional(value)]) => {
            value.as_deref().ok_or("the optional has no value")?.clone()
        }
        ("lists.range", [Int(count)]) => (0..*count).map(Int).collect(),
        (_, [List(list), ..]) => list_function(call, list, arguments)?,
        ("-_" | "_+_" | "_-_" | "_*_" | "_/_" | "_%_", _) => arithmetic(call.name, arguments)?,
        ("double" | "duration" | "timestamp", [String(text)]) => {
            conversions::parse(call.name, text)?
        }
        ("string", [value]) => conversions::to_text(value)?.into(),
        ("format", [String(template), List(values)]) => {
            conversions::format(template, &values.to_vec()?)?.into()
        }
        (name, _) => match kubernetes::call(name, arguments)? {
            Some(result) => result,
            None => standard(name, call.is_method, arguments)?,
        },
    })
}

/// A field of an object, the value of a key or the item at an index.
pub(super) fn select<'a>(
    operand: &Value<'a>,
    key: &Value<'a>,
    selection: Selection,
) -> Outcome<Value<'a>> {
    let found = match (operand, key) {
        (Value::Map(map), _) => map.get(key),
        (Value::List(list), Value::Int(index)) => {
            usize::try_from(*index).ok().and_then(|it| list.get(it))
        }
        (Value::Optional(inside), _) => {
            let selection = match selection {
                Selection::Field => Selection::Optional,
                other => other,
            };
            return select(inside.as_deref().unwrap_or(&Value::Null), key, selection);
        }
        _ => None,
    };
    match (selection, key) {
        (Selection::Presence, _) => Ok(found.transpose()?.is_some().into()),
        (Selection::Optional, _) => Ok(Value::optional(found.transpose()?)),
        (_, Value::String(name)) => found.ok_or_else(|| format!("no such key: {name}"))?,
        (_, Value::Int(index)) => found.ok_or_else(|| format!("nothing is at index {index}"))?,
        _ => found.ok_or("no such key")?,
    }
}

/// A function whose first argument is `list`.
fn list_function<'a>(call: &Call, list: &List<'a>, arguments: &[Value<'a>]) -> Outcome<Value<'a>> {
    let index = |found: Option<usize>| Value::Int(found.map_or(-1, |it| it as i64));
    let count_in = |list: &List<'a>, items: &List<'a>| -> Outcome<usize> {
        items
            .iter()
            .map(|item| list.contains(&item?).map(usize::from))
            .sum()
    };
    Ok(match (call.name, &arguments[1..]) {
        ("_+_", [Value::List(other)])
            if (list.len() + other.len()) as u64 > MAX_RESULT_SIZE / 32 =>
        {
            return Err(Failure::OverBudget);
        }
        ("_+_", [Value::List(other)]) => Value::List(list.concatenate(other)?),
        ("indexOf", [item]) => index(list.find(item, 0..list.len())?),
        ("lastIndexOf", [item]) => index(list.find(item, (0..list.len()).rev())?),
        ("sets.intersects", [Value::List(other)]) => (count_in(list, other)? > 0).into(),
        ("sets.contains", [Value::List(other)]) => (count_in(list, other)? == other.len()).into(),
        ("sets.equivalent", [Value::List(other)]) => {
            (count_in(list, other)? == other.len() && count_in(other, list)? == list.len()).into()
        }
        ("first", []) => Value::optional(list.get(0).transpose()?),
        ("last", []) => Value::optional(list.get(list.len().wrapping_sub(1)).transpose()?),
        ("isSorted", []) => {
            let items = list.to_vec()?;
            items
                .is_sorted_by(|a, b| !a.compare(b).is_ok_and(Ordering::is_gt))
                .into()
        }
        ("min" | "max", []) => {
            let items = list.to_vec()?.into_iter();
            let order = |a: &Value<'a>, b: &Value<'a>| a.compare(b).unwrap_or(Ordering::Equal);
            let found = if call.name == "min" {
                items.min_by(order)
            } else {
                items.max_by(order)
            };
            found.ok_or_else(|| format!("an empty list has no `{}`", call.name))?
        }
        ("sum", []) => {
            let zero = match call.overloads[0].result {
                Type::Uint => Value::Uint(0),
                Type::Double => Value::Double(0.0),
                Type::Duration => Value::duration(chrono::Duration::zero()),
                _ => Value::Int(0),
            };
            let mut items = list.iter();
            let first = items.next().unwrap_or(Ok(zero))?;
            items.try_fold(first, |sum, item| arithmetic("_+_", &[sum, item?]))?
        }
        ("optional.unwrap" | "unwrapOpt", []) => (list.to_vec()?.into_iter())
            .filter_map(|item| match item {
                Value::Optional(value) => value.as_deref().cloned(),
                other => Some(other),
            })
            .collect(),
        ("slice", [Value::Int(start), Value::Int(end)]) => {
            let items = list.to_vec()?;
            let slice = items.get(*start as usize..*end as usize);
            Value::from_iter(slice.ok_or("the slice is out of range")?.iter().cloned())
        }
        ("reverse", []) => list.to_vec()?.into_iter().rev().collect(),
        ("sort", []) => {
            let items = list.to_vec()?.into_iter();
            sort(items.map(|it| (it.clone(), it)).collect())?
        }
        ("distinct", []) => {
            let mut kept = Vec::new();
            for (index, item) in list.to_vec()?.into_iter().enumerate() {
                kept.extend(list.find(&item, 0..index)?.is_none().then_some(item));
            }
            kept.into_iter().collect()
        }
        ("flatten", []) => flatten(list, 1)?.into_iter().collect(),
        ("flatten", [Value::Int(depth @ 0..)]) => flatten(list, *depth)?.into_iter().collect(),
        _ => standard(call.name, call.is_method, arguments)?,
    })
}

/// The first of each pair, in the order of the second.
pub(super) fn sort<'a>(mut pairs: Vec<(Value<'a>, Value<'a>)>) -> Outcome<Value<'a>> {
    // Sorting needs a total order, which keys of mixed types or NaN would break.
    for (_, key) in &pairs {
        if key.type_name() != pairs[0].1.type_name() || key.compare(key)?.is_ne() {
            return Err("the items have no common order".into());
        }
    }
    pairs.sort_by(|(_, a), (_, b)| a.compare(b).unwrap_or(Ordering::Equal));
    Ok(pairs.into_iter().map(|(item, _)| item).collect())
}

fn flatten<'a>(list: &List<'a>, depth: i64) -> Outcome<Vec<Value<'a>>> {
    let mut items = Vec::new();
    for item in list.iter() {
        match item? {
            Value::List(inner) if depth > 0 => items.extend(flatten(&inner, depth - 1)?),
            other => items.push(other),
        }
    }
    Ok(items)
}

fn is_zero(value: &Value<'_>) -> bool {
    match value {
        Value::Null => true,
        Value::List(_) | Value::Map(_) => value.size() == 0,
        _ => value
            .to_cel()
            .is_ok_and(|it| it.as_zeroer().is_some_and(|it| it.is_zero_value())),
    }
}

fn arithmetic<'a>(operator: &str, operands: &[Value<'a>]) -> Outcome<Value<'a>> {
    let left = operands[0].to_cel()?;
    let right = operands[operands.len() - 1].to_cel()?;
    let result = match operator {
        "-_" => left.as_negator().map(|it| it.negate().map(CowVal::Owned)),
        "_+_" => left.as_adder().map(|it| it.add(&*right)),
        "_-_" => left.as_subtractor().map(|it| it.sub(&*right)),
        "_*_" => left.as_multiplier().map(|it| it.mul(&*right)),
        "_/_" => left.as_divider().map(|it| it.div(&*right)),
        _ => left.as_modder().map(|it| it.modulo(&*right)),
    };
    Ok(Value::from_cel(
        &*result.ok_or_else(|| no_overload(operator, operands))??,
    ))
}

pub(super) fn standard<'a>(
    name: &str,
    is_method: bool,
    arguments: &[Value<'a>],
) -> Outcome<Value<'a>> {
    let converted = arguments.iter().map(|it| it.to_cel().map(CowVal::Owned));
    let converted: Vec<CowVal<'_, 'static>> = converted.collect::<Outcome<_>>()?;
    let function = STANDARD
        .function(name)
        .and_then(|it| it.find_overload(is_method, &converted));
    let function = function.ok_or_else(|| no_overload(name, arguments))?;
    Ok(Value::from_cel(&*function(converted)?))
}

fn no_overload(name: &str, arguments: &[Value<'_>]) -> String {
    let types: Vec<&str> = arguments.iter().map(Value::type_name).collect();
    format!(
        "`{}` does not take ({})",
        name.replace(['_', '@'], ""),
        types.join(", ")
    )
}
