//! Says where a value that came back differs from the one that went in.

use kubesmith_runtime::{Quantity, Time};
use serde::Deserialize;
use serde_json::Value;

/// What may differ between the two.
#[derive(Clone, Copy, PartialEq)]
pub enum Allow {
    Nothing,
    /// In a server's answer: a `null` may go or become an empty list, a list may gain its empty
    /// `items`, and its items and claim templates their `apiVersion` and `kind`. `1` may become `1.0`.
    ServerAnswer,
    /// In a CRD: null keywords, which a server reads as absent ones, and how a number is written.
    Crd,
    /// In a built-in object: nulls, how a number is written, and the `apiVersion` and `kind` of a
    /// nested resource.
    BuiltIn,
    /// In an imported object: nulls, a quantity that went in as a number, and how a number or an
    /// instant is written.
    Imported,
}

/// Fails with the first difference and its place.
pub fn compare(given: &Value, returned: &Value, allow: Allow) -> Result<(), String> {
    compare_at(given, returned, allow, "")
}

fn compare_at(given: &Value, returned: &Value, allow: Allow, at: &str) -> Result<(), String> {
    match (given, returned) {
        (Value::Object(left), Value::Object(right)) => {
            let is_nested_resource = !at.is_empty() && left.contains_key("metadata");
            let gained = right.keys().filter(|name| !left.contains_key(*name));
            for name in left.keys().chain(gained) {
                let is_type_meta = is_nested_resource && (name == "apiVersion" || name == "kind");
                let inner = format!("{at}/{name}");
                match (left.get(name), right.get(name)) {
                    _ if is_type_meta && allow == Allow::BuiltIn => {}
                    (Some(Value::Null), None) if allow == Allow::Crd && !is_data(at) => {}
                    (Some(Value::Null), None) if !matches!(allow, Allow::Nothing | Allow::Crd) => {}
                    (left, right)
                        if allow == Allow::ServerAnswer && is_implied(&inner, left, right) => {}
                    (Some(left), Some(right)) => compare_at(left, right, allow, &inner)?,
                    (Some(_), None) => return Err(format!("{inner} was lost")),
                    (None, _) => return Err(format!("{inner} was added")),
                }
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                compare_at(left, right, allow, &format!("{at}/{index}"))?;
            }
        }
        _ if given == returned || is_respelled(given, returned, allow) => {}
        _ => {
            let (given, returned) = (given.to_string(), returned.to_string());
            return Err(format!(
                "{at} was {given:.200} and came back as {returned:.200}"
            ));
        }
    }
    Ok(())
}

/// Whether the member that came back only spells out what a server's answer left implied.
fn is_implied(at: &str, given: Option<&Value>, returned: Option<&Value>) -> bool {
    let steps: Vec<&str> = at.split('/').collect();
    match (&steps[..], given, returned) {
        (_, Some(Value::Null), Some(Value::Array(items)))
        | (["", "items"], None, Some(Value::Array(items))) => items.is_empty(),
        (["", "items", _, "apiVersion" | "kind"], None, _) => true,
        ([.., "volumeClaimTemplates", _, "apiVersion" | "kind"], None, _) => true,
        _ => false,
    }
}

/// Whether two scalars are one value, written in two ways that `allow` lets pass.
fn is_respelled(given: &Value, returned: &Value, allow: Allow) -> bool {
    match (given, returned, allow) {
        (_, _, Allow::Nothing) => false,
        // Go writes its zero time as `null`, and reads both.
        (Value::Null, _, Allow::BuiltIn) => returned == "0001-01-01T00:00:00Z",
        (Value::Number(left), Value::Number(right), _) => {
            (left.is_f64() || right.is_f64()) && left.as_f64() == right.as_f64()
        }
        (Value::Number(number), Value::String(text), Allow::Imported) => {
            Quantity(number.to_string()) == Quantity(text.clone())
        }
        (Value::String(_), Value::String(_), Allow::Imported) => {
            let instant = |text: &Value| Time::deserialize(text).ok();
            instant(given).is_some_and(|given| Some(given) == instant(returned))
        }
        _ => false,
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
    fn in_an_answer_only_nulls_and_type_meta_may_differ() {
        let before = json!({ "items": [{ "time": null, "rules": null, "port": 80 }] });
        let verdict =
            |item: Value| compare(&before, &json!({ "items": [item] }), Allow::ServerAnswer);
        assert_eq!(
            verdict(json!({ "kind": "A", "rules": [], "port": 80 })),
            Ok(())
        );
        assert_eq!(verdict(json!({})), Err("/items/0/port was lost".into()));
        assert_eq!(
            verdict(json!({ "port": 80, "a": 0 })),
            Err("/items/0/a was added".into())
        );
        assert!(verdict(json!({ "port": "80" })).is_err());
        assert!(verdict(json!({ "port": 80, "time": "1970-01-01T00:00:00Z" })).is_err());
        assert!(compare(&json!({ "a": null }), &json!({}), Allow::Nothing).is_err());
    }

    #[test]
    fn a_crd_may_lose_a_null_keyword_but_no_null_inside_a_default() {
        let is_same =
            |given: Value, returned: Value| compare(&given, &returned, Allow::Crd).is_ok();
        assert!(is_same(json!({ "default": null }), json!({})));
        assert!(!is_same(
            json!({ "default": { "a": null } }),
            json!({ "default": {} })
        ));
    }

    #[test]
    fn an_imported_time_may_change_its_form_but_not_its_instant() {
        let given = json!("2020-01-01T02:00:00.5+02:00");
        let is_same = |text: &str| compare(&given, &json!(text), Allow::Imported).is_ok();
        assert!(is_same("2020-01-01T00:00:00.500000Z"));
        assert!(!is_same("2020-01-01T00:00:00Z") && !is_same("soon"));
    }

    #[test]
    fn names_what_was_lost_added_or_changed() {
        let given = json!({ "a": [{ "b": 1 }], "gone": null });
        let differ = |returned: Value| compare(&given, &returned, Allow::BuiltIn);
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
