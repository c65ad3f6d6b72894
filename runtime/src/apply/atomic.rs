//! Compares a desired atomic value with the live one. Start at [`same`].
//!
//! A manager owns such a value whole, defaults included. A member that only the live value has
//! may be a default, or something that the manager now wants gone, so defaults must be known.

use alloc::string::ToString;

use serde_json::Value;

use crate::Quantity;
use crate::descriptor::Shape;
use crate::guide::{Guide, is_zero};

/// What the fields of atomic built-in values are when left out: Rust type, field, JSON. The
/// published spec has no defaults. A row missing here costs a needless write and nothing else.
const IMPLIED: &[(&str, &str, &str)] = &[
    ("DeviceRequest", "allocationMode", r#""ExactCount""#),
    ("DeviceRequest", "count", "1"),
    ("EndpointPort", "name", r#""""#),
    ("EndpointPort", "protocol", r#""TCP""#),
    ("ExactDeviceRequest", "allocationMode", r#""ExactCount""#),
    ("ExactDeviceRequest", "count", "1"),
    ("MatchResources", "matchPolicy", r#""Equivalent""#),
    ("MatchResources", "namespaceSelector", "{}"),
    ("MatchResources", "objectSelector", "{}"),
    ("NamedRuleWithOperations", "scope", r#""*""#),
    ("NetworkPolicyPort", "protocol", r#""TCP""#),
    ("ObjectFieldSelector", "apiVersion", r#""v1""#),
    ("PersistentVolumeClaim", "apiVersion", r#""v1""#),
    (
        "PersistentVolumeClaim",
        "kind",
        r#""PersistentVolumeClaim""#,
    ),
    ("PersistentVolumeClaim", "status", r#"{"phase":"Pending"}"#),
    ("PersistentVolumeClaimSpec", "volumeMode", r#""Filesystem""#),
    (
        "PodFailurePolicyOnPodConditionsPattern",
        "status",
        r#""True""#,
    ),
    ("ResourceFieldSelector", "divisor", r#""0""#),
    ("RoleRef", "apiGroup", r#""rbac.authorization.k8s.io""#),
    ("RuleWithOperations", "scope", r#""*""#),
    ("ServiceAccountTokenProjection", "expirationSeconds", "3600"),
    ("Subject", "apiGroup", r#""""#),
    ("Subject", "apiGroup", r#""rbac.authorization.k8s.io""#),
    ("Toleration", "effect", r#""""#),
    ("Toleration", "key", r#""""#),
    ("Toleration", "value", r#""""#),
];

/// Whether the server, given `desired`, would store `live`.
#[inline]
pub(super) fn same(live: &Value, desired: &Value, guide: &Guide<'_>) -> bool {
    match (live, desired) {
        (Value::Object(live), Value::Object(desired)) => {
            for (name, live) in live {
                let member = guide.member(name);
                let same = match desired.get(name) {
                    Some(desired) => same(live, desired, &member),
                    None => is_implied(guide, name, live) || is_default(live, &member),
                };
                if !same {
                    return false;
                }
            }
            desired
                .iter()
                .all(|(name, desired)| live.contains_key(name) || is_implied(guide, name, desired))
        }
        (Value::Array(live), Value::Array(desired)) if live.len() == desired.len() => {
            let mut pairs = live.iter().zip(desired).enumerate();
            pairs.all(|(position, (live, desired))| same(live, desired, &guide.item(position)))
        }
        _ if matches!(guide.shape, Some(Shape::Quantity)) => quantity(live) == quantity(desired),
        (Value::Number(live), Value::Number(desired)) if live.is_f64() || desired.is_f64() => {
            live.as_f64() == desired.as_f64()
        }
        _ => live == desired,
    }
}

/// Whether a struct with this member means the same as one without.
#[inline]
fn is_implied(parent: &Guide<'_>, name: &str, value: &Value) -> bool {
    if parent.is_hand_written(name) && parent.origin.is_none() {
        // A hand-written type may write `None` as `null`, whichever the server holds.
        return value.is_null();
    }
    let Some(record) = parent.record().filter(|_| parent.is_built_in()) else {
        return false;
    };
    match parent.member(name).shape {
        _ if value.is_null() => true,
        Some(Shape::List(..) | Shape::Map(_)) => is_zero(value),
        _ => IMPLIED.contains(&(record.rust_name, name, &value.to_string())),
    }
}

/// Whether this is the default that an imported schema gives.
#[inline]
fn is_default(live: &Value, guide: &Guide<'_>) -> bool {
    let default = guide.node.and_then(|node| node.default_value());
    default.is_some_and(|default| same(live, &default.to_json(), guide))
}

#[inline]
fn quantity(value: &Value) -> Quantity {
    match value {
        Value::String(text) => Quantity(text.clone()),
        number => Quantity(number.to_string()),
    }
}
