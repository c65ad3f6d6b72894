//! Compares a desired atomic value with the live one. Start at [`same`].
//!
//! A manager owns such a value whole, defaults included. A member that only the live value has
//! may be a default, or something that the manager now wants gone, so defaults must be known.

use alloc::string::ToString;

use crate::Quantity;
use crate::descriptor::Shape;
use crate::document::{Document, Json, SchemaCursor};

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
fn is_implied(parent: &SchemaCursor<'_>, name: &str, value: Json<'_>) -> bool {
    let Some(record) = parent.record().filter(|_| parent.is_built_in()) else {
        // A hand-written type may write `None` as `null`, whichever the server holds.
        let is_hand_written = parent.node.is_none() && parent.origin.is_none();
        return is_hand_written && !parent.is_lossless && value.is_null_or_absent();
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
    matches!(document.read(default.to_json()), Ok(default) if same(live, document.get(default)))
}

#[inline]
fn quantity(value: Json<'_>) -> Option<Quantity> {
    let number = || value.as_number().map(ToString::to_string);
    value.as_str().map(Into::into).or_else(number).map(Quantity)
}
