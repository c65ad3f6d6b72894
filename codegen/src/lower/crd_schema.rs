//! Lowers the schema of a CRD's version. Start at [`SchemaLowerer::root`].
//!
//! Whatever the shape does not give back exactly is kept among the constraints, so the schema can be put
//! together again word for word.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::Embedded;
use super::node::{list_kind, presence};
use super::reuse::Reuse;
use super::sharing::Types;
use crate::model::{
    Body, Constraints, Field, Holder, ListKind, Model, Name, Node, Presence, Resource, Scalar,
    Shape, Struct, TypeDef, TypeId,
};
use crate::spec::{JsonType, Schema};
use kubesmith_validate::Problem;

pub(super) struct SchemaLowerer<'a> {
    embedded: Embedded<'a>,
    types: Types,
}

/// A place in a schema.
#[derive(Clone)]
struct Site {
    id: TypeId,
    name: Name,
    /// Whether a built-in type holds something around it.
    is_inner: bool,
    /// Whether a server keeps unknown members here, though the schema at this place does not say so.
    keeps_unknown: bool,
}

/// Whether a server drops the members that a CRD's schemas do not list.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Pruning {
    On,
    /// `preserveUnknownFields: true`, which clusters keep in a CRD that was made as v1beta1.
    Off,
}

struct Walk<'a, 'b> {
    lowerer: &'b mut SchemaLowerer<'a>,
    pruning: Pruning,
    problems: &'b mut Vec<Problem>,
}

impl<'a> SchemaLowerer<'a> {
    pub fn new(built_in: &'a Model) -> Self {
        Self {
            embedded: Embedded::new(built_in),
            types: Types::default(),
        }
    }

    pub fn into_types(self) -> IndexMap<TypeId, TypeDef> {
        self.types.finish()
    }

    /// Adds the type of a whole object, whose `schema` was read from `source`.
    pub fn root(
        &mut self,
        mut schema: Schema,
        source: &Value,
        resource: Resource,
        pruning: Pruning,
        problems: &mut Vec<Problem>,
    ) -> TypeId {
        let meta = &resource.type_meta;
        let site = Site {
            id: TypeId(meta.group.clone())
                .child(&meta.version)
                .child(&meta.kind),
            name: Name::new(
                vec![meta.group.clone(), meta.version.clone()],
                meta.kind.clone(),
            ),
            is_inner: false,
            keeps_unknown: false,
        };
        if source["type"].as_str().is_none_or(str::is_empty) && schema.is(JsonType::Object) {
            schema.constraints.set("type".to_owned(), Value::Null);
        }
        if !schema.is(JsonType::Object) {
            let hint = "set `type: object`, as a server demands";
            problems.push(Problem::new(
                &schema.at,
                "the root of a schema is no object",
                hint,
            ));
        }
        // Every object has these three, whatever its schema says of them.
        let mut said = Map::new();
        for name in ["apiVersion", "kind", "metadata"] {
            if schema.properties.remove(name).is_some() {
                said.insert(name.to_owned(), source["properties"][name].clone());
            }
        }
        let mut constraints = own_constraints(&schema);
        if !said.is_empty() {
            constraints.set("properties".to_owned(), Value::Object(said));
        }

        let mut walk = Walk {
            lowerer: self,
            pruning,
            problems,
        };
        let mut structure = walk.structure(&schema, &site);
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
            ..TypeDef::new(site.name, Body::Struct(structure))
        };
        self.types.add_root(site.id.clone(), definition);
        site.id
    }
}

impl<'b> Walk<'_, 'b> {
    fn node(&mut self, schema: &'b Schema, site: &Site) -> Node {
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
            node.shape = self.shape(schema, site, &mut node.constraints);
            return node;
        }

        let step = site.name.steps.last().map_or("", String::as_str);
        let may_reuse = is_struct && !site.is_inner && !self.keeps_unknown(site);
        let embedded = &self.lowerer.embedded;
        let reuse = Reuse::new(embedded.built_in, None);
        let copied =
            may_reuse.then(|| embedded.recognize(schema, step, |it| reuse.holds(schema, it)));
        let holder = match copied.flatten() {
            Some((id, _)) => Holder::BuiltIn(id.clone()),
            None if site.is_inner => Holder::Inner,
            None => Holder::Own,
        };
        let inside = Site {
            is_inner: holder != Holder::Own,
            ..site.clone()
        };
        let body = match values {
            Some(values) => Body::Enum(values),
            None => Body::Struct(self.structure(schema, &inside)),
        };
        // A default belongs to the place, and the other keywords go wherever the type goes.
        let mut constraints = std::mem::take(&mut node.constraints);
        node.constraints.default = constraints.default.take();
        let definition = TypeDef {
            description: schema.description.clone(),
            map_type: schema.map_type,
            constraints,
            holder,
            ..TypeDef::new(site.name.clone(), body)
        };
        node.shape = Shape::Named(self.lowerer.types.add(&site.id, definition));
        node
    }

    fn keeps_unknown(&self, site: &Site) -> bool {
        site.keeps_unknown || self.pruning == Pruning::Off
    }

    fn structure(&mut self, schema: &'b Schema, site: &Site) -> Struct {
        if let Some(values) = &schema.values {
            let cause = "`additionalProperties` has a schema beside `properties`, or at the root";
            self.problems.push(Problem::new(
                &values.at,
                cause,
                "a server allows only `true` there",
            ));
        }
        let mut fields = Vec::new();
        for (name, property) in &schema.properties {
            let site = Site {
                id: site.id.child(name),
                name: site.name.child(name),
                is_inner: site.is_inner,
                keeps_unknown: name == "metadata" && schema.constraints.embedded_resource,
            };
            fields.push(Field {
                name: name.clone(),
                node: self.node(property, &site),
                required: schema.requires(name),
                presence: presence(schema, name, property, property.nullable),
                patch: None,
                confidential: super::node::is_password(property, None),
            });
        }
        let keeps_unknown = self.keeps_unknown(site) || schema.keeps_any_member();
        Struct {
            fields,
            extra: keeps_unknown.then(|| Node::new(Shape::FreeValue)),
            resource: None,
        }
    }

    fn shape(&mut self, schema: &'b Schema, site: &Site, constraints: &mut Constraints) -> Shape {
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
                let site = Site {
                    name: site.name.element(),
                    keeps_unknown: site.keeps_unknown || schema.preserves_unknown(),
                    ..site.clone()
                };
                Shape::List(Box::new(self.node(items, &site)), kind)
            }
            (_, Some(JsonType::Array), None, _) => {
                let hint = "give the items a schema, as a server demands";
                self.problems
                    .push(Problem::new(&schema.at, "an array has no `items`", hint));
                Shape::FreeValue
            }
            (_, Some(_), _, Some(values)) => {
                let site = Site {
                    name: site.name.element(),
                    keeps_unknown: false,
                    ..site.clone()
                };
                Shape::Map(Box::new(self.node(values, &site)))
            }
            (_, Some(_), ..) => Shape::FreeObject,
            (_, None, ..) => Shape::FreeValue,
        }
    }
}

/// The keywords that a descriptor's shape would not give back as they are.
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
