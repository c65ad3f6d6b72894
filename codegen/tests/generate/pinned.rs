//! The pinned specs.

use std::collections::BTreeSet;
use std::process::Command;

use kubesmith::input::{Source, pins};
use kubesmith::model::{ListKind, Literal, Scope, Shape, TypeId};
use kubesmith::{lookup, lower, quirks, select};
use serde_json::{Value, json};

use crate::common::{BUILT_IN, newest};

#[test]
fn every_definition_is_lowered_and_no_quirk_is_stale() {
    for pin in pins::embedded().unwrap() {
        let spec = Source::from(pin.version()).load().unwrap().document.value;
        let model = lower::kubernetes(&spec).unwrap();
        let names = spec["definitions"].as_object().unwrap().keys();
        assert!(names.eq(model.types.keys().map(|id| &id.0)));

        let applied: BTreeSet<&str> = model.quirks.iter().map(|quirk| quirk.name).collect();
        for quirk in quirks::TABLE {
            let is_due = quirk
                .minors
                .as_ref()
                .is_some_and(|minors| minors.contains(&pin.version().minor()));
            let (name, version) = (quirk.name, pin.version());
            assert!(
                !is_due || applied.contains(name),
                "`{name}` is stale on {version}: narrow its `minors`"
            );
        }
    }
}

#[test]
fn kinds_know_how_they_are_served() {
    let served = |name: &str| {
        let id = lookup::find(&BUILT_IN, name).unwrap();
        let resource = BUILT_IN.structure(&id).unwrap().resource.clone().unwrap();
        (
            resource.plural,
            resource.scope,
            resource.subresources.join(" "),
        )
    };
    assert_eq!(
        served("Deployment"),
        (
            "deployments".into(),
            Scope::Namespace,
            "scale status".into()
        )
    );
    assert_eq!(
        served("Namespace"),
        (
            "namespaces".into(),
            Scope::Cluster,
            "finalize status".into()
        )
    );
    assert_eq!(
        served("Scale"),
        ("scale".into(), Scope::Subresource, String::new())
    );
}

#[test]
fn selecting_keeps_what_the_roots_reach() {
    let kept = select::reachable(&BUILT_IN, [TypeId::from("io.k8s.api.core.v1.Service")]);
    let has = |name: &str| lookup::find(&kept, name).is_ok();
    assert!(has("ServicePort") && has("Condition") && has("ListMeta") && !has("PodSpec"));
}

#[test]
fn a_type_is_found_by_any_of_its_names_or_the_near_ones_are_listed() {
    for name in [
        "PodSpec",
        "k8s_openapi::api::core::v1::PodSpec",
        "core::v1::PodSpec",
        "io.k8s.api.core.v1.PodSpec",
    ] {
        assert_eq!(
            lookup::find(&BUILT_IN, name).unwrap().0,
            "io.k8s.api.core.v1.PodSpec"
        );
    }
    let message = |name: &str| lookup::find(&BUILT_IN, name).unwrap_err().to_string();
    assert!(message("podspce").contains("io.k8s.api.core.v1.PodSpec"));
    assert!(
        message("Event").contains("core.v1.Event") && message("Event").contains("events.v1.Event")
    );
}

#[test]
fn the_schema_command_prints_a_schema_and_reports_fallbacks() {
    let run = |arguments: &[&str]| {
        Command::new(env!("CARGO_BIN_EXE_kubesmith"))
            .arg("schema")
            .args(arguments)
            .output()
            .unwrap()
    };
    let output = run(&["ServiceAccount"]);
    let schema: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        schema["properties"]["secrets"]["x-kubernetes-list-type"],
        "atomic"
    );
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("ServiceAccount.secrets is an atomic list")
    );
    assert_eq!(run(&["Nothing"]).status.code(), Some(1));
}

#[test]
fn a_type_has_usual_keys_only_where_they_tell_its_values_apart() {
    let has_keys = |name: &str| {
        BUILT_IN.types[&lookup::find(&BUILT_IN, name).unwrap()]
            .usual_keys
            .is_some()
    };
    assert!(has_keys("Container") && has_keys("meta::v1::Condition"));
    assert!(!has_keys("Toleration") && !has_keys("NodeAddress"));
}

#[test]
fn a_key_that_becomes_optional_defaults_to_its_zero_value() {
    let keys = |spec: &Value| {
        let model = lower::kubernetes(spec).unwrap();
        let status = TypeId::from("io.k8s.api.apps.v1.DeploymentStatus");
        let mut fields = model.structure(&status).unwrap().fields.iter();
        match &fields
            .find(|it| it.name == "conditions")
            .unwrap()
            .node
            .shape
        {
            Shape::List(_, ListKind::Map(keys)) => {
                Vec::from_iter(keys.iter().map(|it| it.default.clone()))
            }
            _ => Vec::new(),
        }
    };
    let (mut spec, condition) = (newest(), "io.k8s.api.apps.v1.DeploymentCondition");
    spec["definitions"][condition]["required"] = json!([]);
    assert_eq!(keys(&spec), [Some(Literal::Str(String::new()))]);
    // A server refuses a CRD whose default breaks its own schema.
    spec["definitions"][condition]["properties"]["type"]["minLength"] = json!(1);
    assert_eq!(keys(&spec), []);
}
