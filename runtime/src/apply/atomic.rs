//! Compares a desired atomic value with the live one. Start at [`same`].
//!
//! A manager owns such a value whole, defaults included. A member that only the live value has
//! may be a default, or something that the manager now wants gone, so defaults must be known.

use alloc::string::ToString;

use crate::Quantity;
use crate::descriptor::{Origin, Shape, Storage};
use crate::document::{Document, Json, SchemaCursor};

/// Whether the server, given `desired`, is certain to store `live`. `is_status` is set for an apply
/// to the `status` subresource.
#[inline]
pub(super) fn same<'a>(live: &SchemaCursor<'a>, desired: Json<'a>, is_status: bool) -> bool {
    if live.value.is_object() && desired.is_object() {
        for member in live.value.parts() {
            let name = member.name();
            let is_same = match desired.get(name) {
                desired if !desired.is_absent() => same(&live.member(name), desired, is_status),
                _ => is_implied(live, name, member) || is_default(&live.member(name)),
            };
            if !is_same {
                return false;
            }
        }
        for member in desired.parts() {
            if live.value.get(member.name()).is_absent() && !is_implied(live, member.name(), member)
            {
                return false;
            }
        }
        !may_hide_a_member(live)
    } else if live.value.is_list() && desired.is_list() {
        let mut items = desired.parts();
        for item in live.value.parts() {
            match items.next() {
                Some(desired) if same(&live.item(item), desired, is_status) => {}
                _ => return false,
            }
        }
        items.next().is_none()
    } else if live.may_be_respelt() && !(is_status && is_in_own_condition(live)) {
        false
    } else if live.is_built_in() && matches!(live.shape(), Some(Shape::Quantity)) {
        quantity(live.value) == quantity(desired)
    } else {
        // An apply turns `1.0` into `1`.
        match (live.value.as_number(), desired.as_number()) {
            (Some(live), Some(desired)) if live.is_f64() || desired.is_f64() => {
                live.as_f64() == desired.as_f64()
            }
            _ => live.value == desired,
        }
    }
}

/// Whether this is a field of a `Condition` in a hand-written kind. Its controller wrote that
/// through the same type, and would otherwise write its status on every reconcile.
#[inline]
fn is_in_own_condition(live: &SchemaCursor<'_>) -> bool {
    const CONDITION: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.Condition";
    live.origin.is_none() && matches!(live.parent, Some(parent) if parent.name == CONDITION)
}

/// Whether a plain imported struct has a field that reads the same for two things that the server
/// may hold: absence and `null`, or absence and an empty value.
#[inline]
fn may_hide_a_member(live: &SchemaCursor<'_>) -> bool {
    match live.record() {
        Some(record) if record.origin != Origin::Kubernetes && !live.is_lossless => {
            record.fields.iter().any(|field| match field.storage {
                Storage::Optional => field.node.nullable && live.value.get(field.name).is_absent(),
                Storage::Plain => !field.required && live.value.get(field.name).is_zero(),
                Storage::Nullable | Storage::OptionalNullable => false,
            })
        }
        _ => false,
    }
}

/// Whether a struct with this member means the same as one without.
#[inline]
fn is_implied(parent: &SchemaCursor<'_>, name: &str, value: Json<'_>) -> bool {
    let Some(record) = parent.record().filter(|_| parent.is_built_in()) else {
        // A hand-written `None` is taken to match both `null` and absence.
        let live = parent.value.get(name);
        return (live.rust_type().is_none || live.is_skipped()) && value.is_null_or_absent();
    };
    match (record.field(name), record.type_meta) {
        _ if value.is_null_or_absent() => true,
        (Some(field), _) if matches!(field.node.shape, Shape::List(..) | Shape::Map(_)) => {
            value.is_zero()
        }
        (Some(field), _) => field
            .implied
            .iter()
            .any(|implied| implied.to_json() == value.to_value()),
        // The `apiVersion` and `kind` of a nested resource, such as a claim template.
        (None, Some(meta)) => [("apiVersion", meta.api_version), ("kind", meta.kind)]
            .contains(&(name, value.as_str().unwrap_or_default())),
        (None, None) => false,
    }
}

/// Whether the live value is the default that an imported schema gives.
#[inline]
fn is_default(live: &SchemaCursor<'_>) -> bool {
    let Some(default) = live.node.and_then(|node| node.default_value()) else {
        return false;
    };
    let mut document = Document::new();
    matches!(document.read(default.to_json()), Ok(default) if same(live, document.get(default), false))
}

#[inline]
fn quantity(value: Json<'_>) -> Option<Quantity> {
    let number = || value.as_number().map(ToString::to_string);
    value.as_str().map(Into::into).or_else(number).map(Quantity)
}
