//! Lowers the schema of a CRD's version. Start at [`SchemaLowerer::root`].
//!
//! Every keyword that the type cannot reproduce exactly is kept among the constraints, so that
//! `crd()` returns the schema unchanged.

use serde_json::{Map, Value};

use super::Embedded;
use super::node::{list_kind, presence};
use super::reuse::Reuse;
use super::sharing::Types;
use crate::model::{
    Body, Constraints, Field, ListKind, Name, Node, Presence, Representation, Resource, Scalar,
    Shape, Struct, TypeDef, TypeId,
};
use crate::spec::{JsonType, Schema};
use kubesmith_validate::Problem;

/// Lowers the schemas of one CRD into `types`, which all CRDs share.
pub(super) struct SchemaLowerer<'a> {
    pub embedded: &'a Embedded<'a>,
    pub types: &'a mut Types,
    pub pruning: Pruning,
    pub problems: &'a mut Vec<Problem>,
}

/// Where a subschema lies in its CRD, and what follows from that.
#[derive(Clone)]
struct Position {
    id: TypeId,
    name: Name,
    /// Whether it lies inside a schema that a built-in type represents.
    is_in_built_in: bool,
    /// Whether a server keeps unknown members here, although this subschema does not say so.
    keeps_unknown: bool,
}

/// Whether a server drops the members that a CRD's schemas do not list.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Pruning {
    On,
    /// `preserveUnknownFields: true`, which clusters keep in a CRD that was made as v1beta1.
    Off,
}

impl SchemaLowerer<'_> {
    /// Adds the type of a whole object, whose `schema` was read from `source`.
    pub fn root(&mut self, mut schema: Schema, source: &Value, resource: Resource) -> TypeId {
        let meta = &resource.type_meta;
        let namespace = vec![meta.group.clone(), meta.version.clone()];
        let version = TypeId(meta.group.clone()).child(&meta.version);
        let position = Position {
            id: version.child(&meta.kind),
            name: Name::new(namespace, meta.kind.clone()),
            is_in_built_in: false,
            keeps_unknown: false,
        };
        if source["type"].as_str().is_none_or(str::is_empty) && schema.is(JsonType::Object) {
            schema.constraints.set("type".to_owned(), Value::Null);
        }
        if !schema.is(JsonType::Object) {
            let hint = "set `type: object`, as a server demands";
            self.report(&schema, "the root of a schema is no object", hint);
        }
        // Every object has these three, whatever its schema says of them.
        let mut declared = Map::new();
        for name in ["apiVersion", "kind", "metadata"] {
            if schema.properties.remove(name).is_some() {
                declared.insert(name.to_owned(), source["properties"][name].clone());
            }
        }
        let mut constraints = own_constraints(&schema);
        if !declared.is_empty() {
            constraints.set("properties".to_owned(), Value::Object(declared));
        }

        let mut structure = self.structure(&schema, &position);
        structure.resource = Some(resource);
        let metadata = Field {
            name: "metadata".to_owned(),
            node: Node::new(Shape::BuiltIn(TypeId::from(TypeId::OBJECT_META))),
            required: false,
            presence: Presence::Always,
            patch: None,
            confidential: false,
        };
        structure.fields.insert(0, metadata);
        let definition = TypeDef {
            description: schema.description,
            map_type: schema.map_type,
            constraints,
            ..TypeDef::new(position.name, Body::Struct(structure))
        };
        self.types.add_root(position.id.clone(), definition);
        position.id
    }

    fn node(&mut self, schema: &Schema, position: &Position) -> Node {
        let mut node = Node {
            shape: Shape::FreeValue,
            description: schema.description.clone(),
            nullable: schema.nullable,
            map_type: None,
            constraints: own_constraints(schema),
        };
        let is_struct = schema.is(JsonType::Object) && !schema.properties.is_empty();
        let values = schema.string_values();
        if schema.int_or_string || !(is_struct || values.is_some()) {
            node.map_type = schema.map_type;
            node.shape = self.shape(schema, position, &mut node.constraints);
            return node;
        }

        let step = position.name.steps.last().map_or("", String::as_str);
        let may_reuse = is_struct && !position.is_in_built_in && !self.keeps_unknown(position);
        let embedded = self.embedded;
        let reuse = Reuse::new(embedded.built_in, None);
        let copied =
            may_reuse.then(|| embedded.recognize(schema, step, |it| reuse.fits_struct(schema, it)));
        let representation = match copied.flatten() {
            Some((id, _)) => Representation::BuiltIn(id.clone()),
            None if position.is_in_built_in => Representation::Inner,
            None => Representation::Own,
        };
        let inside = Position {
            is_in_built_in: representation != Representation::Own,
            ..position.clone()
        };
        let body = match values {
            Some(values) => Body::Enum(values),
            None => Body::Struct(self.structure(schema, &inside)),
        };
        // A default belongs to the field. The other keywords apply wherever the type is used.
        let mut constraints = std::mem::take(&mut node.constraints);
        node.constraints.default = constraints.default.take();
        let definition = TypeDef {
            description: schema.description.clone(),
            map_type: schema.map_type,
            constraints,
            representation,
            ..TypeDef::new(position.name.clone(), body)
        };
        node.shape = Shape::Named(self.types.add(&position.id, definition));
        node
    }

    fn keeps_unknown(&self, position: &Position) -> bool {
        position.keeps_unknown || self.pruning == Pruning::Off
    }

    fn structure(&mut self, schema: &Schema, position: &Position) -> Struct {
        if let Some(values) = &schema.values {
            let cause = "`additionalProperties` has a schema beside `properties`, or at the root";
            self.report(values, cause, "a server allows only `true` there");
        }
        let mut fields = Vec::new();
        for (name, property) in &schema.properties {
            let position = Position {
                id: position.id.child(name),
                name: position.name.child(name),
                is_in_built_in: position.is_in_built_in,
                keeps_unknown: name == "metadata" && schema.constraints.embedded_resource,
            };
            fields.push(Field {
                name: name.clone(),
                node: self.node(property, &position),
                required: schema.requires(name),
                presence: presence(schema, name, property, property.nullable),
                patch: None,
                confidential: super::node::is_password(property, None),
            });
        }
        let keeps_unknown = self.keeps_unknown(position) || schema.keeps_any_member();
        Struct {
            fields,
            extra: keeps_unknown.then(|| Node::new(Shape::FreeValue)),
            resource: None,
        }
    }

    fn shape(
        &mut self,
        schema: &Schema,
        position: &Position,
        constraints: &mut Constraints,
    ) -> Shape {
        match (
            schema.scalar(),
            schema.json_type,
            &schema.items,
            &schema.values,
        ) {
            (Some(Scalar::IntOrString), ..) if schema.admits_wide_integers() => {
                constraints.set("x-kubernetes-int-or-string".to_owned(), true.into());
                Shape::FreeValue
            }
            (Some(scalar), ..) => Shape::Scalar(scalar),
            (_, Some(JsonType::Array), Some(items), _) => {
                let kind = list_kind(schema, items).unwrap_or_else(|problem| {
                    self.problems.push(problem);
                    ListKind::Atomic
                });
                // A server that does not prune an array does not prune its items.
                let position = Position {
                    name: position.name.element(),
                    keeps_unknown: position.keeps_unknown || schema.preserves_unknown(),
                    ..position.clone()
                };
                Shape::List(Box::new(self.node(items, &position)), kind)
            }
            (_, Some(JsonType::Array), None, _) => {
                let hint = "give the items a schema, as a server demands";
                self.report(schema, "an array has no `items`", hint);
                Shape::FreeValue
            }
            (_, Some(_), _, Some(values)) => {
                let position = Position {
                    name: position.name.element(),
                    keeps_unknown: false,
                    ..position.clone()
                };
                Shape::Map(Box::new(self.node(values, &position)))
            }
            (_, Some(_), ..) => Shape::FreeObject,
            (_, None, ..) => Shape::FreeValue,
        }
    }

    fn report(&mut self, schema: &Schema, cause: &str, hint: &str) {
        self.problems.push(Problem::new(&schema.at, cause, hint));
    }
}

/// The schema's constraints, and its `required` if the fields would not reproduce that exactly.
fn own_constraints(schema: &Schema) -> Constraints {
    let mut constraints = schema.constraints.clone();
    let is_struct = schema.is(JsonType::Object) && !schema.int_or_string;
    let derived = schema
        .properties
        .keys()
        .filter(|name| is_struct && schema.requires(name));
    if !schema.required.iter().eq(derived) {
        let required = schema.required.iter().map(String::as_str);
        constraints
            .verbatim
            .entry("required".to_owned())
            .or_insert_with(|| required.collect());
    }
    constraints
}
