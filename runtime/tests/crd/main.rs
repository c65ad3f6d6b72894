//! `finish`, `markers` and the schema rules, without a server.

mod finish;
#[cfg(feature = "schemars")]
mod markers;
#[cfg(feature = "schemars")]
mod repairs;
mod rules;
mod validation_markers;

use serde_json::{Value, json};

const SPEC: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";

fn crd_with_root(root: Value) -> Value {
    json!({
        "metadata": {"name": "apps.example.com"},
        "spec": {"versions": [{"name": "v1", "schema": {"openAPIV3Schema": root}}]},
    })
}

fn crd(spec: Value) -> Value {
    crd_with_root(json!({"type": "object", "properties": {"spec": spec}}))
}

/// The schema of `spec` after `finish`.
fn finished(spec: Value) -> Value {
    let crd = kubesmith_runtime::finish(crd(spec)).unwrap();
    crd.pointer(SPEC).unwrap().clone()
}

/// The text of the only fault that `finish` finds.
#[track_caller]
fn fault(spec: Value) -> String {
    let error = kubesmith_runtime::finish(crd(spec)).unwrap_err();
    assert_eq!(error.faults.len(), 1, "{error}");
    error.faults[0].to_string()
}
