//! A schema as CEL sees it: the type of each value, and how large the server takes it to be.

use std::{collections::BTreeMap, sync::Arc};

use kubesmith_runtime::schema::{ListType, Schema, Type as JsonType};
use serde_json::json;

use super::{
    escape::{is_keyword, unescape},
    types::Type,
};
use crate::Release;

/// The most bytes in a request, which bounds every value that its schema does not.
pub(super) const MAX_REQUEST_BYTES: u64 = 3 << 20;

#[derive(Debug)]
pub(super) struct Shape {
    /// Where it stands in an object, such as `.spec.ports[*]`.
    pub path: String,
    pub kind: ShapeKind,
    /// The fewest bytes that a value takes in JSON.
    pub min_bytes: u64,
    limit: Option<Limit>,
    /// The size if there is no limit.
    unlimited_size: u64,
}

#[derive(Debug)]
pub(super) enum ShapeKind {
    Bool,
    Int,
    Double,
    String,
    IntOrString,
    Bytes,
    Date,
    DateTime,
    Duration,
    List(Arc<Shape>, Pairing),
    Map(Arc<Shape>),
    /// The fields by their names in JSON. One that has no type has no shape.
    Object(BTreeMap<String, Option<Arc<Shape>>>),
}

/// How the items of two lists are matched.
#[derive(Debug)]
pub(super) enum Pairing {
    Position,
    Value,
    Keys(Vec<String>),
}

/// A keyword that bounds the size of a value, or would if the schema had it.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Limit {
    pub path: String,
    pub keyword: &'static str,
    pub value: Option<u64>,
}

impl Limit {
    /// The limit on the entries of a list or map, or else on the length of a string.
    pub fn of(schema: &Schema, path: &str) -> Self {
        let (keyword, value) = match schema.type_ {
            Some(JsonType::Array) => ("maxItems", schema.constraints.max_items),
            Some(JsonType::Object) => ("maxProperties", schema.constraints.max_properties),
            _ => ("maxLength", schema.constraints.max_length),
        };
        Self {
            path: path.to_owned(),
            keyword,
            value: value.map(|it| it.max(0) as u64),
        }
    }
}

impl Shape {
    /// `None` if CEL cannot see values of this schema. The path of the root is empty.
    pub fn of(schema: &Schema, path: &str, release: Release) -> Option<Arc<Self>> {
        use ShapeKind::*;
        let inner =
            |schema: &Schema, step: &str| Self::of(schema, &format!("{path}{step}"), release);
        // Two bytes go to the quotes or brackets.
        let room = MAX_REQUEST_BYTES - 2;
        let enum_lengths = schema
            .constraints
            .enum_
            .iter()
            .map(|it| it.as_str().map_or(0, str::len));
        let longest_in_enum = enum_lengths.max().map(|it| it as u64);
        let (kind, min_bytes, unlimited_size, has_limit) = match schema.type_ {
            _ if schema.int_or_string => (IntOrString, 1, room, release >= Release::v1(34)),
            None => return None,
            Some(JsonType::Boolean) => (Bool, 4, 0, false),
            Some(JsonType::Integer) => (Int, 1, 0, false),
            Some(JsonType::Number) => (Double, 1, 0, false),
            Some(JsonType::String) => match (schema.constraints.format.as_str(), longest_in_enum) {
                ("byte", _) => (Bytes, 2, room, true),
                ("duration", _) => (Duration, 3, 32, false),
                ("date", _) => (Date, 12, 12, false),
                ("date-time", _) => (DateTime, 21, 32, false),
                (_, Some(longest)) => (String, 2, longest, schema.constraints.max_length.is_some()),
                (_, None) => (String, 2, room, true),
            },
            Some(JsonType::Array) => {
                let items = inner(schema.items.as_deref()?, "[*]")?;
                let pairing = match schema.list_type {
                    Some(ListType::Map) => Pairing::Keys(schema.list_keys.clone()),
                    Some(ListType::Set) => Pairing::Value,
                    _ => Pairing::Position,
                };
                let count = room / (items.min_bytes + ",".len() as u64);
                (List(items, pairing), 2, count, true)
            }
            Some(JsonType::Object) => match &schema.additional_properties {
                Some(values) => {
                    let values = inner(values, ".*")?;
                    let count = room / (values.min_bytes + r#""ab":,"#.len() as u64);
                    (Map(values), 2, count, true)
                }
                None => {
                    let is_resource = path.is_empty() || schema.constraints.embedded_resource;
                    let implied = if is_resource {
                        resource_fields(schema)
                    } else {
                        BTreeMap::new()
                    };
                    let properties: BTreeMap<_, _> =
                        schema.properties.iter().chain(&implied).collect();
                    let (mut fields, mut min_bytes) = (BTreeMap::new(), 2);
                    for (name, property) in properties {
                        let field = inner(property, &format!(".{name}"));
                        if schema.requires(name) && property.constraints.default.is_none() {
                            let name_bytes = (name.len() + r#""":,"#.len()) as u64;
                            min_bytes += field.as_ref().map_or(0, |it| name_bytes + it.min_bytes);
                        }
                        fields.insert(name.clone(), field);
                    }
                    (Object(fields), min_bytes, 0, false)
                }
            },
        };
        let limit = has_limit.then(|| Limit::of(schema, path));
        let path = if path.is_empty() { "." } else { path }.to_owned();
        Some(Arc::new(Self {
            path,
            kind,
            min_bytes,
            limit,
            unlimited_size,
        }))
    }

    pub fn type_(self: &Arc<Self>) -> Type {
        match &self.kind {
            ShapeKind::Bool => Type::Bool,
            ShapeKind::Int => Type::Int,
            ShapeKind::Double => Type::Double,
            ShapeKind::String => Type::String,
            ShapeKind::IntOrString => Type::Dyn,
            ShapeKind::Bytes => Type::Bytes,
            ShapeKind::Date | ShapeKind::DateTime => Type::Timestamp,
            ShapeKind::Duration => Type::Duration,
            ShapeKind::List(items, _) => Type::list(items.type_()),
            ShapeKind::Map(values) => Type::map(Type::String, values.type_()),
            ShapeKind::Object(_) => Type::Object(Arc::clone(self)),
        }
    }

    /// The size that the server assumes, where `limits` gives the value of each limit.
    pub fn max_size<'a>(&'a self, limits: &mut dyn FnMut(&'a Limit) -> Option<u64>) -> u64 {
        match (self.limit.as_ref().and_then(limits), &self.kind) {
            // A character takes up to four bytes.
            (Some(length), ShapeKind::String | ShapeKind::IntOrString) => length.saturating_mul(4),
            (Some(count), _) => count,
            (None, _) => self.unlimited_size,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, ShapeKind::Map(_))
    }

    /// The items of a list, or the values of a map.
    pub fn items(&self) -> Option<&Arc<Self>> {
        match &self.kind {
            ShapeKind::List(items, _) | ShapeKind::Map(items) => Some(items),
            _ => None,
        }
    }

    pub fn fields(&self) -> &BTreeMap<String, Option<Arc<Self>>> {
        match &self.kind {
            ShapeKind::Object(fields) => fields,
            _ => const { &BTreeMap::new() },
        }
    }

    pub fn field(&self, name: &str) -> Option<&Arc<Self>> {
        self.fields().get(name)?.as_ref()
    }

    /// The server's estimator finds `__namespace__`, but not the `namespace` that its checker takes.
    pub fn escaped_field(&self, identifier: &str) -> Option<&Arc<Self>> {
        self.field(&unescape(identifier))
            .filter(|_| !is_keyword(identifier))
    }
}

/// Each place in a schema is a type of its own.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The fields that CEL sees in any resource. They replace the schema's own unless it has them all.
fn resource_fields(schema: &Schema) -> BTreeMap<String, Schema> {
    let has_strings = |schema: &Schema, names: [&str; 2]| {
        (names.iter()).all(|name| {
            schema
                .properties
                .get(*name)
                .is_some_and(|it| it.is(JsonType::String))
        })
    };
    let metadata = schema.properties.get("metadata");
    if has_strings(schema, ["apiVersion", "kind"])
        && metadata.is_some_and(|it| has_strings(it, ["name", "generateName"]))
    {
        return BTreeMap::new();
    }
    let string = json!({ "type": "string" });
    let metadata =
        json!({ "type": "object", "properties": { "name": string, "generateName": string } });
    Schema::from(
        json!({ "properties": { "apiVersion": string, "kind": string, "metadata": metadata } }),
    )
    .properties
}
