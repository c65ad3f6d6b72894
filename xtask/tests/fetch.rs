//! Pinning a release, against an upstream on loopback.

#[path = "../../codegen/tests/input/upstream.rs"]
mod upstream;

use std::fs;

use kubesmith::input::pins::{self, Pin};
use xtask::{fetch::from_upstream, specs::Specs};

use self::upstream::{SPEC, upstream};

fn fetch(specs: &Specs, upstream: &str, version: &str) -> anyhow::Result<()> {
    let (pin, bytes) = from_upstream(upstream, version.parse()?)?;
    specs.pin(pin, &bytes)
}

fn empty_specs() -> (tempfile::TempDir, Specs) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(pins::LOCK_FILE), "").unwrap();
    let specs = Specs::at(folder.path());
    (folder, specs)
}

#[test]
fn releases_are_pinned_in_order_and_dropped_with_their_files() {
    let ((folder, specs), upstream) = (empty_specs(), upstream());
    for version in ["1.99.2", "1.98", "v1.99.2"] {
        fetch(&specs, &upstream.replace("//", "//user:password@"), version).unwrap();
    }
    let pins: [Pin; 2] = specs.pins().unwrap().try_into().unwrap();
    assert_eq!(
        pins.each_ref().map(|pin| pin.release.to_string()),
        ["1.98.0", "1.99.2"]
    );
    assert_eq!(
        pins[0].origin,
        format!("{upstream}/v1.98.0/api/openapi-spec/swagger.json")
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("v1.98.json")).unwrap(),
        SPEC
    );
    assert_eq!(
        specs.load(&pins[0]).unwrap().version,
        Some(pins[0].version())
    );

    specs.unpin(pins[0].version()).unwrap();
    assert_eq!(specs.pins().unwrap(), pins[1..]);
    assert!(!folder.path().join("v1.98.json").exists());
    assert!(specs.unpin(pins[1].version()).is_err());
}

#[test]
fn a_spec_that_was_edited_is_refused() {
    let (folder, specs) = empty_specs();
    fetch(&specs, &upstream(), "1.98").unwrap();
    fs::write(
        folder.path().join("v1.98.json"),
        SPEC.replace("string", "object"),
    )
    .unwrap();
    let error = specs
        .load(&specs.pins().unwrap()[0])
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("SHA-256") && error.contains("v1.98.json"),
        "{error}"
    );
}

#[test]
fn a_failed_download_pins_nothing() {
    let ((folder, specs), upstream) = (empty_specs(), upstream());
    for (version, cause) in [
        ("1.93", "no such release"),
        ("1.97", "not a spec of Kubernetes"),
    ] {
        let error = fetch(&specs, &upstream, version).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(specs.pins().unwrap(), []);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn every_pinned_spec_matches_the_lock_file() {
    let specs = Specs::of_checkout();
    for pin in specs.pins().unwrap() {
        let spec = specs.load(&pin).unwrap();
        assert_eq!(
            pins::fingerprint(&spec.document.value),
            pin.definitions_sha256
        );
    }
}
