//! Tests against a real API server: `cargo test -p kubesmith-checks -- --ignored`.
//!
//! They are one program, so that the types are linked once and the server is started once.

// The oldest release's `core/v1`, which `lossless` compiles, looks for these at the root.
extern crate alloc;
mod apimachinery;
use k8s_openapi::kubesmith;

mod apply;
mod cluster;
mod dice;
mod differential;
mod exact;
mod imported;
mod lossless;
mod managers;
mod quantities;
mod schemas;

use std::sync::LazyLock;

use kube::config::{Config, KubeConfigOptions, Kubeconfig};
use xtask::server::Server;

/// The server of the newest pinned release. It is shared, so each test uses names of its own.
fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| Server::start_newest().unwrap());
    &SERVER
}

/// `kube`'s client for that server.
async fn client() -> anyhow::Result<kube::Client> {
    let kubeconfig = Kubeconfig::read_from(server().kubeconfig())?;
    let mut config =
        Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?;
    config.proxy_url = None;
    Ok(config.try_into()?)
}
