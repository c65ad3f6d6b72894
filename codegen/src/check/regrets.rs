//! What the server accepts and users regret.

use kubesmith_runtime::crd::{APPLY_LIMIT, STORAGE_LIMIT, applied_size};

use super::place::Place;
use crate::problem::Problem;

pub(super) fn size(crd: &Place) -> Option<Problem> {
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

pub(super) fn schema(schema: &Place, warnings: &mut Vec<Problem>) {
    let (node, items) = (schema.value, &schema.value["items"]);
    if node["format"] == "int-or-string" {
        let cause = match node["type"].as_str() {
            Some(kind) if node["x-kubernetes-int-or-string"] != true => {
                format!(
                    "`format: int-or-string` means nothing in a CRD: only the type {kind} passes"
                )
            }
            _ => "`format: int-or-string` means nothing in a CRD".to_owned(),
        };
        let hint = "write `x-kubernetes-int-or-string: true`, with no `type` or `format`";
        warnings.push(schema.get("format").problem(cause, hint));
    }
    let atomic_items = match items["type"].as_str() {
        Some("object") => (items["x-kubernetes-map-type"] == "atomic").then_some("objects"),
        Some("array") => {
            let merges = matches!(
                items["x-kubernetes-list-type"].as_str(),
                Some("map" | "set")
            );
            (!merges).then_some("lists")
        }
        _ => None,
    };
    if let Some(items) = atomic_items.filter(|_| node["x-kubernetes-list-type"] == "set") {
        let cause = format!("server-side apply fails on a set of atomic {items}");
        let hint = "make it a `map` list with keys, or an `atomic` one";
        warnings.push(schema.get("x-kubernetes-list-type").problem(cause, hint));
    }
}
