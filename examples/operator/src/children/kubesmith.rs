//! The children as apply patches, which claim just the fields that they name.

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::Service;
use k8s_openapi::kubesmith::{Partial, partial};

use super::{labels, metadata, selector, template};
use crate::app::App;

pub type Desired<K> = Partial<K>;

pub fn deployment(app: &App, replicas: Option<i32>) -> Partial<Deployment> {
    partial!(Deployment {
        metadata: metadata(app),
        spec: { replicas, selector: selector(app), template: template(app) },
    })
}

pub fn service(app: &App) -> Partial<Service> {
    partial!(Service {
        metadata: metadata(app),
        spec: { selector: labels(app), ports: [{ port: 80, target_port: app.spec.port }] },
    })
}
