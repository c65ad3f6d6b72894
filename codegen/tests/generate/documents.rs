//! Small specs: their models, their code, and what is refused. `UPDATE_EXPECT=1` refreshes.

use expect_test::{expect, expect_file};
use kubesmith::emit::{self, CrateOptions, Release};
use kubesmith::model::{Model, TypeId};
use kubesmith::version::KubernetesVersion;
use kubesmith::{lower, reflect};
use kubesmith_runtime::schema::Descriptions;
use serde_json::{Map, Value, json};

fn swagger(definitions: Value) -> Value {
    json!({ "swagger": "2.0", "definitions": definitions })
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn schema(document: &Value, name: &str) -> Result<Value, reflect::Error> {
    let model = lower::kubernetes(document).unwrap();
    reflect::crd_schema(
        &model,
        &Model::default(),
        &TypeId::from(name),
        Descriptions::None,
    )
}

fn problems(document: &Value) -> String {
    let problems = lower::kubernetes(document).unwrap_err();
    problems
        .iter()
        .map(|problem| format!("{}: {}\n", problem.at, problem.cause))
        .collect()
}

#[test]
fn a_small_spec_gives_this_model_and_this_code() {
    let text = std::fs::read("tests/generate/widgets.json").unwrap();
    let model = lower::kubernetes(&serde_json::from_slice(&text).unwrap()).unwrap();
    let mut json = serde_json::to_value(&model).unwrap();
    json.sort_all_objects();
    expect_file!["snapshots/widgets.model.yaml"]
        .assert_eq(&serde_saphyr::to_string(&json).unwrap());
    let release = Release {
        version: KubernetesVersion::new(34),
        model: &model,
    };
    let files = emit::kubernetes_crate(&[release], &CrateOptions::default()).unwrap();
    let file = |name: &str| files.get(&format!("src/v1_34/com/example/{name}")).unwrap();
    expect_file!["snapshots/widgets.rs.txt"]
        .assert_eq(&[file("v1.rs"), file("v1/descriptors.rs")].join("\n"));
}

#[test]
fn every_unknown_construct_is_a_problem_with_its_pointer() {
    let document = swagger(json!({
        "io.k8s.api.a.v1.A": { "properties": { "untyped": {} } },
        "B": { "properties": {
            "banana": { "type": "banana" },
            "bare": { "type": "array" },
            "dangling": reference("Gone"),
            "external": { "$ref": "other.json#/definitions/A" },
            "keyless": { "type": "array", "items": reference("B"), "x-kubernetes-list-type": "map" },
            "newer": { "type": "object", "patternProperties": {} },
            "sorted": { "type": "array", "items": {}, "x-kubernetes-list-type": "sorted" },
            "tuple": { "type": "array", "items": [{}] },
        } },
        "Circle": reference("Circle"),
        "Composed": { "allOf": [reference("Composed"), { "required": ["a"] }] },
        "Either": { "oneOf": [reference("Either"), { "type": "string" }] },
    }));
    expect![[r#"
        /definitions/B/properties/banana/type: `type` cannot be "banana"
        /definitions/B/properties/bare: an array has no `items`
        /definitions/B/properties/dangling: `Gone` is not defined
        /definitions/B/properties/external/$ref: `other.json#/definitions/A` is not among the document's neighbours
        /definitions/B/properties/keyless: a map list has no keys
        /definitions/B/properties/newer/patternProperties: `patternProperties` is no keyword of Swagger 2.0 or OpenAPI 3.0
        /definitions/B/properties/sorted/x-kubernetes-list-type: `x-kubernetes-list-type` cannot be "sorted"
        /definitions/B/properties/tuple/items: a tuple has no type of its own
        /definitions/Circle: the references from `Circle` never reach a schema
        /definitions/Composed/allOf/0: `Composed` is composed of itself
        /definitions/Either: a union holds itself, or unions more than 8 deep
        /definitions/io.k8s.api.a.v1.A/properties/untyped: a built-in schema has no type
    "#]].assert_eq(&problems(&document));
}

#[test]
fn other_formats_are_refused_by_name() {
    assert_eq!(
        problems(&json!({ "openapi": "4.0.0" })),
        "/openapi: OpenAPI 4.0.0 is not supported\n"
    );
    assert!(problems(&json!({ "kind": "Pod" })).contains("neither a Swagger 2.0 nor an OpenAPI 3"));
}

#[test]
fn the_claims_of_1_26_0_merge_by_name() {
    let claims =
        json!({ "type": "array", "items": reference("Claim"), "x-kubernetes-list-type": "set" });
    let document = swagger(json!({
        "io.k8s.api.core.v1.ResourceRequirements": { "properties": { "claims": claims, "others": claims } },
        "Claim": { "required": ["name"], "properties": { "name": { "type": "string" } } },
    }));
    let fields =
        &schema(&document, "io.k8s.api.core.v1.ResourceRequirements").unwrap()["properties"];
    assert_eq!(
        fields["claims"]["x-kubernetes-list-map-keys"],
        json!(["name"])
    );
    assert_eq!(fields["others"]["x-kubernetes-list-type"], "atomic");
    assert_eq!(fields["others"]["items"].get("x-kubernetes-map-type"), None);
}

#[test]
fn a_named_array_gives_its_list_type_unless_the_field_has_one() {
    let mut atomic = reference("Names");
    atomic["x-kubernetes-list-type"] = json!("atomic");
    let document = swagger(json!({
        "A": { "properties": { "inherits": reference("Names"), "overrides": atomic } },
        "Names": { "type": "array", "items": { "type": "string" }, "x-kubernetes-list-type": "set" },
    }));
    let fields = &schema(&document, "A").unwrap()["properties"];
    assert_eq!(fields["inherits"]["x-kubernetes-list-type"], "set");
    assert_eq!(fields["overrides"]["x-kubernetes-list-type"], "atomic");
}

#[test]
fn enums_that_a_cluster_serves_stay_strings() {
    let policy = json!({ "type": "string", "enum": ["Always"] });
    let document = swagger(json!({ "io.k8s.api.a.v1.A": { "properties": { "policy": policy } } }));
    let fields = &schema(&document, "io.k8s.api.a.v1.A").unwrap()["properties"];
    assert_eq!(
        fields["policy"],
        json!({ "type": "string", "nullable": true })
    );
}

/// `count` definitions, each made by `link` from the next one's reference.
fn chain(count: usize, link: impl Fn(Value) -> Value) -> Value {
    let mut definitions: Map<String, Value> = (0..count)
        .map(|index| {
            (
                format!("T{index}"),
                link(reference(&format!("T{}", index + 1))),
            )
        })
        .collect();
    definitions.insert(
        format!("T{count}"),
        json!({ "properties": { "end": { "type": "string" } } }),
    );
    swagger(Value::Object(definitions))
}

#[test]
fn documents_that_would_explode_are_refused() {
    let doubling = chain(60, |next| json!({ "properties": { "a": next, "b": next } }));
    assert!(matches!(
        schema(&doubling, "T0"),
        Err(reflect::Error::TooBig)
    ));
    let wide: Map<String, Value> = (0..1000)
        .map(|index| (format!("p{index}"), json!({})))
        .collect();
    let parts = vec![reference("Wide"); 1001];
    let copying = swagger(json!({ "Wide": { "properties": wide }, "Heir": { "allOf": parts } }));
    assert!(problems(&copying).contains("`allOf` copies more than"));
    assert!(problems(&chain(500, |next| next)).contains("never reach a schema"));
}

#[test]
fn a_long_chain_of_types_needs_no_deep_stack() {
    let document = chain(
        3000,
        |next| json!({ "required": ["next"], "properties": { "next": next } }),
    );
    let model = lower::openapi(&document, &Model::default()).unwrap();
    let files =
        emit::openapi_crate(&[("../x", &model)], &Model::default(), &Default::default()).unwrap();
    assert!(
        files
            .get("src/x/mod.rs")
            .unwrap()
            .contains("pub next: T3000,")
    );
}

#[test]
fn a_long_chain_of_named_maps_is_not_written_out_at_each_use() {
    let code = |count: usize| {
        let document = chain(count, |next| json!({ "additionalProperties": next }));
        let model = lower::openapi(&document, &Model::default()).unwrap();
        let files =
            emit::openapi_crate(&[("x", &model)], &Model::default(), &Default::default()).unwrap();
        files.get("src/x/mod.rs").unwrap().to_owned()
    };
    assert!(code(2).contains("pub type T0 = BTreeMap<String, BTreeMap<String, T2>>;"));
    assert!(code(40).contains("Map(BTreeMap<String, T1>),"));
}
