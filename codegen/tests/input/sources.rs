//! Releases and spec files, and the version that each is known to have.

use std::{net::TcpListener, path::Path, process::Command, thread};

use kubesmith::input::{Document, Source, Spec, pins};
use serde_json::{Value, json};

use crate::upstream::upstream;

/// The exit status of `kubesmith schema Future` for a release, and all that it printed.
fn schema(release: &str, upstream: &str, cache: &Path) -> (i32, String) {
    schema_with(release, upstream, cache, &[])
}

fn schema_with(
    release: &str,
    upstream: &str,
    cache: &Path,
    variables: &[(&str, &str)],
) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_kubesmith"))
        .args(["schema", "Future", "--kubernetes", release])
        .env_clear()
        .env("KUBESMITH_UPSTREAM", upstream)
        .env("KUBESMITH_CACHE", cache)
        .envs(variables.iter().copied())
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

#[test]
fn only_a_spec_of_the_release_is_used_or_cached() {
    let (cache, upstream) = (tempfile::tempdir().unwrap(), upstream());
    for (release, message) in [
        ("1.97", "not a spec of Kubernetes"),
        ("1.96", "not a spec of Kubernetes"),
        ("1.20", "the answer is the spec of Kubernetes 1.37"),
    ] {
        let (status, printed) = schema(release, &upstream, cache.path());
        assert!(status == 1 && printed.contains(message), "{printed}");
    }
    assert_eq!(cache.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_wrong_file_in_the_cache_is_downloaded_again() {
    let (cache, upstream) = (tempfile::tempdir().unwrap(), upstream());
    schema("1.98", &upstream, cache.path());
    let cached = walkdir::WalkDir::new(&cache)
        .into_iter()
        .last()
        .unwrap()
        .unwrap();
    std::fs::write(cached.path(), r#"{"definitions":{}}"#).unwrap();
    let (status, printed) = schema("1.98", &upstream, cache.path());
    assert!(status == 0 && printed.contains("Downloading"), "{printed}");
}

#[test]
fn a_busy_server_is_asked_again_a_few_times() {
    let (cache, upstream) = (tempfile::tempdir().unwrap(), upstream());
    for (release, expected) in [("1.95", (0, 2)), ("1.94", (1, 4)), ("1.93", (1, 0))] {
        let (status, printed) = schema(release, &upstream, cache.path());
        assert_eq!(
            (status, printed.matches("trying again").count()),
            expected,
            "{printed}"
        );
    }
}

#[test]
fn the_proxy_is_the_one_for_the_addresses_scheme() {
    let working = upstream();
    // It takes connections and closes them.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let broken = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    let (working, broken) = (working.as_str(), broken.as_str());
    for (mirror, variables, expected) in [
        (broken, [("http_proxy", working), ("ALL_PROXY", broken)], 0),
        (broken, [("ALL_PROXY", working), ("HTTPS_PROXY", broken)], 0),
        (working, [("HTTPS_PROXY", broken), ("HTTP_PROXY", "")], 0),
        (
            working,
            [("HTTP_PROXY", broken), ("NO_PROXY", "127.0.0.1")],
            0,
        ),
        (
            working,
            [("HTTP_PROXY", broken), ("NO_PROXY", "example.com")],
            1,
        ),
    ] {
        let cache = tempfile::tempdir().unwrap();
        let (status, printed) = schema_with("1.98", mirror, cache.path(), &variables);
        assert_eq!(status, expected, "{variables:?}: {printed}");
    }
}
