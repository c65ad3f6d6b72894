//! `kubesmith validate`. What it says to a custom resource is tested in `validate/`.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::command::run;

fn disk(name: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: example.com/v1\nkind: Disk\nmetadata: {{name: {name}}}\nspec: {spec}\n"
    )
}

/// The exit status and the `objects` of the JSON output, with the CRD of `Disk`.
fn objects(arguments: &[&str], input: &str) -> (i32, Vec<Value>) {
    let (status, stdout, stderr) = run(
        &[
            &["validate", "-o", "json", "--crd", "disks.yaml"],
            arguments,
        ]
        .concat(),
        input,
    );
    let output: Value = serde_json::from_str(&stdout).expect(&stderr);
    (status, output["objects"].as_array().unwrap().clone())
}

#[test]
fn a_charts_output_is_valid_with_its_crd_anywhere_among_it() {
    let found = run(&["validate", "chart-output.yaml", "disks.yaml"], "");
    assert_eq!(
        found,
        (
            0,
            "3 objects: 3 valid, 0 invalid\n".to_owned(),
            String::new()
        )
    );
}

#[test]
fn every_problem_has_its_line_and_a_broken_document_hides_no_other() {
    let input = disk("a", "{size: 0, clas: Fast}")
        + "---\nkind: [\n"
        + "---\napiVersion: v1\nkind: Pod\nmetadata: {name: b}\nspec:\n  containers:\n  - name: b\n    \
           env: [{name: PORT, value: 80}]\n    imagePulPolicy: Never\n    resources: {limits: {memory: 1GB}}\n"
        + "---\napiVersion: extensions/v1beta1\nkind: Ingress\n"
        + "---\napiVersion: other.example.com/v1\nkind: Tape\n"
        + "---\nreplicas: 3\n";
    let (status, stdout, stderr) = run(
        &[
            "validate",
            "-",
            "--crd",
            "disks.yaml",
            "--kubernetes",
            "1.34",
        ],
        &input,
    );
    assert_eq!(
        (status, &*stdout),
        (
            1,
            "5 objects: 0 valid, 5 invalid; 1 document could not be read\n"
        )
    );
    expect![[r#"
        error: Disk/a: `spec.clas` is an unknown field
         --> <stdin>:5:17
          |
        5 | spec: {size: 0, clas: Fast}
          |                 ^^^^
          |
          = at: /spec/clas
          = hint: did you mean `class`?

        error: Disk/a: `spec.size` is beyond the `minimum` of 1
         --> <stdin>:5:8
          |
        5 | spec: {size: 0, clas: Fast}
          |        ^^^^
          |
          = at: /spec/size
          = hint: it is 0

        error: invalid YAML: unclosed bracket '['
         --> <stdin>:7:7
          |
        7 | kind: [
          |       ^
          |
          = hint: the fault is here or shortly before

        error: Pod/b: the server cannot read `spec.containers[0].env[0].value`
          --> <stdin>:15:24
           |
        15 |     env: [{name: PORT, value: 80}]
           |                        ^^^^^
           |
           = at: /spec/containers/0/env/0/value
           = hint: give a string; in YAML it may need quotes

        error: Pod/b: the server does not know the field `imagePulPolicy`
          --> <stdin>:16:5
           |
        16 |     imagePulPolicy: Never
           |     ^^^^^^^^^^^^^^
           |
           = at: /spec/containers/0/imagePulPolicy
           = hint: did you mean `imagePullPolicy`?

        error: Pod/b: the server cannot read `spec.containers[0].resources.limits.memory`
          --> <stdin>:17:26
           |
        17 |     resources: {limits: {memory: 1GB}}
           |                          ^^^^^^
           |
           = at: /spec/containers/0/resources/limits/memory
           = hint: give a quantity such as `500m`, `1.5` or `2Gi`

        error: Kubernetes 1.34 does not serve Ingress in `extensions/v1beta1`
          --> <stdin>:19:1
           |
        19 | apiVersion: extensions/v1beta1
           | ^^^^^^^^^^
           |
           = at: /apiVersion
           = hint: use `networking.k8s.io/v1`

        error: there is no schema for Tape in `other.example.com/v1`
          --> <stdin>:23:1
           |
        23 | kind: Tape
           | ^^^^
           |
           = at: /kind
           = hint: give its CRD with `--crd`, or pass `--skip-unknown-kinds`

        error: the document has no `apiVersion`
          --> <stdin>:25:1
           |
        25 | replicas: 3
           | ^
           |
           = at: /apiVersion
           = hint: a manifest starts with `apiVersion` and `kind`; leave other files, such as a chart's values, out

    "#]].assert_eq(&stderr);
}

#[test]
fn json_has_the_errors_or_the_stored_object_of_each() {
    let (status, found) = objects(&["-"], &(disk("a", "{size: 1}") + &disk("b", "{}")));
    let stored = json!({
        "apiVersion": "example.com/v1", "kind": "Disk", "metadata": { "name": "a" },
        "spec": { "class": "Cheap", "size": 1 },
    });
    let error = json!({ "path": "spec.size", "message": "`spec.size` is required", "hint": "add it", "line": 10 });
    let expected = [
        json!({ "file": "<stdin>", "apiVersion": "example.com/v1", "kind": "Disk", "name": "a", "errors": [], "stored": stored }),
        json!({ "file": "<stdin>", "apiVersion": "example.com/v1", "kind": "Disk", "name": "b", "errors": [error] }),
    ];
    assert_eq!((status, found), (1, expected.to_vec()));
}

#[test]
fn many_files_keep_their_order() {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<String> = (0..600).map(|index| format!("d{index:03}")).collect();
    for pair in names.chunks(2) {
        let text = disk(&pair[0], "{size: 1}") + &disk(&pair[1], "{size: 1}");
        fs::write(folder.path().join(format!("{}.yaml", pair[0])), text).unwrap();
    }
    let (status, found) = objects(&[folder.path().to_str().unwrap()], "");
    let found: Vec<&str> = found
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect();
    assert_eq!(status, 0);
    assert_eq!(found, names);
}

#[test]
fn an_old_object_is_paired_by_kind_namespace_and_name() {
    let input = [
        disk("data", "{size: 5}"),
        disk("other", "{size: 5}"),
        disk("data, namespace: prod", "{size: 5}"),
    ]
    .concat();
    let refused = |namespace: &str| {
        let (_, found) = objects(
            &["-", "--old", "chart-output.yaml", "--namespace", namespace],
            &input,
        );
        found
            .iter()
            .map(|it| it["errors"][0]["message"] == "`spec.size`: a disk cannot shrink")
            .collect::<Vec<_>>()
    };
    assert_eq!(refused("default"), [true, false, false]);
    assert_eq!(refused("prod"), [true, false, true]);
}

#[test]
fn skipping_unknown_kinds_is_counted_and_spares_no_removed_api() {
    let input = disk("a", "{}") + "---\napiVersion: policy/v1beta1\nkind: PodSecurityPolicy\n";
    let (status, stdout, stderr) = run(&["validate", "-", "--skip-unknown-kinds"], &input);
    assert_eq!(
        (status, &*stdout),
        (1, "2 objects: 0 valid, 1 invalid, 1 skipped (1 Disk)\n")
    );
    assert!(
        stderr.contains("does not serve PodSecurityPolicy in `policy/v1beta1`"),
        "{stderr}"
    );
}

#[test]
fn a_refused_crd_is_reported_once_and_its_objects_are_not_valid() {
    let object = "apiVersion: cel-field.example.com/v1\nkind: Case\nmetadata: {name: a}\n";
    for arguments in [
        &["validate", "-", "--crd", "refused-cel-field.yaml"][..],
        &["validate", "-", "refused-cel-field.yaml"],
    ] {
        let (status, _, stderr) = run(arguments, object);
        assert_eq!(
            (status, stderr.matches("has no field `lowest`").count()),
            (1, 1),
            "{stderr}"
        );
        assert!(stderr.contains("Case/a: the server refuses the CRD of this kind"));
    }
}

#[test]
fn an_empty_or_missing_input_fails() {
    for (path, cause) in [
        ("-", "there is no manifest"),
        ("missing.yaml", "cannot read missing.yaml"),
    ] {
        let (status, _, stderr) = run(&["validate", path], "");
        assert!(status == 1 && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn two_different_crds_for_one_kind_are_an_error() {
    let same = ["validate", "chart-output.yaml", "disks.yaml", "disks.yaml"];
    assert_eq!(run(&same, "").0, 0);
    let names = json!({ "kind": "Disk", "plural": "disks" });
    let other = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "spec": { "group": "example.com", "names": names },
    });
    let (status, _, stderr) = run(&["validate", "disks.yaml", "-"], &other.to_string());
    assert!(
        status == 1 && stderr.contains("defines Disk too"),
        "{stderr}"
    );
}
