//! `DeepMerge` and `merge_strategies`.

use std::collections::BTreeMap;

use crds::values_example_com::v1::DatabaseSpec;
use k8s_openapi::api::apps::v1::{DeploymentSpec, StatefulSetSpec};
use k8s_openapi::api::core::v1::{ConfigMap, Container, PodSpec};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::JSONSchemaProps;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::{DeepMerge, List, merge_strategies};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{decode, encode};

fn merged<T: DeepMerge + DeserializeOwned + Serialize>(current: Value, new: Value) -> Value {
    let mut current: T = decode(current);
    current.merge_from(decode(new));
    encode(&current)
}

#[test]
fn map_lists_merge_by_all_keys_with_their_defaults() {
    let ports = merged::<Container>(
        json!({ "ports": [{ "containerPort": 53, "name": "tcp" }] }),
        json!({ "ports": [{ "containerPort": 53, "protocol": "TCP" }, { "containerPort": 53, "protocol": "UDP" }] }),
    );
    assert_eq!(
        ports["ports"],
        json!([{ "containerPort": 53, "name": "tcp", "protocol": "TCP" }, { "containerPort": 53, "protocol": "UDP" }])
    );
}

#[test]
fn sets_keep_their_order_and_gain_new_members_at_the_end() {
    for (new, united) in [
        ("d", "abcd"),
        ("ca", "abc"),
        ("xb", "abcx"),
        ("bx", "abcx"),
        ("xx", "abcx"),
        ("", "abc"),
    ] {
        let set = |letters: &str| json!({ "finalizers": Vec::from_iter(letters.chars()) });
        assert_eq!(
            merged::<ObjectMeta>(set("abc"), set(new)),
            set(united),
            "{new}"
        );
    }
}

#[test]
fn items_keep_their_order_so_that_variables_still_expand() {
    let names = |names: &[&str]| Vec::from_iter(names.iter().map(|name| json!({ "name": name })));
    let pod = |containers: &[&str], env: &[&str]| {
        let mut pod = json!({ "containers": names(containers) });
        pod["containers"][0]["env"] = json!(names(env));
        pod
    };
    let mut new = pod(&["app", "sidecar"], &["B", "C", "A"]);
    new["containers"].as_array_mut().unwrap().reverse();
    assert_eq!(
        merged::<PodSpec>(pod(&["app", "sidecar"], &["A", "B"]), new),
        pod(&["app", "sidecar"], &["A", "B", "C"])
    );
}

#[test]
fn claim_templates_merge_by_name_and_selectors_by_label() {
    let spec = |name: &str| json!({ "selector": { "matchLabels": { name: "" } }, "volumeClaimTemplates": [{ "metadata": { "name": name } }] });
    let spec = merged::<StatefulSetSpec>(spec("data"), spec("logs"));
    assert_eq!(
        spec["selector"]["matchLabels"],
        json!({ "data": "", "logs": "" })
    );
    assert_eq!(spec["volumeClaimTemplates"].as_array().unwrap().len(), 2);
}

#[test]
fn spread_constraints_on_one_topology_key_do_not_overwrite_each_other() {
    let pod = |when: &str| json!({ "topologySpreadConstraints": [{ "topologyKey": "zone", "whenUnsatisfiable": when }] });
    let pod = merged::<PodSpec>(pod("DoNotSchedule"), pod("ScheduleAnyway"));
    assert_eq!(
        pod["topologySpreadConstraints"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn an_imported_type_merges_by_its_schema() {
    let current = json!({
        "limit": 1, "zones": ["a", "b"], "args": ["a"], "selector": { "a": "" },
        "users": [{ "name": "a", "password": "p", "free": { "a": 1 } }, { "name": "b" }],
    });
    let new = json!({
        "limit": null, "zones": ["c", "a"], "args": ["b"], "selector": { "b": "" },
        "users": [{ "name": "a", "realm": "far" }, { "name": "a", "realm": "local", "free": { "b": 1 } }],
    });
    let expected = json!({
        "limit": null, "zones": ["a", "b", "c"], "args": ["b"], "selector": { "b": "" },
        "users": [
            { "name": "a", "realm": "local", "password": "p", "free": { "a": 1, "b": 1 } },
            { "name": "b" },
            { "name": "a", "realm": "far" },
        ],
    });
    assert_eq!(merged::<DatabaseSpec>(current, new), expected);
}

#[test]
fn a_required_struct_left_at_its_default_sets_nothing() {
    let mut spec: DeploymentSpec =
        decode(json!({ "selector": { "matchLabels": { "app": "web" } } }));
    let expected = DeploymentSpec {
        replicas: Some(0),
        ..spec.clone()
    };
    spec.merge_from(DeploymentSpec {
        replicas: Some(0),
        ..DeploymentSpec::default()
    });
    assert_eq!(spec, expected);
}

#[test]
fn of_repeated_keys_the_first_is_merged() {
    let env = |values: &[&str]| json!({ "name": "", "env": Vec::from_iter(values.iter().map(|value| json!({ "name": "A", "value": value }))) });
    assert_eq!(
        merged::<Container>(env(&["1", "2"]), env(&["3"])),
        env(&["3", "2"])
    );
}

#[test]
fn long_lists_merge_as_short_ones_do() {
    let env = |numbers: Vec<u32>| json!({ "name": "", "env": Vec::from_iter(numbers.iter().map(|number| json!({ "name": number.to_string() }))) });
    let new = (0..10_002).rev().chain([10_001]).collect();
    let expected = (0..10_000).chain([10_001, 10_000]).collect();
    assert!(merged::<Container>(env((0..10_000).collect()), env(new)) == env(expected));
}

#[test]
fn unions_are_replaced_and_free_json_is_patched() {
    let schema = merged::<JSONSchemaProps>(
        json!({ "additionalProperties": true, "default": { "a": 1, "b": 1 }, "properties": { "x": { "type": "string" } } }),
        json!({ "additionalProperties": { "type": "integer" }, "default": { "a": null }, "properties": { "x": { "format": "uri" } } }),
    );
    let properties = json!({ "x": { "type": "string", "format": "uri" } });
    assert_eq!(
        schema,
        json!({ "additionalProperties": { "type": "integer" }, "default": { "b": 1 }, "properties": properties })
    );
}

#[test]
fn the_items_of_a_list_merge_by_namespace_and_name() {
    let item = |namespace: &str, key: &str| json!({ "metadata": { "name": "a", "namespace": namespace }, "data": { key: "" } });
    let list = merged::<List<ConfigMap>>(
        json!({ "items": [item("x", "1")] }),
        json!({ "items": [item("x", "2"), item("y", "3")] }),
    );
    let data = Vec::from_iter(
        list["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| &item["data"]),
    );
    assert_eq!(json!(data), json!([{ "1": "", "2": "" }, { "3": "" }]));
}

#[test]
fn a_bare_map_merges() {
    let map = merged::<BTreeMap<String, BTreeMap<String, i32>>>(
        json!({ "a": { "x": 1 } }),
        json!({ "a": { "y": 2 }, "b": {} }),
    );
    assert_eq!(map, json!({ "a": { "x": 1, "y": 2 }, "b": {} }));
}

#[test]
fn strategies_take_bare_and_optional_collections() {
    let mut pairs = Some(vec![(1, 10), (2, 20)]);
    merge_strategies::list::map(
        &mut pairs,
        Some(vec![(2, 1), (3, 1)]),
        &[|left, right| left.0 == right.0],
        |old, new| old.1 += new.1,
    );
    merge_strategies::list::atomic(&mut pairs, None);
    assert_eq!(pairs, Some(vec![(1, 10), (2, 21), (3, 1)]));

    let mut set = vec![1, 2];
    merge_strategies::list::set(&mut set, vec![3, 1]);
    assert_eq!(set, [1, 2, 3]);

    let mut map = None;
    merge_strategies::map::atomic(&mut map, Some(BTreeMap::from([(1, 1)])));
    merge_strategies::map::granular(
        &mut map,
        Some(BTreeMap::from([(1, 1), (2, 1)])),
        |old, new| *old += new,
    );
    assert_eq!(map, Some(BTreeMap::from([(1, 2), (2, 1)])));
}

#[test]
fn a_strategy_takes_a_list_whole_where_there_was_none_and_compares_current_with_new() {
    use k8s_openapi::merge_strategies::list;

    let mut unset = None;
    list::set(&mut unset, Some(vec![1, 1]));
    assert_eq!(unset, Some(vec![1, 1]));
    let mut current = vec![1];
    list::map(
        &mut current,
        vec![2],
        &[|current, new| current < new],
        |item, new| *item = new,
    );
    assert_eq!(current, [2]);
}
