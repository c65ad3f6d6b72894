//! The form of the repairs. That a server treats values rightly under them is tested against one.

#![allow(dead_code, reason = "only the schemas of these types are used")]

use std::collections::BTreeSet;

use kubesmith_runtime::{FinishOptions, finish, structural};
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::markers::inlined;
use crate::{crd, fault, finished};

#[test]
fn a_tagged_enum_is_one_object_whose_branches_only_constrain() {
    #[derive(JsonSchema)]
    #[schemars(transform = structural)]
    #[serde(tag = "type")]
    enum Store {
        Memory,
        Disk { paths: BTreeSet<String> },
    }
    let tag = |name: &str| json!([{"properties": {"type": {"enum": [name]}}}]);
    let paths =
        json!({"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"});
    let expected = json!({
        "title": "Store", "type": "object", "required": ["type"],
        "properties": {"type": {"type": "string", "enum": ["Memory", "Disk"]}, "paths": paths},
        "oneOf": [{"allOf": tag("Memory")}, {"allOf": tag("Disk"), "required": ["paths"]}],
    });
    assert_eq!(inlined::<Store>(), expected);
    assert_eq!(finished(expected.clone()), expected);
}

#[test]
fn an_integer_keeps_narrower_bounds_and_loses_wider_ones() {
    #[derive(JsonSchema)]
    struct Spec {
        #[schemars(range(min = 1, max = 5))]
        narrow: u32,
        /// +kubebuilder:validation:Maximum=1000
        wide: u8,
        #[schemars(range(max = u64::MAX))]
        overflowing: u64,
        /// +kubebuilder:validation:Format=int64
        renamed: u32,
    }
    let spec = finished(inlined::<Spec>());
    for (name, maximum) in [
        ("narrow", json!(5)),
        ("wide", json!(255)),
        ("overflowing", json!(null)),
        ("renamed", json!(u32::MAX)),
    ] {
        assert_eq!(spec["properties"][name]["maximum"], maximum, "{name}");
    }
}

#[test]
fn a_rule_that_a_variant_would_lose_is_an_error() {
    #[derive(JsonSchema)]
    #[schemars(transform = structural)]
    #[serde(tag = "type")]
    enum Store {
        Disk {
            /// +k8s:immutable
            name: String,
        },
        Bucket {
            name: String,
        },
    }
    let text = fault(inlined::<Store>());
    assert!(text.starts_with(".spec.name (v1): a CEL rule"), "{text}");
}

#[test]
fn an_untagged_enum_keeps_its_type_where_a_rule_reads_it() {
    // What kube makes of a string or a struct.
    let either = json!({
        "type": "object", "properties": {"a": {"type": "string"}}, "anyOf": [{}, {"required": ["a"]}],
    });
    let spec = finished(json!({
        "type": "object", "properties": {"read": either, "other": either},
        "x-kubernetes-validations": [{"rule": "has(self.read)"}],
    }));
    assert_eq!(spec["properties"]["read"], either);
    assert_eq!(spec["properties"]["other"].get("type"), None);
}

#[test]
fn versions_that_erase_fields_are_an_error_unless_accepted() {
    let version = |name: &str, fields: Value| {
        let mut version =
            crd(json!({"type": "object", "properties": fields}))["spec"]["versions"][0].take();
        (version["name"], version["served"]) = (json!(name), json!(true));
        version
    };
    let text = json!({"type": "string"});
    let versions = [
        version("v1", json!({"a": text})),
        version("v2", json!({"a": text, "b": text})),
    ];
    let mut lossy = json!({"spec": {"versions": versions}});
    let error = finish(lossy.clone()).unwrap_err().to_string();
    assert!(
        error.contains("through `v1` erases what other versions hold in .spec.b\n"),
        "{error}"
    );
    let accepted = FinishOptions::default()
        .lossy_versions()
        .finish(lossy.clone());
    assert_eq!(accepted.unwrap(), lossy);
    lossy["spec"]["conversion"] = json!({"strategy": "Webhook"});
    assert_eq!(finish(lossy.clone()).unwrap(), lossy);
}
