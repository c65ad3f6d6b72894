//! A schema of a Swagger 2.0 or OpenAPI 3.0 document in, [`Schema`] out. Start at [`Parser::schema`].

use serde_json::{Map, Value};

use super::schema::{Discriminator, JsonType, ListType, Schema};
use crate::model::{MapType, TypeMeta};
use kubesmith_validate::{Pointer, Problem};

/// Keywords that a server acts on and a type does not.
const CONSTRAINTS: &[&str] = &[
    "default",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-validations",
];

/// Keywords that change neither a type nor what a CRD can say.
const IGNORED: &[&str] = &[
    "$comment",
    "deprecated",
    "example",
    "examples",
    "externalDocs",
    "not",
    "uniqueItems",
    "xml",
];

pub(super) struct Parser<'a> {
    /// What the references to definitions start with.
    pub prefix: &'static str,
    pub problems: &'a mut Vec<Problem>,
}

impl Parser<'_> {
    pub fn schema(&mut self, value: &Value, at: Pointer) -> Schema {
        let mut schema = Schema {
            at,
            ..Schema::default()
        };
        let Some(members) = value.as_object() else {
            self.refuse(
                &schema.at,
                "a schema must be an object",
                "write `{}` for any value",
            );
            return schema;
        };
        // Go reads a null keyword as an absent one.
        for (keyword, value) in members.iter().filter(|(_, value)| !value.is_null()) {
            if self.keyword(&mut schema, keyword, value).is_none() {
                self.problems
                    .push(invalid_keyword(&schema.at, keyword, value));
            }
        }
        simplify(&mut schema, members);
        schema
    }

    /// `None` if the value does not suit the keyword.
    fn keyword(&mut self, schema: &mut Schema, keyword: &str, value: &Value) -> Option<()> {
        let at = || schema.at.child(keyword);
        match keyword {
            "$ref" => schema.reference = self.reference(value.as_str()?, &at()),
            "type" if value == "" => {}
            "type" if value == "file" => schema.json_type = Some(JsonType::String),
            "type" => schema.json_type = Some(JsonType::of(value)?),
            "description" => schema.description = value.as_str()?.to_owned(),
            "nullable" | "x-nullable" => schema.nullable = value.as_bool()?,
            "required" => schema.required = strings(value)?.into_iter().collect(),
            "readOnly" | "writeOnly" => schema.is_one_way |= value == true,
            "properties" => {
                let at = at();
                for (name, property) in value.as_object()? {
                    let property = self.schema(property, at.child(name));
                    schema.properties.insert(name.clone(), property);
                }
            }
            "items" if value.is_object() => schema.items = Some(self.schema(value, at()).into()),
            "items" => return None,
            "additionalProperties" if value.is_boolean() => {
                schema.constraints.allows_additional = value.as_bool()
            }
            "additionalProperties" => schema.values = Some(self.schema(value, at()).into()),
            "x-kubernetes-int-or-string" => schema.int_or_string = value.as_bool()?,
            "x-kubernetes-list-map-keys" => schema.list_keys = strings(value)?,
            "x-kubernetes-list-type" => schema.list_type = Some(ListType::of(value)?),
            "x-kubernetes-map-type" => schema.map_type = Some(MapType::of(value)?),
            "allOf" => schema.all_of = self.schemas(value, &at())?,
            "anyOf" | "oneOf" => {
                let variants = self.schemas(value, &at())?;
                schema.variants.extend(variants);
            }
            "discriminator" => schema.discriminator = Some(self.discriminator(value)?),
            "x-kubernetes-patch-strategy" => schema.patch_strategy = Some(value.as_str()?.into()),
            "x-kubernetes-patch-merge-key" => schema.patch_merge_key = Some(value.as_str()?.into()),
            "x-kubernetes-group-version-kind" => {
                let listed = value
                    .as_array()
                    .map_or(std::slice::from_ref(value), Vec::as_slice);
                schema.type_metas = listed.iter().map(type_meta).collect::<Option<_>>()?;
            }
            _ if CONSTRAINTS.contains(&keyword) => {
                schema.constraints.set(keyword.to_owned(), value.clone())
            }
            _ if keyword == "title" || keyword.starts_with("x-") || IGNORED.contains(&keyword) => {}
            _ => self.refuse(
                &at(),
                format!("`{keyword}` is no keyword of Swagger 2.0 or OpenAPI 3.0"),
                "check its spelling, or remove it",
            ),
        }
        Some(())
    }

    fn schemas(&mut self, value: &Value, at: &Pointer) -> Option<Vec<Schema>> {
        let listed = value.as_array()?.iter().enumerate();
        Some(
            listed
                .map(|(index, value)| self.schema(value, at.child(index)))
                .collect(),
        )
    }

    fn reference(&mut self, target: &str, at: &Pointer) -> Option<String> {
        let (cause, hint) = match definition_name(target, self.prefix) {
            Some(name) => return Some(name),
            None if !target.starts_with('#') => (
                format!("an external `$ref` is not supported: {target}"),
                "bundle the documents into one file".to_owned(),
            ),
            None => (
                format!("a `$ref` that points at no whole definition is not supported: {target}"),
                format!("move its target to {}<name>", self.prefix),
            ),
        };
        self.refuse(at, cause, hint);
        None
    }

    fn discriminator(&self, value: &Value) -> Option<Discriminator> {
        let property = value
            .as_str()
            .or_else(|| value.get("propertyName")?.as_str())?;
        let mut mapping = std::collections::BTreeMap::new();
        for (tag, target) in value
            .get("mapping")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            let target = target.as_str()?;
            let name = definition_name(target, self.prefix);
            mapping.insert(tag.clone(), name.unwrap_or_else(|| target.to_owned()));
        }
        let property = property.to_owned();
        Some(Discriminator { property, mapping })
    }

    fn refuse(&mut self, at: &Pointer, cause: impl Into<String>, hint: impl Into<String>) {
        self.problems.push(Problem::new(at, cause, hint));
    }
}

/// Says that a keyword of the schema at `at` cannot have this value.
pub(super) fn invalid_keyword(at: &Pointer, keyword: &str, value: &Value) -> Problem {
    let cause = format!("`{keyword}` cannot be {}", describe(value));
    Problem::new(&at.child(keyword), cause, expectation(keyword))
}

/// Brings the ways in which documents say one thing down to one.
fn simplify(schema: &mut Schema, members: &Map<String, Value>) {
    // Documents made from protocol buffers put comments in `title`.
    if let ("", Some(title)) = (schema.description.as_str(), members.get("title")) {
        schema.description = title.as_str().unwrap_or_default().to_owned();
    }
    // OpenAPI 3.0 allows nothing beside a `$ref`, so one with siblings is wrapped.
    if let [only] = schema.all_of.as_slice()
        && only.reference.is_some()
        && schema.properties.is_empty()
        && schema.required.is_empty()
    {
        schema.reference = only.reference.clone();
        schema.all_of.clear();
    }
    // Branches such as `required: [a]` only narrow the schema that holds them.
    let says_shape = |branch: &Schema| {
        branch.reference.is_some()
            || branch.json_type.is_some()
            || !(branch.properties.is_empty() && branch.all_of.is_empty())
    };
    if !schema.variants.iter().any(says_shape) {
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
    if schema.json_type.is_none() && schema.reference.is_none() {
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

fn definition_name(target: &str, prefix: &str) -> Option<String> {
    let name = target
        .strip_prefix(prefix)
        .filter(|name| !name.contains('/'))?;
    let name = percent_encoding::percent_decode_str(name)
        .decode_utf8()
        .ok()?;
    Some(name.replace("~1", "/").replace("~0", "~"))
}

fn strings(value: &Value) -> Option<Vec<String>> {
    let items = value.as_array()?.iter();
    items.map(|item| item.as_str().map(str::to_owned)).collect()
}

pub(super) fn type_meta(value: &Value) -> Option<TypeMeta> {
    let text = |name: &str| Some(value.get(name)?.as_str()?.to_owned());
    Some(TypeMeta {
        group: text("group").unwrap_or_default(),
        version: text("version")?,
        kind: text("kind")?,
    })
}

fn describe(value: &Value) -> String {
    match value {
        Value::Array(_) => "this list".to_owned(),
        Value::Object(_) => "this object".to_owned(),
        scalar => scalar.to_string().chars().take(60).collect(),
    }
}

fn expectation(keyword: &str) -> &'static str {
    match keyword {
        "type" => "use one of array, boolean, integer, number, object and string",
        "items" => "give one schema for all items: tuples are not supported",
        "required" | "x-kubernetes-list-map-keys" => "give a list of property names",
        "properties" => "give an object whose values are schemas",
        "allOf" | "anyOf" | "oneOf" => "give a list of schemas",
        "discriminator" => "give a `propertyName`, and a `mapping` to references if need be",
        "nullable" | "x-nullable" | "x-kubernetes-int-or-string" => "use true or false",
        "x-kubernetes-list-type" => "use one of atomic, set and map",
        "x-kubernetes-map-type" => "use atomic or granular",
        "x-kubernetes-group-version-kind" => "give each entry a group, a version and a kind",
        _ => "give a string",
    }
}
