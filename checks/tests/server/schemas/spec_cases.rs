//! Awkward OpenAPI documents, through the model, into a CRD on the server.

use std::sync::LazyLock;

use k8s_openapi::kubesmith::schema::Descriptions;
use kubesmith::input::Source;
use kubesmith::model::{Model, TypeId};
use kubesmith::{lower, reflect};
use serde_json::{Value, json};

use super::{Installed, dry_run_crd};

static BUILT_IN: LazyLock<Model> = LazyLock::new(|| {
    lower::kubernetes(&Source::newest().unwrap().load().unwrap().document.value).unwrap()
});

/// The `WidgetSpec` of a document, installed as the `spec` of a kind.
struct Case {
    model: Model,
    schema: Value,
    kind: Installed,
}

impl Case {
    fn install(plural: &str, document: &str) -> Self {
        let model = lower::openapi(&serde_json::from_str(document).unwrap(), &BUILT_IN).unwrap();
        let id = TypeId::from("com.example.v1.WidgetSpec");
        let schema = reflect::crd_schema(&model, &BUILT_IN, &id, Descriptions::Full).unwrap();
        let root = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": schema}}});
        let group = format!("{plural}.example.com");
        let crd = json!({
            "metadata": {"name": format!("{plural}.{group}")},
            "spec": {
                "group": group,
                "scope": "Namespaced",
                "names": {"plural": plural, "kind": "Widget"},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": root}],
            },
        });
        // The typed CRD would drop a keyword that the server does not know.
        assert!(!schema.to_string().contains("x-kubernetes-patch"));
        let crd = serde_json::from_value(crd).unwrap();
        dry_run_crd(&crd).success().unwrap();
        Self {
            model,
            schema,
            kind: Installed::new(crd),
        }
    }

    #[track_caller]
    fn assert_merges(&self, field: &str, first: Value, second: Value) {
        let merged = self
            .kind
            .merged(field, &json!({field: [first]}), &json!({field: [second]}));
        assert_eq!(merged[field].as_array().unwrap().len(), 2, "{merged}");
    }

    #[track_caller]
    fn assert_atomic(&self, field: &str) {
        self.kind.assert_conflict(
            field,
            &json!({field: [named("a")]}),
            &json!({field: [named("b")]}),
        );
    }
}

fn named(name: &str) -> Value {
    json!({"name": name})
}

#[test]
#[ignore = "needs an API server"]
fn a_set_of_objects_becomes_an_atomic_list_and_is_reported() {
    let case = Case::install(
        "sets",
        include_str!("../../../cases/spec-set-of-objects.json"),
    );
    case.assert_atomic("tickets");
    case.assert_merges("tags", json!("a"), json!("b"));
    assert_eq!(
        case.schema["properties"]["tickets"]["items"].get("x-kubernetes-map-type"),
        None
    );
    let fallbacks = case
        .model
        .quirks
        .iter()
        .filter(|quirk| quirk.effect == kubesmith::model::Effect::AtomicFallback);
    assert_eq!(
        Vec::from_iter(fallbacks.map(ToString::to_string)),
        ["com.example.v1.WidgetSpec.tickets"]
    );
}

#[test]
#[ignore = "needs an API server"]
fn a_list_type_beside_a_reference_holds_for_that_use_alone() {
    let case = Case::install(
        "references",
        include_str!("../../../cases/spec-list-type-beside-ref.json"),
    );
    case.assert_merges("parts", named("a"), named("b"));
    case.assert_atomic("spares");
}

#[test]
#[ignore = "needs an API server"]
fn a_patch_strategy_stands_in_for_a_missing_list_type() {
    let case = Case::install(
        "patches",
        include_str!("../../../cases/spec-patch-key-only.json"),
    );
    case.assert_merges("parts", named("a"), named("b"));
    case.assert_merges("shelves", named("a"), named("b"));
    case.assert_merges("holds", json!("a"), json!("b"));
    case.assert_atomic("steps");
}

#[test]
#[ignore = "needs an API server"]
fn openapi_3_loses_its_zero_defaults_and_keeps_the_default_of_a_key() {
    let case = Case::install(
        "defaults",
        include_str!("../../../cases/spec-v3-allof-default.json"),
    );
    let other_flavour = json!({"name": "a", "flavour": "Salt"});
    let merged = case.kind.merged(
        "parts",
        &json!({"parts": [named("a")]}),
        &json!({"parts": [other_flavour]}),
    );
    assert_eq!(
        merged,
        json!({"parts": [{"name": "a", "flavour": "Plain"}, other_flavour]})
    );
    case.kind.assert_keeps(&json!({"port": 80}));
    case.kind.assert_keeps(&json!({"port": "http"}));
    case.kind.assert_refuses(&json!({"main": {}}), "name");
}

#[test]
#[ignore = "needs an API server"]
fn a_named_array_lends_its_list_type_and_a_set_with_a_known_key_is_a_map_list() {
    let reference = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let (parts, resources) = (
        "com.example.v1.Parts",
        "io.k8s.api.core.v1.ResourceRequirements",
    );
    let item =
        json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}});
    let mut spares = reference(parts);
    spares["x-kubernetes-list-type"] = json!("atomic");
    let document = json!({"swagger": "2.0", "info": {"title": "Widgets", "version": "v1"}, "paths": {}, "definitions": {
        "com.example.v1.WidgetSpec": {
            "type": "object",
            "properties": {"parts": reference(parts), "spares": spares, "resources": reference(resources)},
        },
        parts: {"type": "array", "items": item, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
        // As Kubernetes 1.26.0 had it.
        resources: {"type": "object", "properties": {
            "claims": {"type": "array", "items": item, "x-kubernetes-list-type": "set"},
        }},
    }});
    let case = Case::install("arrays", &document.to_string());
    case.assert_merges("parts", named("a"), named("b"));
    case.assert_atomic("spares");
    let claims = |claims: Value| json!({"resources": {"claims": claims}});
    let merged = case.kind.merged(
        "claims",
        &claims(json!([named("a")])),
        &claims(json!([named("b")])),
    );
    assert_eq!(merged, claims(json!([named("a"), named("b")])));
}
