//! `allOf` and `oneOf` in OpenAPI documents: which types they give.

use kubesmith::model::Model;
use kubesmith::{emit, lower};
use serde_json::{Value, json};

pub fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

pub fn code(schemas: Value) -> String {
    let document = json!({ "openapi": "3.0.3", "components": { "schemas": schemas } });
    let model = lower::openapi(&document, &Model::default()).unwrap();
    let files =
        emit::openapi_crate(&[("api", &model)], &Model::default(), &Default::default()).unwrap();
    files.get("src/api/mod.rs").unwrap().to_owned()
}

/// The fields of the struct `name`, as `field: Type`.
pub fn fields<'a>(code: &'a str, name: &str) -> Vec<&'a str> {
    let (_, body) = code.split_once(&format!("pub struct {name} {{")).unwrap();
    let lines = body.split('}').next().unwrap().lines();
    lines
        .filter_map(|line| line.trim().strip_prefix("pub ")?.strip_suffix(','))
        .collect()
}

pub const UNKNOWN: &str = "unknown_fields: BTreeMap<String, Value>";

#[test]
fn a_type_may_hold_an_extension_of_itself_or_of_its_heir() {
    let with = |base: &str, name: &str, property: Value| json!({ "allOf": [reference(base), { "properties": { name: property } }] });
    let code = code(json!({
        "Entry": { "properties": { "parent": with("Folder", "depth", json!({ "type": "integer" })) } },
        "Folder": with("Entry", "open", json!({ "type": "boolean" })),
    }));
    assert_eq!(
        fields(&code, "EntryParent"),
        [
            "depth: Option<i64>",
            "open: Option<bool>",
            "parent: Option<Box<EntryParent>>"
        ]
    );
}

#[test]
fn a_base_with_a_discriminator_keeps_the_members_of_its_heirs() {
    let code = code(json!({
        "Pet": { "properties": { "sort": { "type": "string" } }, "discriminator": { "propertyName": "sort" } },
        "Cat": { "allOf": [reference("Pet"), { "properties": { "lives": { "type": "integer" } } }] },
    }));
    assert_eq!(fields(&code, "Pet"), ["sort: Option<String>", UNKNOWN]);
    assert_eq!(
        fields(&code, "Cat"),
        ["lives: Option<i64>", "sort: Option<String>"]
    );
}

#[test]
fn a_property_that_is_given_anew_keeps_the_members_that_it_inherits() {
    let code = code(json!({
        "Data": { "properties": { "a": { "type": "string" } } },
        "Base": { "properties": { "data": reference("Data") } },
        "Heir": { "allOf": [
            reference("Base"),
            { "properties": { "data": { "properties": { "b": { "type": "string" } } } } },
        ] },
    }));
    assert_eq!(fields(&code, "HeirData"), ["b: Option<String>", UNKNOWN]);
}

#[test]
fn branches_that_only_narrow_leave_the_types_of_properties_alone() {
    let either = json!({ "anyOf": [{ "type": "integer" }, { "type": "string" }] });
    let code = code(json!({ "Rule": {
        "properties": {
            "node": { "properties": { "a": { "type": "string" } }, "x-kubernetes-preserve-unknown-fields": true },
            "port": { "allOf": [either, { "pattern": "a" }], "x-kubernetes-int-or-string": true },
            "size": { "type": "integer", "format": "int32" },
        },
        "oneOf": [
            { "properties": { "size": {} }, "required": ["size"] },
            { "properties": { "node": { "type": "object" } }, "required": ["node"] },
        ],
    } }));
    assert_eq!(
        fields(&code, "Rule"),
        [
            "node: Option<RuleNode>",
            "port: Option<IntOrString>",
            "size: Option<i32>"
        ]
    );
    assert_eq!(fields(&code, "RuleNode"), ["a: Option<String>", UNKNOWN]);
}

#[test]
fn a_property_holds_what_any_branch_gives_it() {
    let branch = |tag: &str, item: &str, member: &str| {
        let inner = json!({ "properties": { member: { "type": "string" } } });
        json!({ "properties": {
            "inner": inner,
            "list": { "items": { "type": item } },
            "own": inner,
            "tag": { "enum": [tag] },
        } })
    };
    let code = code(json!({ "Mixed": {
        "properties": { "own": { "properties": { "a": { "type": "string" } } } },
        "oneOf": [branch("x", "string", "a"), branch("y", "integer", "b")],
    } }));
    assert_eq!(
        fields(&code, "Mixed"),
        [
            "inner: Option<Value>",
            "list: Option<Vec<Value>>",
            "own: Option<Value>",
            "tag: Option<String>"
        ]
    );
}

#[test]
fn a_document_without_named_schemas_is_an_empty_module() {
    assert!(!code(json!({})).contains("pub "));
}
