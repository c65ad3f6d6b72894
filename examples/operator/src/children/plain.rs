//! The children as whole structs, which is all that the original `k8s-openapi` offers.

use k8s_openapi::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_openapi::api::core::v1::{Service, ServicePort, ServiceSpec};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::{labels, metadata, selector, template};
use crate::app::App;

pub type Desired<K> = K;

// `spec` is an `Option` up to Kubernetes 1.36, and `into` suits both forms.
#[allow(clippy::useless_conversion)]
pub fn deployment(app: &App, replicas: Option<i32>) -> Deployment {
    let spec = DeploymentSpec {
        replicas,
        selector: selector(app),
        template: template(app),
        ..DeploymentSpec::default()
    };
    Deployment {
        metadata: metadata(app),
        spec: spec.into(),
        status: None,
    }
}

pub fn service(app: &App) -> Service {
    let port = ServicePort {
        port: 80,
        target_port: Some(IntOrString::Int(app.spec.port)),
        ..ServicePort::default()
    };
    Service {
        metadata: metadata(app),
        spec: Some(ServiceSpec {
            selector: Some(labels(app)),
            ports: Some(vec![port]),
            ..ServiceSpec::default()
        }),
        status: None,
    }
}
