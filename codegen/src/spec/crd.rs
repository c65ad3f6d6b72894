//! Turns the structural schema of a CRD's version into the [`Schema`] that lowering reads.
//!
//! Whatever a type cannot express stays among the constraints, so that the CRD can be put together
//! again word for word.

use std::mem::take;

use kubesmith_runtime::schema as structural;
use kubesmith_validate::{Pointer, Problem};
use serde_json::Value;

use super::parse::invalid_keyword;
use super::{JsonType, Schema};

/// A value of these that stayed verbatim is invalid, and no type can be made without it.
const SHAPING: [&str; 4] = [
    "items",
    "type",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
];

/// `at` is where the schema stands in its CRD.
pub fn crd_schema(
    mut source: structural::Schema,
    at: Pointer,
    problems: &mut Vec<Problem>,
) -> Schema {
    // Go reads a null keyword as an absent one.
    let verbatim = &mut source.constraints.verbatim;
    verbatim.retain(|_, value| !value.is_null());
    if verbatim.contains_key("$ref") {
        let cause = "a CRD cannot hold a `$ref`";
        let hint = "write the schema out in its place";
        problems.push(Problem::new(&at.child("$ref"), cause, hint));
    }
    for keyword in SHAPING {
        let value = verbatim.get(keyword);
        let invalid = value.filter(|value| keyword != "type" || *value != "");
        problems.extend(invalid.map(|value| invalid_keyword(&at, keyword, value)));
    }
    keep_meaningless_verbatim(&mut source);

    let mut schema = Schema {
        json_type: source.type_,
        description: source.description,
        nullable: source.nullable,
        required: source.required.iter().cloned().collect(),
        list_type: source.list_type,
        list_keys: source.list_keys,
        map_type: source.map_type,
        int_or_string: source.int_or_string,
        constraints: source.constraints,
        ..Schema::default()
    };
    // A set cannot give back a name that is listed twice.
    if schema.required.len() < source.required.len() {
        let verbatim = &mut schema.constraints.verbatim;
        verbatim.insert("required".to_owned(), source.required.into());
    }
    for (name, property) in source.properties {
        let property = crd_schema(property, at.child("properties").child(&name), problems);
        schema.properties.insert(name, property);
    }
    let mut element = |keyword: &str, inner: Option<Box<structural::Schema>>| {
        Some(Box::new(crd_schema(*inner?, at.child(keyword), problems)))
    };
    schema.items = element("items", source.items);
    schema.values = element("additionalProperties", source.additional_properties);
    Schema { at, ..schema }
}

/// Makes verbatim the keywords that mean nothing for the schema's type, as `items` on a string.
fn keep_meaningless_verbatim(schema: &mut structural::Schema) {
    let mut meaningless = structural::Schema::default();
    if schema.int_or_string {
        meaningless.type_ = schema.type_.take();
    }
    if !schema.is(JsonType::Object) {
        meaningless.properties = take(&mut schema.properties);
        meaningless.additional_properties = schema.additional_properties.take();
    }
    if !schema.is(JsonType::Array) {
        meaningless.items = schema.items.take();
        meaningless.list_type = schema.list_type.take();
        meaningless.list_keys = take(&mut schema.list_keys);
    }
    if let Value::Object(keywords) = meaningless.into() {
        schema.constraints.verbatim.extend(keywords);
    }
}
