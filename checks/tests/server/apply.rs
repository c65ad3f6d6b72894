//! `extract`, `would_change`, `partial!` and selectors on the cases that random objects miss.

use std::collections::BTreeMap;

use k8s_openapi::api::apps::v1::{DaemonSet, Deployment, StatefulSet};
use k8s_openapi::api::core::v1::{ConfigMap, Secret, Service};
use k8s_openapi::api::{admissionregistration, batch, discovery, networking, rbac};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector, ObjectMeta};
use k8s_openapi::kubesmith::{
    Conditions, ExtractError, Lossless, extract, extract_status, finish, partial, selector,
    would_change, would_change_status,
};
use k8s_openapi::{List, Resource};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json, to_value};

use crate::server;

fn apply<T: DeserializeOwned>(path: &str, manager: &str, object: &impl Serialize) -> T {
    let response = server().apply(path, manager, &to_value(object).unwrap());
    from_value(response.unwrap().success().unwrap()).unwrap()
}

fn named(name: &str) -> ObjectMeta {
    ObjectMeta {
        name: Some(name.into()),
        ..ObjectMeta::default()
    }
}

fn template() -> Value {
    json!({ "metadata": { "labels": { "app": "web" } }, "spec": { "containers": [{ "name": "app", "image": "web" }] } })
}

/// Applies an object, then shows that it is settled and that its extract does nothing.
fn assert_settles<T: Resource + DeserializeOwned + Serialize>(scope: &str, mut desired: Value) {
    desired["metadata"] = json!({ "name": "settles" });
    let desired: T = from_value(desired).unwrap();
    let root = if T::GROUP.is_empty() { "api" } else { "apis" };
    let path = format!(
        "/{root}/{}/{scope}{}/settles",
        T::API_VERSION,
        T::URL_PATH_SEGMENT
    );
    let stored: Value = apply(&path, "me", &desired);
    let live: T = from_value(stored.clone()).unwrap();
    assert!(!would_change(&live, &desired, "me"), "{stored}");
    assert_eq!(
        apply::<Value>(&path, "me", &extract(&live, "me").unwrap()),
        stored
    );
    server().delete(&path).unwrap().success().unwrap();
}

#[test]
#[ignore = "needs an API server"]
fn defaults_inside_atomic_values_are_no_change() {
    let default = "namespaces/default/";
    let claim = json!({ "metadata": { "name": "data" }, "spec": { "accessModes": ["ReadWriteOnce"], "resources": { "requests": { "storage": "1024Mi" } } } });
    assert_settles::<StatefulSet>(
        default,
        json!({ "spec": {
        "selector": { "matchLabels": { "app": "web" } }, "template": template(), "volumeClaimTemplates": [claim],
    } }),
    );
    assert_settles::<Service>(
        default,
        json!({ "spec": { "selector": { "app": "web" }, "ports": [{ "port": 80 }] } }),
    );
    assert_settles::<Secret>(
        default,
        json!({ "stringData": { "password": "p" }, "data": { "empty": "" } }),
    );
    assert_settles::<networking::v1::NetworkPolicy>(
        default,
        json!({ "spec": {
        "podSelector": {}, "ingress": [{ "ports": [{ "port": 80 }], "from": [] }],
    } }),
    );
    assert_settles::<rbac::v1::RoleBinding>(
        default,
        json!({
            "roleRef": { "apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "r" },
            "subjects": [{ "kind": "User", "name": "u" }, { "kind": "ServiceAccount", "name": "s", "apiGroup": "" }],
        }),
    );
    assert_settles::<discovery::v1::EndpointSlice>(
        default,
        json!({ "addressType": "IPv4", "endpoints": [], "ports": [{ "port": 80 }] }),
    );
    let mut job = template();
    job["spec"]["restartPolicy"] = "Never".into();
    assert_settles::<batch::v1::CronJob>(
        default,
        json!({ "spec": { "schedule": "@daily", "jobTemplate": { "spec": { "template": job } } } }),
    );
    let rules = json!([{ "apiGroups": ["none.example.com"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["nones"] }]);
    assert_settles::<admissionregistration::v1::ValidatingAdmissionPolicy>(
        "",
        json!({ "spec": {
        "matchConstraints": { "resourceRules": rules }, "validations": [{ "expression": "true" }],
    } }),
    );
}

#[test]
#[ignore = "needs an API server"]
fn a_partial_object_claims_only_what_was_set() {
    let path = "/apis/apps/v1/namespaces/default/deployments/partial";
    let spec = json!({ "selector": { "matchLabels": { "app": "web" } }, "template": template() });
    apply::<Value>(
        path,
        "owner",
        &from_value::<Deployment>(json!({ "metadata": named("partial"), "spec": spec })).unwrap(),
    );

    let tweak =
        partial!(Deployment { metadata: { name: "partial" }, spec: { min_ready_seconds: 5 } });
    let whole = server()
        .apply(path, "tuner", &to_value(&*tweak).unwrap())
        .unwrap();
    assert_eq!(
        whole.status, 409,
        "the plain object claims an empty selector"
    );

    let live: Deployment = apply(path, "tuner", &tweak);
    assert_eq!(
        extract(&live, "tuner").unwrap()["spec"],
        json!({ "minReadySeconds": 5 })
    );
    assert!(!would_change(&live, &tweak, "tuner"));
}

#[test]
#[ignore = "needs an API server"]
fn a_built_in_status_is_extracted_apart_from_its_object() {
    let path = "/apis/apps/v1/namespaces/default/daemonsets/status";
    let status_path = format!("{path}/status");
    let spec = json!({ "selector": { "matchLabels": { "app": "web" } }, "template": template() });
    apply::<Value>(
        path,
        "me",
        &from_value::<DaemonSet>(json!({ "metadata": named("status"), "spec": spec })).unwrap(),
    );

    let report = partial!(DaemonSet { status: { current_number_scheduled: 2, number_ready: 0 } });
    let stored: Value = apply(&status_path, "me", &report);
    let live: DaemonSet = from_value(stored.clone()).unwrap();
    let patch = extract_status(&live, "me").unwrap();
    assert_eq!(
        patch["status"],
        json!({ "currentNumberScheduled": 2, "numberReady": 0 })
    );
    assert_eq!(
        (
            patch.get("spec"),
            extract(&live, "me").unwrap().get("status")
        ),
        (None, None)
    );
    assert_eq!(apply::<Value>(&status_path, "me", &patch), stored);
    assert!(!would_change_status(&live, &report, "me"));
    assert!(would_change_status(&live, &*report, "me"));
}

#[derive(Clone, CustomResource, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "apply.example.com",
    version = "v1",
    kind = "Shop",
    namespaced,
    status = "ShopStatus"
)]
struct ShopSpec {
    motto: Option<String>,
    /// Unmarked, and so atomic.
    storeroom: Vec<Shelf>,
    /// +listType=map
    /// +listMapKey=aisle
    shelves: Vec<Shelf>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
struct Shelf {
    aisle: u32,
    goods: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
struct ShopStatus {
    conditions: Vec<Condition>,
}

/// `Shop` as an older operator knows it.
#[derive(Deserialize, Serialize)]
struct OldShop {
    #[serde(flatten)]
    types: kube::core::TypeMeta,
    metadata: ObjectMeta,
    spec: OldShopSpec,
}

#[derive(Deserialize, Serialize)]
struct OldShopSpec {
    shelves: Vec<OldShelf>,
}

#[derive(Deserialize, Serialize)]
struct OldShelf {
    aisle: u32,
}

#[test]
#[ignore = "needs an API server"]
fn a_derived_resource_gets_its_keys_from_managed_fields() {
    let crd = to_value(finish(Shop::crd()).unwrap()).unwrap();
    let path = format!("{}/corner", server().install_crd(&crd).unwrap());
    let shop = |aisle: u32, goods: &str| {
        let spec = json!({ "shelves": [{ "aisle": aisle, "goods": [goods] }], "storeroom": [{ "aisle": 9 }] });
        json!({ "apiVersion": "apply.example.com/v1", "kind": "Shop", "metadata": named("corner"), "spec": spec })
    };
    apply::<Value>(&path, "baker", &shop(1, "bread"));
    let grocery = json!({ "apiVersion": "apply.example.com/v1", "kind": "Shop", "spec": { "motto": null, "shelves": [{ "aisle": 2, "goods": ["beans"] }] } });
    apply::<Value>(&path, "grocer", &grocery);
    let report = |type_: &str| {
        let mut status = ShopStatus::default();
        status.conditions.set_condition(Condition {
            type_: type_.into(),
            status: "True".into(),
            ..Condition::default()
        });
        json!({ "apiVersion": "apply.example.com/v1", "kind": "Shop", "status": status })
    };
    let (baked, status_path) = (report("Baked"), format!("{path}/status"));
    apply::<Value>(&status_path, "baker", &baked);
    let stored: Value = apply(&status_path, "grocer", &report("Stocked"));
    let live: Lossless<Shop> = from_value(stored.clone()).unwrap();

    let patch = extract(&live, "baker").unwrap();
    assert_eq!(
        patch["spec"],
        json!({ "shelves": [{ "aisle": 1, "goods": ["bread"] }], "storeroom": [{ "aisle": 9 }] })
    );
    for manager in ["baker", "grocer"] {
        assert_eq!(
            apply::<Value>(&path, manager, &extract(&live, manager).unwrap()),
            stored
        );
        assert_eq!(
            apply::<Value>(
                &status_path,
                manager,
                &extract_status(&live, manager).unwrap()
            ),
            stored
        );
    }
    assert!(!would_change(&live, &shop(1, "bread"), "baker"));
    assert!(would_change(&live, &shop(1, "buns"), "baker"));
    assert!(!would_change(&live, &grocery, "grocer"));
    assert!(!would_change_status(&live, &baked, "baker"));
    assert!(!would_change_status(&*live, &baked, "baker"));
    assert!(would_change_status(&live, &baked, "grocer"));

    let old: OldShop = from_value(stored.clone()).unwrap();
    assert!(
        matches!(extract(&old, "baker"), Err(ExtractError::Missing(path)) if path == "spec.shelves[0].goods")
    );
    let mut old: Lossless<OldShop> = from_value(stored).unwrap();
    assert_eq!(extract(&old, "baker").unwrap(), patch);
    old.spec.shelves.reverse();
    let replaced = server()
        .replace(&path, &to_value(&old).unwrap())
        .unwrap()
        .success()
        .unwrap();
    assert_eq!(
        replaced["spec"]["shelves"],
        json!([{ "aisle": 2, "goods": ["beans"] }, { "aisle": 1, "goods": ["bread"] }])
    );
}

#[test]
#[ignore = "needs an API server"]
fn a_selector_matches_what_the_server_lists_for_its_query() {
    let namespace = json!({ "metadata": { "name": "selectors" } });
    server()
        .create("/api/v1/namespaces", &namespace)
        .unwrap()
        .success()
        .unwrap();
    let collection = "/api/v1/namespaces/selectors/configmaps";
    let label_sets = [
        json!({}),
        json!({ "a.io/x": "" }),
        json!({ "a.io/x": "1" }),
        json!({ "a.io/x": "2", "y": "1" }),
        json!({ "y": "1" }),
    ];
    for (index, labels) in label_sets.iter().enumerate() {
        let object = json!({ "metadata": { "name": index.to_string(), "labels": labels } });
        server()
            .create(collection, &object)
            .unwrap()
            .success()
            .unwrap();
    }

    let mut selectors = vec![json!({}), json!({ "matchLabels": { "a.io/x": "" } })];
    let values = [
        json!([""]),
        json!(["1"]),
        json!(["", "2"]),
        json!(["1", ""]),
    ];
    let valued = ["In", "NotIn"]
        .into_iter()
        .flat_map(|operator| values.clone().map(|values| (operator, values)));
    for (operator, values) in valued.chain([("Exists", json!([])), ("DoesNotExist", json!([]))]) {
        let expressions = json!([{ "key": "a.io/x", "operator": operator, "values": values }]);
        selectors.push(json!({ "matchExpressions": expressions }));
        selectors.push(json!({ "matchExpressions": expressions, "matchLabels": { "y": "1" } }));
    }
    for given in selectors {
        let given: LabelSelector = from_value(given).unwrap();
        let query = selector::query(&given).unwrap();
        let listed = server().get(&format!(
            "{collection}?labelSelector={}",
            query.replace(' ', "+")
        ));
        let listed: List<ConfigMap> = from_value(listed.unwrap().success().unwrap()).unwrap();
        let listed = Vec::from_iter(
            listed
                .items
                .into_iter()
                .map(|item| item.metadata.labels.unwrap_or_default()),
        );
        let mut expected: Vec<BTreeMap<String, String>> = from_value(json!(label_sets)).unwrap();
        expected.retain(|labels| selector::matches(&given, labels).unwrap());
        assert_eq!(listed, expected, "{query}");
    }
}
