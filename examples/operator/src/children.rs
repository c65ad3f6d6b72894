//! The objects that an `App` stands for.

use std::collections::BTreeMap;

use k8s_openapi::DeepMerge;
use k8s_openapi::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_openapi::api::core::v1::{Service, ServicePort, ServiceSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::{Resource, ResourceExt};

use crate::app::App;

pub fn deployment(app: &App, replicas: Option<i32>) -> Deployment {
    let mut template = app.spec.template.clone();
    template.metadata.merge_from(Some(ObjectMeta {
        labels: Some(labels(app)),
        ..ObjectMeta::default()
    }));
    Deployment {
        metadata: metadata(app),
        spec: Some(DeploymentSpec {
            replicas,
            selector: selector(app),
            template,
            ..DeploymentSpec::default()
        }),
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

pub fn selector(app: &App) -> LabelSelector {
    LabelSelector {
        match_labels: Some(labels(app)),
        match_expressions: None,
    }
}

fn labels(app: &App) -> BTreeMap<String, String> {
    BTreeMap::from([("example.com/app".to_owned(), app.name_any())])
}

fn metadata(app: &App) -> ObjectMeta {
    ObjectMeta {
        name: Some(app.name_any()),
        namespace: app.namespace(),
        labels: Some(labels(app)),
        owner_references: app.controller_owner_ref(&()).map(|owner| vec![owner]),
        ..ObjectMeta::default()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pods_keep_their_own_labels_and_gain_the_selected_one() {
        let spec =
            json!({ "port": 1, "template": { "metadata": { "labels": { "tier": "front" } } } });
        let app = App::new("web", serde_json::from_value(spec).unwrap());
        let pods = deployment(&app, None).spec.unwrap().template;
        let expected = json!({ "example.com/app": "web", "tier": "front" });
        assert_eq!(json!(pods.metadata.unwrap().labels), expected);
    }
}
