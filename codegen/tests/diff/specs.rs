use kubesmith::lower;
use kubesmith::model::Model;
use serde_json::{Value, json};

use crate::common::newest;
use crate::{lines, model, remove_group_version};

#[track_caller]
fn assert_has(lines: &[String], expected: &str) {
    assert!(
        lines.iter().any(|line| line == expected),
        "no `{expected}` in:\n{}",
        lines.join("\n")
    );
}

#[test]
fn a_release_does_not_differ_from_itself() {
    assert_eq!(lines(&model(&newest()), &model(&newest())), [""; 0]);
}

#[test]
fn release_1_30_gives_many_lists_a_list_type() {
    // `PodSpec` of each release with all that it contains, less the descriptions.
    let [old, new] = [include_str!("pod-1.29.json"), include_str!("pod-1.30.json")]
        .map(|text| model(&serde_json::from_str(text).unwrap()));
    let lines = lines(&old, &new);
    assert!(
        lines
            .iter()
            .filter(|line| line.contains(": list type "))
            .count()
            > 40
    );
    for expected in [
        "[harmless] io.k8s.api.core.v1.Container.args: list type added: atomic",
        "[harmless] io.k8s.api.core.v1.PodSpec.containers: list type changed from unstated (map by name, from its patch strategy) to map by name",
        "[source, stored] io.k8s.api.core.v1.HostAlias.ip: required-ness changed from optional to required",
        "[harmless] io.k8s.api.core.v1.SecurityContext.appArmorProfile: field added: io.k8s.api.core.v1.AppArmorProfile",
        "[harmless] io.k8s.api.core.v1.AppArmorProfile: type added",
    ] {
        assert_has(&lines, expected);
    }
}

#[test]
fn a_group_version_that_goes_takes_its_kinds_along() {
    let mut without = newest();
    remove_group_version(&mut without, "batch/v1");
    let (with, without) = (model(&newest()), model(&without));
    assert_has(
        &lines(&without, &with),
        "[harmless] batch/v1: group-version added",
    );
    let lines = lines(&with, &without);
    assert_has(&lines, "[source] batch/v1: group-version removed");
    assert_has(
        &lines,
        "[source] io.k8s.api.batch.v1.CronJob: kind removed: batch/v1 CronJob",
    );
    assert!(
        !lines.iter().any(|line| line.contains("CronJobList")),
        "lists are generic, not types"
    );
}

fn document(claim_field: Value) -> Model {
    let object = |properties: Value| json!({"type": "object", "properties": properties});
    let limits = json!({"limits": {"type": "string"}});
    let document = json!({"swagger": "2.0", "info": {"title": "Kubernetes"}, "paths": {}, "definitions": {
        "io.k8s.api.core.v1.Claim": object(json!({"resources": claim_field})),
        "io.k8s.api.core.v1.Resources": object(limits.clone()),
        "io.k8s.api.core.v1.VolumeResources": object(limits),
    }});
    lower::kubernetes(&document).unwrap()
}

#[test]
fn a_field_that_takes_another_named_type_breaks_source_even_if_the_shape_is_the_same() {
    let [old, new] = ["Resources", "VolumeResources"]
        .map(|name| document(json!({"$ref": format!("#/definitions/io.k8s.api.core.v1.{name}")})));
    assert_eq!(
        lines(&old, &new),
        [
            "[source] io.k8s.api.core.v1.Claim.resources: type changed from io.k8s.api.core.v1.Resources to io.k8s.api.core.v1.VolumeResources"
        ]
    );
}

#[test]
fn the_enums_of_a_clusters_spec_are_no_change() {
    let (plain, listed) = (
        json!({"type": "string"}),
        json!({"type": "string", "enum": ["a"]}),
    );
    assert_eq!(lines(&document(plain), &document(listed)), [""; 0]);
}
