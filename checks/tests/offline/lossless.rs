//! `Lossless` and `decode_strict`.

use std::collections::{BTreeMap, BTreeSet};

use crds::apply_example_com::v1::Pool;
use k8s_openapi::api::apps::v1::StatefulSet;
use k8s_openapi::api::core::v1::{Container, Pod, PodSpec, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, Time};
use k8s_openapi::kubesmith::{Lossless, Quantity, StrictError, decode_strict};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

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
        { "containerPort": 53, "protocol": "UDP", "name": "dns" },
        { "containerPort": 53, "protocol": "TCP" },
    ]));
    let ports = encode(&container)["ports"].take();
    assert_eq!(
        (&ports[0]["new"], &ports[1]["new"], ports.get(2)),
        (&json!("udp"), &json!("tcp"), None)
    );
}

#[test]
fn an_item_whose_key_changes_is_in_doubt() {
    let mut container: Lossless<Container> =
        decode(json!({ "env": [{ "name": "A", "new": 1 }, { "name": "B" }] }));
    container.env = decode(json!([{ "name": "C" }, { "name": "A" }]));
    assert_eq!(
        encode(&container)["env"],
        json!([{ "name": "C" }, { "name": "A", "new": 1 }])
    );

    for renamed in [
        json!({ "name": "C" }),
        json!({ "name": "C", "value": "edited too" }),
    ] {
        container.env = decode(json!([renamed, { "name": "B" }]));
        assert!(refusal(&container).contains("unknown field env[0].new "));
    }
    container.drop_unknown_fields("env");
    assert_eq!(encode(&container)["env"], encode(&container.env));
}

fn tolerations(items: Value) -> Lossless<PodSpec> {
    decode(json!({ "tolerations": items }))
}

fn refusal(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_err().to_string()
}

#[test]
fn without_keys_unknown_fields_follow_only_an_unchanged_item() {
    let mut spec =
        tolerations(json!([{ "key": "a", "new": 1 }, { "key": "b" }, { "key": "c", "new": 3 }]));
    spec.tolerations = decode(json!([{ "key": "c" }, { "key": "x" }, { "key": "a" }]));
    assert_eq!(
        encode(&spec)["tolerations"],
        json!([{ "key": "c", "new": 3 }, { "key": "x" }, { "key": "a", "new": 1 }])
    );
    spec.tolerations = decode(json!([{ "key": "c" }]));
    assert_eq!(
        encode(&spec)["tolerations"],
        json!([{ "key": "c", "new": 3 }])
    );
}

#[test]
fn an_unknown_field_in_doubt_fails_with_its_path_until_it_is_dropped() {
    let mut spec = tolerations(
        json!([{ "key": "k", "new": 0 }, { "key": "a", "operator": "Exists", "new": false }]),
    );
    spec.tolerations.as_mut().unwrap()[1].key = Some("b".into());
    assert!(refusal(&spec).contains("unknown field tolerations[1].new "));
    spec.drop_unknown_fields("tolerations[1].ne");
    assert!(refusal(&spec).contains("tolerations[1].new"));
    spec.drop_unknown_fields("tolerations[1]");
    assert_eq!(spec.unknown_fields(), ["tolerations[0].new"]);
    assert_eq!(
        encode(&spec)["tolerations"],
        json!([{ "key": "k", "new": 0 }, { "key": "b", "operator": "Exists" }])
    );
}

#[test]
fn items_that_differ_only_in_unknown_fields_cannot_be_told_apart() {
    let mut spec = tolerations(json!([{ "key": "a", "new": 1 }, { "key": "a", "new": 2 }]));
    spec.tolerations.as_mut().unwrap().pop();
    assert!(refusal(&spec).contains("tolerations[0].new"));

    let mut container: Lossless<Container> = decode(
        json!({ "env": [{ "name": "A", "value": "1", "new": 1 }, { "name": "A", "value": "2" }] }),
    );
    container.env = decode(json!([{ "name": "A", "value": "3" }]));
    assert!(refusal(&container).contains("env[0].new"));
}

#[test]
fn a_hand_written_set_is_kept_whole_or_not_at_all() {
    #[derive(Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
    struct Item {
        id: u32,
    }
    let sent = json!({ "set": [{ "id": 2, "new": "two" }, { "id": 1, "new": "one" }] });
    let mut sets: Lossless<BTreeMap<String, BTreeSet<Item>>> = decode(sent.clone());
    assert_eq!(encode(&sets), sent);
    sets.get_mut("set").unwrap().pop_first();
    assert!(refusal(&sets).contains("unknown field set "));
    sets.drop_unknown_fields("");
    assert_eq!(encode(&sets), json!({ "set": [{ "id": 2 }] }));

    let mut names: Lossless<BTreeSet<String>> = decode(json!(["b", "a"]));
    names.insert("c".into());
    assert_eq!(encode(&names), json!(["a", "b", "c"]));
}

#[test]
fn an_imported_type_keeps_the_spelling_of_all_that_was_not_edited() {
    for until in [
        "2031-01-02t03:04:05.10+02:00",
        "9999-12-31T00:00:00Z",
        "0001-01-01T00:00:00Z",
    ] {
        let mut sent = json!({ "apiVersion": "apply.example.com/v1", "kind": "Pool", "spec": {
            "replicas": 3.0, "port": null, "fixed": { "quota": 2, "until": until }, "config": { "text": until },
            "groups": [{ "name": "a", "quota": 9 }, { "name": "b", "quota": 8 }],
        } });
        let mut pool: Lossless<Pool> = serde_json::from_str(&sent.to_string()).unwrap();
        assert_eq!(
            (encode(&pool), pool.unknown_fields()),
            (sent.clone(), vec![])
        );
        assert_eq!(encode(&pool.spec.config)["text"], until);

        pool.spec.enabled = true;
        let groups = pool.spec.groups.as_mut().unwrap();
        (groups[0].weight, groups[1].quota) = (Some(2), Some(Quantity("7".into())));
        sent["spec"]["enabled"] = true.into();
        sent["spec"]["groups"] =
            json!([{ "name": "a", "quota": 9, "weight": 2 }, { "name": "b", "quota": "7" }]);
        assert_eq!(encode(&pool.clone()), sent);
    }
}

#[test]
fn a_hand_written_type_of_any_serde_form_comes_back_as_it_was() {
    #[derive(Deserialize, Serialize)]
    enum Mode {
        Off,
        Pair(u8, char),
        Range { from: f32 },
    }
    #[derive(Deserialize, Serialize)]
    struct Rule {
        since: Time,
        quota: Quantity,
        note: Option<String>,
        #[serde(default)]
        count: u32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<String>,
    }
    #[derive(Deserialize, Serialize)]
    struct Spec<Key: Ord> {
        #[serde(flatten)]
        selector: LabelSelector,
        modes: BTreeMap<Key, Mode>,
        rules: Vec<Rule>,
    }
    fn check<Key: Ord + Serialize + serde::de::DeserializeOwned>() {
        let mut sent = json!({
            "matchLabels": { "a": "b" }, "matchExpressions": null, "new": [],
            "modes": { "1": "Off", "2": { "Pair": [1, "x"] }, "3": { "Range": { "from": 0.1, "new": 1 } } },
            "rules": [{ "since": "2031-01-02T03:04:05.5+02:00", "quota": 2, "tags": [] }],
        });
        let mut spec: Lossless<Spec<Key>> = decode(sent.clone());
        assert_eq!(encode(&spec), sent);
        assert_eq!(spec.unknown_fields(), ["modes.3.Range.new", "new"]);
        spec.rules[0].note = Some("edited".into());
        sent["rules"][0]["note"] = "edited".into();
        assert_eq!(encode(&spec), sent);
    }
    check::<String>();
    check::<u8>();
}

#[test]
fn an_item_of_a_built_in_list_gains_its_kind() {
    let pod: Lossless<Pod> = decode(json!({ "metadata": {}, "new": 1 }));
    assert_eq!(
        encode(&pod),
        json!({ "apiVersion": "v1", "kind": "Pod", "metadata": {}, "new": 1 })
    );
}

#[test]
fn random_edits_are_all_written_and_move_no_unknown_field() {
    let mut random = fastrand::Rng::with_seed(14);
    let item = |random: &mut fastrand::Rng| json!({ "name": random.char('a'..='d'), "value": random.char('1'..='2') });
    let (mut written, mut refused) = (0, 0);
    for _ in 0..2000 {
        // `env` has keys and `options` has none. Each unknown field names its item.
        let [before, after] = [true, false].map(|has_unknown| {
            let [env, options] = [(); 2].map(|()| {
                let mut items = Vec::from_iter((0..random.usize(..4)).map(|_| item(&mut random)));
                for item in items.iter_mut().filter(|_| has_unknown && random.bool()) {
                    item["was"] = item.clone();
                }
                items
            });
            json!({ "containers": [{ "name": "app", "env": env }], "dnsConfig": { "options": options } })
        });
        let mut spec: Lossless<PodSpec> = decode(before.clone());
        assert_eq!(encode(&spec), before);
        *spec = decode(after);
        let Ok(json) = serde_json::to_value(&spec) else {
            refused += 1;
            spec.drop_unknown_fields("");
            assert_eq!(encode(&spec), encode(&*spec));
            continue;
        };
        written += 1;
        assert_eq!(decode::<PodSpec>(json.clone()), *spec);
        for (list, kept) in [
            ("/containers/0/env", &["name"][..]),
            ("/dnsConfig/options", &["name", "value"]),
        ] {
            for item in json.pointer(list).unwrap().as_array().unwrap() {
                let is_its_own = |was: &Value| kept.iter().all(|name| was[name] == item[name]);
                assert!(item.get("was").is_none_or(is_its_own), "{before}\n{json}");
            }
        }
    }
    assert!(written > 500 && refused > 500, "{written}, {refused}");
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
