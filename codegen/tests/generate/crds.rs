//! CRDs: schema to model to schema, the names of types, and what is refused.

use std::collections::BTreeMap;

use kubesmith::emit::{self, ImportOptions};
use kubesmith::model::{Model, Representation, TypeId};
use kubesmith::{lookup, lower, reflect};
use kubesmith_runtime::schema::Descriptions;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::common::{BUILT_IN, crd, object};

fn lowered(spec: Value) -> Model {
    lower::crds(&[&crd(spec)], &BUILT_IN).unwrap()
}

fn built_in_schema(name: &str) -> Value {
    let id = lookup::find(&BUILT_IN, name).unwrap();
    reflect::crd_schema(&BUILT_IN, &BUILT_IN, &id, Descriptions::None).unwrap()
}

/// `schema` with any few of `keywords`.
fn with_some(
    schema: impl Strategy<Value = Value>,
    keywords: Value,
) -> impl Strategy<Value = Value> {
    let keywords: Vec<(String, Value)> =
        keywords.as_object().unwrap().clone().into_iter().collect();
    let chosen = prop::sample::subsequence(keywords.clone(), 0..=keywords.len().min(3));
    (schema, chosen).prop_map(|(mut schema, chosen)| {
        schema.as_object_mut().unwrap().extend(chosen);
        schema
    })
}

fn structural_schema() -> impl Strategy<Value = Value> {
    let of = |schemas: Value| prop::sample::select(schemas.as_array().unwrap().clone());
    let strings = json!([
        { "type": "string" }, { "type": "string", "format": "date-time" }, { "type": "string", "format": "byte" },
        { "type": "string", "enum": ["a", "A", "", "*", null] },
    ]);
    let integers = json!([{ "type": "integer" }, { "type": "integer", "format": "int32" }, { "type": "number" }]);
    let others = json!([
        { "type": "boolean" }, { "type": "object" }, { "type": "object", "additionalProperties": true },
        { "type": "object", "properties": {}, "required": [] },
        { "x-kubernetes-preserve-unknown-fields": true },
        { "x-kubernetes-preserve-unknown-fields": true, "properties": { "a": { "type": "string" } }, "required": ["a"] },
        { "x-kubernetes-int-or-string": true, "anyOf": [{ "type": "integer" }, { "type": "string" }] },
        { "x-kubernetes-int-or-string": true, "type": "string", "pattern": "[KMGTPE]i" },
        { "x-kubernetes-int-or-string": true, "maximum": 1_u64 << 40 },
        { "type": "array", "items": { "type": "string" }, "x-kubernetes-list-type": "set" },
    ]);
    let leaf = prop_oneof![
        with_some(
            of(strings),
            json!({ "pattern": "^a", "maxLength": 3, "default": "a" })
        ),
        with_some(
            of(integers),
            json!({ "minimum": 0, "maximum": 1e10, "exclusiveMinimum": false, "default": 1 })
        ),
        of(others),
    ];
    let anywhere =
        json!({ "nullable": true, "description": "Some \"text\".\n", "title": "", "example": [1] });
    with_some(leaf, anywhere.clone()).prop_recursive(4, 40, 5, move |inner| {
        let names = prop::sample::select(vec!["a", "A", "a.b", "b", "metadata", "kind", "type", "é/~"]);
        let fields = prop::collection::btree_map(names.clone(), inner.clone(), 1..5);
        let structure = (fields, prop::collection::vec(names, 0..3)).prop_map(|(fields, required): (BTreeMap<_, _>, _)| {
            let mut schema = object(json!(fields));
            schema.as_object_mut().unwrap().extend((!required.is_empty()).then(|| ("required".to_owned(), json!(required))));
            schema
        });
        let keyed = inner.clone().prop_map(|other| {
            let items = object(json!({ "key": { "type": "string", "default": "k" }, "other": other }));
            json!({ "type": "array", "items": items, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["key"] })
        });
        let rules = json!({
            "x-kubernetes-map-type": "atomic", "x-kubernetes-preserve-unknown-fields": true,
            "x-kubernetes-embedded-resource": true, "x-kubernetes-validations": [{ "rule": "true" }],
            "oneOf": [{ "required": ["a"] }], "not": { "required": ["b"] }, "default": {}, "nullable": false,
        });
        let list = inner.clone().prop_map(|items| json!({ "type": "array", "items": items }));
        let map = inner.prop_map(|values| json!({ "type": "object", "additionalProperties": values }));
        let compound = prop_oneof![
            3 => with_some(structure, rules),
            1 => keyed,
            1 => with_some(list, json!({ "x-kubernetes-list-type": "atomic", "minItems": 0 })),
            1 => with_some(map, json!({ "x-kubernetes-map-type": "granular", "required": ["a"] })),
        ];
        with_some(compound, anywhere.clone())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_structural_schema_comes_back_equal_and_gives_code(spec in structural_schema()) {
        let model = lowered(spec.clone());
        let schema = reflect::crd_schema(&model, &BUILT_IN, &model.crds[0].versions[0], Descriptions::Full);
        prop_assert_eq!(schema.unwrap(), object(json!({ "spec": spec })));
        let built_in = kubesmith::select::reachable(&BUILT_IN, model.built_in_types());
        prop_assert!(emit::crds_crate(&model, &built_in, &ImportOptions::default()).is_ok());
    }
}

#[test]
fn a_pod_template_is_the_built_in_type_until_it_has_a_field_that_would_be_lost() {
    let id = lookup::find(&BUILT_IN, "PodTemplateSpec").unwrap();
    let mut template = built_in_schema("PodTemplateSpec");
    default_optional_names(&mut template);
    let representation = |template: &Value, below: &str| {
        let model = lowered(object(json!({ "template": template })));
        model.types[&TypeId(format!("example.com.v1.App.spec.template{below}"))]
            .representation
            .clone()
    };
    assert_eq!(representation(&template, ""), Representation::BuiltIn(id));

    template["properties"]["spec"]["properties"]["newer"] = json!({ "type": "string" });
    assert_eq!(representation(&template, ""), Representation::Own);
    assert_eq!(
        representation(&template, ".spec.containers"),
        Representation::BuiltIn("io.k8s.api.core.v1.Container".into())
    );
}

#[test]
fn a_root_that_preserves_unknown_fields_needs_no_type() {
    let bare = json!({ "x-kubernetes-preserve-unknown-fields": true });
    let mut listed = bare.clone();
    listed["properties"] = json!({ "kind": { "type": "string" }, "size": { "type": "integer" } });
    for (root, fields) in [(bare, 1), (listed, 2)] {
        let mut document = crd(Value::Null);
        document["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = root.clone();
        let model = lower::crds(&[&document], &BUILT_IN).unwrap();
        let id = &model.crds[0].versions[0];
        let structure = model.structure(id).unwrap();
        assert_eq!(
            (structure.fields.len(), structure.extra.is_some()),
            (fields, true)
        );
        assert_eq!(
            reflect::crd_schema(&model, &BUILT_IN, id, Descriptions::Full).unwrap(),
            root
        );
    }
}

#[test]
fn a_crd_that_prunes_nothing_keeps_unknown_fields_at_every_depth() {
    let mut document = crd(object(
        json!({ "selector": built_in_schema("LabelSelector") }),
    ));
    document["spec"]["preserveUnknownFields"] = json!(true);
    let model = lower::crds(&[&document], &BUILT_IN).unwrap();
    assert_eq!(model.types.len(), 4);
    for (id, definition) in &model.types {
        assert_eq!(definition.representation, Representation::Own);
        assert!(model.structure(id).unwrap().extra.is_some(), "{id}");
    }
}

/// Gives each optional `name` the default that controller-gen gives those of references.
fn default_optional_names(schema: &mut Value) {
    let required = schema["required"].as_array();
    if !required.is_some_and(|required| required.contains(&json!("name")))
        && let Some(name) = schema.pointer_mut("/properties/name")
    {
        *name = json!({ "type": "string", "default": "" });
    }
    for member in schema
        .as_object_mut()
        .into_iter()
        .flat_map(|members| members.values_mut())
    {
        default_optional_names(member);
    }
}

#[test]
fn a_reference_is_reused_only_if_an_absent_name_cannot_be_told_from_an_empty_one() {
    let mut source = built_in_schema("EnvFromSource");
    let is_reused = |source: &Value| {
        lowered(source.clone()).types[&TypeId::from("example.com.v1.App.spec")].representation
            != Representation::Own
    };
    default_optional_names(&mut source);
    assert!(is_reused(&source));
    source["properties"]["secretRef"]["properties"]["name"] = json!({ "type": "string" });
    assert!(!is_reused(&source));
    source["properties"]["secretRef"]["required"] = json!(["name"]);
    assert!(is_reused(&source));
}

#[test]
fn the_deepest_schema_that_a_file_can_hold_needs_no_big_stack() {
    type Wrap = fn(Value) -> Value;
    let shapes: [(usize, Wrap); 2] = [
        (59, |inner| object(json!({ "a": inner }))),
        (119, |inner| json!({ "type": "array", "items": inner })),
    ];
    for (levels, wrap) in shapes {
        let spec = (0..levels).fold(json!({ "type": "string" }), |inner, _| wrap(inner));
        let read = |spec: Value| kubesmith::input::parse("deep", crd(spec).to_string().as_bytes());
        assert!(read(spec.clone()).is_ok() && read(wrap(spec.clone())).is_err());
        let model = lowered(spec.clone());
        let id = &model.crds[0].versions[0];
        let schema = reflect::crd_schema(&model, &BUILT_IN, id, Descriptions::Full).unwrap();
        assert_eq!(schema["properties"]["spec"], spec);
        emit::crds_crate(&model, &BUILT_IN, &ImportOptions::default()).unwrap();
    }
}

#[test]
fn what_cannot_be_put_back_is_refused_with_its_place() {
    let problem = |spec: Value| {
        lower::crds(&[&crd(spec)], &BUILT_IN)
            .unwrap_err()
            .remove(0)
            .1
    };
    let at = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";
    assert_eq!(
        problem(json!({ "type": "string", "maxLength": "3" }))
            .at
            .as_str(),
        format!("{at}/maxLength")
    );
    assert_eq!(
        problem(json!({ "$ref": "#/a" })).cause,
        "a CRD cannot hold a `$ref`"
    );
    assert_eq!(
        problem(json!({ "type": "array" })).cause,
        "an array has no `items`"
    );
}

#[test]
fn a_crd_may_be_given_twice_unless_the_two_differ() {
    let (first, other) = (
        crd(json!({ "type": "string" })),
        crd(json!({ "type": "integer" })),
    );
    assert_eq!(
        lower::crds(&[&first, &first], &BUILT_IN)
            .unwrap()
            .crds
            .len(),
        1
    );
    assert_eq!(
        lower::crds(&[&first, &other], &BUILT_IN).unwrap_err()[0].0,
        1
    );
}

#[test]
fn no_name_reaches_a_path_as_it_is() {
    let mut hostile = crd(json!({ "type": "string" }));
    hostile["spec"]["group"] = json!("../../x");
    hostile["spec"]["versions"][0]["name"] = json!("/etc/mod");
    let model = lower::crds(&[&hostile], &BUILT_IN).unwrap();
    let files = emit::crds_crate(&model, &BUILT_IN, &ImportOptions::default()).unwrap();
    assert!(files.get("src/x/etc_mod.rs").is_some());
}
