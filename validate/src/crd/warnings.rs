//! What the server accepts, but causes trouble later.

use kubesmith_runtime::crd::{APPLY_LIMIT, STORAGE_LIMIT, applied_size};
use kubesmith_runtime::schema::{ListType, Schema, Type};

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

pub(super) fn schema(schema: &Schema, at: &Pointer, warnings: &mut Vec<Problem>) {
    if schema.constraints.format == "int-or-string" {
        let mut cause = "`format: int-or-string` means nothing in a CRD".to_owned();
        if let Some(type_) = schema.type_.filter(|_| !schema.int_or_string) {
            cause += &format!(": only the type {} passes", type_.name());
        }
        let hint = "write `x-kubernetes-int-or-string: true`, with no `type` or `format`";
        warnings.push(Problem::new(&at.child("format"), cause, hint));
    }
    if let (Some(ListType::Set), Some(items)) = (schema.list_type, &schema.items)
        && !items.merges_by_parts()
    {
        let cause = match items.type_ {
            Some(Type::Object) => "server-side apply fails on a set of atomic objects",
            Some(Type::Array) => "server-side apply fails on a set of atomic lists",
            _ => return,
        };
        let hint = "make it a `map` list with keys, or an `atomic` one";
        warnings.push(Problem::new(
            &at.child("x-kubernetes-list-type"),
            cause,
            hint,
        ));
    }
}
