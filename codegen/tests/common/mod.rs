//! What the `check`, `diff` and `generate` tests share.

use std::sync::LazyLock;

use kubesmith::input::Source;
use kubesmith::lower;
use kubesmith::model::Model;
use serde_json::{Value, json};

/// The model of the newest pinned release.
pub static BUILT_IN: LazyLock<Model> = LazyLock::new(|| lower::kubernetes(&newest()).unwrap());

/// The spec of the newest pinned release. No test names one, because pins come and go.
pub fn newest() -> Value {
    Source::newest().unwrap().load().unwrap().document.value
}

/// The CRD of `App` in `example.com/v1`, whose `spec` has this schema.
pub fn crd(spec: Value) -> Value {
    let schema = json!({"openAPIV3Schema": object(json!({"spec": spec}))});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "apps.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"plural": "apps", "kind": "App"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

/// The schema of an object with these properties.
pub fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}
