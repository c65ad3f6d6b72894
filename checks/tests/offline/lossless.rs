//! `Lossless` and `decode_strict`.

use std::collections::BTreeSet;

use k8s_openapi::api::apps::v1::StatefulSet;
use k8s_openapi::api::core::v1::{Container, Pod, PodSpec, Secret};
use k8s_openapi::kubesmith::{Lossless, StrictError, decode_strict};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{decode, encode};

#[test]
fn unknown_fields_survive_an_edit_at_any_depth() {
    let mut sent = json!({
        "apiVersion": "v1", "kind": "Pod", "new": [1], "metadata": { "new": null },
        "spec": { "containers": [{ "name": "app", "env": [{ "name": "A", "valueFrom": { "new": { "a": 1 } } }] }] },
    });
    let mut pod: Lossless<Pod> = decode(sent.clone());
    assert_eq!(
        pod.unknown_fields(),
        [
            "metadata.new",
            "new",
            "spec.containers[0].env[0].valueFrom.new"
        ]
    );
    pod.spec.as_mut().unwrap().containers[0].image = Some("web".into());
    sent["spec"]["containers"][0]["image"] = "web".into();
    assert_eq!(encode(&pod), sent);

    pod.spec = None;
    assert_eq!(encode(&pod).get("spec"), None);
}

#[test]
fn unknown_fields_follow_all_keys_and_go_with_their_item() {
    let mut container: Lossless<Container> = decode(json!({ "ports": [
        { "containerPort": 80, "new": "gone" },
        { "containerPort": 53, "new": "tcp" },
        { "containerPort": 53, "protocol": "UDP", "new": "udp" },
    ] }));
    container.ports = decode(json!([
        { "containerPort": 81 },
        { "containerPort": 53, "protocol": "UDP", "name": "dns" },
        { "containerPort": 53, "protocol": "TCP" },
    ]));
    let ports = encode(&container)["ports"].take();
    assert_eq!(
        [&ports[0]["new"], &ports[1]["new"], &ports[2]["new"]],
        [&json!(null), &json!("udp"), &json!("tcp")]
    );
}

#[test]
fn without_keys_unknown_fields_follow_the_item_most_alike() {
    let mut spec: Lossless<PodSpec> = decode(json!({ "tolerations": [
        { "key": "a", "value": "1", "new": "gone" },
        { "key": "b", "value": "2", "new": "edited" },
        { "key": "c", "value": "3", "new": "moved" },
    ] }));
    spec.tolerations =
        decode(json!([{ "key": "x" }, { "key": "c", "value": "3" }, { "key": "b", "value": "9" }]));
    assert_eq!(
        encode(&spec)["tolerations"],
        json!([{ "key": "x" }, { "key": "c", "value": "3", "new": "moved" }, { "key": "b", "value": "9", "new": "edited" }])
    );
}

#[test]
fn a_hand_written_type_that_sorts_its_list_keeps_fields_with_their_items() {
    #[derive(Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
    struct Item {
        id: u32,
    }
    let items: Lossless<BTreeSet<Item>> =
        decode(json!([{ "id": 2, "new": "two" }, { "id": 1, "new": "one" }]));
    assert_eq!(
        encode(&items),
        json!([{ "id": 1, "new": "one" }, { "id": 2, "new": "two" }])
    );
}

#[test]
fn debug_shows_no_value_of_a_secret() {
    let secret: Lossless<Secret> =
        decode(json!({ "stringData": { "known": "hunter2" }, "newData": { "key": "hunter2" } }));
    let shown = format!("{secret:?}");
    assert!(
        shown.contains("known") && shown.contains("newData") && !shown.contains("hunter2"),
        "{shown}"
    );
}

#[test]
fn strict_decoding_lists_every_unknown_field_and_no_known_one() {
    let claim = json!({ "apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": { "creationTimestamp": null } });
    let mut manifest = json!({ "spec": { "replicas": null, "volumeClaimTemplates": [claim] } });
    assert_eq!(
        decode_strict::<StatefulSet>(&manifest).unwrap(),
        decode(manifest.clone())
    );

    manifest["spec"]["Replicas"] = json!(null);
    manifest["spec"]["volumeClaimTemplates"][0]["spek"] = json!({});
    let error = decode_strict::<StatefulSet>(&manifest).unwrap_err();
    assert_eq!(
        error.to_string(),
        "unknown fields spec.Replicas, spec.volumeClaimTemplates[0].spek"
    );
    assert!(matches!(
        decode_strict::<StatefulSet>(&json!({ "spec": 1 })),
        Err(StrictError::Invalid(_))
    ));
}
