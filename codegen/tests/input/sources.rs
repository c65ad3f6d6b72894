//! Releases and spec files, and the version that each is known to have.

use kubesmith::input::{Document, Source, Spec, pins};
use serde_json::{Value, json};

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
