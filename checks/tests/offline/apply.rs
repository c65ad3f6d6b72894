//! `extract`, `would_change` and `Partial`.

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{Container, Pod, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use k8s_openapi::kubesmith::{ExtractError, Lossless, Partial, extract, would_change};
use serde_json::{Value, json};

use crate::{decode, encode};

/// A Pod of which `me` has applied these fields of its spec.
fn live(spec: Value, fields: Value) -> Value {
    let entry = json!({ "manager": "me", "operation": "Apply", "apiVersion": "v1", "fieldsV1": { "f:spec": fields } });
    json!({ "metadata": { "name": "web", "managedFields": [entry] }, "spec": spec })
}

#[test]
fn an_owned_field_that_the_type_lacks_is_an_error_and_not_a_deletion() {
    let live = live(json!({ "new": 1 }), json!({ "f:new": {} }));
    let error = extract(&decode::<Pod>(live.clone()), "me").unwrap_err();
    assert!(matches!(error, ExtractError::Missing(path) if path == "spec.new"));
    assert_eq!(
        extract(&decode::<Lossless<Pod>>(live), "me").unwrap()["spec"],
        json!({ "new": 1 })
    );
}

#[test]
fn only_an_apply_of_this_version_is_extracted() {
    let mut live = live(json!({ "hostname": "a" }), json!({ "f:hostname": {} }));
    live["metadata"]["managedFields"][0]["apiVersion"] = "v2".into();
    assert!(matches!(
        extract(&decode::<Pod>(live.clone()), "me"),
        Err(ExtractError::OtherVersion(_))
    ));
    live["metadata"]["managedFields"][0]["operation"] = "Update".into();
    let address = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "web" } });
    assert_eq!(extract(&decode::<Pod>(live), "me").unwrap(), address);
}

#[test]
fn cleared_managed_fields_are_an_error_and_not_an_empty_patch() {
    let mut pod: Pod = decode(live(
        json!({ "hostname": "a" }),
        json!({ "f:hostname": {} }),
    ));
    kube::ResourceExt::managed_fields_mut(&mut pod).clear();
    assert!(matches!(extract(&pod, "me"), Err(ExtractError::Cleared)));
    assert!(would_change(&pod, &pod, "me"));
}

#[test]
fn odd_input_is_an_error() {
    for step in ["i:0", "k:{", "é", ""] {
        let pod: Pod = decode(live(json!({}), json!({ "f:containers": { step: {} } })));
        assert!(
            matches!(extract(&pod, "me"), Err(ExtractError::UnknownStep(_))),
            "{step}"
        );
        assert!(would_change(&pod, &pod, "me"));
    }
    assert!(matches!(extract(&1, "me"), Err(ExtractError::Unnamed)));
}

#[test]
fn dropping_a_member_of_an_atomic_value_is_a_change() {
    let spec = json!({ "tolerations": [{ "key": "a", "tolerationSeconds": 0 }] });
    let pod: Pod = decode(live(spec.clone(), json!({ "f:tolerations": {} })));
    assert!(!would_change(&pod, &json!({ "spec": spec }), "me"));
    assert!(would_change(
        &pod,
        &json!({ "spec": { "tolerations": [{ "key": "a" }] } }),
        "me"
    ));
}

#[test]
fn only_quantities_compare_by_value() {
    let spec =
        |text: &str, amount: Value| json!({ "hostname": text, "overhead": { "cpu": amount } });
    let pod: Pod = decode(live(
        spec("1", json!("1")),
        json!({ "f:hostname": {}, "f:overhead": { "f:cpu": {} } }),
    ));
    let changes = |spec: Value| would_change(&pod, &json!({ "spec": spec }), "me");
    assert!(!changes(spec("1", json!("1000m"))) && !changes(spec("1", json!(1))));
    assert!(changes(spec("1000m", json!("1"))) && changes(spec("1", json!("1001m"))));
}

#[test]
fn a_partial_object_sends_set_zeros_and_whole_atomic_values() {
    let mut sent = json!({ "apiVersion": "apps/v1", "kind": "Deployment", "spec": { "paused": false, "template": { "spec": {
        "containers": [{ "name": "app", "resources": {}, "volumeMounts": [{ "mountPath": "/a" }] }],
        "readinessGates": [{ "conditionType": "" }],
    } } } });
    let partial = Partial::new(decode::<Deployment>(sent.clone()));
    assert_eq!(encode(&partial), sent);
    sent["spec"]["selector"] = json!({});
    assert_eq!(encode(&partial.clone().keep("/spec/selector")), sent);
    assert!(serde_json::to_value(partial.keep("/spec/selektor")).is_err());
}

#[test]
fn debug_of_a_partial_secret_shows_no_value() {
    let secret: Secret = decode(json!({ "stringData": { "password": "hunter2" } }));
    assert!(!format!("{:?}", Partial::new(secret)).contains("hunter2"));
}

#[test]
fn a_struct_with_a_flattened_type_is_still_hand_written() {
    #[derive(serde::Deserialize, serde::Serialize)]
    struct Host<T> {
        #[serde(flatten)]
        inner: T,
        note: Option<String>,
    }
    let container: Host<Container> = decode(json!({ "image": "a" }));
    assert_eq!(encode(&Partial::new(container)), json!({ "image": "a" }));
    let atomic = json!({ "matchLabels": { "a": "b" } });
    let selector: Lossless<Host<LabelSelector>> = decode(atomic.clone());
    assert_eq!(encode(&selector), atomic);
    assert_eq!(encode(&Partial::new(selector.into_inner())), atomic);
}

#[test]
fn each_of_several_flattened_types_leaves_out_what_is_unset() {
    #[derive(serde::Deserialize, serde::Serialize)]
    struct Host<A, B> {
        #[serde(flatten)]
        first: A,
        #[serde(flatten)]
        second: B,
    }
    let set = json!({ "image": "a", "env": [{ "name": "" }], "matchLabels": { "a": "b" } });
    let host: Host<Container, LabelSelector> = decode(set.clone());
    assert_eq!(encode(&Partial::new(host)), set);
    let host: Host<LabelSelector, Container> = decode(set.clone());
    assert_eq!(encode(&Partial::new(host)), set);
    let host: Host<Lossless<Container>, LabelSelector> = decode(set.clone());
    assert_eq!(encode(&Partial::new(host)), set);
    let host: Host<Lossless<Container>, Lossless<LabelSelector>> = decode(set.clone());
    assert_eq!(encode(&Partial::new(host)), set);
}

#[test]
fn a_serializer_may_read_back_what_a_generated_type_wrote() {
    struct OnlyName(Container);
    impl serde::Serialize for OnlyName {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let name: String = serde_json::from_value(encode(&self.0)["name"].take())
                .map_err(serde::ser::Error::custom)?;
            serializer.serialize_str(&name)
        }
    }
    assert_eq!(
        encode(&Partial::new(OnlyName(decode(json!({ "name": "a" }))))),
        "a"
    );
}
