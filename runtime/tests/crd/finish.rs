use kubesmith_runtime::crd::{APPLY_LIMIT, applied_size};
use kubesmith_runtime::schema::QUANTITY_PATTERN;
use kubesmith_runtime::{FinishOptions, finish};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{SPEC, crd, fault, finished};

fn ports(description: &str) -> Value {
    json!({"type": "array", "description": description, "items": {
        "type": "object",
        "required": ["port", "tls"],
        "properties": {
            "port": {"type": "integer"},
            "protocol": {"type": "string", "nullable": true, "default": "TCP", "enum": ["TCP", "UDP", null]},
            "name": {"type": "string", "nullable": true},
            "tls": {"type": "object"},
        },
    }})
}

#[test]
fn markers_become_keywords_and_leave_the_description() {
    let doc = "Ports.\r\n\r\n+listMapKey=port\n  +k8s:listType = map\n+listType=\"map\"\n\
               +k8s:listMapKey=port\n+listMapKey=protocol\n\n+optional is not ours.";
    let schema = finished(ports(doc));
    assert_eq!(schema["x-kubernetes-list-type"], "map");
    assert_eq!(
        schema["x-kubernetes-list-map-keys"],
        json!(["port", "protocol"])
    );
    assert_eq!(schema["description"], "Ports.\n\n+optional is not ours.");
    assert_eq!(finished(ports("+listType=atomic")).get("description"), None);
}

#[test]
fn an_optional_key_with_a_default_stops_being_nullable() {
    let schema = finished(ports("+listType=map\n+listMapKey=protocol"));
    let fields = &schema["items"]["properties"];
    assert_eq!(
        fields["protocol"],
        json!({"type": "string", "default": "TCP", "enum": ["TCP", "UDP"]})
    );
    assert_eq!(fields["name"]["nullable"], true);
}

#[test]
fn a_marker_overrides_what_the_type_brought() {
    let keyed = |description: &str| {
        let mut schema = ports(description);
        schema["x-kubernetes-list-type"] = json!("map");
        schema["x-kubernetes-list-map-keys"] = json!(["port"]);
        finished(schema).get("x-kubernetes-list-map-keys").cloned()
    };
    assert_eq!(keyed("+listType=atomic"), None);
    assert_eq!(keyed("+listType=map"), Some(json!(["port"])));
    assert_eq!(keyed("+listMapKey=protocol"), Some(json!(["protocol"])));
}

#[test]
fn prose_and_examples_are_not_markers() {
    for doc in [
        "Use +listType=set.",
        "// +listType=set",
        "```\n+listType=set\n```",
        "+é",
        "+listTypé",
    ] {
        let list = json!({"type": "array", "items": {"type": "string"}, "description": doc});
        assert_eq!(finished(list.clone()), list);
    }
    let after_open_fence = finished(ports("```\n+listType=atomic"));
    assert_eq!(after_open_fence["x-kubernetes-list-type"], "atomic");
}

#[test]
fn each_misuse_names_the_field_and_the_fix() {
    for (doc, expected) in [
        ("+listType=set", "a set holds scalars only"),
        ("+listType=map", "`+listMapKey=<field>`"),
        ("+listMapKey=port", "`+listType=map`"),
        (
            "+listType=atomic\n+listMapKey=port",
            "only a map list has keys",
        ),
        (
            "+listType=map\n+listMapKey=Port",
            "in JSON: name, port, protocol, tls",
        ),
        (
            "+listType=map\n+listMapKey=name",
            "`name` is optional and has no default",
        ),
        ("+listType=map\n+listMapKey=tls", "`tls` is not a scalar"),
        (
            "+listType=map\n+k8s:listType=atomic",
            "`+k8s:listType=atomic` disagrees",
        ),
        ("+listType=Map", "`Map` is not a list type"),
        ("+listType", "write `+listType=<value>`"),
        ("+listMapKeys=port", "write `+listMapKey=<value>`"),
        ("+mapType=atomic", "only an object can have a map type"),
    ] {
        let text = fault(json!({"type": "object", "properties": {"a/b": ports(doc)}}));
        assert!(
            text.starts_with(".spec.a/b (v1): ") && text.contains(expected),
            "{doc}: {text}"
        );
    }
    let on_object = |doc: &str| fault(json!({"type": "object", "description": doc}));
    assert!(on_object("+listType=set").contains("only a list can"));
    assert!(on_object("+mapType=atomic\n+structType=granular").contains("disagrees"));
}

#[test]
fn a_set_marker_on_atomic_objects_is_refused_although_the_server_would_take_it() {
    let mut schema = ports("+listType=set");
    schema["items"]["x-kubernetes-map-type"] = json!("atomic");
    assert!(fault(schema).contains("a set holds scalars only"));
}

#[test]
fn every_fault_is_listed() {
    let spec = json!({"type": "object", "properties": {"a": {"type": "text"}, "b": ports("+listType=map")}});
    assert_eq!(finish(crd(spec)).unwrap_err().faults.len(), 2);
    assert!(
        finish(json!([]))
            .unwrap_err()
            .to_string()
            .contains("spec.versions")
    );
}

#[test]
fn the_applied_size_counts_gos_escapes_and_the_annotations() {
    let copy = r#"{"metadata":{"annotations":{"k":"v"}},"x":["\u003c\n","é",1,0.5,{},[]]}"#;
    let key = "kubectl.kubernetes.io/last-applied-configuration";
    let mut crd =
        json!({"metadata": {"annotations": {"k": "v"}}, "x": ["<\n", "é", 1.0, 0.5, {}, []]});
    let expected = key.len() + copy.len() + "\n".len() + "kv".len();
    assert_eq!(applied_size(&crd), expected);
    crd["metadata"]["annotations"][key] = json!("an older copy");
    assert_eq!(applied_size(&crd), expected);
}

#[test]
fn descriptions_go_deepest_first_and_no_more_than_needed() {
    let leaf = json!({"type": "string", "description": "<".repeat(10_000)});
    let middle = json!({"type": "object", "description": "m".repeat(100_000), "properties": {
        "a": leaf, "b": leaf, "c": leaf, "description": leaf,
    }});
    let large =
        crd(json!({"type": "object", "description": "top", "properties": {"middle": middle}}));
    let small = finish(large.clone()).unwrap();
    assert!(applied_size(&small) <= APPLY_LIMIT);
    let middle = &small.pointer(SPEC).unwrap()["properties"]["middle"];
    let leaves = middle["properties"].as_object().unwrap();
    assert!(middle["description"].is_string());
    assert_eq!(leaves.len(), 4);
    assert_eq!(
        leaves
            .values()
            .filter(|leaf| leaf["description"].is_string())
            .count(),
        2
    );

    assert_eq!(
        FinishOptions::default()
            .server_side_apply()
            .finish(large.clone())
            .unwrap(),
        large
    );
}

#[test]
fn a_crd_that_cannot_fit_is_an_error() {
    let text = fault(json!({"type": "string", "enum": ["x".repeat(APPLY_LIMIT)]}));
    assert!(
        text.contains("without descriptions") && text.contains("--server-side"),
        "{text}"
    );
}

#[test]
fn quantities_are_widened_on_request_unless_they_need_a_type() {
    let quantity = json!({"x-kubernetes-int-or-string": true, "pattern": QUANTITY_PATTERN});
    let map = json!({"type": "object", "additionalProperties": quantity});
    let original = crd(json!({
        "type": "object",
        "x-kubernetes-validations": [{"rule": "has(self.limits) && has(self.max__dash__size)"}],
        "properties": {
            "requests": map, "limits": map, "max-size": quantity,
            "port": {"x-kubernetes-int-or-string": true},
            "steps": {"type": "array", "items": quantity, "x-kubernetes-list-type": "set"},
        },
    }));
    assert_eq!(finish(original.clone()).unwrap(), original);

    let mut widened = FinishOptions::default()
        .fractional_quantities()
        .finish(original.clone())
        .unwrap();
    let requests = widened
        .pointer_mut(&format!("{SPEC}/properties/requests"))
        .unwrap();
    let value = &requests["additionalProperties"];
    assert_eq!(value.get("x-kubernetes-int-or-string"), None);
    assert_eq!(value["pattern"], QUANTITY_PATTERN);
    *requests = map;
    assert_eq!(widened, original);
}

fn any_schema() -> impl Strategy<Value = Value> {
    let words = [
        "type",
        "array",
        "object",
        "null",
        "items",
        "properties",
        "default",
        "anyOf",
        "not",
        "enum",
        "required",
        "description",
        "pattern",
        "\\",
        "map",
        "+listType=map\n+listMapKey=type",
        "x-kubernetes-list-type",
        "x-kubernetes-list-map-keys",
        "additionalProperties",
        "multipleOf",
        "oneOf",
        "allOf",
        "string",
        "integer",
        "format",
        "uint8",
        "nullable",
        "uniqueItems",
        "$ref",
    ];
    let word = prop::sample::select(words.map(String::from).to_vec());
    let leaf = prop_oneof![
        word.clone().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        Just(json!(0))
    ];
    leaf.prop_recursive(5, 60, 6, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => prop::collection::vec((word.clone(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_json_is_refused_or_finished_for_good(mut spec in any_schema()) {
        if spec.is_object() {
            spec["type"] = json!("object");
        }
        match finish(crd(spec)) {
            Ok(once) => prop_assert_eq!(finish(once.clone()).unwrap(), once),
            Err(error) => prop_assert!(error.to_string().contains("hint: ")),
        }
    }
}
