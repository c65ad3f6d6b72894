//! The control loop.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use futures_util::{StreamExt, TryFutureExt};
use k8s_openapi::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_openapi::api::core::v1::Service;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use kube::core::DeserializeGuard;
use kube::runtime::controller::{Action, Controller};
use kube::runtime::events::{Event, EventType, Recorder};
use kube::runtime::watcher::Config;
use kube::{Api, Client, Resource, ResourceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::app::{App, AppStatus};
use crate::{children, toolkit};

/// The field manager, and the source of events.
pub const MANAGER: &str = "app-operator";

struct Context {
    client: Client,
    recorder: Recorder,
}

pub async fn run(client: Client) {
    let context = Arc::new(Context {
        recorder: Recorder::new(client.clone(), MANAGER.into()),
        client: client.clone(),
    });
    // A server can store what `App` cannot hold, such as a port of 3000000000. Without the guard,
    // one such object would fail the whole list, and no app would be served.
    let apps = Api::<DeserializeGuard<App>>::all(client.clone());
    Controller::new(apps, Config::default())
        .owns(Api::<Deployment>::all(client.clone()), Config::default())
        .owns(Api::<Service>::all(client), Config::default())
        .shutdown_on_signal()
        .run(
            |app, context| reconcile(app, context).map_err(std::io::Error::other),
            |_, _, _| Action::requeue(Duration::from_secs(5)),
            context,
        )
        .for_each(async |outcome| {
            if let Err(error) = outcome {
                eprintln!("{:#}", anyhow::Error::from(error));
            }
        })
        .await;
}

async fn reconcile(app: Arc<DeserializeGuard<App>>, context: Arc<Context>) -> Result<Action> {
    let app = match &app.0 {
        Ok(app) => app,
        Err(invalid) => {
            eprintln!("skipping the App {}: {invalid}", app.name_any());
            return Ok(Action::await_change());
        }
    };
    let (name, client) = (app.name_any(), &context.client);
    let namespace = app.namespace().context("an App has a namespace")?;

    let deployments = Api::<Deployment>::namespaced(client.clone(), &namespace);
    let live = deployments.get_opt(&name).await?;
    // To stop applying `replicas` would reset it to 1, so it stays until another manager takes it.
    let replicas = match (app.spec.replicas, &live) {
        (None, Some(live)) => toolkit::owned_replicas(live)?,
        (replicas, _) => replicas,
    };
    let desired = children::deployment(app, replicas);
    let deployment = converge(&context, app, &deployments, live, desired).await?;

    let services = Api::<Service>::namespaced(client.clone(), &namespace);
    let live = services.get_opt(&name).await?;
    converge(&context, app, &services, live, children::service(app)).await?;

    let status = json!({
        "apiVersion": App::api_version(&()),
        "kind": App::kind(&()),
        "status": status(app, &deployment)?,
    });
    let params = PatchParams::apply(MANAGER).force();
    let apps = Api::<App>::namespaced(client.clone(), &namespace);
    apps.patch_status(&name, &params, &Patch::Apply(status))
        .await?;
    Ok(Action::await_change())
}

/// Applies a child, and records an event, unless it is already as desired.
async fn converge<K>(
    context: &Context,
    app: &App,
    api: &Api<K>,
    live: Option<K>,
    desired: children::Desired<K>,
) -> Result<K>
where
    K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Serialize,
{
    let version = live.as_ref().and_then(ResourceExt::resource_version);
    if let Some(live) = live.filter(|live| !toolkit::would_change(live, &desired)) {
        return Ok(live);
    }
    let (name, params) = (desired.name_any(), PatchParams::apply(MANAGER).force());
    let applied = api.patch(&name, &params, &Patch::Apply(&desired)).await?;
    if applied.resource_version() != version {
        let event = Event {
            type_: EventType::Normal,
            reason: format!("{}Applied", K::kind(&())),
            note: Some(format!("Applied {} {name}", K::kind(&()))),
            action: "Apply".to_owned(),
            secondary: Some(applied.object_ref(&())),
        };
        context
            .recorder
            .publish(&event, &app.object_ref(&()))
            .await?;
    }
    Ok(applied)
}

fn status(app: &App, deployment: &Deployment) -> Result<AppStatus> {
    let wanted = Option::<&DeploymentSpec>::from(&deployment.spec);
    let wanted = wanted.and_then(|spec| spec.replicas).unwrap_or(1);
    let available = deployment
        .status
        .as_ref()
        .and_then(|it| it.available_replicas);
    let available = available.unwrap_or(0);
    let needed = match &app.spec.min_available {
        Some(share) => toolkit::share_of(share, wanted)?,
        None => wanted,
    };
    let (ready, reason) = match available >= needed {
        true => ("True", "EnoughPods"),
        false => ("False", "TooFewPods"),
    };
    let ready = Condition {
        type_: "Ready".to_owned(),
        status: ready.to_owned(),
        reason: reason.to_owned(),
        message: format!("{available} of {wanted} pods are available; {needed} needed"),
        observed_generation: app.metadata.generation,
        last_transition_time: Time(Timestamp::now()),
    };
    // Conditions merge by type, so those of other managers need not be sent back.
    let mut conditions = app.status.clone().unwrap_or_default().conditions;
    conditions.retain(|condition| condition.type_ == ready.type_);
    toolkit::set_condition(&mut conditions, ready);

    let containers = app
        .spec
        .template
        .spec
        .iter()
        .flat_map(|pod| &pod.containers);
    let cpu = containers.filter_map(|it| it.resources.as_ref()?.requests.as_ref()?.get("cpu"));
    Ok(AppStatus {
        cpu_per_pod: toolkit::sum(cpu),
        selector: toolkit::query(&children::selector(app))?,
        conditions,
    })
}
