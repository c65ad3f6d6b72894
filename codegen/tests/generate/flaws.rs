//! Flawed OpenAPI documents: the types that they get all the same, and the warnings.

use kubesmith::emit::{self, ImportOptions};
use kubesmith::input::Document;
use kubesmith::model::{Model, TypeId};
use kubesmith::{lower, reflect};
use kubesmith_runtime::schema::Descriptions;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use crate::composition::{UNKNOWN, code, fields, reference};

fn lowered(version: &str, schemas: Value) -> Model {
    let document = json!({ "openapi": version, "components": { "schemas": schemas } });
    lower::openapi(&document, &Model::default()).unwrap()
}

fn printed(model: &Model, id: &TypeId) -> Result<Value, reflect::Error> {
    reflect::crd_schema(model, &Model::default(), id, Descriptions::None)
}

#[test]
fn each_flaw_gets_the_closest_type_and_one_warning_with_its_place() {
    let flaws = [
        (json!({ "type": "array" }), "Vec<Value>", ""),
        (json!({ "type": "banana" }), "Value", "/type"),
        (json!({ "type": ["string", "null"] }), "String", "/type"),
        (json!({ "type": ["integer", "number"] }), "Number", "/type"),
        (
            json!({ "items": [{ "type": "string" }, {}] }),
            "Vec<Value>",
            "/items",
        ),
        (
            json!({ "type": "string", "lenght": 3 }),
            "String",
            "/lenght",
        ),
        (
            json!({ "type": "string", "required": true }),
            "String",
            "/required",
        ),
        (
            json!({ "items": {}, "x-kubernetes-list-type": "map" }),
            "Vec<Value>",
            "",
        ),
        (json!({ "$ref": "#/nowhere" }), "Value", "/$ref"),
        (
            json!({ "$ref": "https://example.com/a.json" }),
            "Value",
            "/$ref",
        ),
        (reference("Gone"), "Value", ""),
        (
            json!({ "type": "array", "properties": { "b": {} } }),
            "Value",
            "",
        ),
        (json!("string"), "Value", ""),
    ];
    for (schema, rust, place) in flaws {
        let schemas = json!({ "A": { "properties": { "a": schema } } });
        assert_eq!(
            fields(&code(schemas.clone()), "A"),
            [format!("a: Option<{rust}>")]
        );
        let warnings = lowered("3.0.3", schemas).warnings;
        let places: Vec<&str> = warnings.iter().map(|it| it.at.as_str()).collect();
        assert_eq!(
            places,
            [format!("/components/schemas/A/properties/a{place}")]
        );
    }
}

#[test]
fn a_struct_keeps_the_members_that_a_flaw_may_hide() {
    for (keyword, value) in [
        ("allOf", json!([reference("Gone"), { "required": ["a"] }])),
        ("oneOf", json!([{ "$ref": "other.yaml" }])),
        ("$ref", json!("other.yaml")),
        ("slipped", json!({ "type": "string" })),
        ("patternProperties", json!({ "^b": {} })),
        ("required", json!(["b"])),
    ] {
        let code = code(json!({ "A": { "properties": { "a": {} }, keyword: value } }));
        assert_eq!(fields(&code, "A").last(), Some(&UNKNOWN), "{keyword}");
    }
}

#[test]
fn an_heir_may_extend_the_union_that_lists_it() {
    let schemas = json!({
        "Pet": { "oneOf": [reference("Cat")], "discriminator": { "propertyName": "sort" } },
        "Cat": { "allOf": [reference("Pet"), { "properties": { "sort": { "type": "string" } } }] },
    });
    assert_eq!(
        fields(&code(schemas.clone()), "Cat"),
        ["sort: Option<String>"]
    );
    assert_eq!(lowered("3.0.3", schemas).warnings, []);
}

#[test]
fn a_printed_schema_has_bounds_and_values_of_the_right_types() {
    for (given, expected, warnings) in [
        (
            json!({ "type": "number", "maximum": "1000" }),
            json!({ "maximum": 1000 }),
            1,
        ),
        (json!({ "type": "number", "maximum": "many" }), json!({}), 1),
        (
            json!({ "type": "boolean", "default": "true" }),
            json!({ "default": true }),
            1,
        ),
        (
            json!({ "type": "string", "enum": [1, "a"] }),
            json!({ "enum": ["1", "a"] }),
            1,
        ),
        (
            json!({ "type": "number", "enum": [1, "a"], "default": [] }),
            json!({}),
            2,
        ),
        (
            json!({ "type": "number", "exclusiveMinimum": 0, "maximum": 5, "exclusiveMaximum": 9 }),
            json!({ "minimum": 0, "exclusiveMinimum": true, "maximum": 5 }),
            0,
        ),
    ] {
        let model = lowered("3.1.0", json!({ "A": given }));
        let mut schema = printed(&model, &"A".into()).unwrap();
        schema
            .as_object_mut()
            .unwrap()
            .retain(|keyword, _| !["type", "format"].contains(&keyword.as_str()));
        assert_eq!(
            (schema, model.warnings.len()),
            (expected, warnings),
            "{given}"
        );
    }
}

#[test]
fn many_warnings_are_summed_up_by_their_sort() {
    let mut schemas: Map<String, Value> = (0..30)
        .map(|index| (format!("A{index}"), reference(&format!("Gone{index}"))))
        .collect();
    schemas.insert("B".to_owned(), json!({ "type": "array" }));
    let model = lowered("3.0.3", schemas.into());
    let warnings = Document::from_value("api", Value::Null).warnings(&model.warnings);
    let causes: Vec<&str> = warnings.iter().map(|it| it.cause.as_str()).collect();
    assert_eq!(
        causes,
        [
            "`Gone0` is not defined (and 29 more like it)",
            "an array has no `items`"
        ]
    );
}

/// Keywords thrown together without regard for sense.
fn any_schema() -> impl Strategy<Value = Value> {
    let plain = json!([
        ["type", "string"], ["type", "object"], ["type", "array"], ["type", "null"], ["type", 3],
        ["type", ["object", "array", "integer", "null"]], ["const", "a"], ["enum", ["a", 1, null]],
        ["required", ["a", "c"]], ["nullable", true], ["default", "1"], ["minimum", "1"],
        ["format", "uint64"], ["additionalProperties", true], ["what", {}],
        ["discriminator", { "propertyName": "a", "mapping": { "x": "A", "y": "#/components/schemas/A" } }],
        ["$ref", "#/components/schemas/A"], ["$ref", "#/components/schemas/B"], ["$ref", "#/components/schemas/C"],
        ["$ref", "#/components/schemas/A/properties/a"], ["$ref", "#/components/schemas/B/allOf/0"],
        ["$ref", "#/components/schemas/B/items"], ["$ref", "#/components"],
    ]);
    let plain: Vec<(String, Value)> = serde_json::from_value(plain).unwrap();
    let leaf = prop::collection::vec(prop::sample::select(plain), 0..3).prop_map(Value::from_iter);
    leaf.clone().prop_recursive(3, 24, 3, move |inner| {
        let keywords = vec![
            "properties",
            "$defs",
            "items",
            "additionalProperties",
            "allOf",
            "oneOf",
            "prefixItems",
        ];
        let nested =
            prop::collection::vec((prop::sample::select(keywords), inner.clone(), inner), 1..3);
        (leaf.clone(), nested).prop_map(|(mut schema, nested)| {
            for (keyword, first, second) in nested {
                schema[keyword] = match keyword {
                    "properties" | "$defs" => json!({ "a": first, "b": second }),
                    "items" | "additionalProperties" => first,
                    _ => json!([first, second]),
                };
            }
            schema
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_schema_refuses_its_document(a in any_schema(), b in any_schema()) {
        let model = lowered("3.1.0", json!({ "A": a, "B": b }));
        for id in model.types.keys() {
            let is_undefined = matches!(printed(&model, id), Err(reflect::Error::Undefined(_)));
            prop_assert!(!is_undefined, "{}", id);
        }
        let files = emit::openapi_crate(&[("api", &model)], &Model::default(), &ImportOptions::default());
        prop_assert!(files.is_ok());
    }
}
