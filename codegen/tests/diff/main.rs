//! `kubesmith diff`, on pinned releases and on small documents.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod crds;
mod specs;

use kubesmith::diff::{self, Report};
use kubesmith::lower;
use kubesmith::model::Model;
use serde_json::Value;

fn model(spec: &Value) -> Model {
    lower::kubernetes(spec).unwrap()
}

/// Takes a group-version, such as `batch/v1`, out of a spec.
fn remove_group_version(spec: &mut Value, name: &str) {
    let types = format!("io.k8s.api.{}.", name.replace('/', "."));
    for (section, prefix) in [("definitions", types), ("paths", format!("/apis/{name}/"))] {
        let members = spec[section].as_object_mut().unwrap();
        members.retain(|key, _| !key.starts_with(&prefix));
    }
}

/// The lines of the text report that each stand for a change.
fn lines(old: &Model, new: &Model) -> Vec<String> {
    let changes = diff::compare(old, new, None);
    let text = Report {
        from: "a",
        to: "b",
        changes: &changes,
    }
    .text();
    text.lines()
        .filter(|line| line.starts_with('['))
        .map(str::to_owned)
        .collect()
}
