//! The functions that this operator takes from `k8s_openapi::kubesmith`. `plain.rs` does without.

use anyhow::Result;
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::kubesmith::{self, Conditions, Lossless, Rounding};
use serde::Serialize;

use crate::reconcile::MANAGER;

/// Keeps the fields of a newer cluster through a read and a write.
pub type Whole<T> = Lossless<T>;

pub fn finish(crd: CustomResourceDefinition) -> Result<CustomResourceDefinition> {
    Ok(kubesmith::finish(crd)?)
}

pub fn would_change(live: &impl Serialize, desired: &impl Serialize) -> bool {
    kubesmith::would_change(live, desired, MANAGER)
}

pub fn owned_replicas(live: &Deployment) -> Result<Option<i32>> {
    let owned = kubesmith::extract(live, MANAGER)?;
    Ok(serde_json::from_value(owned["spec"]["replicas"].clone())?)
}

pub fn set_condition(conditions: &mut Vec<Condition>, condition: Condition) {
    conditions.set_condition(condition);
}

pub fn share_of(share: &IntOrString, total: i32) -> Result<i32> {
    Ok(share.scaled_to(total, Rounding::Up)?)
}

pub fn sum<'a>(quantities: impl Iterator<Item = &'a Quantity>) -> Option<Quantity> {
    Quantity::checked_sum(quantities).ok()
}

pub fn query(selector: &LabelSelector) -> Result<String> {
    Ok(kubesmith::selector::query(selector)?)
}
