//! Releases and spec files, and the version that each is known to have.

use std::{path::Path, process::Command};

use kubesmith::input::{Document, Source, Spec, pins};
use serde_json::{Value, json};

use crate::upstream::upstream;

/// The exit status of `kubesmith schema Future` for a release, and all that it printed.
fn schema(release: &str, upstream: &str, cache: &Path) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_kubesmith"))
        .args(["schema", "Future", "--kubernetes", release])
        .env_clear()
        .env("KUBESMITH_UPSTREAM", upstream)
        .env("KUBESMITH_CACHE", cache)
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

fn recognised(name: &str, value: Value) -> Option<String> {
    let spec = Spec::recognise(Document::from_value(name, value)).unwrap();
    spec.version.map(|version| version.to_string())
}

#[test]
fn a_pinned_release_is_built_in_and_known_under_any_name() {
    let pin = pins::embedded().unwrap().remove(0);
    let mut spec = Source::Release(pin.release).load().unwrap();
    assert_eq!(spec.version, Some(pin.version()));
    spec.document.value["info"]["version"] = "unversioned".into();
    assert_eq!(
        recognised("v1.2.json", spec.document.value),
        Some(pin.version().to_string())
    );
}

#[test]
fn any_other_spec_is_known_by_what_it_states_or_by_its_file_name() {
    let spec =
        |title: &str, version: &str| json!({ "info": { "title": title, "version": version } });
    let stated = recognised("v1.2.json", spec("Kubernetes", "v1.27.3-gke.1"));
    assert_eq!(stated.as_deref(), Some("1.27"));
    let named = recognised("1.5/k8s-v1.28.4.json", spec("Kubernetes", "unversioned"));
    assert_eq!(named.as_deref(), Some("1.28"));
    assert_eq!(
        recognised("swagger.json", spec("Kubernetes", "unversioned")),
        None
    );
    assert_eq!(recognised("v1.28.json", spec("Petstore", "1.0.0")), None);
}

#[test]
fn a_release_that_is_not_pinned_is_downloaded_once() {
    let (cache, upstream) = (tempfile::tempdir().unwrap(), upstream());
    for is_first in [true, false] {
        let (status, printed) = schema("1.98", &upstream, cache.path());
        assert!(status == 0 && printed.contains("warp"), "{printed}");
        assert_eq!(printed.contains("Downloading"), is_first);
    }
}

#[test]
fn a_patch_that_cannot_be_had_is_not_replaced_by_the_pinned_one() {
    let (cache, newest) = (tempfile::tempdir().unwrap(), pins::newest().unwrap());
    let (status, printed) = schema(&format!("{newest}.999"), &upstream(), cache.path());
    assert_eq!(status, 1);
    for way_out in [
        &format!("{newest}."),
        "--kubernetes",
        "--spec",
        "--from-cluster",
    ] {
        assert!(
            printed.split_once("hint").unwrap().1.contains(way_out),
            "{printed}"
        );
    }
}
