//! Markers on the author's own types, through all of kube's rewriting.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::{
    Container, ContainerPort, LocalObjectReference, PodTemplateSpec, ResourceRequirements,
};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, Time};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::kubesmith::{finish, markers};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Installed, dry_run_crd, spec_schema};

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
struct Part {
    name: String,
    #[serde(default = "main_shelf")]
    shelf: Option<String>,
    count: Option<i32>,
}

fn main_shelf() -> Option<String> {
    Some("main".into())
}

type PartList = Vec<Part>;

/// Parts, by name.
///
/// +k8s:listType=map
/// +k8s:listMapKey=name
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[schemars(transform = markers)]
struct Parts(Vec<Part>);

/// Declares the same fields under a kind, with or without the `markers` transform.
macro_rules! marked_kind {
    ($spec:ident, $kind:literal $(, $transform:meta)?) => {
        #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
        #[kube(group = "schemas.example.com", version = "v1", kind = $kind, namespaced)]
        $(#[$transform])?
        struct $spec {
            /// An alias, and a key with a default.
            /// +listType=map
            /// +listMapKey=name
            /// +listMapKey=shelf
            alias: Option<PartList>,
            /// Hides the description of its type.
            newtype: Option<Parts>,
            /// +listType=atomic
            overridden: Option<Parts>,
            /// +listType=set
            tags: Option<BTreeSet<String>>,
            /// +mapType=atomic
            labels: Option<BTreeMap<String, String>>,
            /// +structType=atomic
            part: Option<Part>,
            /// +listType=atomic
            containers: Option<Vec<Container>>,
            /// +listType=map
            /// +listMapKey=protocol
            ports: Option<Vec<ContainerPort>>,
        }
    };
}

marked_kind!(FinishedSpec, "Finished");
marked_kind!(
    TransformedSpec,
    "Transformed",
    schemars(transform = markers)
);

fn assert_markers_hold(kind: &Installed) {
    for (field, first, second) in [
        (
            "alias",
            json!({"name": "a"}),
            json!({"name": "a", "shelf": "top"}),
        ),
        ("newtype", json!({"name": "a"}), json!({"name": "b"})),
        ("tags", json!("a"), json!("b")),
        (
            "ports",
            json!({"containerPort": 53}),
            json!({"containerPort": 53, "protocol": "UDP"}),
        ),
    ] {
        let merged = kind.merged(field, &json!({field: [first]}), &json!({field: [second]}));
        assert_eq!(merged[field].as_array().unwrap().len(), 2, "{merged}");
    }
    for (field, first, second) in [
        ("overridden", json!([{"name": "a"}]), json!([{"name": "b"}])),
        ("containers", json!([{"name": "a"}]), json!([{"name": "b"}])),
        ("labels", json!({"a": "x"}), json!({"b": "x"})),
        (
            "part",
            json!({"name": "a"}),
            json!({"name": "a", "count": 1}),
        ),
    ] {
        kind.assert_conflict(field, &json!({field: first}), &json!({field: second}));
    }
}

#[test]
#[ignore = "needs an API server"]
fn finish_applies_markers_and_the_server_merges_by_them() {
    let crd = finish(Finished::crd()).unwrap();
    let schema = spec_schema(&crd);
    assert_eq!(
        schema["properties"]["alias"]["description"],
        "An alias, and a key with a default."
    );
    assert!(!schema.to_string().contains("+list"));
    assert_markers_hold(&Installed::new(crd));
}

#[test]
#[ignore = "needs an API server"]
fn the_transform_alone_does_the_same() {
    assert_markers_hold(&Installed::new(Transformed::crd()));
}

/// +listType=set
/// +k8s:listType=atomic
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[schemars(transform = markers)]
struct Torn(Vec<String>);

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Misused",
    namespaced
)]
#[schemars(transform = markers)]
struct MisusedSpec {
    /// +listType=set
    atomic: Vec<LocalObjectReference>,
    /// +listType=map
    /// +listMapKey=id
    missing: Vec<Container>,
    /// +listType=map
    /// +listMapKey=count
    optional: Vec<Part>,
    /// +listType=set
    scalar: String,
    /// Hides the description of its type.
    torn: Torn,
    /// +kubebuilder:validation:MaxLenght=3
    unknown: String,
}

#[test]
#[ignore = "needs an API server"]
fn finish_and_the_server_both_report_every_misuse() {
    let (ours, theirs) = (
        finish(Misused::crd()).unwrap_err(),
        dry_run_crd(&Misused::crd()),
    );
    let fields = ["atomic", "missing", "optional", "scalar", "torn", "unknown"];
    assert_eq!(ours.faults.len(), fields.len(), "{ours}");
    for (fault, field) in ours.faults.iter().zip(fields) {
        assert!(
            fault
                .to_string()
                .starts_with(&format!(".spec.{field} (v1): ")),
            "{fault}"
        );
        assert!(
            theirs.message().contains(&format!("properties[{field}]")),
            "{field}: {}",
            theirs.message()
        );
    }
}

/// +structType=atomic
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[schemars(transform = markers)]
#[serde(rename_all = "camelCase")]
enum Source {
    /// +listType=set
    Hosts(Vec<String>),
    Sidecars(Vec<Container>),
    Probe {
        port: Option<IntOrString>,
        since: Option<Time>,
    },
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(untagged)]
enum Target {
    Pods { selector: LabelSelector },
    Share { size: Quantity },
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
struct Named {
    name: String,
    #[serde(flatten)]
    selector: LabelSelector,
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Rewritten",
    namespaced
)]
struct RewrittenSpec {
    /// Hides the description of its type.
    source: Option<Source>,
    /// +structType=granular
    granular: Option<Source>,
    target: Option<Target>,
    named: Option<Named>,
    ports: Option<BTreeMap<String, Option<IntOrString>>>,
    #[serde(default)]
    resources: ResourceRequirements,
    #[serde(default)]
    template: PodTemplateSpec,
}

#[test]
#[ignore = "needs an API server"]
fn built_in_types_and_markers_survive_enums_flattening_and_defaults() {
    let crd = finish(Rewritten::crd()).unwrap();
    let fields = spec_schema(&crd)["properties"].take();
    assert_eq!(fields["source"]["x-kubernetes-map-type"], "atomic");
    assert_eq!(fields["granular"]["x-kubernetes-map-type"], "granular");
    let variants = &fields["source"]["properties"];
    assert_eq!(variants["hosts"]["x-kubernetes-list-type"], "set");
    assert_eq!(
        variants["sidecars"]["x-kubernetes-list-map-keys"],
        json!(["name"])
    );

    let kind = Installed::new(crd);
    let spec = json!({
        "source": {"probe": {"port": "http", "since": null}},
        "granular": null,
        "target": {"size": "1Gi"},
        "named": {"name": "a", "matchLabels": {"a": "b"}},
        "ports": {"a": 80, "b": "http"},
        "resources": {},
        "template": {},
    });
    assert_eq!(
        kind.apply("all", "a", &spec).success().unwrap()["spec"],
        spec
    );
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Guarded",
    namespaced
)]
struct GuardedSpec {
    /// +kubebuilder:validation:XValidation:rule="!self.startsWith('-')",message="no dash, please"
    /// +kubebuilder:default:=www
    host: String,
    /// +k8s:immutable
    namespace: Option<String>,
    /// +kubebuilder:validation:EmbeddedResource
    manifest: Option<serde_json::Value>,
}

#[test]
#[ignore = "needs an API server"]
fn the_server_enforces_rules_defaults_and_immutability_from_markers() {
    let kind = Installed::new(finish(Guarded::crd()).unwrap());
    kind.assert_refuses(&json!({"host": "-a"}), "no dash, please");
    kind.assert_refuses(&json!({"manifest": {"apiVersion": "v1"}}), "kind");
    kind.assert_keeps(&json!({"host": "a", "manifest": {"apiVersion": "v1", "kind": "A", "b": 1}}));
    let apply = |spec| kind.apply("a", "a", &spec);
    let stored = apply(json!({"namespace": null})).success().unwrap();
    assert_eq!(stored["spec"]["host"], "www");
    apply(json!({"namespace": "a"})).success().unwrap();
    for (spec, expected) in [
        (json!({"namespace": "b"}), "is immutable"),
        (json!({"namespace": null}), "cannot be removed"),
        (json!({"host": "a"}), "cannot be removed"),
    ] {
        let answer = apply(spec);
        assert!(answer.message().contains(expected), "{}", answer.body);
    }
}
