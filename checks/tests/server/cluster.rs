//! Input as `kubectl` reads and writes it.

use kubesmith::input;
use serde_json::{Value, json};

use crate::server;

fn kubectl(arguments: &[&str]) -> Vec<u8> {
    let output = server()
        .kubectl()
        .unwrap()
        .args(arguments)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

#[test]
#[ignore = "needs an API server"]
fn yaml_is_read_as_kubectl_reads_it() {
    let path = xtask::root().join("codegen/tests/input/scalars.yaml");
    let file = format!("--filename={}", path.display());
    let theirs = kubectl(&[
        "patch",
        "--local",
        &file,
        "--type=json",
        "--patch=[]",
        "--output=json",
    ]);
    let theirs: Value = serde_json::from_slice(&theirs).unwrap();
    assert_eq!(input::read_one(&path).unwrap().value, theirs);
}

#[test]
#[ignore = "needs an API server"]
fn what_kubectl_prints_of_a_crd_reads_as_the_server_has_it() {
    let tricky = [
        "y",
        "0644",
        "1e3",
        "~",
        "=",
        "a: b",
        " lead",
        "two\nlines\n",
        "é😀",
        "<<a",
    ];
    let schema =
        json!({ "type": "object", "properties": { "y": { "type": "string", "enum": tricky } } });
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": "prints.input.example.com", "labels": { "test": "input" } },
        "spec": {
            "group": "input.example.com",
            "scope": "Cluster",
            "names": { "kind": "Print", "plural": "prints" },
            "versions": [
                { "name": "v1", "served": true, "storage": true, "schema": { "openAPIV3Schema": schema } },
            ],
        },
    });
    server().install_crd(&crd).unwrap();
    let raw = format!(
        "--raw={}?labelSelector=test%3Dinput",
        xtask::server::Client::CRDS
    );
    for arguments in [
        &["get", "crd", "--selector=test=input", "--output=yaml"][..],
        &["get", &raw],
    ] {
        let documents = input::parse("<kubectl>", kubectl(arguments).as_slice()).unwrap();
        let [printed] = &documents[..] else {
            panic!("{documents:?}")
        };
        assert_eq!(printed.value["kind"], crd["kind"]);
        assert_eq!(printed.value["spec"]["versions"], crd["spec"]["versions"]);
    }
}
