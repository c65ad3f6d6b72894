//! A controller that runs each `App` as a Deployment behind a Service.

mod app;
mod children;
mod reconcile;
#[cfg_attr(feature = "kubesmith", path = "toolkit/kubesmith.rs")]
#[cfg_attr(not(feature = "kubesmith"), path = "toolkit/plain.rs")]
mod toolkit;

use anyhow::{Context, Result, bail};
use k8s_openapi::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_openapi::jiff::Timestamp;
use kube::api::PostParams;
use kube::{Api, Client, CustomResourceExt};

use crate::app::App;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["crd"] => println!("{}", serde_json::to_string(&toolkit::finish(App::crd())?)?),
        ["run"] => reconcile::run(Client::try_default().await?).await,
        ["restart", name] => restart(Client::try_default().await?, name).await?,
        _ => bail!("usage: operator crd | run | restart NAME"),
    }
    Ok(())
}

/// Replaces an app's pods, by reading its Deployment, editing it and writing it back.
async fn restart(client: Client, name: &str) -> Result<()> {
    let deployments: Api<toolkit::Whole<Deployment>> = Api::default_namespaced(client);
    let mut deployment = deployments.get(name).await?;
    // `spec` is an `Option` up to Kubernetes 1.36, and `from` suits both forms.
    let spec =
        Option::<&mut DeploymentSpec>::from(&mut deployment.spec).context("it has no spec")?;
    let metadata = spec.template.metadata.get_or_insert_default();
    let annotations = metadata.annotations.get_or_insert_default();
    annotations.insert("example.com/restarted".into(), Timestamp::now().to_string());
    let params = PostParams::default();
    deployments.replace(name, &params, &deployment).await?;
    Ok(())
}
