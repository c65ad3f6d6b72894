//! What `kubesmith.rs` offers, as far as it can be had from the original `k8s-openapi`.

use anyhow::{Context, Result};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::core::Selector;

/// Drops the fields of a newer cluster.
pub type Whole<T> = T;

pub fn finish(crd: CustomResourceDefinition) -> Result<CustomResourceDefinition> {
    Ok(crd)
}

/// Only the server can tell, so every reconcile writes.
pub fn would_change<K>(_live: &K, _desired: &K) -> bool {
    true
}

/// Ownership is not known, so the field is given up at once.
pub fn owned_replicas(_live: &Deployment) -> Result<Option<i32>> {
    Ok(None)
}

pub fn set_condition(conditions: &mut Vec<Condition>, mut condition: Condition) {
    let Some(old) = conditions.iter_mut().find(|it| it.type_ == condition.type_) else {
        return conditions.push(condition);
    };
    if old.status == condition.status {
        condition.last_transition_time = old.last_transition_time.clone();
    }
    *old = condition;
}

pub fn share_of(share: &IntOrString, total: i32) -> Result<i32> {
    match share {
        IntOrString::Int(count) => Ok(*count),
        IntOrString::String(text) => {
            let percent: i32 = text.strip_suffix('%').context("no percentage")?.parse()?;
            Ok(((i64::from(total) * i64::from(percent) + 99) / 100).try_into()?)
        }
    }
}

/// Quantities are mere text, so only a sum of one is known.
pub fn sum<'a>(mut quantities: impl Iterator<Item = &'a Quantity>) -> Option<Quantity> {
    let first = quantities.next().cloned();
    first.filter(|_| quantities.next().is_none())
}

pub fn query(selector: &LabelSelector) -> Result<String> {
    Ok(Selector::try_from(selector.clone())?.to_string())
}
