//! Says where a value that came back differs from the one that went in.

use kubesmith_runtime::Quantity;
use serde_json::Value;

/// What may differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Leeway {
    /// Only how a number is written.
    None,
    /// Also nulls, and the `apiVersion` and `kind` of a nested resource.
    BuiltIn,
    /// Also nulls, and a quantity that went in as a number.
    Imported,
}

/// The first difference, with its place.
pub fn compare(given: &Value, returned: &Value, leeway: Leeway) -> Result<(), String> {
    compare_at(given, returned, leeway, "")
}

fn compare_at(given: &Value, returned: &Value, leeway: Leeway, at: &str) -> Result<(), String> {
    let is_same = match (given, returned) {
        (Value::Object(left), Value::Object(right)) => {
            let is_nested_resource = !at.is_empty() && left.contains_key("metadata");
            for name in left
                .keys()
                .chain(right.keys().filter(|name| !left.contains_key(*name)))
            {
                let is_type_meta = is_nested_resource && (name == "apiVersion" || name == "kind");
                match (left.get(name), right.get(name)) {
                    _ if is_type_meta && leeway == Leeway::BuiltIn => {}
                    (Some(Value::Null), None) if leeway != Leeway::None => {}
                    (Some(left), Some(right)) => {
                        compare_at(left, right, leeway, &format!("{at}/{name}"))?
                    }
                    (Some(_), None) => return Err(format!("{at}/{name} was lost")),
                    (None, _) => return Err(format!("{at}/{name} was added")),
                }
            }
            true
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                compare_at(left, right, leeway, &format!("{at}/{index}"))?;
            }
            true
        }
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Number(number), Value::String(text)) if leeway == Leeway::Imported => {
            Quantity(number.to_string()) == Quantity(text.clone())
        }
        _ => given == returned,
    };
    if is_same {
        Ok(())
    } else {
        Err(format!("{at} was {given} and came back as {returned}"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_what_was_lost_added_or_changed() {
        let given = json!({ "a": [{ "b": 1 }], "gone": null });
        let differ = |returned: Value| compare(&given, &returned, Leeway::BuiltIn);
        assert_eq!(differ(json!({ "a": [{ "b": 1.0 }] })), Ok(()));
        assert_eq!(differ(json!({ "a": [{}] })), Err("/a/0/b was lost".into()));
        assert_eq!(
            differ(json!({ "a": [{ "b": 1 }], "c": 2 })),
            Err("/c was added".into())
        );
        assert_eq!(
            differ(json!({ "a": [{ "b": "1" }] })),
            Err("/a/0/b was 1 and came back as \"1\"".into())
        );
    }
}
