//! The kinds in `checks/imported/crds`, through `kube`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use crds::embedded_example_com::v1::{Gadget, GadgetStatus};
use futures_util::StreamExt;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use kube::api::{Api, Patch, PatchParams, PostParams};
use kube::runtime::{Controller, controller::Action, watcher};
use serde_json::{json, to_value};

use crate::{client, server};

fn ready() -> GadgetStatus {
    let condition = Condition {
        type_: "Ready".into(),
        status: "True".into(),
        reason: "Seen".into(),
        last_transition_time: Time(Timestamp::UNIX_EPOCH),
        ..Condition::default()
    };
    GadgetStatus {
        conditions: Some(vec![condition]),
        ..GadgetStatus::default()
    }
}

async fn reconcile(gadget: Arc<Gadget>, gadgets: Arc<Api<Gadget>>) -> kube::Result<Action> {
    let name = kube::ResourceExt::name_any(&*gadget);
    let patch = Patch::Merge(json!({ "status": ready() }));
    gadgets
        .patch_status(&name, &PatchParams::default(), &patch)
        .await?;
    Ok(Action::await_change())
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn every_crd_installs_and_a_controller_reconciles_an_imported_kind() -> Result<()> {
    for crd in crds::all() {
        server().install_crd(&to_value(crd)?)?;
    }
    let gadgets: Api<Gadget> = Api::namespaced(client().await?, "default");
    let documents = kubesmith::input::read("cases/crd-embedded-types.yaml".as_ref())?;
    let example = documents.iter().find(|it| it.value["kind"] == "Gadget");
    let mut gadget: Gadget = serde_json::from_value(example.context("no example")?.value.clone())?;
    gadget.status = None;
    let created = gadgets.create(&PostParams::default(), &gadget).await?;
    assert_eq!(created.spec, gadget.spec);

    // The first run follows the list. The second can only follow the watch, which sees the status.
    let runs = Controller::new(gadgets.clone(), watcher::Config::default())
        .run(
            reconcile,
            |_, _, _| Action::await_change(),
            Arc::new(gadgets.clone()),
        )
        .take(2);
    for run in tokio::time::timeout(Duration::from_secs(120), runs.collect::<Vec<_>>()).await? {
        assert_eq!(run?.0.name, "first");
    }
    let stored = gadgets.get_status("first").await?;
    assert_eq!((stored.spec, stored.status), (gadget.spec, Some(ready())));
    Ok(())
}
