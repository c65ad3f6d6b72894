//! `Lean<T>` drops an object's `managedFields` and nothing else.

use crds::values_example_com::v1::Database;
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::kubesmith::{Described, Lean, Record};
use kube::Resource;
use kube::core::{ObjectList, WatchEvent};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::{decode, encode};

fn check<T: Record + Serialize + DeserializeOwned + Clone>() {
    let mut object = xtask::sample::full(T::DESCRIPTOR);
    let list: ObjectList<Lean<T>> = decode(json!({ "metadata": {}, "items": [object] }));
    let event: WatchEvent<Lean<T>> = decode(json!({ "type": "ADDED", "object": object }));
    let metadata = object["metadata"].as_object_mut().unwrap();
    assert!(metadata.remove("managedFields").is_some());
    assert_eq!(encode(&list.items[0]), object);
    assert_eq!(encode(&event)["object"], object);
}

#[test]
fn only_the_objects_own_managed_fields_are_skipped() {
    // A pod template has metadata of its own.
    check::<Deployment>();
    check::<Database>();
}

#[test]
fn kube_takes_it_for_its_kind() {
    assert_eq!(
        Lean::<Database>::url_path(&(), Some("a")),
        "/apis/values.example.com/v1/namespaces/a/databases"
    );
}
