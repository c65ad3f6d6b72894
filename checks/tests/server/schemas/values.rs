//! With nothing but the derive, the schema lets in what the types write, and only what they read.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use k8s_openapi::ByteString;
use k8s_openapi::api::apps::v1::{Deployment, StatefulSetSpec};
use k8s_openapi::api::core::v1::{PodTemplateSpec, ResourceRequirements};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{MicroTime, Time};
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::kubesmith::FinishOptions;
use kube::{CustomResource, CustomResourceExt, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Installed, spec_schema};

#[derive(Clone, CustomResource, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Holder",
    namespaced
)]
struct HolderSpec {
    port: Option<IntOrString>,
    size: Option<Quantity>,
    bytes: Option<ByteString>,
    time: Option<Time>,
    micro: Option<MicroTime>,
    raw: Option<RawExtension>,
    template: Option<PodTemplateSpec>,
    deployment: Option<Deployment>,
    stateful: Option<StatefulSetSpec>,
}

static HOLDER: LazyLock<Installed> = LazyLock::new(|| Installed::new(Holder::crd()));

fn with_container(container: Value) -> Value {
    json!({"template": {"spec": {"containers": [container]}}})
}

fn with_cpu(cpu: Value) -> Value {
    with_container(json!({"name": "a", "resources": {"limits": {"cpu": cpu}}}))
}

#[test]
#[ignore = "needs an API server"]
fn a_port_is_a_number_or_a_name_and_comes_back_unchanged() {
    let schema = &spec_schema(&Holder::crd())["properties"]["port"];
    assert_eq!(schema["x-kubernetes-int-or-string"], true);
    assert_eq!((schema.get("type"), schema.get("format")), (None, None));
    for port in [json!(8080), json!("http"), json!("8080")] {
        HOLDER.assert_keeps(&json!({"port": port}));
        HOLDER.assert_keeps(&with_container(
            json!({"name": "a", "livenessProbe": {"httpGet": {"port": port}}}),
        ));
    }
}

#[test]
#[ignore = "needs an API server"]
fn a_null_creation_timestamp_passes_at_any_depth() {
    let metadata = json!({"creationTimestamp": null});
    let workload = json!({"selector": {}, "template": {"metadata": metadata}});
    let mut stateful = workload.clone();
    stateful["volumeClaimTemplates"] = json!([{"metadata": metadata}]);
    HOLDER.assert_keeps(&json!({
        "template": {"metadata": metadata},
        "deployment": {"metadata": metadata, "spec": workload},
        "stateful": stateful,
    }));
}

#[test]
#[ignore = "needs an API server"]
fn a_quantity_must_be_one() {
    for cpu in [
        json!("500m"),
        json!("0.5"),
        json!("1Gi"),
        json!("1e3"),
        json!(2),
    ] {
        HOLDER.assert_keeps(&with_cpu(cpu));
    }
    for cpu in [json!("banana"), json!("1e1.5"), json!(""), json!(0.5)] {
        HOLDER.assert_refuses(&with_cpu(cpu), "cpu");
    }
}

#[test]
#[ignore = "needs an API server"]
fn nothing_is_pruned() {
    let metadata = json!({"name": "a", "labels": {"a": "b"}, "annotations": {"c": "d"}});
    HOLDER.assert_keeps(&json!({
        "template": {"metadata": metadata},
        "deployment": {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata},
        "raw": {"any": [{"thing": {"at": 1.5}}], "metadata": {"odd": true}},
    }));
}

#[test]
#[ignore = "needs an API server"]
fn what_the_schema_lets_in_the_type_decodes() {
    let numbers = json!([
        0,
        1.0,
        1.5,
        2147483647,
        2147483648u32,
        -2147483649i64,
        9223372036854775807i64,
        9223372036854775808u64,
        1e19
    ]);
    let others = json!([
        null,
        true,
        [],
        {},
        "",
        "a",
        "1",
        "YQ==",
        "YR==",
        "YQ",
        "YQ==\n",
        "-_-_",
        "Pod",
        "1e999"
    ]);
    let times = json!([
        "2024-01-02T03:04:05Z",
        "2024-01-02t03:04:05z",
        "2024-01-02T03:04:05.1234567891234+05:30",
        "2024-02-30T03:04:05Z",
        "2024-01-02T23:59:60Z",
        "2024-01-02T03:04:05+99:00",
        "2024-01-02T03:04:05x1Z",
        "0000-01-01T00:00:00Z",
        "0001-01-01T00:00:00Z",
        "9999-12-31T23:59:59Z",
        "2024-01-02T03:04:05ZT03:04:05Z",
    ]);
    let places: [fn(&Value) -> Value; 10] = [
        |value| json!({"port": value}),
        |value| json!({"size": value}),
        |value| json!({"bytes": value}),
        |value| json!({"time": value}),
        |value| json!({"micro": value}),
        |value| json!({"raw": value}),
        |value| json!({"deployment": {"kind": value, "metadata": {}}}),
        |value| json!({"template": {"metadata": {"generation": value}}}),
        |value| json!({"template": {"metadata": {"labels": {"a": value}}}}),
        |value| json!({"template": {"spec": {"containers": [], "priority": value}}}),
    ];
    let (mut stored, mut unreadable) = (0, Vec::new());
    for place in places {
        for value in [&numbers, &others, &times]
            .into_iter()
            .flat_map(|values| values.as_array().unwrap())
        {
            let answer = crate::server()
                .dry_run(&HOLDER.collection, &HOLDER.object("a", &place(value)))
                .unwrap();
            let Ok(object) = answer.success() else {
                continue;
            };
            stored += 1;
            if let Err(error) = serde_json::from_str::<Holder>(&object.to_string()) {
                unreadable.push(format!("{}: {error}", object["spec"]));
            }
        }
    }
    assert!(unreadable.is_empty(), "{}", unreadable.join("\n"));
    assert!(stored > 50, "only {stored} values were let in");
}

#[test]
#[ignore = "needs an API server"]
fn what_the_type_writes_the_schema_lets_in() {
    let all_none = HolderSpec::default();
    let all_empty = HolderSpec {
        port: Some(IntOrString::default()),
        size: Some(Quantity("0".into())),
        bytes: Some(ByteString(Vec::new())),
        time: Some(Time(k8s_openapi::jiff::Timestamp::UNIX_EPOCH)),
        micro: Some(MicroTime(k8s_openapi::jiff::Timestamp::UNIX_EPOCH)),
        raw: Some(RawExtension::default()),
        template: Some(PodTemplateSpec::default()),
        deployment: Some(Deployment::default()),
        stateful: Some(StatefulSetSpec::default()),
    };
    for spec in [all_none, all_empty] {
        HOLDER.assert_keeps(&serde_json::to_value(spec).unwrap());
    }
}

#[test]
fn a_plain_schema_refers_to_definitions_that_it_has() {
    let schema = schemars::schema_for!(HolderSpec).to_value();
    let text = schema.to_string();
    let references: Vec<&str> = text
        .split(r##""$ref":"#"##)
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert!(references.len() > 100, "{}", references.len());
    for reference in references {
        assert!(schema.pointer(reference).is_some(), "{reference}");
    }
    let pod = &schema["$defs"]["io.k8s.api.core.v1.PodSpec"]["properties"];
    assert_eq!(
        pod["containers"]["x-kubernetes-list-map-keys"],
        json!(["name"])
    );
    assert!(!text.contains("x-kubesmith"));
}

#[derive(Clone, CustomResource, Debug, Deserialize, KubeSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Fraction",
    namespaced
)]
#[x_kube(validation = "!has(self.quota) || size(self.quota) < 3")]
struct FractionSpec {
    #[x_kube(validation = "self == oldSelf")]
    resources: Option<ResourceRequirements>,
    quota: Option<BTreeMap<String, Quantity>>,
}

#[test]
#[ignore = "needs an API server"]
fn fractional_quantities_are_opt_in_and_leave_rules_working() {
    let kind = Installed::new(
        FinishOptions::default()
            .fractional_quantities()
            .finish(Fraction::crd())
            .unwrap(),
    );
    let cpu = |cpu: Value| json!({"resources": {"limits": {"cpu": cpu}}});
    for value in [json!(0.5), json!(2), json!("500m")] {
        kind.assert_keeps(&cpu(value.clone()));
        serde_json::from_value::<FractionSpec>(cpu(value)).unwrap();
    }
    for value in [
        json!("banana"),
        json!(true),
        json!({}),
        json!({"a": 1}),
        json!([]),
        json!([1]),
    ] {
        kind.assert_refuses(&cpu(value), "cpu");
    }
    kind.assert_refuses(&json!({"quota": {"a": 1, "b": 1, "c": 1}}), "failed rule");

    kind.apply("fixed", "a", &cpu(json!(0.5)))
        .success()
        .unwrap();
    assert!(
        kind.apply("fixed", "a", &cpu(json!(1.5)))
            .message()
            .contains("failed rule")
    );
}
