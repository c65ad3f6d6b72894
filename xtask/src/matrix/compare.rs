//! Compares what went in with what came out, and names the first place where they differ.

use anyhow::{Result, bail};
use serde_json::Value;

/// Fails unless the two are equal.
pub(super) fn unchanged(before: &Value, after: &Value) -> Result<()> {
    compare(before, after, &|_, _, _| false, "")
}

/// Fails unless the two mean the same to a server. A `null` may go or become an empty list, the
/// items of a list may gain `apiVersion` and `kind`, and claim templates may lose theirs.
pub(super) fn nothing_lost(before: &Value, after: &Value) -> Result<()> {
    compare(before, after, &is_harmless, "")
}

fn is_harmless(at: &str, before: Option<&Value>, after: Option<&Value>) -> bool {
    let steps: Vec<&str> = at.split('/').collect();
    match (&steps[..], before, after) {
        (_, Some(Value::Null), None) => true,
        (_, Some(Value::Null), Some(Value::Array(items))) => items.is_empty(),
        // Some list kinds leave out their items when there are none.
        (["", "items"], None, Some(Value::Array(items))) => items.is_empty(),
        (["", "items", _, "apiVersion" | "kind"], None, _) => true,
        ([.., "volumeClaimTemplates", _, "apiVersion" | "kind"], _, None) => true,
        _ => false,
    }
}

/// Whether the member at this pointer may change from one value, or absence, to the other.
type Allowance = dyn Fn(&str, Option<&Value>, Option<&Value>) -> bool;

fn compare(before: &Value, after: &Value, allows: &Allowance, at: &str) -> Result<()> {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            let gained = after.keys().filter(|key| !before.contains_key(*key));
            for key in before.keys().chain(gained) {
                let at = format!("{at}/{key}");
                match (before.get(key), after.get(key)) {
                    (old, new) if allows(&at, old, new) => {}
                    (Some(old), Some(new)) => compare(old, new, allows, &at)?,
                    (Some(_), None) => bail!("{at} was lost"),
                    (None, _) => bail!("{at} was added"),
                }
            }
        }
        (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
            for (index, (old, new)) in before.iter().zip(after).enumerate() {
                compare(old, new, allows, &format!("{at}/{index}"))?;
            }
        }
        _ if before == after => {}
        _ => bail!(
            "{at} changed from {:.200} to {:.200}",
            before.to_string(),
            after.to_string()
        ),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_nulls_and_type_meta_may_differ() {
        let before = json!({ "items": [{ "time": null, "rules": null, "port": 80 }] });
        let verdict = |item: Value| {
            nothing_lost(&before, &json!({ "items": [item] })).map_err(|it| it.to_string())
        };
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
        assert!(unchanged(&json!({ "a": null }), &json!({})).is_err());
    }
}
