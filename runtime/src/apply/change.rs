//! Predicts whether an apply would write. Start at [`would_change`].
//!
//! An apply does nothing exactly when it repeats what the manager owns, so the desired object is
//! compared with that and not with the live one.

use alloc::vec::Vec;

use serde::Serialize;

use super::owned::{Live, Owned, Parts};
use super::{NotLean, atomic};
use crate::descriptor::Shape;
use crate::document::{Document, Json, Layout, NodeId, SchemaCursor};

/// Whether applying `desired` as `manager` would change `live`, or who owns what in it.
///
/// Server defaults and other managers' fields and list items make no difference. A field that the
/// manager owns and `desired` drops does. `desired` is what you would give to `Patch::Apply`: an
/// object, a [`partial!`](crate::partial) or JSON.
///
/// When in doubt the answer is `true`, which costs one needless write: if `live` has lost its
/// `managedFields`, or a webhook rewrites a value that you set.
///
/// A built-in kind compares quantities by value. A custom resource stores what it is sent, so there
/// `9` and `"9"` differ, as do two spellings of a time. The answer is exact if `live` is a
/// [`Lossless`](crate::Lossless). A plain type has forgotten the spelling, so it is in doubt if the
/// manager owns a `Time` or `MicroTime`, a whole-number `Quantity`, a `ByteString` with padding, or
/// an atomic value in which an imported nullable field is `None`.
///
/// A plain type is trusted on all else. So the answer can be a wrong `false` if an atomic value has
/// a stored field that the type lacks, if a hand-written type respells a value or cannot tell its
/// `None` or default from absence, or if an integer is stored as `3.0000000000000004`.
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
pub fn would_change<L, D, M>(live: &L, desired: &D, manager: &str) -> bool
where
    L: Serialize + NotLean<M> + ?Sized,
    D: Serialize + ?Sized,
{
    differs(live, desired, manager, "")
}

/// As [`would_change`], for an apply to the `status` subresource. Only `status` is compared.
///
/// In a plain derived or hand-written kind, a `Condition`'s `lastTransitionTime` is taken to be
/// stored as the type writes it, so an unchanged status with conditions gives `false`.
pub fn would_change_status<L, D, M>(live: &L, desired: &D, manager: &str) -> bool
where
    L: Serialize + NotLean<M> + ?Sized,
    D: Serialize + ?Sized,
{
    differs(live, desired, manager, "status")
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

fn differs<L, D>(live: &L, desired: &D, manager: &str, subresource: &str) -> bool
where
    L: Serialize + ?Sized,
    D: Serialize + ?Sized,
{
    let mut document = Document::new();
    match (Live::of(live), document.capture_json(desired)) {
        (Ok(live), Ok(desired)) => !repeats_object(&live, document, desired, manager, subresource),
        _ => true,
    }
}

#[inline]
fn repeats_object(
    live: &Live,
    mut document: Document,
    desired: NodeId,
    manager: &str,
    subresource: &str,
) -> bool {
    let (live, layout) = (live.json(), Layout::of(live.json()));
    let Ok(owned) = Owned::root(live, &layout, manager, subresource) else {
        return false;
    };
    let Ok(Parts::Members(mut members)) = owned.parts() else {
        return false;
    };
    let applies_to = |name: &str| match subresource {
        "" => name != "status" || !has_status_subresource(&owned.live),
        _ => name == "status",
    };
    members.retain(|(name, _)| applies_to(name));

    // Takes out of `desired` what nobody can own, and what this apply would ignore.
    let object = document.get(desired);
    let metadata = object.get("metadata");
    let mut ignored = Vec::new();
    for member in metadata.parts() {
        let is_address = ADDRESS.contains(&member.name());
        if is_address && member != live.get("metadata").get(member.name()) {
            return false;
        } else if is_address || BOOKKEEPING.contains(&member.name()) {
            ignored.push(member.id);
        }
    }
    if ignored.len() == metadata.parts().count() {
        ignored.push(metadata.id);
    }
    for member in object.parts() {
        let is_type = matches!(member.name(), "apiVersion" | "kind");
        if is_type && member != live.get(member.name()) {
            return false;
        } else if is_type || !applies_to(member.name()) {
            ignored.push(member.id);
        }
    }
    for member in ignored {
        document.remove(member);
    }
    let desired = document.get(desired);
    desired.is_object() && repeats_members(&owned, &members, desired)
}

/// If so, an apply to the object itself ignores its `status`.
#[inline]
fn has_status_subresource(live: &SchemaCursor<'_>) -> bool {
    let mut entries = live.value.get("metadata").get("managedFields").parts();
    live.is_built_in() || entries.any(|entry| entry.get("subresource").as_str() == Some("status"))
}

#[inline]
fn matches_owned<'a>(owned: &Owned<'a>, desired: Json<'a>) -> bool {
    let live = &owned.live;
    match owned.parts() {
        _ if desired.is_absent() => false,
        Ok(Parts::Whole) => atomic::same(live, desired, owned.is_status),
        Ok(Parts::Nothing) => {
            desired.is_null_or_absent()
                || live.is_built_in() && live.value.is_null_or_absent() && desired.is_zero()
        }
        Ok(Parts::Members(members)) if desired.is_object() => {
            repeats_members(owned, &members, desired)
        }
        // `null` replaces an empty object, and leaves one that others have filled.
        Ok(Parts::Members(members)) if desired.is_null_or_absent() => {
            members.is_empty() && (!live.value.is_zero() || live.value.is_null_or_absent())
        }
        // An apply also puts the manager's items in its order.
        Ok(Parts::Items(items)) if desired.is_list() && desired.parts().count() == items.len() => {
            let mut pairs = items.iter().zip(desired.parts());
            pairs.all(|((_, item), desired)| matches_owned(item, desired))
        }
        _ => false,
    }
}

#[inline]
fn repeats_members<'a>(
    owned: &Owned<'a>,
    members: &[(&'a str, Owned<'a>)],
    desired: Json<'a>,
) -> bool {
    // Both are sorted by name.
    let mut members = members.iter().peekable();
    for desired in desired.parts() {
        let is_repeated = match members.next_if(|(name, _)| *name == desired.name()) {
            Some((_, member)) => matches_owned(member, desired),
            None => claims_nothing(&owned.live.member(desired.name()), desired),
        };
        if !is_repeated {
            return false;
        }
    }
    members.next().is_none()
}

/// Nobody owns a map list or set, only its items. So an empty one is as good as none.
#[inline]
fn claims_nothing<'a>(live: &SchemaCursor<'a>, desired: Json<'a>) -> bool {
    if desired.is_object() && !desired.is_zero() {
        let mut members = desired.parts();
        return !live.is_atomic()
            && members.all(|member| claims_nothing(&live.member(member.name()), member));
    }
    match live.shape() {
        _ if !desired.is_list() || !desired.is_zero() => false,
        Some(Shape::List(..)) if live.origin.is_some() => {
            !live.is_atomic() && (live.value.is_list() || live.is_built_in())
        }
        _ => live.value.is_list() && (live.is_split() || live.value.is_zero()),
    }
}
