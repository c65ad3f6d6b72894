//! The objects that an `App` stands for.

#[cfg_attr(feature = "kubesmith", path = "kubesmith.rs")]
#[cfg_attr(not(feature = "kubesmith"), path = "plain.rs")]
mod objects;

use std::collections::BTreeMap;

use k8s_openapi::DeepMerge;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use kube::{Resource, ResourceExt};

pub use self::objects::{Desired, deployment, service};
use crate::app::App;

fn template(app: &App) -> PodTemplateSpec {
    let mut template = app.spec.template.clone();
    template.metadata.merge_from(Some(ObjectMeta {
        labels: Some(labels(app)),
        ..ObjectMeta::default()
    }));
    template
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
        let pods = &json!(deployment(&app, None))["spec"]["template"];
        let expected = json!({ "example.com/app": "web", "tier": "front" });
        assert_eq!(pods["metadata"]["labels"], expected);
    }
}
