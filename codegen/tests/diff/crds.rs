use expect_test::expect;
use kubesmith::lower;
use serde_json::{Value, json};

use crate::common::{BUILT_IN, crd, object};
use crate::lines;

fn between(old: &Value, new: &Value) -> String {
    let [old, new] = [old, new].map(|crd| lower::crds(&[crd], &BUILT_IN).unwrap());
    let lines = lines(&old, &new).into_iter();
    lines
        .map(|line| line.replace("example.com.v1.App", "App") + "\n")
        .collect()
}

/// The changes from `old` to `new`, and then those on the way back.
fn there_and_back(old: &Value, new: &Value) -> String {
    format!("{}back:\n{}", between(old, new), between(new, old))
}

fn with_fields(fields: Value) -> Value {
    crd(object(fields))
}

#[test]
fn fields_and_their_types() {
    let text = json!({"type": "string"});
    let old = json!({"type": "object", "properties": {
        "kept": text, "gone": text, "wider": {"type": "integer", "format": "int32"},
        "items": {"type": "array", "items": text},
        "open": {"type": "object", "properties": {"a": text}, "x-kubernetes-preserve-unknown-fields": true},
    }});
    let new = json!({"type": "object", "required": ["kept", "needed", "filled"], "properties": {
        "kept": text, "needed": text, "filled": {"type": "string", "default": "a"}, "wider": {"type": "integer"},
        "items": {"type": "array", "items": {"type": "string", "nullable": true}},
        "open": {"type": "object", "properties": {"a": text}},
    }});
    expect![[r#"
        [source, stored] App.spec.gone: field removed: string
        [source] App.spec.items[*]: nullability changed from not nullable to nullable
        [source, stored] App.spec.kept: required-ness changed from optional to required
        [source, stored] App.spec.open: unknown fields changed from kept to pruned
        [source] App.spec.wider: type changed from int32 to int64
        [stored] App.spec.needed: field added: required string
        [harmless] App.spec.filled: field added: required string
        back:
        [source, stored] App.spec.filled: field removed: string
        [source, stored] App.spec.items[*]: nullability changed from nullable to not nullable
        [source] App.spec.kept: required-ness changed from required to optional
        [source, stored] App.spec.needed: field removed: string
        [source, stored] App.spec.wider: type changed from int64 to int32
        [harmless] App.spec.gone: field added: string
        [harmless] App.spec.open: unknown fields changed from pruned to kept
    "#]]
    .assert_eq(&there_and_back(&crd(old), &crd(new)));
}

#[test]
fn enum_values_defaults_bounds_and_rules() {
    let old = with_fields(json!({
        "color": {"type": "string", "enum": ["red", "green"], "default": "red"},
        "count": {"type": "integer", "minimum": 1, "maximum": 10, "multipleOf": 2},
        "name": {"type": "string", "x-kubernetes-validations": [{"rule": "self != 'a'"}]},
    }));
    let new = with_fields(json!({
        "color": {"type": "string", "enum": ["green", "red", "blue"], "default": "green"},
        "count": {"type": "integer", "minimum": 1.0, "maximum": 5, "multipleOf": 4},
        "name": {"type": "string", "pattern": "^a", "x-kubernetes-validations": [
            {"rule": "self != 'b'"}, {"rule": "self != 'a'", "message": "not a"},
        ]},
    }));
    expect![[r#"
        [stored] App.spec.count: maximum changed from 10 to 5
        [stored] App.spec.count: multipleOf changed from 2 to 4
        [stored] App.spec.name: pattern added: "^a"
        [stored] App.spec.name: rule added: self != 'b'
        [harmless] App.spec.color: default changed from "red" to "green"
        [harmless] App.spec.color: enum value added: "blue"
        [harmless] App.spec.name: rule changed from {"rule":"self != 'a'"} to {"message":"not a","rule":"self != 'a'"}
        back:
        [source, stored] App.spec.color: enum value removed: "blue"
        [harmless] App.spec.color: default changed from "green" to "red"
        [harmless] App.spec.count: maximum changed from 5 to 10
        [harmless] App.spec.count: multipleOf changed from 4 to 2
        [harmless] App.spec.name: pattern removed: "^a"
        [harmless] App.spec.name: rule removed: self != 'b'
        [harmless] App.spec.name: rule changed from {"message":"not a","rule":"self != 'a'"} to {"rule":"self != 'a'"}
    "#]].assert_eq(&there_and_back(&old, &new));
}

#[test]
fn list_types_keys_and_map_types() {
    let text = json!({"type": "string"});
    let keyed = |keys: Value| {
        json!({
            "type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys,
            "items": {"type": "object", "required": ["a", "b"], "properties": {"a": text, "b": text}},
        })
    };
    let old = with_fields(json!({
        "keys": keyed(json!(["a"])), "order": keyed(json!(["a", "b"])),
        "set": {"type": "array", "items": text}, "stated": {"type": "array", "items": text},
        "struct": {"type": "object", "properties": {"a": text}},
    }));
    let new = with_fields(json!({
        "keys": keyed(json!(["a", "b"])), "order": keyed(json!(["b", "a"])),
        "set": {"type": "array", "items": text, "x-kubernetes-list-type": "set"},
        "stated": {"type": "array", "items": text, "x-kubernetes-list-type": "atomic"},
        "struct": {"type": "object", "properties": {"a": text}, "x-kubernetes-map-type": "atomic"},
    }));
    expect![[r#"
        [merge] App.spec.keys: map keys changed from a to a, b
        [merge, stored] App.spec.set: list type added: set
        [merge] App.spec.struct: map type added: atomic
        [harmless] App.spec.stated: list type added: atomic
        back:
        [merge, stored] App.spec.keys: map keys changed from a, b to a
        [merge] App.spec.set: list type removed: set
        [merge] App.spec.struct: map type removed: atomic
        [harmless] App.spec.stated: list type removed: atomic
    "#]]
    .assert_eq(&there_and_back(&old, &new));
}

#[test]
fn versions_scope_and_subresources() {
    let old = with_fields(json!({"a": {"type": "string"}}));
    let mut new = old.clone();
    let mut second = old["spec"]["versions"][0].clone();
    second["name"] = json!("v2");
    let first = &mut new["spec"]["versions"][0];
    (first["served"], first["storage"], first["subresources"]) =
        (json!(false), json!(false), json!({"status": {}}));
    first["schema"]["openAPIV3Schema"]["properties"]["metadata"] =
        json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": 9}}});
    new["spec"]["versions"].as_array_mut().unwrap().push(second);
    new["spec"]["scope"] = json!("Cluster");
    expect![[r#"
        [source, stored] App: scope changed from namespaced to cluster
        [merge] App: subresource added: status
        [stored] App.metadata.name: maxLength added: 9
        [stored] App: version changed from served to not served
        [harmless] example.com/v2: group-version added
        [harmless] App: version changed from the storage version to not the storage version
        [harmless] example.com.v2.App: kind added: example.com/v2 App
        back:
        [source, stored] example.com/v2: group-version removed
        [source, stored] App: scope changed from cluster to namespaced
        [source, stored] example.com.v2.App: kind removed: example.com/v2 App
        [merge] App: subresource removed: status
        [harmless] App.metadata.name: maxLength removed: 9
        [harmless] App: version changed from not served to served
        [harmless] App: version changed from not the storage version to the storage version
    "#]]
    .assert_eq(&there_and_back(&old, &new));
}

#[test]
fn a_change_to_one_of_two_equal_shapes_is_reported_there_alone() {
    let shape = |length: u32| json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": length}}});
    let (old, new) = (
        with_fields(json!({"a": shape(9), "b": shape(9)})),
        with_fields(json!({"a": shape(5), "b": shape(9)})),
    );
    assert_eq!(
        between(&old, &new),
        "[stored] App.spec.a.name: maxLength changed from 9 to 5\n"
    );
}

#[test]
fn descriptions_order_and_spelling_are_no_change() {
    let old = crd(
        json!({"type": "object", "required": ["a", "b"], "properties": {
            "a": {"type": "string"}, "b": {"x-kubernetes-int-or-string": true},
        }}),
    );
    let new = crd(
        json!({"type": "object", "description": "New.", "required": ["b", "a"], "properties": {
            "a": {"type": "string", "nullable": false, "title": "A"},
            "b": {"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}]},
        }}),
    );
    assert_eq!(between(&old, &new), "");
}

#[test]
fn a_required_field_that_loses_its_default_refuses_objects() {
    let inner = object(json!({"a": {"type": "string"}}));
    let fields = json!({"needed": {"type": "string"}, "free": {"type": "string"}, "inner": inner});
    let new = json!({"type": "object", "required": ["needed", "inner"], "properties": fields});
    let mut old = new.clone();
    for (name, default) in [
        ("needed", json!("a")),
        ("free", json!("a")),
        ("inner", json!({})),
    ] {
        old["properties"][name]["default"] = default;
    }
    expect![[r#"
        [source] App.spec.inner: type changed from Option<T> to T
        [source] App.spec.needed: type changed from Option<T> to T
        [stored] App.spec.inner: default removed: {}
        [stored] App.spec.needed: default removed: "a"
        [harmless] App.spec.free: default removed: "a"
        back:
        [source] App.spec.inner: type changed from T to Option<T>
        [source] App.spec.needed: type changed from T to Option<T>
        [harmless] App.spec.free: default added: "a"
        [harmless] App.spec.inner: default added: {}
        [harmless] App.spec.needed: default added: "a"
    "#]]
    .assert_eq(&there_and_back(&crd(old), &crd(new)));
}

#[test]
fn the_values_of_a_nullable_enum_are_compared_as_an_enum() {
    let finished = |values: Value| {
        let tier = json!({"type": "string", "nullable": true, "enum": values});
        kubesmith_runtime::finish(with_fields(json!({"tier": tier}))).unwrap()
    };
    let (old, new) = (
        finished(json!(["Gold"])),
        finished(json!(["Gold", "Silver"])),
    );
    expect![[r#"
        [harmless] App.spec.tier: enum value added: "Silver"
        back:
        [stored] App.spec.tier: enum value removed: "Silver"
    "#]]
    .assert_eq(&there_and_back(&old, &new));
}
