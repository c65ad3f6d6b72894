//! Says where a value that came back differs from the one that went in.

use kubesmith_runtime::{Quantity, Time};
use serde::Deserialize;
use serde_json::Value;

/// What may differ, besides how a number is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Leeway {
    /// Null keywords of a CRD, which a server reads as absent ones.
    Crd,
    /// Nulls, and the `apiVersion` and `kind` of a nested resource.
    BuiltIn,
    /// Nulls, a quantity that went in as a number, and how an instant is written.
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
                    (Some(Value::Null), None) if leeway != Leeway::Crd || !is_data(at) => {}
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
        (Value::String(_), Value::String(_)) if leeway == Leeway::Imported && given != returned => {
            let instant = |text: &Value| Time::deserialize(text).ok();
            instant(given).is_some_and(|given| Some(given) == instant(returned))
        }
        _ => given == returned,
    };
    if is_same {
        Ok(())
    } else {
        Err(format!("{at} was {given} and came back as {returned}"))
    }
}

/// Whether a place in a CRD may lie in a value that the schema quotes.
fn is_data(at: &str) -> bool {
    at.split('/')
        .any(|step| matches!(step, "default" | "enum" | "example"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_crd_may_lose_a_null_keyword_but_no_null_inside_a_default() {
        let is_same =
            |given: Value, returned: Value| compare(&given, &returned, Leeway::Crd).is_ok();
        assert!(is_same(json!({ "default": null }), json!({})));
        assert!(!is_same(
            json!({ "default": { "a": null } }),
            json!({ "default": {} })
        ));
    }

    #[test]
    fn an_imported_time_may_change_its_form_but_not_its_instant() {
        let given = json!("2020-01-01T02:00:00.5+02:00");
        let is_same = |text: &str| compare(&given, &json!(text), Leeway::Imported).is_ok();
        assert!(is_same("2020-01-01T00:00:00.500000Z"));
        assert!(!is_same("2020-01-01T00:00:00Z") && !is_same("soon"));
    }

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
