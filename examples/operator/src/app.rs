//! The custom resource.

use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A program that serves one port.
#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "App", namespaced)]
#[kube(status = "AppStatus")]
#[serde(rename_all = "camelCase")]
pub struct AppSpec {
    /// How many pods to run. Leave it out to let an autoscaler decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<i32>,
    /// The port that the pods listen on.
    pub port: i32,
    /// How many pods, or what percentage, make the app ready. All of them, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_available: Option<IntOrString>,
    /// The pods to run.
    pub template: PodTemplateSpec,
}

/// What the controller last saw.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AppStatus {
    /// The CPU that one pod's containers request together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_per_pod: Option<Quantity>,
    /// The label query that finds the pods.
    pub selector: String,
    /// `Ready` says whether enough pods are available.
    pub conditions: Vec<Condition>,
}
