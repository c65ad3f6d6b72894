//! Writes the schema of a descriptor. Start at [`Renderer::render`].

use alloc::{format, string::String, vec::Vec};

use serde_json::{Map, Value};

use super::{Constraints, Descriptions, INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE};
use super::{QUANTITY_PATTERN, note};
use crate::descriptor::{
    Body, Constraint, Descriptor, Key, ListType, MapType, Node, Origin, Shape, Storage,
};

/// A JSON object, such as the keywords of a schema.
pub type Object = Map<String, Value>;

/// Two pod templates with this much each, a service and a claim fit client-side `kubectl apply`.
const BRIEF_BYTES: usize = 20_000;

/// The level that the fields of a `metadata` count as. A brief schema describes none that deep.
const METADATA_LEVEL: usize = 32;

/// `format: byte` would refuse `""`, which is how empty bytes are written.
const BASE64_PATTERN: &str = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$";

/// `format: date-time` alone lets in any mark before the fraction, offsets of 99 hours, and
/// anything after a second `T`.
pub(crate) const TIME_PATTERN: &str =
    r"^[^Tt]+[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$";

/// Who is to read a schema.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "two are only for the schemars features")]
pub(super) enum Dialect {
    /// Inlined, with `nullable`.
    Crd,
    /// The same, without the keywords that `kube`'s rewriting would spoil. Those are added after it.
    Kube,
    /// Plain JSON Schema, with a `$ref` for each named type.
    Linked,
}

pub(super) struct Renderer<'a> {
    dialect: Dialect,
    /// The named types that the present subschema is inside.
    enclosing: Vec<&'a Descriptor<'a>>,
    /// How many levels keep their descriptions.
    levels: usize,
    /// The start of a `$ref`, in the linked dialect.
    pub(super) link_prefix: String,
    /// The types that a `$ref` was written for.
    pub(super) linked: Vec<&'a Descriptor<'a>>,
}

/// Where in the whole schema a subschema is.
#[derive(Clone, Copy)]
struct Position {
    /// How many fields lie above it.
    level: usize,
    /// Whether to say only what the imported CRD said.
    verbatim: bool,
}

impl<'a> Renderer<'a> {
    #[inline]
    pub(super) fn render(
        descriptor: &'a Descriptor<'a>,
        dialect: Dialect,
        descriptions: Descriptions,
    ) -> Object {
        let mut renderer = Self::new(dialect, descriptions);
        if descriptions == Descriptions::Brief && descriptor.origin != Origin::Crd {
            renderer.levels = brief_levels(descriptor);
        }
        renderer.definition(descriptor)
    }

    #[inline]
    pub(super) fn new(dialect: Dialect, descriptions: Descriptions) -> Self {
        Self {
            dialect,
            enclosing: Vec::new(),
            levels: match descriptions {
                Descriptions::None => 0,
                Descriptions::Full | Descriptions::Brief => usize::MAX,
            },
            link_prefix: String::new(),
            linked: Vec::new(),
        }
    }

    /// The schema of a type that stands by itself.
    #[inline]
    pub(super) fn definition(&mut self, descriptor: &'a Descriptor<'a>) -> Object {
        let mut schema = self.named(descriptor, 0);
        self.describe(&mut schema, descriptor.description, 0);
        if let Body::Plain(Shape::Time | Shape::MicroTime | Shape::Any) = descriptor.body {
            self.allow_null(&mut schema);
        }
        schema
    }

    /// Whether the schema is made to suit a CRD, rather than copied from one or left as JSON Schema.
    #[inline]
    fn adapts(&self, at: Position) -> bool {
        !at.verbatim && self.dialect != Dialect::Linked
    }

    #[inline]
    fn node(&mut self, node: &Node<'a>, at: Position) -> Object {
        let mut schema = self.shape(node.shape, at);
        let description = match node.descriptor() {
            Some(named) if self.adapts(at) && node.description.is_empty() => named.description,
            _ => node.description,
        };
        set_map_type(&mut schema, node.map_type);
        self.add_constraints(&mut schema, node.constraints);
        if node.nullable {
            self.allow_null(&mut schema);
            // A server refuses `null` beside `enum`, but does not look into `allOf` for it.
            if self.adapts(at)
                && let Some(values) = schema.remove("enum")
            {
                let listed = Object::from_iter([(String::from("enum"), values)]);
                self.add(&mut schema, "allOf", Value::from([listed]), true);
            }
        } else if at.verbatim && self.dialect == Dialect::Kube && schema.contains_key(INT_OR_STRING)
        {
            note::edit(&mut schema, &mut |note| note.is_never_null = true);
        }
        self.describe(&mut schema, description, at.level);
        schema
    }

    #[inline]
    fn shape(&mut self, shape: Shape<'a>, at: Position) -> Object {
        let mut schema = Object::new();
        let json_type = match shape {
            Shape::Named(named) if self.dialect == Dialect::Linked => {
                self.linked.push(named.get());
                let name = link_name(&named);
                set(&mut schema, "$ref", &format!("{}{name}", self.link_prefix));
                return schema;
            }
            Shape::Named(named) => return self.named(named.get(), at.level),
            Shape::Bool => "boolean",
            Shape::Int32 | Shape::Int64 | Shape::UInt64 => "integer",
            Shape::Number => "number",
            Shape::String | Shape::Bytes | Shape::Time | Shape::MicroTime => "string",
            Shape::Object => "object",
            Shape::Any => "",
            Shape::Quantity | Shape::IntOrString => {
                put(&mut schema, INT_OR_STRING, Value::Bool(true));
                ""
            }
            Shape::Map(member) => {
                let member = Value::Object(self.node(&member.node(), at));
                put(&mut schema, "additionalProperties", member);
                "object"
            }
            Shape::List(item, list_type) => {
                let item = Value::Object(self.node(&item.node(), at));
                put(&mut schema, "items", item);
                match list_type {
                    ListType::Unmarked => {}
                    ListType::Atomic => set(&mut schema, LIST_TYPE, "atomic"),
                    ListType::Set => set(&mut schema, LIST_TYPE, "set"),
                    ListType::Map(keys) => set_keys(&mut schema, keys, !at.verbatim),
                }
                "array"
            }
        };
        if !json_type.is_empty() {
            set(&mut schema, "type", json_type);
        }
        if !at.verbatim {
            self.limit_to_rust_type(&mut schema, shape, at);
        }
        schema
    }

    #[inline]
    fn named(&mut self, descriptor: &'a Descriptor<'a>, level: usize) -> Object {
        let verbatim = descriptor.origin == Origin::Crd;
        let at = Position { level, verbatim };
        let mut enclosing = self.enclosing.iter();
        if enclosing.any(|outer| outer.name == descriptor.name) {
            return self.shape(Shape::Object, at);
        }
        self.enclosing.push(descriptor);
        let mut schema = match descriptor.body {
            Body::Struct => self.fields(descriptor, at),
            Body::Enum => self.shape(Shape::String, at),
            Body::Union { .. } => self.shape(Shape::Any, at),
            Body::Plain(shape) => self.shape(shape, at),
        };
        self.enclosing.pop();
        set_map_type(&mut schema, descriptor.map_type);
        self.add_constraints(&mut schema, descriptor.constraints);
        schema
    }

    #[inline]
    fn fields(&mut self, descriptor: &'a Descriptor<'a>, at: Position) -> Object {
        let (mut properties, mut required) = (Object::new(), Vec::new());
        for field in descriptor.fields {
            let is_metadata = field.name == "metadata";
            // What a CRD says of its root's `metadata`, if anything, is among the constraints.
            if is_metadata && at.verbatim && descriptor.type_meta.is_some() {
                continue;
            }
            let level = at.level + 1;
            let property = if is_metadata && !at.verbatim {
                self.metadata(&field.node, level)
            } else {
                // Where `None` is left out, an enum keeps its plain form, and a server drops `null`.
                let mut node = field.node;
                let is_enum = node
                    .descriptor()
                    .is_some_and(|it| matches!(it.body, Body::Enum));
                node.nullable &=
                    !(is_enum && self.adapts(at) && field.storage == Storage::Optional);
                self.node(&node, Position { level, ..at })
            };
            put(&mut properties, field.name, Value::Object(property));
            if field.required {
                required.push(Value::from(field.name));
            }
        }
        if let (Some(meta), false) = (descriptor.type_meta, at.verbatim) {
            for (name, value) in [("apiVersion", meta.api_version), ("kind", meta.kind)] {
                let mut property = self.shape(Shape::String, at);
                // Decoding refuses another kind, except in a nested resource. For `kube`,
                // completion adds the pattern.
                if at.level == 0 && self.dialect != Dialect::Kube {
                    set(&mut property, "pattern", &this_or_empty(value));
                }
                self.allow_null(&mut property);
                put(&mut properties, name, Value::Object(property));
            }
        }

        let mut schema = Object::new();
        set(&mut schema, "type", "object");
        if !properties.is_empty() {
            put(&mut schema, "properties", Value::Object(properties));
        }
        if !required.is_empty() {
            put(&mut schema, "required", Value::Array(required));
        }
        if descriptor.extra.is_some() && !at.verbatim {
            put(&mut schema, PRESERVE, Value::Bool(true));
        }
        schema
    }

    /// The fields of `metadata` are the same everywhere and known to all, so a brief schema
    /// treats them as too far down. That also makes it the same in every variant of an enum,
    /// which `kube` demands.
    #[inline]
    fn metadata(&mut self, node: &Node<'a>, level: usize) -> Object {
        let at = Position {
            level: level + METADATA_LEVEL,
            verbatim: false,
        };
        let mut schema = self.node(node, at);
        self.describe(&mut schema, node.description, level);
        schema
    }

    #[inline]
    fn describe(&self, schema: &mut Object, description: &str, level: usize) {
        if level < self.levels && !description.is_empty() {
            set(schema, "description", description);
            if self.dialect == Dialect::Kube {
                note::describe_text(schema, description);
            }
        }
    }

    /// Makes the schema let in what the Rust type can read and write, and no more.
    #[inline]
    fn limit_to_rust_type(&self, schema: &mut Object, shape: Shape<'_>, at: Position) {
        match shape {
            Shape::Int32 => set(schema, "format", "int32"),
            Shape::Int64 | Shape::UInt64 => set(schema, "format", "int64"),
            Shape::Number => set(schema, "format", "double"),
            Shape::Bytes => set(schema, "pattern", BASE64_PATTERN),
            Shape::Quantity => set(schema, "pattern", QUANTITY_PATTERN),
            Shape::Time | Shape::MicroTime => {
                set(schema, "format", "date-time");
                set(schema, "pattern", TIME_PATTERN);
                // The server takes any list for a string that has a format. None meets these bounds.
                // `kube` would take them for a list's, and not merge an enum of a time and a string.
                self.add(schema, "minItems", Value::from(1), at.level == 0);
                self.add(schema, "maxItems", Value::from(0), at.level == 0);
            }
            Shape::Object | Shape::Any => put(schema, PRESERVE, Value::Bool(true)),
            _ => {}
        }
        // The server does not hold a value to its `format: int32`.
        if let Shape::Int32 | Shape::IntOrString = shape {
            put(schema, "minimum", Value::from(i32::MIN));
            put(schema, "maximum", Value::from(i32::MAX));
        }
    }

    #[inline]
    fn allow_null(&self, schema: &mut Object) {
        if self.dialect != Dialect::Linked {
            return put(schema, "nullable", Value::Bool(true));
        }
        if let Some(json_type) = schema.get_mut("type") {
            *json_type = Value::Array(Vec::from([json_type.take(), Value::from("null")]));
        } else if let Some(link) = schema.remove("$ref") {
            let (mut linked, mut null) = (Object::new(), Object::new());
            put(&mut linked, "$ref", link);
            set(&mut null, "type", "null");
            let either = Vec::from([Value::Object(linked), Value::Object(null)]);
            put(schema, "anyOf", Value::Array(either));
        }
    }

    #[inline]
    fn add_constraints(&self, schema: &mut Object, constraints: &[Constraint<'_>]) {
        if constraints.is_empty() {
            return;
        }
        let mut all = Constraints::default();
        for constraint in constraints {
            constraint.add_to(&mut all);
        }
        for (keyword, value) in all.into_json() {
            match (schema.get_mut(&keyword), value) {
                (Some(Value::Object(properties)), Value::Object(more))
                    if keyword == "properties" =>
                {
                    properties.extend(more);
                }
                (_, Value::Null) => drop(schema.remove(&keyword)),
                (_, value) => {
                    let rewritten = ["allOf", "anyOf", "oneOf", "not", "additionalProperties"];
                    self.add(schema, &keyword, value, rewritten.contains(&&*keyword));
                }
            }
        }
    }

    /// Adds a keyword. One that `is_deferred` waits until `kube` has rewritten the schema.
    #[inline]
    fn add(&self, schema: &mut Object, keyword: &str, value: Value, is_deferred: bool) {
        if is_deferred && self.dialect == Dialect::Kube {
            note::edit(schema, &mut |note| {
                put(&mut note.deferred, keyword, value.clone())
            });
        } else {
            put(schema, keyword, value);
        }
    }
}

/// How many levels of a type keep their descriptions in a brief schema.
#[inline]
fn brief_levels(descriptor: &Descriptor<'_>) -> usize {
    let mut bytes = [0; METADATA_LEVEL];
    measure(descriptor, &mut Vec::new(), &mut bytes[1..]);
    let mut total = descriptor.description.len();
    for (level, more) in bytes.into_iter().enumerate() {
        total += more;
        if level >= 2 && total > BRIEF_BYTES {
            return level;
        }
    }
    METADATA_LEVEL
}

/// Adds up the size of the descriptions at each level. The first is that of this type's fields.
#[inline]
fn measure<'a>(descriptor: &Descriptor<'a>, enclosing: &mut Vec<&'a str>, bytes: &mut [usize]) {
    let ([here, below @ ..], Body::Struct) = (bytes, descriptor.body) else {
        return;
    };
    enclosing.push(descriptor.name);
    for field in descriptor.fields {
        *here += field.node.description.len();
        let mut next = Some(field.node).filter(|_| field.name != "metadata");
        while let Some(node) = next {
            next = node.element();
            *here += next.map_or(0, |element| element.description.len());
            let Some(named) = node.descriptor() else {
                continue;
            };
            if node.description.is_empty() {
                *here += named.description.len();
            }
            if !enclosing.contains(&named.name) {
                measure(named, enclosing, below);
            }
        }
    }
    enclosing.pop();
}

/// The name under which a type is defined in the linked dialect. It needs no escaping in a URI.
#[inline]
pub(super) fn link_name(descriptor: &Descriptor<'_>) -> String {
    let mut name = String::new();
    for letter in descriptor.name.chars() {
        match letter {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '.' | '-' | '_' => name.push(letter),
            _ => name.push_str(&format!("_{:x}_", u32::from(letter))),
        }
    }
    name
}

/// The pattern of a resource's `apiVersion` or `kind`.
#[inline]
pub(super) fn this_or_empty(value: &str) -> String {
    format!("^({})?$", value.replace('.', r"\."))
}

/// Makes an array a map list. With `adapt_items`, also changes its keys as the server demands: none
/// is nullable, and an optional one has a default.
#[inline]
fn set_keys(array: &mut Object, keys: &[Key<'_>], adapt_items: bool) {
    let mut names = Vec::new();
    for key in keys {
        names.push(Value::from(key.name));
        let items = array.get_mut("items").filter(|_| adapt_items);
        let properties = items.and_then(|items| items.get_mut("properties"));
        if let Some(Value::Object(property)) = properties.and_then(|all| all.get_mut(key.name)) {
            property.remove("nullable");
            if let Some(default) = key.default {
                put(property, "default", default.to_json());
            }
        }
    }
    set(array, LIST_TYPE, "map");
    put(array, LIST_KEYS, Value::Array(names));
}

#[inline]
fn set_map_type(schema: &mut Object, map_type: Option<MapType>) {
    if let Some(map_type) = map_type {
        set(schema, super::MAP_TYPE, map_type.name());
    }
}

#[inline]
fn set(schema: &mut Object, keyword: &str, text: &str) {
    put(schema, keyword, Value::from(text));
}

#[inline]
pub(super) fn put(schema: &mut Object, keyword: &str, value: Value) {
    schema.insert(String::from(keyword), value);
}
