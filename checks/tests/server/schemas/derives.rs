//! Ways of deriving a CRD around Kubernetes types, in which our keywords must not get it refused.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{
    ConfigMap, EnvVar, LocalObjectReference, ObjectReference, SecretKeySelector, Service,
};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use k8s_openapi::kubesmith::finish;
use kube::{CustomResource, CustomResourceExt, KubeSchema, core::ListMerge};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Installed, spec_schema};

const NOON: &str = "2025-03-04T12:00:00Z";

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(untagged)]
enum When {
    At(Time),
    Cron(String),
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(untagged)]
enum Settings {
    Secret(SecretKeySelector),
    Inline(RawExtension),
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(untagged)]
enum Manifest {
    ConfigMap(Box<ConfigMap>),
    Service(Box<Service>),
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Choice",
    namespaced
)]
struct ChoiceSpec {
    when: Option<When>,
    settings: Option<Settings>,
    manifest: Option<Manifest>,
    alone: Option<ConfigMap>,
}

#[test]
#[ignore = "needs an API server"]
fn untagged_enums_take_each_variant() {
    let kind = Installed::new(Choice::crd());
    kind.assert_keeps(&json!({"when": NOON, "settings": {"any": [1]}}));
    kind.assert_keeps(&json!({"when": "@daily", "manifest": {"kind": "Service", "spec": {}}}));
    kind.assert_refuses(&json!({"alone": {"kind": "Service"}}), "alone.kind");
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
struct Limits {
    cpu: Quantity,
}

fn unset_pools() -> BTreeMap<String, Vec<Limits>> {
    BTreeMap::from([("main".into(), vec![Limits::default()])])
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Defaulted",
    namespaced
)]
struct DefaultedSpec {
    #[serde(default)]
    size: Quantity,
    #[serde(default = "unset_pools")]
    pools: BTreeMap<String, Vec<Limits>>,
    other: Option<Quantity>,
}

#[test]
#[ignore = "needs an API server"]
fn a_quantity_may_be_empty_only_where_that_is_its_default() {
    let kind = Installed::new(Defaulted::crd());
    kind.assert_keeps(&json!({"size": "", "pools": {"main": [{"cpu": ""}]}}));
    kind.assert_refuses(&json!({"size": "banana"}), "size");
    kind.assert_refuses(&json!({"other": ""}), "other");
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
struct Run {
    at: Time,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
struct MaybeVariable {
    #[serde(flatten)]
    variable: Option<EnvVar>,
}

fn references_by_name(generator: &mut SchemaGenerator) -> Schema {
    let mut items = generator.subschema_for::<ObjectReference>();
    items.insert("required".into(), json!(["name"]));
    json_schema!({
        "type": "array", "items": items,
        "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
    })
}

fn by(keys: &[&str]) -> ListMerge {
    ListMerge::Map(keys.iter().map(|key| key.to_string()).collect())
}

#[derive(Clone, CustomResource, Debug, Deserialize, KubeSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Keyed",
    namespaced
)]
struct KeyedSpec {
    #[x_kube(merge_strategy = by(&["name", "key"]))]
    secrets: Vec<SecretKeySelector>,
    #[x_kube(merge_strategy = by(&["type", "lastTransitionTime"]))]
    history: Vec<Condition>,
    #[x_kube(merge_strategy = by(&["at"]))]
    runs: Vec<Run>,
    #[x_kube(merge_strategy = ListMerge::Set)]
    times: Vec<Time>,
    /// +listType=set
    marked: Vec<Time>,
    #[schemars(schema_with = "references_by_name")]
    references: Vec<ObjectReference>,
    #[x_kube(merge_strategy = by(&["name"]))]
    targets: Vec<ObjectReference>,
    nameless: Vec<MaybeVariable>,
    // Over the cost limit if an item may be `{}`.
    #[x_kube(
        validation = "self.all(r, r.name.startsWith('team-') && r.name != 'x' && r.name != 'y')"
    )]
    ruled: Vec<LocalObjectReference>,
}

#[test]
#[ignore = "needs an API server"]
fn items_fit_the_keys_and_rules_that_the_author_chose() {
    let crd = finish(Keyed::crd()).unwrap();
    let fields = spec_schema(&crd)["properties"].take();
    for (list, keys) in [
        ("secrets", json!(["name", "key"])),
        ("history", json!(["type", "lastTransitionTime"])),
        ("ruled", json!(["name"])),
        ("nameless", json!(null)),
    ] {
        assert_eq!(fields[list]["x-kubernetes-list-map-keys"], keys, "{list}");
    }
    let spec = |name: &str, time: &str| {
        json!({
            "secrets": [{"name": name, "key": "k"}], "runs": [{"at": time}], "times": [time],
            "marked": [time], "references": [{"name": name}], "ruled": [{"name": name}],
            "targets": [{"name": name}], "history": [], "nameless": [{}],
        })
    };
    let (first, second) = (spec("team-a", NOON), spec("team-b", "2026-01-01T00:00:00Z"));
    let merged = Installed::new(crd).merged("both", &first, &second);
    for list in [
        "secrets",
        "runs",
        "times",
        "marked",
        "references",
        "targets",
        "ruled",
    ] {
        assert_eq!(
            merged[list],
            json!([first[list][0], second[list][0]]),
            "{list}"
        );
    }
}
