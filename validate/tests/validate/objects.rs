//! Creating and updating custom resources.

use kubesmith_validate::{Refusal, Release, Validator};
use serde_json::{Value, json};

use crate::{crd, object, with_rule};

fn server(properties: Value) -> Validator {
    Validator::new(&crd(json!({ "type": "object", "properties": properties }))).unwrap()
}

/// The pointers of the problems.
fn places(result: Result<Value, Refusal>) -> Vec<String> {
    let problems = result
        .err()
        .into_iter()
        .flat_map(|refusal| refusal.problems);
    problems.map(|problem| problem.at.to_string()).collect()
}

fn map_list(properties: Value) -> Value {
    json!({
        "type": "array", "maxItems": 10, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"],
        "items": { "type": "object", "required": ["id"], "properties": properties },
    })
}

#[test]
fn the_stored_object_has_defaults_and_no_stray_nulls() {
    let server = server(json!({
        "size": { "type": "integer", "default": 1 },
        "note": { "type": "string" },
        "kept": { "type": "string", "nullable": true, "default": "x" },
        "whole": { "type": "integer" },
        "inner": { "type": "object", "default": {}, "properties": { "on": { "type": "boolean", "default": true } } },
        "free": { "type": "object", "x-kubernetes-preserve-unknown-fields": true },
    }));
    let mut sent = object(
        json!({ "size": null, "note": null, "kept": null, "whole": 2.0, "free": { "a": null } }),
    );
    sent["metadata"] = json!({ "name": "a", "creationTimestamp": null, "labels": {} });
    let stored = json!({ "size": 1, "kept": null, "whole": 2, "inner": { "on": true }, "free": { "a": null } });
    assert_eq!(server.create(&sent).unwrap(), object(stored));
}

#[test]
fn all_problems_come_at_once_each_with_a_hint() {
    let server = server(json!({
        "hosts": map_list(json!({ "id": { "type": "string" } })),
        "mode": { "type": "string", "enum": ["Fast", "Careful"] },
        "port": { "x-kubernetes-int-or-string": true },
        "size": { "type": "integer", "minimum": 1 },
        "since": { "type": "string", "format": "date" },
        "version": { "type": "string" },
    }));
    let spec = json!({
        "hosts": [{ "id": "a" }, { "id": "a" }, {}], "mode": "fast", "port": true,
        "size": 0, "since": "2030-02-30", "version": 1.5, "sise": 1,
    });
    let problems = server.create(&object(spec)).unwrap_err().problems;
    let shown: Vec<String> = problems
        .iter()
        .map(|it| format!("{}: {}", it.cause, it.hint))
        .collect();
    assert_eq!(
        shown,
        [
            "`spec.sise` is an unknown field: did you mean `size`?",
            "`spec.hosts[2].id` is required: add it",
            "`spec.mode` is not one of the values in `enum`: did you mean `Fast`?",
            "`spec.port` is neither an integer nor a string: it is read as true; put it in quotes",
            "`spec.since` is not in the format `date`: write it like `2030-01-31`",
            "`spec.size` is beyond the `minimum` of 1: it is 0",
            "`spec.version` is not of type string: it is read as 1.5; put it in quotes",
            "`spec.hosts[1]` repeats item 0: the items must differ in `id`",
        ]
    );
}

#[test]
fn metadata_is_checked_at_the_root_and_in_embedded_resources() {
    let embedded = json!({ "type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true });
    let server = server(json!({ "pod": embedded }));
    let mut sent = object(
        json!({ "pod": { "kind": "Pod", "metadata": { "creationTimestamp": null, "nam": "" } } }),
    );
    sent["metadata"] = json!({ "name": "A", "labels": { "a": 1, "b c": "" } });
    let expected = [
        "/metadata/labels/a",
        "/spec/pod/metadata/nam",
        "/metadata/name",
        "/metadata/labels/b c",
        "/spec/pod/apiVersion",
    ];
    assert_eq!(places(server.create(&sent)), expected);

    let mut generated = object(json!({}));
    generated["metadata"] = json!({ "generateName": "web-" });
    assert_eq!(server.create(&generated).unwrap(), generated);
    generated["metadata"] = json!({});
    assert_eq!(places(server.create(&generated)), ["/metadata/name"]);
}

#[test]
fn only_a_served_version_of_the_kind_is_taken() {
    let server = server(json!({}));
    for (field, value) in [("apiVersion", "example.com/v2"), ("kind", "Other")] {
        let mut sent = object(json!({}));
        sent[field] = value.into();
        assert_eq!(places(server.create(&sent)), [format!("/{field}")]);
    }
    assert_eq!(places(server.create(&[1])), ["/kind"]);
}

#[test]
fn the_status_subresource_keeps_the_status_from_being_written() {
    let mut crd = crd(json!({ "type": "object" }));
    let version = &mut crd["spec"]["versions"][0];
    version["subresources"] = json!({ "status": {} });
    version["schema"]["openAPIV3Schema"]["properties"]["status"] =
        json!({ "type": "integer", "default": 0 });
    let server = Validator::new(&crd).unwrap();
    let with_status = |status: Value| {
        let mut object = object(json!({}));
        object["status"] = status;
        object
    };
    assert_eq!(
        server.create(&with_status("any".into())).unwrap()["status"],
        0
    );
    assert_eq!(
        server
            .update(&with_status(1.into()), &with_status(2.into()))
            .unwrap()["status"],
        1
    );
}

#[test]
fn transition_rules_see_the_old_item_with_the_same_key() {
    let size = with_rule(json!({ "type": "integer" }), "self >= oldSelf");
    let server =
        server(json!({ "disks": map_list(json!({ "id": { "type": "string" }, "size": size })) }));
    let disks = |sizes: &[(&str, u8)]| {
        let items: Value = sizes
            .iter()
            .map(|(id, size)| json!({ "id": id, "size": size }))
            .collect();
        object(json!({ "disks": items }))
    };
    let old = disks(&[("a", 5), ("b", 1)]);
    server
        .update(&old, &disks(&[("c", 0), ("b", 2), ("a", 5)]))
        .unwrap();
    assert_eq!(
        places(server.update(&old, &disks(&[("b", 9), ("a", 4)]))),
        ["/spec/disks/1/size"]
    );
}

#[test]
fn an_optional_old_self_runs_on_create_and_blames_its_field_path() {
    let rule = json!({ "rule": "oldSelf.hasValue() || self.size == 1", "optionalOldSelf": true, "fieldPath": ".size" });
    let spec = json!({ "type": "object", "properties": { "size": { "type": "integer" } }, "x-kubernetes-validations": [rule] });
    let server = Validator::new(&crd(spec)).unwrap();
    let two = object(json!({ "size": 2 }));
    assert_eq!(places(server.create(&two)), ["/spec/size"]);
    server.update(&two, &two).unwrap();
}

#[test]
fn an_unchanged_invalid_value_passes_from_1_30_on() {
    let crd = crd(json!({ "type": "object", "properties": {
        "name": { "type": "string", "minLength": 3 },
        "size": with_rule(json!({ "type": "integer" }), "self > 0"),
        "other": { "type": "integer" },
    } }));
    let old = object(json!({ "name": "a", "size": 0 }));
    let update = |minor: u32, spec: Value| {
        places(
            Validator::for_release(&crd, Release::v1(minor))
                .unwrap()
                .update(&old, &object(spec)),
        )
    };
    let both = ["/spec/name", "/spec/size"];
    assert_eq!(
        update(30, json!({ "name": "a", "size": 0, "other": 1 })),
        [""; 0]
    );
    assert_eq!(
        update(29, json!({ "name": "a", "size": 0, "other": 1 })),
        both
    );
    assert_eq!(update(30, json!({ "name": "b", "size": -1 })), both);
}

#[test]
fn a_format_counts_from_the_release_that_checks_it() {
    for (minor, schema, value) in [
        (
            35,
            json!({ "type": "string", "format": "k8s-short-name" }),
            json!("A"),
        ),
        (
            36,
            json!({ "type": "integer", "format": "int32" }),
            json!(1_u64 << 31),
        ),
    ] {
        let accepts = |minor: u32| {
            let server = Validator::for_release(&crd(schema.clone()), Release::v1(minor)).unwrap();
            server.create(&object(value.clone())).is_ok()
        };
        assert_eq!(
            [accepts(minor - 1), accepts(minor)],
            [true, false],
            "{schema}"
        );
    }
}
