//! Compares a desired atomic value with the live one. Start at [`same`].
//!
//! A manager owns such a value whole, defaults included. A member that only the live value has
//! may be a default, or something that the manager now wants gone, so defaults must be known.

use alloc::string::ToString;

use crate::Quantity;
use crate::descriptor::Shape;
use crate::document::{Document, Json, SchemaCursor};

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
pub(super) fn same<'a>(live: &SchemaCursor<'a>, desired: Json<'a>) -> bool {
    if live.value.is_object() && desired.is_object() {
        for name in live.value.parts().map(Json::name) {
            let member = live.member(name);
            let is_same = match desired.get(name) {
                desired if !desired.is_absent() => same(&member, desired),
                _ => is_implied(live, name, member.value) || is_default(&member),
            };
            if !is_same {
                return false;
            }
        }
        let mut added = desired
            .parts()
            .filter(|it| live.value.get(it.name()).is_absent());
        added.all(|member| is_implied(live, member.name(), member))
    } else if live.value.is_list() && desired.is_list() {
        let mut pairs = live.value.parts().zip(desired.parts());
        live.value.parts().count() == desired.parts().count()
            && pairs.all(|(item, desired)| same(&live.item(item), desired))
    } else if !matches!(live.shape(), Some(Shape::Quantity)) {
        same_scalar(live.value, desired)
    } else if live.is_built_in() {
        quantity(live.value) == quantity(desired)
    } else {
        // A `Quantity` holds the number 9 as "9", so a plain type cannot say which one is stored.
        let may_be_a_number = live
            .value
            .as_str()
            .is_some_and(|text| text.parse::<i64>().is_ok());
        (live.is_lossless || !may_be_a_number) && same_scalar(live.value, desired)
    }
}

#[inline]
fn same_scalar(live: Json<'_>, desired: Json<'_>) -> bool {
    match (live.as_number(), desired.as_number()) {
        (Some(live), Some(desired)) if live.is_f64() || desired.is_f64() => {
            live.as_f64() == desired.as_f64()
        }
        _ => live == desired,
    }
}

/// Whether a struct with this member means the same as one without.
#[inline]
fn is_implied<'a>(parent: &SchemaCursor<'a>, name: &'a str, value: Json<'_>) -> bool {
    let Some(record) = parent.record().filter(|_| parent.is_built_in()) else {
        // A hand-written type may write `None` as `null`, whichever the server holds.
        let is_hand_written = parent.node.is_none() && parent.origin.is_none();
        return is_hand_written && !parent.is_lossless && value.is_null_or_absent();
    };
    match parent.member(name).shape() {
        _ if value.is_null_or_absent() => true,
        Some(Shape::List(..) | Shape::Map(_)) => value.is_zero(),
        _ => IMPLIED.contains(&(record.rust_name, name, &value.to_value().to_string())),
    }
}

/// Whether the live value is the default that an imported schema gives.
#[inline]
fn is_default(live: &SchemaCursor<'_>) -> bool {
    let Some(default) = live.node.and_then(|node| node.default_value()) else {
        return false;
    };
    let mut document = Document::new();
    matches!(document.read(default.to_json()), Ok(default) if same(live, document.get(default)))
}

#[inline]
fn quantity(value: Json<'_>) -> Option<Quantity> {
    let number = || value.as_number().map(ToString::to_string);
    value.as_str().map(Into::into).or_else(number).map(Quantity)
}
