//! Two managers apply seeded random objects. `extract` must give back a patch that does nothing,
//! and `would_change` must agree with the server.

use std::fmt::Debug;

use k8s_openapi::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_openapi::api::core::v1::{PersistentVolumeSpec, PodStatus, ServiceSpec};
use k8s_openapi::kubesmith::descriptor::Shape;
use k8s_openapi::kubesmith::{Described, Lossless, extract, would_change};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json, to_value};

use crate::dice::Dice;
use crate::server;

const ROUNDS: u64 = 40;

/// Holds built-in types without the built-in validation, so any value of them will do.
#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "managers.example.com",
    version = "v1",
    kind = "Bundle",
    namespaced
)]
struct BundleSpec {
    deployment: DeploymentSpec,
    service: ServiceSpec,
    status: PodStatus,
    volume: PersistentVolumeSpec,
}

#[test]
#[ignore = "needs an API server"]
fn extract_and_would_change_agree_with_the_server_on_deployments() {
    for seed in 0..ROUNDS {
        let (mut dice, name) = (Dice::new(seed), format!("managers-{seed}"));
        let objects = [(); 2].map(|()| from_value::<Deployment>(dice.deployment(&name)).unwrap());
        compare(
            "/apis/apps/v1/namespaces/default/deployments",
            &name,
            objects,
        );
    }
}

#[test]
#[ignore = "needs an API server"]
fn extract_and_would_change_agree_with_the_server_on_a_derived_resource() {
    let collection = server()
        .install_crd(&to_value(Bundle::crd()).unwrap())
        .unwrap();
    for seed in 0..ROUNDS {
        let (mut dice, name) = (Dice::new(seed), format!("managers-{seed}"));
        let objects = [(); 2].map(|()| {
            let spec = json!({
                "deployment": dice.value(Shape::Named(*DeploymentSpec::DESCRIPTOR)),
                "service": dice.value(Shape::Named(*ServiceSpec::DESCRIPTOR)),
                "status": dice.value(Shape::Named(*PodStatus::DESCRIPTOR)),
                "volume": dice.value(Shape::Named(*PersistentVolumeSpec::DESCRIPTOR)),
            });
            Bundle::new(&name, from_value(spec).unwrap())
        });
        compare(&collection, &name, objects);
    }
}

fn compare<T>(collection: &str, name: &str, [first, second]: [T; 2])
where
    T: Debug + DeserializeOwned + Serialize,
{
    let path = format!("{collection}/{name}?force=true");
    let apply = |manager: &str, object: &Value| {
        let response = server().apply(&path, manager, object);
        let stored = response.unwrap().success();
        stored.unwrap_or_else(|error| panic!("{error}\n{manager}: {object}"))
    };
    let (first, second) = (to_value(first).unwrap(), to_value(second).unwrap());
    apply("first", &first);
    let mut live = apply("second", &second);

    for manager in ["first", "second", "nobody"] {
        let patch = extract(&from_value::<T>(live.clone()).unwrap(), manager).unwrap();
        let lossless = from_value::<Lossless<T>>(live.clone()).unwrap();
        assert_eq!(extract(&lossless, manager).unwrap(), patch, "{name}");
        assert!(!would_change(&lossless, &patch, manager), "{name}: {patch}");
        assert_same(
            Some(&essence(&live)),
            Some(&essence(&apply(manager, &patch))),
            &format!("{name}: extract of {manager}"),
        );
    }

    let steps = [
        ("second", &second),
        ("first", &first),
        ("first", &first),
        ("first", &second),
        ("second", &second),
        ("first", &second),
    ];
    for (step, (manager, desired)) in steps.into_iter().enumerate() {
        let lossless = from_value::<Lossless<T>>(live.clone()).unwrap();
        let predicted = would_change(&lossless, desired, manager);
        // Only a custom resource leaves a plain type in doubt, about a spelling.
        let plain = would_change(&*lossless, desired, manager);
        assert!(
            plain == predicted || plain && live["kind"] == "Bundle",
            "{name}, step {step}"
        );
        let response = server().apply(&path, manager, desired).unwrap();
        // The server turns a struct or list that an apply has emptied into null, which a schema
        // may refuse. That takes a removal, so it is a change.
        if response.status == 422 {
            assert!(predicted, "{name}, step {step}: {}", response.message());
            continue;
        }
        let after = response.success().unwrap();
        let changed = essence(&after) != essence(&live);
        assert_eq!(
            predicted, changed,
            "{name}, step {step}:\n{live}\n{desired}\n{after}"
        );
        live = after;
    }
}

/// An object and its owners, without what records only that it was written. Applying a zero value
/// that Go leaves out can renew a manager's time, and with it the version, though nothing changed.
fn essence(object: &Value) -> Value {
    let mut object = object.clone();
    object["metadata"]["resourceVersion"].take();
    if let Value::Array(entries) = &mut object["metadata"]["managedFields"] {
        for entry in entries.iter_mut() {
            entry["time"].take();
        }
        entries.sort_by_key(Value::to_string);
    }
    object
}

fn assert_same(left: Option<&Value>, right: Option<&Value>, what: &str) {
    let [left, right] = [left, right].map(|value| format!("{:#}", value.unwrap_or(&Value::Null)));
    assert!(
        left == right,
        "{what}\n{}",
        similar::TextDiff::from_lines(&left, &right)
            .unified_diff()
            .context_radius(12)
    );
}
