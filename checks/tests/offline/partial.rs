//! `partial!`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crds::apply_example_com::v1::{Pool, PoolSpec, pool};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{ConfigMap, Container, EnvVar, PodSpec, PodTemplateSpec, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::kubesmith::{Partial, Quantity, partial};
use serde_json::{Value, json};

use crate::{decode, encode};

#[test]
fn a_literal_serializes_as_what_it_names_and_gives_the_plain_value() {
    let (maybe_namespace, image) = (None::<String>, "web:2");
    let desired = partial!(Deployment {
        metadata: { name: "web", namespace: maybe_namespace, labels: { "app": "web" } },
        spec: { replicas: 0, template: { spec: { containers: [{
            name: "app", image: image, args: ["-v"],
            resources: { requests: { "cpu": "1" } },
            liveness_probe: { http_get: { port: 8080 } },
        }] } } },
    });
    let expected = json!({
        "apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": { "name": "web", "labels": { "app": "web" } },
        "spec": { "replicas": 0, "template": { "spec": { "containers": [{
            "name": "app", "image": "web:2", "args": ["-v"],
            "resources": { "requests": { "cpu": "1" } },
            "livenessProbe": { "httpGet": { "port": 8080 } },
        }] } } },
    });
    assert_eq!(encode(&desired), expected);
    assert_eq!(desired.into_inner(), decode(expected));
}

#[test]
fn required_fields_go_only_if_named_whatever_their_value() {
    let spec = |patch: Partial<Pool>| encode(&patch)["spec"].take();
    let scale = partial!(Pool { spec: { replicas: 5 } });
    assert_eq!(spec(scale), json!({ "replicas": 5 }));
    assert_eq!(
        spec(partial!(Pool { spec: {
            replicas: 0, enabled: false, storage: { type_: "ephemeral" }, groups: [], config: {},
            zones: { "a": { replicas: 0 }, "b": {} },
        } })),
        json!({
            "replicas": 0, "enabled": false, "storage": { "type": "ephemeral" }, "groups": [], "config": {},
            "zones": { "a": { "replicas": 0 }, "b": {} },
        })
    );
}

#[test]
fn none_leaves_out_a_field_an_entry_or_an_item() {
    let (absent, present) = (None::<&str>, Some(String::from("b")));
    let container = partial!(Container {
        name: absent, image: None, working_dir: &present,
        args: ["a", absent, None, present.clone()],
        resources: { limits: { "cpu": absent, "memory": None, "pods": Some(1) } },
    });
    assert_eq!(
        encode(&container),
        json!({ "workingDir": "b", "args": ["a", "b"], "resources": { "limits": { "pods": "1" } } })
    );
}

#[test]
fn a_nullable_field_tells_null_from_absence() {
    let null = json!({ "limit": null });
    assert_eq!(encode(&partial!(PoolSpec { limit: Some(None) })), null);
    assert_eq!(encode(&partial!(PoolSpec { limit: 3 }))["limit"], 3);
    for (limit, expected) in [(None, json!({})), (Some(None::<i64>), null)] {
        assert_eq!(encode(&partial!(PoolSpec { limit })), expected);
    }
}

#[test]
fn a_value_is_any_expression() -> anyhow::Result<()> {
    let (place, named, list) = (String::from("p"), 2, ["x", "y"]);
    let spec = partial!(PoolSpec {
        replicas: if named > 1 { 5_000_000_000 } else { -1 },
        enabled: !place.is_empty() && named < 3,
        port: &place,
        limit: { let half = "8".parse::<i64>()?; half * 2 },
        storage: {
            type_: pool::spec::storage::Type::Persistent,
            size: "2Gi".parse::<Quantity>()?,
            unknown_fields: { (format!("{place}-class")): "fast" },
        },
        config: { "n": 1 + 2 * 3, "on": true, "ratio": 0.5, "deep": json!([null]) },
        groups: list.iter().map(|name| partial!(pool::spec::Group { name, weight: match *name { "x" => 0, _ => 1 } })),
    });
    assert_eq!(
        encode(&spec),
        json!({
            "replicas": 5_000_000_000_i64, "enabled": true, "port": "p", "limit": 16,
            "storage": { "type": "persistent", "size": "2Gi", "p-class": "fast" },
            "config": { "n": 7, "on": true, "ratio": 0.5, "deep": [null] },
            "groups": [{ "name": "x", "weight": 0 }, { "name": "y", "weight": 1 }],
        })
    );
    Ok(())
}

#[test]
fn existing_values_and_other_partials_stand_anywhere() {
    let authored = json!({ "spec": { "containers": [{ "name": "app" }], "hostPID": false } });
    let template: PodTemplateSpec = decode(authored.clone());
    let labels = BTreeMap::from([("a".to_owned(), "1".to_owned())]);
    let metadata = partial!(ObjectMeta {
        labels: &labels,
        annotations: HashMap::from([("b", "2")]),
        finalizers: vec!["f"],
    });
    let deployment = partial!(Deployment { metadata, spec: { template: &template } });
    assert_eq!(encode(&deployment)["spec"], json!({ "template": authored }));
    assert_eq!(
        encode(&deployment)["metadata"],
        json!({ "labels": { "a": "1" }, "annotations": { "b": "2" }, "finalizers": ["f"] })
    );

    let nameless = partial!(Container { image: "i" });
    let pod = partial!(PodSpec {
        containers: [Container::default(), &nameless],
        init_containers: vec![nameless]
    });
    assert_eq!(
        encode(&pod),
        json!({ "containers": [{ "name": "" }, { "image": "i" }], "initContainers": [{ "image": "i" }] })
    );
}

#[test]
fn adding_merges_by_keys_and_names_nothing_else() {
    let authored: PodTemplateSpec = decode(json!({
        "metadata": { "labels": { "a": "1", "b": "1" }, "finalizers": ["f"] },
        "spec": { "containers": [{ "name": "app", "image": "old", "args": ["-v"], "ports": [{ "containerPort": 53 }] }] },
    }));
    let mut template = Partial::from(authored);
    template.add(partial!(PodTemplateSpec {
        metadata: { labels: { "b": "2" }, finalizers: ["f", "g"] },
        spec: { containers: [
            { name: "proxy", liveness_probe: { http_get: { path: "/" } } },
            { name: "app", image: "new", args: ["-v"], startup_probe: { grpc: {} }, ports: [
                { container_port: 53, protocol: "TCP", name: "dns" }, { container_port: 53, protocol: "UDP" },
            ] },
        ] },
    }));
    let expected = json!({
        "metadata": { "labels": { "a": "1", "b": "2" }, "finalizers": ["f", "g"] },
        "spec": { "containers": [
            { "name": "app", "image": "new", "args": ["-v", "-v"], "startupProbe": { "grpc": {} }, "ports": [
                { "containerPort": 53, "protocol": "TCP", "name": "dns" }, { "containerPort": 53, "protocol": "UDP" },
            ] },
            { "name": "proxy", "livenessProbe": { "httpGet": { "path": "/" } } },
        ] },
    });
    assert_eq!(encode(&template), expected);
    assert_eq!(*template, decode(expected));

    let mut spec = partial!(PoolSpec { limit: 1, zones: { "a": { replicas: 1 } } });
    spec.add(partial!(PoolSpec {
        limit: Some(None), storage: { type_: "persistent" }, zones: { "a": { primary: false }, "b": { replicas: 0 } },
    }));
    assert_eq!(
        encode(&spec),
        json!({
            "limit": null, "storage": { "type": "persistent" },
            "zones": { "a": { "primary": false, "replicas": 1 }, "b": { "replicas": 0 } },
        })
    );
}

#[test]
fn a_literal_may_have_hundreds_of_entries() {
    macro_rules! doubled {
        ([] $($number:tt)*) => {(
            partial!(ConfigMap { data: { $((format!("k{}", $number)): format!("v{}", $number).to_uppercase()),* } }),
            partial!(Container { env: [$({ name: $number.to_string() },)* EnvVar::default()] }),
            partial!(k8s_openapi::api::core::v1::PodSecurityContext { supplemental_groups: [$($number * 2 + 1),*] }),
        )};
        ([$step:tt $($steps:tt)*] $($number:tt)*) => {
            doubled!([$($steps)*] $($number)* $(($number + $step))*)
        };
    }
    let (map, container, context) = doubled!([1 2 4 8 16 32 64 128] 0);
    assert_eq!(encode(&map)["data"]["k255"], "V255");
    assert_eq!(encode(&container)["env"][255], json!({ "name": "255" }));
    assert_eq!(encode(&context)["supplementalGroups"][255], 511);
}

#[test]
fn hundreds_of_entries_may_precede_any_expression() {
    macro_rules! doubled {
        ([] $($number:tt)*) => {(
            partial!(ConfigMap { data: { $(($number.to_string()): "v",)* "last": if true { "a" } else { "b" } } }),
            partial!(Container { env: [$({ name: $number.to_string() },)* &EnvVar::default()] }),
        )};
        ([$step:tt $($steps:tt)*] $($number:tt)*) => {
            doubled!([$($steps)*] $($number)* $(($number + $step))*)
        };
    }
    let (map, container) = doubled!([1 2 4 8 16 32 64 128] 0);
    assert_eq!(
        (
            map.data.iter().flatten().count(),
            &encode(&map)["data"]["last"]
        ),
        (257, &json!("a"))
    );
    let env = &encode(&container)["env"];
    assert_eq!([&env[255]["name"], &env[256]["name"]], ["255", ""]);
}

#[test]
fn debug_shows_no_value_of_a_secret() {
    let secret =
        partial!(Secret { string_data: { "password": "hunter2" }, data: { "key": b"hunter2" } });
    assert_eq!(encode(&secret)["data"]["key"], "aHVudGVyMg==");
    let shown = format!("{secret:?}");
    assert!(shown.contains("password") && !shown.contains("hunter2"));
}

/// Each line of the program that has a `//` comment must give one error, at the quoted text.
#[test]
fn mistakes_are_compile_errors_at_their_field() -> anyhow::Result<()> {
    let program = include_str!("../../cases/partial-mistakes.rs");
    let (root, project) = (
        xtask::root(),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("mistakes"),
    );
    let manifest = format!(
        "[package]\nname = 'mistakes'\nedition = '2024'\n[workspace]\n[dependencies]\nk8s-openapi.path = {:?}\n",
        root.join("generated")
    );
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("Cargo.toml"), manifest)?;
    fs::write(project.join("src/lib.rs"), program)?;
    fs::copy(root.join("Cargo.lock"), project.join("Cargo.lock"))?;
    let output = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--message-format=json",
            "--target-dir=target",
        ])
        .current_dir(&project)
        .output()?;

    let mut found = Vec::new();
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
        let message = &message?["message"];
        let mut spans = message["spans"].as_array().into_iter().flatten();
        if let Some(span) = spans.find(|span| span["is_primary"] == true) {
            let number = |name: &str| span[name].as_u64().unwrap_or_default() as usize;
            let is_ours = span["file_name"] == "src/lib.rs";
            let text = program
                .get(number("byte_start")..number("byte_end"))
                .filter(|_| is_ours);
            found.push((number("line_start"), text.unwrap_or("inside the macro")));
        }
    }
    found.sort_unstable();
    let lines = (1..).zip(program.lines());
    let expected = lines.filter_map(|(number, line)| Some((number, line.split_once(" // ")?.1)));
    let log = String::from_utf8_lossy(&output.stderr);
    assert_eq!(found, Vec::from_iter(expected), "{log}");
    Ok(())
}
