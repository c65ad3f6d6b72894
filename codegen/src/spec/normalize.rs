//! Brings the many ways in which documents say one thing down to one. Start at [`normalize`].

use std::mem::take;

use serde_json::{Map, Value};

use super::{JsonType, Schema};

/// `members` are the keywords that `schema` was parsed from.
pub(super) fn normalize(schema: &mut Schema, members: &Map<String, Value>) {
    // Documents made from protocol buffers put comments in `title`.
    if let ("", Some(title)) = (schema.description.as_str(), members.get("title")) {
        schema.description = title.as_str().unwrap_or_default().to_owned();
    }
    let listed = members.get("type").and_then(listed_types);
    let has_several_types = listed.as_ref().is_some_and(|(types, _)| types.len() > 1);
    if let Some((types, admits_null)) = listed {
        schema.nullable |= admits_null;
        schema.is_null = types.is_empty();
        if let [only] = types[..] {
            schema.json_type = Some(only);
            if only != JsonType::Object {
                schema.properties.clear();
            }
        }
    }
    if let Some(constant) = members.get("const") {
        schema.constraints.enum_ = vec![constant.clone()];
        schema.is_null |= constant.is_null();
        schema.json_type = schema.json_type.or(scalar_type(constant));
    }
    let encoding = members.get("contentEncoding");
    if encoding.is_some_and(|it| it == "base64") && schema.format().is_empty() {
        schema.constraints.format = "byte".to_owned();
    }
    normalize_variants(schema, members);
    if !schema.properties.is_empty()
        && let Some(base) = schema.reference.take()
    {
        let base = Schema::reference_to(&base, &schema.at);
        schema.all_of.insert(0, base);
    }
    // OpenAPI 3.0 allows nothing beside a `$ref`, so one with siblings is wrapped.
    if let [only] = schema.all_of.as_slice()
        && only.reference.is_some()
        && schema.properties.is_empty()
        && schema.required.is_empty()
    {
        schema.reference = only.reference.clone();
        schema.nullable |= only.nullable;
        schema.all_of.clear();
    }
    if schema.json_type.is_none() && schema.reference.is_none() && !has_several_types {
        let values = &schema.constraints.enum_;
        if schema.items.is_some() {
            schema.json_type = Some(JsonType::Array);
        } else if !schema.properties.is_empty() || schema.values.is_some() {
            schema.json_type = Some(JsonType::Object);
        } else if !values.is_empty() && values.iter().all(Value::is_string) {
            schema.json_type = Some(JsonType::String);
        }
    }
}

fn normalize_variants(schema: &mut Schema, members: &Map<String, Value>) {
    // OpenAPI 3.1 makes a schema nullable by a union with `null`.
    let count = schema.variants.len();
    schema.nullable |= (schema.variants.iter()).any(|variant| variant.nullable || variant.is_null);
    schema.variants.retain(|variant| !variant.is_null);
    if let [only] = schema.variants.as_mut_slice()
        && count > 1
        && schema.properties.is_empty()
    {
        schema.all_of.append(&mut only.all_of);
        schema.all_of.append(&mut schema.variants);
    }
    // It describes each value of an enum by a union of constants.
    let branches = ["anyOf", "oneOf"].map(|keyword| members.get(keyword)?.as_array());
    let mut branches = branches.into_iter().flatten().flatten();
    let is_constant = |branch: &Value| branch.get("const").is_some() || branch["type"] == "null";
    if let Some(json_type) = schema.variants.first().and_then(|first| first.json_type)
        && branches.all(is_constant)
        && schema.variants.iter().all(|variant| variant.is(json_type))
    {
        schema.json_type = schema.json_type.or(Some(json_type));
        let variants = take(&mut schema.variants).into_iter();
        schema.constraints.enum_ = variants.flat_map(|it| it.constraints.enum_).collect();
    }
    // Branches such as `required: [a]` only narrow the schema that holds them.
    let says_shape = |branch: &Schema| {
        let is_composed = !branch.all_of.is_empty() || !branch.variants.is_empty();
        branch.has_members() || branch.json_type.is_some() || is_composed
    };
    if !schema.variants.iter().any(says_shape) {
        // A branch that could not be read may have had members.
        if schema.variants.iter().any(Schema::keeps_any_member) {
            schema.keep_any_member();
        }
        schema.variants.clear();
    }
    let has = |wanted: JsonType| {
        (schema.variants.iter()).any(|variant| variant.is(wanted) && variant.constraints.is_empty())
    };
    let is_pair = schema.variants.len() == 2 && has(JsonType::Integer) && has(JsonType::String);
    if schema.format() == "int-or-string" || (is_pair && schema.int_or_string) {
        schema.int_or_string = true;
        schema.constraints.format.clear();
    }
    if schema.int_or_string {
        schema.variants.clear();
    }
}

/// Turns a schema of several types into a union, and gives each variant the keywords of its type.
pub(super) fn split_types(schema: &mut Schema, members: &Map<String, Value>) {
    let Some((types, _)) = members.get("type").and_then(listed_types) else {
        return;
    };
    // Its other keywords already say what the types are.
    let is_described = schema.reference.is_some() || !schema.variants.is_empty();
    if types.len() < 2 || is_described || schema.int_or_string {
        return;
    }
    let constraints = take(&mut schema.constraints);
    schema.constraints.default = constraints.default.clone();
    for json_type in types {
        let mut variant = Schema::of_type(json_type, &schema.at);
        match json_type {
            JsonType::Array => variant.items = schema.items.take(),
            JsonType::Object => {
                variant.properties = take(&mut schema.properties);
                variant.required = take(&mut schema.required);
                variant.values = schema.values.take();
                variant.all_of = take(&mut schema.all_of);
                variant.constraints.allows_additional = constraints.allows_additional;
            }
            _ => {
                variant.constraints.format.clone_from(&constraints.format);
                let values = constraints.enum_.iter().cloned();
                let own = values.filter(|value| scalar_type(value) == Some(json_type));
                variant.constraints.enum_ = own.collect();
            }
        }
        schema.variants.push(variant);
    }
    // What is left describes a type that is not listed.
    (schema.json_type, schema.items, schema.values) = (None, None, None);
    schema.properties.clear();
    schema.all_of.clear();
}

/// The types that a value of `type` lists, and whether `null` is among them. `None` if one is unknown.
pub(super) fn listed_types(value: &Value) -> Option<(Vec<JsonType>, bool)> {
    let listed = match value {
        Value::Array(listed) if !listed.is_empty() => listed.as_slice(),
        single => std::slice::from_ref(single),
    };
    let (mut types, mut admits_null) = (Vec::new(), false);
    for name in listed {
        // In YAML it is easy to forget the quotes.
        if name == "null" || (name.is_null() && value.is_array()) {
            admits_null = true;
        } else if !types.contains(&JsonType::of(name)?) {
            types.extend(JsonType::of(name));
        }
    }
    if types.contains(&JsonType::Number) {
        types.retain(|json_type| *json_type != JsonType::Integer);
    }
    Some((types, admits_null))
}

/// The type of a value that is no list, object or `null`.
pub(super) fn scalar_type(value: &Value) -> Option<JsonType> {
    match value {
        Value::Bool(_) => Some(JsonType::Boolean),
        Value::Number(number) if number.is_f64() => Some(JsonType::Number),
        Value::Number(_) => Some(JsonType::Integer),
        Value::String(_) => Some(JsonType::String),
        _ => None,
    }
}
