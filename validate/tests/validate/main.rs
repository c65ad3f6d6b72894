//! The server's rules for CEL and for objects. `checks/tests/server` compares them with a real server.

mod costs;
mod objects;
mod rules;

use kubesmith_validate::{Problem, Release};
use serde_json::{Value, json};

/// A CRD of the kind `Case` whose `spec` has this schema.
fn crd(spec: Value) -> Value {
    let schema = json!({ "type": "object", "properties": { "spec": spec } });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": "cases.example.com" },
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": { "kind": "Case", "plural": "cases" },
            "versions": [{ "name": "v1", "served": true, "storage": true, "schema": { "openAPIV3Schema": schema } }],
        },
    })
}

fn object(spec: Value) -> Value {
    json!({ "apiVersion": "example.com/v1", "kind": "Case", "metadata": { "name": "a" }, "spec": spec })
}

fn with_rule(mut schema: Value, rule: &str) -> Value {
    schema["x-kubernetes-validations"] = json!([{ "rule": rule }]);
    schema
}

/// The errors of a CRD whose `spec` has this schema.
fn errors(spec: Value) -> Vec<Problem> {
    kubesmith_validate::crd::check(&crd(spec), Release::default()).errors
}

fn only_error(spec: Value) -> Problem {
    let [error] = errors(spec).try_into().unwrap();
    error
}
