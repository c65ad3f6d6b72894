//! Makes sure that a schema's bounds, default and enum have the JSON types that a CRD demands.

use std::mem::take;

use kubesmith_validate::Problem;
use serde_json::{Number, Value};

use super::normalize::scalar_type;
use super::parse::invalid_keyword;
use super::{JsonType, Schema};

/// Reports each value of a wrong type, and converts it if it is only quoted wrongly, as `"1000"` is.
pub(super) fn check(schema: &mut Schema, problems: &mut Vec<Problem>) {
    let mut exclusive = Vec::new();
    for (keyword, value) in take(&mut schema.constraints.verbatim) {
        let is_exclusive = keyword.starts_with("exclusive");
        let is_flag = is_exclusive || keyword.starts_with("x-");
        let means_absent =
            (is_flag && value == false) || value == "" || value == Value::Array(Vec::new());
        if !(means_absent || (is_exclusive && value.is_number())) {
            problems.push(invalid_keyword(&schema.at, &keyword, &value));
        }
        match unquoted(&value).unwrap_or(value) {
            Value::Number(bound) if is_exclusive => exclusive.push((keyword, bound)),
            value => schema.constraints.set(keyword, value),
        }
    }
    schema.constraints.verbatim.clear();
    for (keyword, bound) in exclusive {
        set_exclusive(schema, &keyword, bound);
    }

    let Some(json_type) = schema.json_type.filter(|_| !schema.int_or_string) else {
        return;
    };
    let mut convert = |keyword: &str, value: Value| {
        // Generators give any object or reference the default `{}`, and a quirk drops that.
        let is_placeholder = value.as_object().is_some_and(|members| members.is_empty());
        if value.is_null() || is_placeholder || is_of(&value, json_type) {
            return Some(value);
        }
        let cause = format!("a value in `{keyword}` is not of type {}", json_type.name());
        let hint = "mend its quotes, as is done here where that helps; otherwise it is left out";
        problems.push(Problem::new(&schema.at.child(keyword), cause, hint));
        match json_type {
            // The text of a fraction is lost: `1.10` has become `1.1`.
            JsonType::String => {
                (scalar_type(&value)? != JsonType::Number).then(|| value.to_string().into())
            }
            _ => unquoted(&value).filter(|value| is_of(value, json_type)),
        }
    };
    let constraints = &mut schema.constraints;
    constraints.default = (constraints.default.take()).and_then(|value| convert("default", value));
    let values = take(&mut constraints.enum_).into_iter();
    let values: Vec<_> = values.map(|value| convert("enum", value)).collect();
    // Without one of its values, the enum would refuse what the document allows.
    constraints.enum_ = Option::from_iter(values).unwrap_or_default();
}

/// JSON Schema gives an exclusive bound as a number, and a CRD as a flag beside the bound.
fn set_exclusive(schema: &mut Schema, keyword: &str, bound: Number) {
    let all = &mut schema.constraints;
    let (inclusive, flag, sign) = match keyword {
        "exclusiveMinimum" => (&mut all.minimum, &mut all.exclusive_minimum, 1.0),
        _ => (&mut all.maximum, &mut all.exclusive_maximum, -1.0),
    };
    let tightness = |bound: &Number| bound.as_f64().map(|bound| bound * sign);
    if tightness(&bound) >= inclusive.as_ref().and_then(tightness) {
        (*inclusive, *flag) = (Some(bound), true);
    }
}

/// The number or boolean that a string spells.
fn unquoted(value: &Value) -> Option<Value> {
    let parsed: Value = serde_json::from_str(value.as_str()?).ok()?;
    (parsed.is_number() || parsed.is_boolean()).then_some(parsed)
}

fn is_of(value: &Value, json_type: JsonType) -> bool {
    match json_type {
        JsonType::Array => value.is_array(),
        JsonType::Boolean => value.is_boolean(),
        JsonType::Integer => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        JsonType::Number => value.is_number(),
        JsonType::Object => value.is_object(),
        JsonType::String => value.is_string(),
    }
}
