//! On the CRD of `cases/crd-apply.yaml`: a patch holds just what was written, and what was not
//! edited goes back as it is stored.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Result;
use crds::apply_example_com::v1::Pool;
use futures_util::StreamExt;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use k8s_openapi::kubesmith::{Lossless, Quantity, extract, partial, would_change};
use kube::api::{Api, Patch, PatchParams};
use kube::core::{DeserializeGuard, TypeMeta};
use kube::runtime::{Controller, controller::Action, watcher};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, from_value, json};

use crate::{client, server};

/// Applies a pool as `manager`, with these fields besides the required ones. Gives its path and
/// what is stored.
fn apply_pool(name: &str, manager: &str, mut spec: Value) -> Result<(String, Value)> {
    static POOLS: LazyLock<String> =
        LazyLock::new(|| server().install_crd(&json!(Pool::crd())).unwrap());
    spec["enabled"] = true.into();
    spec["replicas"] = 3.into();
    spec["storage"] = json!({ "type": "persistent", "size": "1Gi" });
    let metadata = json!({ "name": name, "labels": { "test": name.split('-').next() } });
    let pool = json!({ "apiVersion": "apply.example.com/v1", "kind": "Pool", "metadata": metadata, "spec": spec });
    let path = format!("{}/{name}", *POOLS);
    let stored = server().apply(&path, manager, &pool)?.success()?;
    Ok((path, stored))
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_forced_patch_changes_just_the_fields_that_it_names() -> Result<()> {
    let (path, mut expected) = apply_pool("scaled", "owner", json!({}))?;
    let pools: Api<Pool> = Api::namespaced(client().await?, "default");
    let force = PatchParams::apply("scaler").force();
    for (patch, replicas, enabled) in [
        (partial!(Pool { spec: { replicas: 5 } }), 5, true),
        (
            partial!(Pool { spec: { replicas: 0, enabled: false } }),
            0,
            false,
        ),
    ] {
        assert!(would_change(&pools.get("scaled").await?, &patch, "scaler"));
        let live = pools.patch("scaled", &force, &Patch::Apply(&patch)).await?;
        assert!(!would_change(&live, &patch, "scaler"));
        expected["spec"]["replicas"] = replicas.into();
        expected["spec"]["enabled"] = enabled.into();
        assert_eq!(server().get(&path)?.success()?["spec"], expected["spec"]);
    }
    Ok(())
}

/// A pool as a hand-written type has it.
#[derive(Deserialize, Serialize)]
struct OwnPool {
    #[serde(flatten)]
    types: TypeMeta,
    metadata: ObjectMeta,
    spec: OwnSpec,
}

#[derive(Deserialize, Serialize)]
struct OwnSpec {
    enabled: bool,
    replicas: i64,
    storage: Value,
    fixed: Amount,
    groups: Vec<Amount>,
}

#[derive(Deserialize, Serialize)]
struct Amount {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    quota: Quantity,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Time>,
}

fn check_spellings<T: DeserializeOwned + Serialize>(name: &str, until: &str) -> Result<()> {
    let spec = json!({ "fixed": { "quota": 2, "until": until }, "groups": [{ "name": "a", "quota": 9, "weight": 1 }] });
    apply_pool(name, "first", spec.clone())?;
    let (path, stored) = apply_pool(name, "second", spec)?;
    let live: Lossless<T> = from_value(stored.clone())?;

    let refusal = server().replace(&path, &json!(*live))?;
    assert!(
        refusal.message().contains("is immutable"),
        "{}",
        refusal.message()
    );
    assert_eq!(server().replace(&path, &json!(live))?.success()?, stored);

    let mut patch = extract(&live, "first")?;
    assert!(!would_change(&live, &patch, "first"));
    assert_eq!(server().apply(&path, "first", &patch)?.success()?, stored);

    // The co-owner's conflict shows that the server sees a change.
    patch["spec"]["groups"][0]["quota"] = "9".into();
    assert_eq!(server().apply(&path, "first", &patch)?.status, 409);
    assert!(would_change(&live, &patch, "first") && would_change(&*live, &patch, "first"));
    Ok(())
}

#[test]
#[ignore = "needs an API server"]
fn replacing_or_extracting_through_lossless_changes_nothing() -> Result<()> {
    for (name, until) in [
        ("offset", "2031-01-02T03:04:05.10+02:00"),
        ("late", "9999-12-31T00:00:00Z"),
    ] {
        check_spellings::<Pool>(&format!("imported-{name}"), until)?;
        check_spellings::<OwnPool>(&format!("own-{name}"), until)?;
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_controller_skips_an_object_that_it_cannot_decode() -> Result<()> {
    apply_pool("skip-bad", "author", json!({ "port": 3_000_000_000_u32 }))?;
    apply_pool("skip-good", "author", json!({ "port": 80 }))?;
    let pools: Api<DeserializeGuard<Pool>> = Api::namespaced(client().await?, "default");
    let (sender, outcomes) = std::sync::mpsc::channel();
    let runs = Controller::new(pools, watcher::Config::default().labels("test=skip")).run(
        |pool, sender| async move {
            let name = pool.0.as_ref().map(kube::ResourceExt::name_any);
            sender.send(name.map_err(|invalid| invalid.error.clone()))?;
            Ok::<_, std::sync::mpsc::SendError<_>>(Action::await_change())
        },
        |_, _, _| Action::await_change(),
        Arc::new(sender),
    );
    tokio::time::timeout(Duration::from_secs(120), runs.take(2).count()).await?;

    let mut outcomes = Vec::from_iter(outcomes.try_iter());
    outcomes.sort();
    let is_expected = matches!(&outcomes[..], [Ok(good), Err(bad)] if good == "skip-good" && bad.contains("spec.port"));
    assert!(is_expected, "{outcomes:?}");
    Ok(())
}
