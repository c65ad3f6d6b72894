//! A schema of a Swagger or OpenAPI document in, [`Schema`] out. Start at [`Parser::schema`].
//!
//! A flaw is added to the problems, and the schema becomes the closest one that loses no value.

use std::collections::{BTreeMap, BTreeSet};

use kubesmith_validate::{Pointer, Problem};
use serde_json::{Map, Value};

use super::schema::{Discriminator, JsonType, ListType, Schema};
use super::{bounds, normalize};
use crate::model::{MapType, TypeMeta};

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
    "title",
    "uniqueItems",
    "xml",
];

/// The keywords of JSON Schema that came with OpenAPI 3.1. Older documents use them too.
const JSON_SCHEMA: &[&str] = &[
    "$anchor",
    "$defs",
    "$dynamicAnchor",
    "$id",
    "$schema",
    "$vocabulary",
    "additionalItems",
    "const",
    "contains",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "definitions",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "if",
    "maxContains",
    "minContains",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];

pub(super) struct Parser<'a> {
    pub document: &'a Value,
    /// Where the document lists its named schemas.
    pub schemas_at: &'a Pointer,
    /// Whether the document is OpenAPI 3.1 or later, whose schemas are JSON Schema.
    pub is_json_schema: bool,
    /// The schemas that references point at, other than the named ones.
    pub inner_targets: BTreeSet<Pointer>,
    pub problems: &'a mut Vec<Problem>,
}

impl Parser<'_> {
    pub fn schema(&mut self, value: &Value, at: Pointer) -> Schema {
        let mut schema = Schema::any(at);
        let Some(members) = value.as_object() else {
            if !(self.is_json_schema && value.is_boolean()) {
                let hint = "write `{}` for any value, which is how it is read";
                self.report(&schema.at, "a schema must be an object", hint);
            }
            return schema;
        };
        // Go reads a null keyword as an absent one.
        for (keyword, value) in members.iter().filter(|(_, value)| !value.is_null()) {
            if self.keyword(&mut schema, keyword, value).is_none() {
                self.problems
                    .push(invalid_keyword(&schema.at, keyword, value));
                // It may have been meant to describe more members.
                if ["allOf", "anyOf", "oneOf", "$ref"].contains(&keyword.as_str()) {
                    schema.keep_any_member();
                }
            }
        }
        self.tuple(&mut schema, members);
        self.unlisted_members(&mut schema, members);
        if schema.reference.is_some() && !schema.properties.is_empty() && !self.is_json_schema {
            let hint = "put both in an `allOf`, which is how they are read";
            self.report(&schema.at, "a `$ref` has `properties` beside it", hint);
        }
        if !schema.properties.is_empty()
            && schema.json_type.is_some_and(|it| it != JsonType::Object)
        {
            let cause = "a schema that is no object has `properties`";
            let hint = "mend the `type`; until then this is any value";
            self.report(&schema.at, cause, hint);
            return Schema::any(schema.at);
        }
        normalize::normalize(&mut schema, members);
        bounds::check(&mut schema, self.problems);
        normalize::split_types(&mut schema, members);
        schema
    }

    /// `None` if the value does not suit the keyword.
    fn keyword(&mut self, schema: &mut Schema, keyword: &str, value: &Value) -> Option<()> {
        let at = || schema.at.child(keyword);
        match keyword {
            "$ref" => {
                schema.reference = self.reference(value.as_str()?, &at());
                if schema.reference.is_none() {
                    schema.keep_any_member();
                }
            }
            "type" if value == "" => {}
            "type" if value == "file" => schema.json_type = Some(JsonType::String),
            "type" if value.is_array() || value == "null" => {
                normalize::listed_types(value)?;
                if !self.is_json_schema {
                    let hint =
                        "before that, write `nullable: true` or `oneOf`, which is how it is read";
                    self.report(&at(), "a list of types, or `null`, needs OpenAPI 3.1", hint);
                }
            }
            "type" => schema.json_type = Some(JsonType::of(value)?),
            "description" => schema.description = value.as_str()?.to_owned(),
            "nullable" | "x-nullable" => schema.nullable |= value.as_bool()?,
            "required" => schema.required = strings(value)?.into_iter().collect(),
            "readOnly" | "writeOnly" => schema.is_one_way |= value == true,
            "properties" => {
                let at = at();
                for (name, property) in value.as_object()? {
                    if name == "$ref" && property.is_string() {
                        let hint = "refer to a whole schema in an `allOf`; until then any members are kept";
                        self.report(&at.child(name), "`properties` cannot be a `$ref`", hint);
                        schema.keep_any_member();
                        continue;
                    }
                    let property = self.schema(property, at.child(name));
                    schema.properties.insert(name.clone(), property);
                }
            }
            "items" if value.is_array() => {}
            "items" => schema.items = Some(self.schema(value, at()).into()),
            "additionalProperties" if value.is_boolean() => {
                let allowed = &mut schema.constraints.allows_additional;
                *allowed = allowed.or(value.as_bool());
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
            _ if keyword.starts_with("x-") || IGNORED.contains(&keyword) => {}
            _ if JSON_SCHEMA.contains(&keyword) => {
                if !self.is_json_schema {
                    let cause = format!("`{keyword}` is no keyword of Swagger 2.0 or OpenAPI 3.0");
                    self.report(&at(), cause, "it is read as in OpenAPI 3.1");
                }
                if let ("$defs" | "definitions", Value::Object(inner)) = (keyword, value) {
                    let listed = inner.keys().map(|name| at().child(name));
                    self.inner_targets.extend(listed);
                }
            }
            _ => {
                let cause = format!("`{keyword}` is not a known keyword");
                self.report(&at(), cause, "check its spelling and its indentation");
                // It may be a property that slipped out of `properties`.
                if value.is_object() || value.is_boolean() {
                    schema.keep_any_member();
                }
            }
        }
        Some(())
    }

    fn schemas(&mut self, value: &Value, at: &Pointer) -> Option<Vec<Schema>> {
        let listed = value.as_array()?.iter().enumerate();
        let schemas = listed.map(|(index, value)| self.schema(value, at.child(index)));
        Some(schemas.collect())
    }

    /// A tuple becomes a list: of its items' type if they all have one, and otherwise of any values.
    fn tuple(&mut self, schema: &mut Schema, members: &Map<String, Value>) {
        let (keyword, listed, rest) = match (members.get("prefixItems"), members.get("items")) {
            (Some(Value::Array(listed)), rest) => ("prefixItems", listed, rest),
            (_, Some(Value::Array(listed))) => ("items", listed, members.get("additionalItems")),
            _ => return,
        };
        let at = schema.at.child(keyword);
        let is_closed = rest.is_some_and(|rest| rest == false)
            || (schema.constraints.max_items).is_some_and(|most| most <= listed.len() as i64);
        let common = listed.first().filter(|first| {
            listed.iter().all(|item| item == *first) && (is_closed || rest == Some(*first))
        });
        let items = match common {
            Some(item) => self.schema(item, at.child(0)),
            None => {
                let hint = "give one schema for all items; as it is, they may be any values";
                self.report(&at, "a tuple has no type of its own", hint);
                Schema::any(at)
            }
        };
        schema.items = Some(items.into());
    }

    /// Makes room for the members that JSON Schema allows beside `properties`.
    fn unlisted_members(&mut self, schema: &mut Schema, members: &Map<String, Value>) {
        let has = |keyword: &str| members.get(keyword).is_some_and(|value| value != false);
        if let Some(Value::Object(patterns)) = members.get("patternProperties") {
            let is_closed = schema.constraints.allows_additional == Some(false);
            let mut patterns = patterns.iter();
            schema.values = match (patterns.next(), patterns.next()) {
                (Some((pattern, only)), None) if is_closed => {
                    let at = schema.at.child("patternProperties").child(pattern);
                    Some(self.schema(only, at).into())
                }
                _ => None,
            };
        }
        let adding = [
            "dependencies",
            "dependentSchemas",
            "else",
            "patternProperties",
            "then",
            "unevaluatedProperties",
        ];
        if schema.values.is_none() && adding.into_iter().any(has) {
            schema.keep_any_member();
        }
    }

    /// The name of the definition that a `$ref` leads to.
    fn reference(&mut self, target: &str, at: &Pointer) -> Option<String> {
        let (cause, hint) = match self.definition_name(target) {
            Some(name) => return Some(name),
            None if target.starts_with('#') => {
                (format!("`{target}` is not defined"), DANGLING_HINT)
            }
            None if target.contains("://") => (
                format!("a `$ref` is not followed over the network: {target}"),
                "save that file beside the document and refer to it there; until then this is any value",
            ),
            None => (
                format!("`{target}` is not among the document's neighbours"),
                "only JSON and YAML below the document's folder, or the folder given to --openapi, \
                 is read; without its target this is any value",
            ),
        };
        self.report(at, cause, hint);
        None
    }

    /// A named schema need not be there, as it may be one of Kubernetes'. Any other schema of the
    /// document is known by its pointer.
    fn definition_name(&mut self, target: &str) -> Option<String> {
        let fragment = percent_encoding::percent_decode_str(target.strip_prefix('#')?);
        let pointer = Pointer::from_escaped(fragment.decode_utf8().ok()?.into_owned());
        if let Some(name) = pointer.steps().last()
            && self.schemas_at.child(&name) == pointer
        {
            return Some(name);
        }
        let found = self.document.pointer(pointer.as_str())?;
        let is_schema = (found.is_object() || found.is_boolean()) && pointer != Pointer::root();
        is_schema.then(|| {
            self.inner_targets.insert(pointer.clone());
            inner_name(&pointer)
        })
    }

    fn discriminator(&mut self, value: &Value) -> Option<Discriminator> {
        let property = value
            .as_str()
            .or_else(|| value.get("propertyName")?.as_str())?;
        let mut mapping = BTreeMap::new();
        let listed = value.get("mapping").and_then(Value::as_object);
        for (tag, target) in listed.into_iter().flatten() {
            let target = target.as_str()?;
            let name = self.definition_name(target);
            mapping.insert(tag.clone(), name.unwrap_or_else(|| target.to_owned()));
        }
        let property = property.to_owned();
        Some(Discriminator { property, mapping })
    }

    fn report(&mut self, at: &Pointer, cause: impl Into<String>, hint: &str) {
        self.problems.push(Problem::new(at, cause, hint));
    }
}

/// The hint for every `$ref` that leads nowhere.
pub const DANGLING_HINT: &str = "define it, or mend the `$ref`; until then this is any value";

/// The name of the definition for a schema that has none in the document.
pub(super) fn inner_name(at: &Pointer) -> String {
    format!("#{at}")
}

/// Says that a keyword of the schema at `at` cannot have this value.
pub(super) fn invalid_keyword(at: &Pointer, keyword: &str, value: &Value) -> Problem {
    let cause = format!("`{keyword}` cannot be {}", describe(value));
    Problem::new(&at.child(keyword), cause, expectation(keyword))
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
        "items" => "give one schema for all items",
        "enum" => "give a list of values",
        "x-kubernetes-validations" => "give a list of rules",
        _ if keyword.starts_with("min")
            || keyword.starts_with("max")
            || keyword == "multipleOf" =>
        {
            "give a number, without quotes"
        }
        "exclusiveMinimum" | "exclusiveMaximum" => "use true or false, or a number in OpenAPI 3.1",
        "required" | "x-kubernetes-list-map-keys" => "give a list of property names",
        "properties" => "give an object whose values are schemas",
        "allOf" | "anyOf" | "oneOf" => "give a list of schemas",
        "discriminator" => "give a `propertyName`, and a `mapping` to references if need be",
        "nullable"
        | "x-nullable"
        | "x-kubernetes-int-or-string"
        | "x-kubernetes-embedded-resource"
        | "x-kubernetes-preserve-unknown-fields" => "use true or false",
        "x-kubernetes-list-type" => "use one of atomic, set and map",
        "x-kubernetes-map-type" => "use atomic or granular",
        "x-kubernetes-group-version-kind" => "give each entry a group, a version and a kind",
        _ => "give a string",
    }
}
