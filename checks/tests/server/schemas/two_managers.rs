//! With nothing but the derive, embedded lists merge as they do in built-in kinds.

use std::sync::LazyLock;

use k8s_openapi::api::core::v1::{Container, PodTemplateSpec, ServiceSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Installed;

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Shared",
    namespaced
)]
struct SharedSpec {
    template: Option<PodTemplateSpec>,
    service: Option<ServiceSpec>,
    selector: Option<LabelSelector>,
    sidecars: Option<Vec<Container>>,
    #[serde(default)]
    conditions: Vec<Condition>,
}

static SHARED: LazyLock<Installed> = LazyLock::new(|| Installed::new(Shared::crd()));

/// One field of each item of a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

#[test]
#[ignore = "needs an API server"]
fn each_owns_its_containers_env_ports_volumes_and_finalizers() {
    let first = json!({"template": {
        "metadata": {"finalizers": ["example.com/a"]},
        "spec": {
            "containers": [{"name": "main", "image": "main", "env": [{"name": "A"}], "ports": [{"containerPort": 53}]}],
            "volumes": [{"name": "a"}],
        },
    }});
    let second = json!({"template": {
        "metadata": {"finalizers": ["example.com/b"]},
        "spec": {
            "containers": [
                {"name": "main", "env": [{"name": "B"}], "ports": [{"containerPort": 53, "protocol": "UDP"}]},
                {"name": "sidecar", "image": "sidecar"},
            ],
            "volumes": [{"name": "b"}],
        },
    }});
    let template = SHARED.merged("pod", &first, &second)["template"].take();
    let containers = &template["spec"]["containers"];
    assert_eq!(each(containers, "image"), json!(["main", "sidecar"]));
    assert_eq!(each(&containers[0]["env"], "name"), json!(["A", "B"]));
    assert_eq!(
        each(&containers[0]["ports"], "protocol"),
        json!(["TCP", "UDP"])
    );
    assert_eq!(
        each(&template["spec"]["volumes"], "name"),
        json!(["a", "b"])
    );
    assert_eq!(
        template["metadata"]["finalizers"],
        json!(["example.com/a", "example.com/b"])
    );

    let left = SHARED.apply("pod", "second", &json!({})).success().unwrap();
    let mut expected = first;
    expected["template"]["spec"]["containers"][0]["ports"][0]["protocol"] = json!("TCP");
    assert_eq!(left["spec"]["template"], expected["template"]);
}

#[test]
#[ignore = "needs an API server"]
fn service_ports_merge_by_number_and_protocol() {
    let ports = |port: Value| json!({"service": {"ports": [port]}});
    let spec = SHARED.merged(
        "service",
        &ports(json!({"port": 53})),
        &ports(json!({"port": 53, "protocol": "UDP"})),
    );
    assert_eq!(
        each(&spec["service"]["ports"], "protocol"),
        json!(["TCP", "UDP"])
    );
}

#[test]
#[ignore = "needs an API server"]
fn plain_vecs_of_conditions_and_containers_get_their_keys() {
    let spec = |name: &str| {
        let condition = json!({"type": name, "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2024-01-02T03:04:05Z"});
        json!({"conditions": [condition], "sidecars": [{"name": name}]})
    };
    let merged = SHARED.merged("plain", &spec("a"), &spec("b"));
    assert_eq!(each(&merged["conditions"], "type"), json!(["a", "b"]));
    assert_eq!(each(&merged["sidecars"], "name"), json!(["a", "b"]));
}

#[test]
#[ignore = "needs an API server"]
fn what_upstream_marks_atomic_has_one_owner() {
    let selector = |key: &str| json!({"selector": {"matchLabels": {key: "x"}}});
    SHARED.assert_conflict("selector", &selector("a"), &selector("b"));
    let args = |arg: &str| json!({"sidecars": [{"name": "main", "args": [arg]}]});
    SHARED.assert_conflict("args", &args("a"), &args("b"));
}
