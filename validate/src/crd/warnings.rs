//! What the server accepts, but causes trouble later.

use kubesmith_runtime::crd::{APPLY_LIMIT, STORAGE_LIMIT, applied_size, split_markers};
use kubesmith_runtime::schema::{ListType, Schema, Type};
use serde_json::Number;

use super::located::Located;
use crate::{Pointer, Problem};

pub(super) fn size(crd: &Located) -> Option<Problem> {
    let size = applied_size(crd.value);
    let cause = format!(
        "the CRD is too big for `kubectl apply`: {size} bytes, and the limit is {APPLY_LIMIT}"
    );
    let hint = if size > STORAGE_LIMIT {
        "drop descriptions, as `finish` does; etcd's default limit is 1.5 MiB, however it is sent"
    } else {
        "install it with `kubectl apply --server-side`, or drop descriptions, as `finish` does"
    };
    (size > APPLY_LIMIT).then(|| crd.get("metadata").get("name").problem(cause, hint))
}

/// The keyword to blame, the cause and the hint.
type Warning = (&'static str, String, &'static str);

pub(super) fn schema(schema: &Schema, at: &Pointer, warnings: &mut Vec<Problem>) {
    let limits = &schema.constraints;
    let found = [
        int_or_string_format(schema),
        set_of_atomic_items(schema),
        pruned_map(schema),
        nullable_enum(schema),
        impossible_bound(schema, "minimum", limits.minimum.as_ref()),
        impossible_bound(schema, "maximum", limits.maximum.as_ref()),
        leftover_markers(schema),
    ];
    for (keyword, cause, hint) in found.into_iter().flatten() {
        warnings.push(Problem::new(&at.child(keyword), cause, hint));
    }
}

fn int_or_string_format(schema: &Schema) -> Option<Warning> {
    (schema.constraints.format == "int-or-string").then(|| {
        let mut cause = "`format: int-or-string` means nothing in a CRD".to_owned();
        if let Some(type_) = schema.type_.filter(|_| !schema.int_or_string) {
            cause += &format!(": only the type {} passes", type_.name());
        }
        let hint = "write `x-kubernetes-int-or-string: true`, with no `type` or `format`";
        ("format", cause, hint)
    })
}

fn set_of_atomic_items(schema: &Schema) -> Option<Warning> {
    let items = schema.items.as_ref()?;
    let cause = match items.type_? {
        _ if schema.list_type != Some(ListType::Set) || items.merges_by_parts() => return None,
        Type::Object => "server-side apply fails on a set of atomic objects",
        Type::Array => "server-side apply fails on a set of atomic lists",
        _ => return None,
    };
    let hint = "make it a `map` list with keys, or an `atomic` one";
    Some(("x-kubernetes-list-type", cause.into(), hint))
}

fn pruned_map(schema: &Schema) -> Option<Warning> {
    let cause = "`additionalProperties: true` prunes each object in this map to `{}`";
    let hint = "write `x-kubernetes-preserve-unknown-fields: true` in its place, as `finish` does";
    (schema.constraints.allows_additional == Some(true))
        .then(|| ("additionalProperties", cause.into(), hint))
}

fn nullable_enum(schema: &Schema) -> Option<Warning> {
    let cause = "the field is nullable, but the server refuses null beside `enum`";
    let hint = "list the values under `allOf: [{enum: [...]}]`, as `finish` does";
    (schema.nullable && !schema.constraints.enum_.is_empty()).then(|| ("enum", cause.into(), hint))
}

fn impossible_bound(
    schema: &Schema,
    keyword: &'static str,
    bound: Option<&Number>,
) -> Option<Warning> {
    let (bound, size) = (bound?, bound?.as_f64()?);
    let int32 = f64::from(i32::MIN)..=f64::from(i32::MAX);
    if schema.is(Type::Integer) && schema.constraints.format == "int32" && !int32.contains(&size) {
        let cause = format!("the `{keyword}` of {bound} does not fit `format: int32`");
        let hint = "write `format: int64`, or a bound within 32 bits";
        return Some((keyword, cause, hint));
    }
    // The server holds a bound as a float, so the greatest `int64` overflows too.
    (size >= i64::MAX as f64).then(|| {
        let effect = match keyword {
            "maximum" => "the server refuses every whole number",
            _ => "it holds back no whole number",
        };
        let cause = format!("the `{keyword}` of {bound} overflows 64 bits, so {effect}");
        (keyword, cause, "remove it")
    })
}

fn leftover_markers(schema: &Schema) -> Option<Warning> {
    let description = Some(&schema.description).filter(|text| text.contains('+'))?;
    let markers = split_markers(description).1;
    let cause = format!(
        "a marker in a description has no effect: `+{}`",
        markers.first()?
    );
    let hint = "apply the markers with `finish`, or state them as keywords";
    Some(("description", cause, hint))
}
