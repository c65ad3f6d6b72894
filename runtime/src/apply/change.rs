//! Predicts whether an apply would write. Start at [`would_change`].
//!
//! An apply does nothing exactly when it repeats what the manager owns, so the desired object is
//! compared with that and not with the live one.

use serde::Serialize;
use serde_json::Value;

use super::atomic;
use super::owned::{Owned, Parts};
use crate::descriptor::Shape;
use crate::guide::{Guide, Survey, is_zero, managed_fields};
use crate::index::Index;

/// Whether applying `desired` as `manager` would change `live`, or who owns what in it.
///
/// Server defaults, other managers' fields and list items, and the spelling of quantities make no
/// difference. A field that the manager owns and `desired` drops does. `desired` is what you would
/// give to `Patch::Apply`: an object, a [`Partial`](crate::Partial) or JSON.
///
/// When in doubt the answer is `true`, which costs one needless write: if `live` has lost its
/// `managedFields`, say, or a webhook rewrites a value that you set.
///
/// ```
/// use k8s_openapi::api::core::v1::ConfigMap;
/// use k8s_openapi::kubesmith::would_change;
/// use serde_json::json;
///
/// let live: ConfigMap = serde_json::from_value(json!({
///     "metadata": { "managedFields": [
///         { "manager": "me", "operation": "Apply", "fieldsV1": { "f:data": { "f:mine": {} } } },
///     ] },
///     "data": { "mine": "1", "theirs": "2" },
/// }))?;
/// let mut desired = ConfigMap { data: Some([("mine".into(), "1".into())].into()), ..Default::default() };
/// assert!(!would_change(&live, &desired, "me"));
/// desired.data = None;
/// assert!(would_change(&live, &desired, "me"), "that would remove the key");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn would_change<L, D>(live: &L, desired: &D, manager: &str) -> bool
where
    L: Serialize + ?Sized,
    D: Serialize + ?Sized,
{
    differs(Survey::of(live), serde_json::to_value(desired), manager, "")
}

/// As [`would_change`], for an apply to the `status` subresource. Only `status` is compared.
pub fn would_change_status<L, D>(live: &L, desired: &D, manager: &str) -> bool
where
    L: Serialize + ?Sized,
    D: Serialize + ?Sized,
{
    differs(
        Survey::of(live),
        serde_json::to_value(desired),
        manager,
        "status",
    )
}

/// Metadata that says which object is meant. Nobody owns it.
const ADDRESS: [&str; 3] = ["name", "namespace", "uid"];
/// Metadata that the server keeps. Nobody owns that either.
const BOOKKEEPING: [&str; 5] = [
    "creationTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
];

#[inline]
fn differs(
    live: serde_json::Result<Survey>,
    desired: serde_json::Result<Value>,
    manager: &str,
    subresource: &str,
) -> bool {
    let (Ok(mut live), Ok(Value::Object(mut desired))) = (live, desired) else {
        return true;
    };
    let Ok(owned) = Owned::root(&mut live, manager, subresource) else {
        return true;
    };
    let Ok(Parts::Members(mut members)) = owned.parts() else {
        return true;
    };

    for name in ["apiVersion", "kind"] {
        if matches!(desired.remove(name), Some(value) if value != owned.live[name]) {
            return true;
        }
    }
    if let Some(Value::Object(metadata)) = desired.get_mut("metadata") {
        for name in ADDRESS {
            if matches!(metadata.remove(name), Some(value) if value != owned.live["metadata"][name])
            {
                return true;
            }
        }
        for name in BOOKKEEPING {
            metadata.remove(name);
        }
        if metadata.is_empty() {
            desired.remove("metadata");
        }
    }

    if !subresource.is_empty() {
        desired.retain(|name, _| name == "status");
        members.retain(|(name, _)| *name == "status");
    } else if has_status_subresource(&owned) {
        desired.remove("status");
        members.retain(|(name, _)| *name != "status");
    }
    !repeats_members(&owned, &members, &Value::Object(desired))
}

/// If so, an apply to the object itself ignores its `status`.
#[inline]
fn has_status_subresource(owned: &Owned<'_>) -> bool {
    owned.guide.is_built_in()
        || managed_fields(owned.live)
            .iter()
            .any(|entry| entry["subresource"] == "status")
}

#[inline]
fn repeats(owned: &Owned<'_>, desired: &Value) -> bool {
    match (owned.parts(), desired) {
        (Ok(Parts::Whole), _) => atomic::same(owned.live, desired, &owned.guide),
        (Ok(Parts::Nothing), Value::Null) => true,
        (Ok(Parts::Nothing), _) => {
            owned.guide.is_built_in() && owned.live.is_null() && is_zero(desired)
        }
        (Ok(Parts::Members(members)), Value::Null | Value::Object(_)) => {
            repeats_members(owned, &members, desired)
        }
        // An apply also puts the manager's items in its order.
        (Ok(Parts::Items(items)), Value::Array(desired)) if items.len() == desired.len() => items
            .iter()
            .zip(desired)
            .all(|(item, desired)| repeats(item, desired)),
        _ => false,
    }
}

#[inline]
fn repeats_members(owned: &Owned<'_>, members: &[(&str, Owned<'_>)], desired: &Value) -> bool {
    let mut repeated = Index::default();
    for (position, (name, member)) in members.iter().enumerate() {
        if !matches!(desired.get(name), Some(desired) if repeats(member, desired)) {
            return false;
        }
        repeated.push((*name).into(), position);
    }
    for (name, value) in desired.as_object().into_iter().flatten() {
        if repeated.peek(name).is_none()
            && !claims_nothing(value, &owned.live[name.as_str()], &owned.guide.member(name))
        {
            return false;
        }
    }
    true
}

/// Nobody owns a map list or set, only its items. So an empty one is as good as none.
#[inline]
fn claims_nothing(desired: &Value, live: &Value, guide: &Guide<'_>) -> bool {
    match desired {
        Value::Array(items) if items.is_empty() => match guide.shape {
            Some(Shape::List(..)) if guide.origin.is_some() => {
                !guide.is_atomic() && (live.is_array() || guide.is_built_in())
            }
            _ => live.is_array() && (guide.is_split() || live == desired),
        },
        Value::Object(members) if !members.is_empty() && !guide.is_atomic() => members
            .iter()
            .all(|(name, value)| claims_nothing(value, &live[name.as_str()], &guide.member(name))),
        _ => false,
    }
}
