//! On the CRD of `cases/crd-apply.yaml`: a patch holds just what was written, and what was not
//! edited goes back as it is stored.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Result;
use crds::apply_example_com::v1::Pool;
use futures_util::StreamExt;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::kubesmith::{
    ExtractError, Lossless, Quantity, extract, lossless_resource, partial, would_change,
};
use kube::api::{Api, Patch, PatchParams, PostParams};
use kube::core::DeserializeGuard;
use kube::runtime::{Controller, controller::Action, watcher};
use kube::{CustomResource, ResourceExt};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, from_value, json};

use crate::{client, server};

/// A pool with these fields besides the required ones.
fn pool(name: &str, mut spec: Value) -> Value {
    spec["enabled"] = true.into();
    spec["replicas"] = 3.into();
    spec["storage"] = json!({ "type": "persistent", "size": "1Gi" });
    let metadata = json!({ "name": name, "labels": { "test": name.split('-').next() } });
    json!({ "apiVersion": "apply.example.com/v1", "kind": "Pool", "metadata": metadata, "spec": spec })
}

/// Applies a [`pool`] as `manager`. Gives its path and what is stored.
fn apply_pool(name: &str, manager: &str, spec: Value) -> Result<(String, Value)> {
    static POOLS: LazyLock<String> =
        LazyLock::new(|| server().install_crd(&json!(Pool::crd())).unwrap());
    let path = format!("{}/{name}", *POOLS);
    let stored = server()
        .apply(&path, manager, &pool(name, spec))?
        .success()?;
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

/// A pool as a derived type has it.
#[derive(Clone, CustomResource, Debug, Deserialize, Serialize)]
#[kube(
    group = "apply.example.com",
    version = "v1",
    kind = "Pool",
    root = "OwnPool"
)]
#[kube(namespaced, schema = "disabled")]
struct OwnSpec {
    enabled: bool,
    replicas: i64,
    storage: Value,
    fixed: Amount,
    groups: Vec<Amount>,
}

lossless_resource!(struct StoredPool(OwnPool));

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Amount {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    quota: Quantity,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Time>,
}

fn check_spellings<Exact, Plain>(name: &str, until: &str) -> Result<()>
where
    Exact: DeserializeOwned + Serialize,
    Plain: DeserializeOwned + Serialize,
{
    let spec = json!({ "fixed": { "quota": 2, "until": until }, "groups": [{ "name": "a", "quota": 9, "weight": 1 }] });
    apply_pool(name, "first", spec.clone())?;
    let (path, stored) = apply_pool(name, "second", spec)?;
    let (live, plain): (Exact, Plain) = (from_value(stored.clone())?, from_value(stored.clone())?);

    let refusal = server().replace(&path, &json!(plain))?;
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
    assert!(would_change(&live, &patch, "first") && would_change(&plain, &patch, "first"));
    Ok(())
}

#[test]
#[ignore = "needs an API server"]
fn replacing_or_extracting_through_lossless_changes_nothing() -> Result<()> {
    for (name, until) in [
        ("offset", "2031-01-02T03:04:05.10+02:00"),
        ("late", "9999-12-31T00:00:00Z"),
    ] {
        check_spellings::<Lossless<Pool>, Pool>(&format!("imported-{name}"), until)?;
        check_spellings::<StoredPool, OwnPool>(&format!("own-{name}"), until)?;
    }
    Ok(())
}

#[test]
#[ignore = "needs an API server"]
fn a_plain_imported_kind_is_in_doubt_just_where_it_has_forgotten_the_text() -> Result<()> {
    let record = |name: &str, value: Value| {
        let mut record = json!({ "note": "set" });
        record[name] = value;
        json!({ "records": [record] })
    };
    let groups = [
        (
            true,
            ["2031-01-02T03:04:05Z", "2031-01-02T05:04:05+02:00"].map(|at| record("at", at.into())),
        ),
        (
            true,
            ["YQ==", "YR=="].map(|data| record("data", data.into())),
        ),
        (
            true,
            [json!({}), json!({ "note": null })].map(|record| json!({ "records": [record] })),
        ),
        (
            false,
            ["YWJj", "YWJk"].map(|data| record("data", data.into())),
        ),
        (
            false,
            [json!(1), json!(1.0)].map(|ratio| record("ratio", ratio)),
        ),
        (
            false,
            [json!({}), json!(null)].map(|extras| json!({ "extras": extras })),
        ),
    ];
    for (number, (is_in_doubt, specs)) in groups.iter().enumerate() {
        for (step, (before, after)) in [(0, 0), (0, 1), (1, 1), (1, 0)].into_iter().enumerate() {
            let name = format!("text-{number}-{step}");
            let (_, stored) = apply_pool(&name, "me", specs[before].clone())?;
            let (_, applied) = apply_pool(&name, "me", specs[after].clone())?;
            let changed =
                applied["metadata"]["resourceVersion"] != stored["metadata"]["resourceVersion"];
            let (live, desired): (Lossless<Pool>, _) =
                (from_value(stored)?, pool(&name, specs[after].clone()));
            assert_eq!(
                [
                    would_change(&live, &desired, "me"),
                    would_change(&*live, &desired, "me")
                ],
                [changed, changed || *is_in_doubt],
                "{} to {}",
                specs[before],
                specs[after]
            );
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs an API server"]
fn an_item_with_a_respelt_key_is_not_left_out_of_a_patch() -> Result<()> {
    let holidays = json!(["2031-01-02T03:04:05Z", "2031-01-03T00:00:00+02:00"]);
    let (_, stored) = apply_pool("holidays", "me", json!({ "holidays": holidays }))?;
    let live: Lossless<Pool> = from_value(stored)?;
    assert_eq!(extract(&live, "me")?["spec"]["holidays"], holidays);
    let plain = extract(&*live, "me");
    assert!(matches!(plain, Err(ExtractError::Missing(path)) if path == "spec.holidays"));
    Ok(())
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_controller_of_a_derived_kind_loses_nothing() -> Result<()> {
    let fixed = json!({ "quota": 2, "until": "2031-01-02T03:04:05.10+02:00" });
    let spec = json!({ "port": 80, "fixed": fixed, "groups": [{ "name": "a", "quota": 9 }] });
    let (path, mut expected) = apply_pool("derived", "author", spec)?;
    let client = client().await?;
    let guarded: Api<DeserializeGuard<StoredPool>> = Api::namespaced(client.clone(), "default");
    let (sender, seen) = std::sync::mpsc::channel();
    let runs = Controller::new(guarded, watcher::Config::default().labels("test=derived")).run(
        |pool, sender| async move { sender.send(pool).map(|()| Action::await_change()) },
        |_, _, _| Action::await_change(),
        Arc::new(sender),
    );
    tokio::time::timeout(Duration::from_secs(120), runs.take(1).count()).await?;

    let mut live = seen.try_recv()?.0.clone()?;
    assert_eq!(
        live.unknown_fields(),
        ["spec.groups[0].weight", "spec.limit", "spec.port"]
    );
    assert_eq!(extract(&live, "author")?["spec"]["fixed"], fixed);
    live.spec.replicas = 4;
    live.labels_mut().insert("edited".into(), "yes".into());
    let pools: Api<StoredPool> = Api::namespaced(client, "default");
    let replaced = pools
        .replace("derived", &PostParams::default(), &live)
        .await?;
    expected["spec"]["replicas"] = 4.into();
    assert_eq!(server().get(&path)?.success()?["spec"], expected["spec"]);
    assert_eq!(replaced.labels()["edited"], "yes");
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
            let name = pool.0.as_ref().map(ResourceExt::name_any);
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
