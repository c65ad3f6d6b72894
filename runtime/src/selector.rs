//! Label selectors: whether one [`matches()`] some labels, and its [`query`] string.
//!
//! Both take a `LabelSelector`, or an imported struct of that shape. An empty selector selects
//! everything. What a selector field of `None` means depends on the API, so that is left to you.
//!
//! ```
//! use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
//! use k8s_openapi::kubesmith::selector;
//!
//! let web: LabelSelector = serde_json::from_value(serde_json::json!({
//!     "matchLabels": { "app": "web" },
//!     "matchExpressions": [{ "key": "track", "operator": "NotIn", "values": ["canary"] }],
//! }))?;
//! assert!(selector::matches(&web, &[("app".into(), "web".into())].into())?);
//! assert_eq!(selector::query(&web)?, "app=web,track notin (canary)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use core::fmt;

use crate::view::{AnyRecord, View};

/// Whether the labels meet all of the selector's requirements.
#[inline]
pub fn matches(
    selector: &dyn AnyRecord,
    labels: &BTreeMap<String, String>,
) -> Result<bool, SelectorError> {
    let mut all_met = true;
    for requirement in requirements(selector)? {
        let label = labels.get(requirement.key);
        let listed = matches!(label, Some(label) if requirement.values.contains(&label.as_str()));
        all_met &= match requirement.operator {
            Operator::Equals | Operator::In => listed,
            Operator::NotIn => !listed,
            Operator::Exists => label.is_some(),
            Operator::DoesNotExist => label.is_none(),
        };
    }
    Ok(all_met)
}

/// The selector as the value of a `labelSelector` parameter, not yet escaped for a URL.
#[inline]
pub fn query(selector: &dyn AnyRecord) -> Result<String, SelectorError> {
    let mut query = String::new();
    for requirement in requirements(selector)? {
        if !query.is_empty() {
            query.push(',');
        }
        let (key, values) = (requirement.key, requirement.values.join(","));
        query += &match requirement.operator {
            Operator::Equals => format!("{key}={values}"),
            Operator::In => format!("{key} in ({values})"),
            Operator::NotIn => format!("{key} notin ({values})"),
            Operator::Exists => key.into(),
            Operator::DoesNotExist => format!("!{key}"),
        };
    }
    Ok(query)
}

/// A selector that an API server would refuse.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectorError(String);

impl fmt::Display for SelectorError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "invalid label selector: {}", self.0)
    }
}

impl core::error::Error for SelectorError {}

struct Requirement<'a> {
    key: &'a str,
    operator: Operator,
    values: Vec<&'a str>,
}

enum Operator {
    Equals,
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

#[inline]
fn requirements(selector: &dyn AnyRecord) -> Result<Vec<Requirement<'_>>, SelectorError> {
    let descriptor = selector.descriptor();
    if descriptor.field("matchLabels").is_none() && descriptor.field("matchExpressions").is_none() {
        let cause = "has neither matchLabels nor matchExpressions";
        return Err(SelectorError(format!("{} {cause}", descriptor.name)));
    }
    let mut requirements = Vec::new();
    if let View::Map(labels) = selector.get("matchLabels") {
        labels.members(&mut |key, value| {
            requirements.push(Requirement {
                key,
                operator: Operator::Equals,
                values: vec![text(value)],
            });
        });
    }
    if let View::List(expressions) = selector.get("matchExpressions") {
        for index in 0..expressions.count() {
            if let View::Record(expression) = expressions.item(index) {
                requirements.push(read_expression(expression)?);
            }
        }
    }
    // Unchecked, a value such as `a,b` would add a requirement to the query.
    for Requirement { key, values, .. } in &requirements {
        if !is_key(key) {
            return Err(SelectorError(format!("{key:?} is not a label key")));
        }
        for value in values {
            if !value.is_empty() && !is_name(value) {
                return Err(SelectorError(format!("{value:?} is not a label value")));
            }
        }
    }
    Ok(requirements)
}

#[inline]
fn read_expression(expression: &dyn AnyRecord) -> Result<Requirement<'_>, SelectorError> {
    let key = text(expression.get("key"));
    let mut values = Vec::new();
    if let View::List(list) = expression.get("values") {
        for index in 0..list.count() {
            values.push(text(list.item(index)));
        }
    }
    let name = text(expression.get("operator"));
    let error = |cause: &str| SelectorError(format!("the operator {name:?} on {key:?} {cause}"));
    let operator = match (name, values.is_empty()) {
        ("In", false) => Operator::In,
        ("NotIn", false) => Operator::NotIn,
        ("Exists", true) => Operator::Exists,
        ("DoesNotExist", true) => Operator::DoesNotExist,
        ("In" | "NotIn", true) => return Err(error("needs values")),
        ("Exists" | "DoesNotExist", false) => return Err(error("takes no values")),
        _ => return Err(error("is none of In, NotIn, Exists and DoesNotExist")),
    };
    Ok(Requirement {
        key,
        operator,
        values,
    })
}

#[inline]
fn text(view: View<'_>) -> &str {
    match view {
        View::Str(text) => text,
        _ => "",
    }
}

/// A name, with or without a DNS subdomain and a slash before it.
#[inline]
fn is_key(key: &str) -> bool {
    let Some((prefix, name)) = key.split_once('/') else {
        return is_name(key);
    };
    let mut valid = is_name(name) && prefix.len() <= 253;
    for part in prefix.split('.') {
        valid &= is_word(part, b"-") && part == part.to_ascii_lowercase();
    }
    valid
}

#[inline]
fn is_name(name: &str) -> bool {
    name.len() <= 63 && is_word(name, b"-_.")
}

/// Letters and digits, with `joiners` only between them.
#[inline]
fn is_word(word: &str, joiners: &[u8]) -> bool {
    let mut valid = !word.is_empty();
    for (index, byte) in word.bytes().enumerate() {
        let inside = index > 0 && index + 1 < word.len();
        valid &= byte.is_ascii_alphanumeric() || (inside && joiners.contains(&byte));
    }
    valid
}
