use std::fs;
use std::path::Path;
use std::process::Command;

use expect_test::expect;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{crd, newest, object};
use crate::remove_group_version;

/// The exit status, and stdout followed by stderr.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubesmith"));
    let output = command
        .current_dir(folder)
        .arg("diff")
        .args(arguments.split(' '))
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// A folder in which `new.json` has a field more than `old.json`, with an awkward name.
fn two_crds() -> TempDir {
    let (folder, text) = (TempDir::new().unwrap(), json!({"type": "string"}));
    for (name, fields) in [
        ("old.json", json!({"a": text})),
        ("new.json", json!({"a": text, "`b|\n": text})),
    ] {
        let crd = crd(object(fields));
        fs::write(folder.path().join(name), crd.to_string()).unwrap();
    }
    folder
}

#[test]
fn the_exit_status_is_one_only_for_a_mark_that_was_asked_for() {
    let folder = two_crds();
    for (arguments, status) in [
        ("new.json old.json", 0),
        ("new.json old.json --fail-on breaking", 1),
        ("new.json old.json --fail-on merge", 0),
        ("new.json old.json --fail-on merge,stored", 1),
        ("old.json new.json --fail-on breaking", 0),
        ("old.json absent.json", 1),
        ("old.json new.json --fail-on anything", 2),
    ] {
        assert_eq!(run(folder.path(), arguments).0, status, "{arguments}");
    }
}

#[test]
fn every_form_has_the_summary_first_and_keeps_names_as_text() {
    let folder = two_crds();
    let report = |form: &str| run(folder.path(), &format!("new.json old.json -o {form}")).1;
    expect![[r#"
        From new.json to old.json: 1 change
             1  [source]    Breaks Rust source
             0  [merge]     Changes merge behaviour
             1  [stored]    Refuses stored objects
             0  [harmless]  Harmless

        [source, stored] example.com.v1.App.spec.`b|\n: field removed: string
    "#]]
    .assert_eq(&report("text"));
    expect![[r#"
        ## From `new.json` to `old.json`: 1 change

        | Mark | Meaning | Changes |
        |---|---|---:|
        | source | Breaks Rust source | 1 |
        | merge | Changes merge behaviour | 0 |
        | stored | Refuses stored objects | 1 |
        | harmless | Harmless | 0 |

        ### Breaks Rust source

        | Where | Change | Marks |
        |---|---|---|
        | `` example.com.v1.App.spec.`b\|\n `` | field removed: `string` | source, stored |
    "#]]
    .assert_eq(&report("markdown"));
    expect![[r#"
        {
          "from": "new.json",
          "to": "old.json",
          "summary": {
            "changes": 1,
            "source": 1,
            "merge": 0,
            "stored": 1,
            "harmless": 0
          },
          "changes": [
            {
              "subject": "example.com.v1.App.spec.`b|\n",
              "aspect": "field",
              "from": "string",
              "to": null,
              "marks": [
                "source",
                "stored"
              ]
            }
          ]
        }
    "#]]
    .assert_eq(&report("json"));
}

#[test]
fn a_file_of_another_kind_is_refused_by_name() {
    let folder = two_crds();
    fs::write(folder.path().join("map.yaml"), "kind: ConfigMap").unwrap();
    let (status, text) = run(folder.path(), "old.json map.yaml");
    assert!(
        status == 1 && text.contains("map.yaml holds neither CRDs nor one OpenAPI document"),
        "{text}"
    );
}

/// Adds a package at `root` with this source. It depends on stand-ins, so cargo needs no registry.
fn write_project(root: &Path, source: &str) {
    let packages = [
        (
            "",
            "operator",
            "[workspace]\nexclude = ['deps']\n[dependencies]\nk8s-openapi.path = 'deps/k8s'\nhelper.path = 'deps/helper'",
            source,
        ),
        ("deps/k8s", "k8s-openapi", "", ""),
        (
            "deps/helper",
            "helper",
            "[dependencies]\nk8s-openapi.path = '../k8s'",
            "use k8s_openapi::api::batch::v1::Job;",
        ),
    ];
    for (folder, name, rest, source) in packages {
        let folder = root.join(folder);
        fs::create_dir_all(folder.join("src")).unwrap();
        let manifest =
            format!("[package]\nname = '{name}'\nversion = '0.29.0'\nedition = '2024'\n{rest}");
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::write(folder.join("src/lib.rs"), source).unwrap();
    }
}

#[test]
fn used_keeps_what_the_project_itself_names_or_reaches() {
    let folder = TempDir::new().unwrap();
    write_project(
        folder.path(),
        "use k8s_openapi::api::{core::v1::Service, batch::v1::PodFailurePolicy};",
    );
    let mut spec = newest();
    remove_group_version(&mut spec, "batch/v1");
    for name in ["ServiceSpec", "PodSpec"] {
        spec["definitions"][format!("io.k8s.api.core.v1.{name}")]["properties"]["novelty"] =
            json!({"type": "string"});
    }
    fs::write(folder.path().join("next.json"), spec.to_string()).unwrap();
    let release = kubesmith::input::pins::newest().unwrap();
    let (status, text) = run(
        folder.path(),
        &format!("{release} next.json --used -o json"),
    );
    assert_eq!(status, 0, "{text}");
    let report: Value = serde_json::from_str(&text).unwrap();
    let has = |part: &str| {
        report["changes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|change| change["subject"].as_str().unwrap().contains(part))
    };
    assert!(
        has("ServiceSpec.novelty") && has("PodFailurePolicyRule"),
        "{text}"
    );
    assert!(
        !has("JobSpec") && !has("PodSpec") && !has("CronJob"),
        "{text}"
    );
}

#[test]
fn used_knows_imported_kinds() {
    let folder = two_crds();
    for (source, headline) in [
        ("use crds::example_com::v1::App;", "1 change\n"),
        ("use imported_crds::example_com::v1::App;", "1 change\n"),
        ("", "no changes\n"),
    ] {
        write_project(folder.path(), source);
        let (_, text) = run(folder.path(), "old.json new.json --used");
        assert!(text.contains(headline), "{text}");
    }
}
