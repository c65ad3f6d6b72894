//! Decides whether a built-in type can hold the values of an imported schema and lose nothing.
//!
//! Start at [`Reuse::fits_struct`] for a CRD, and at [`Reuse::fits`] for an OpenAPI document.

use std::collections::HashSet;

use super::node::{is_password, presence};
use crate::model::{Body, Model, Node, Presence, Representation, Scalar, Shape, Struct, TypeId};
use crate::spec::{JsonType, Schema, Spec};

pub(super) struct Reuse<'a> {
    built_in: &'a Model,
    /// Where references lead. A CRD has none.
    spec: Option<&'a Spec>,
}

/// The pairs of a reference and a type that one comparison assumes to fit, as recursion needs.
type Assumed<'a> = HashSet<(&'a str, &'a TypeId)>;

/// The body of a built-in definition that has a Rust type of its own, which an imported field can use.
pub(super) fn own_body<'a>(built_in: &'a Model, id: &TypeId) -> Option<&'a Body> {
    let definition = built_in.types.get(id)?;
    let is_own = definition.representation == Representation::Own;
    (is_own && !matches!(definition.body, Body::Alias(_))).then_some(&definition.body)
}

impl<'a> Reuse<'a> {
    pub fn new(built_in: &'a Model, spec: Option<&'a Spec>) -> Self {
        Self { built_in, spec }
    }

    /// Whether this built-in struct can hold the values of `schema`.
    pub fn fits_struct(&self, schema: &'a Schema, structure: &'a Struct) -> bool {
        self.structure(schema, structure, &mut Assumed::new())
    }

    /// Whether the built-in type `id` can hold the values of `schema`.
    pub fn fits(&self, schema: &'a Schema, id: &TypeId) -> bool {
        self.named(schema, id, &mut Assumed::new())
    }

    fn node(&self, used: &'a Schema, node: &'a Node, assumed: &mut Assumed<'a>) -> bool {
        let Some(schema) = self.spec.map_or(Some(used), |spec| spec.resolve(used)) else {
            return used.reference.as_deref() == node.named().map(|id| id.0.as_str());
        };
        let element =
            |found: &'a Option<Box<Schema>>, element: &'a Node, assumed: &mut Assumed<'a>| {
                (found.as_deref())
                    .is_some_and(|found| !found.nullable && self.node(found, element, assumed))
            };
        match &node.shape {
            Shape::Scalar(built_in) => self.scalar(schema, *built_in),
            Shape::List(item, _) => {
                !schema.preserves_unknown() && element(&schema.items, item, assumed)
            }
            Shape::Map(value) => {
                schema.properties.is_empty() && element(&schema.values, value, assumed)
            }
            Shape::Named(id) => match &used.reference {
                Some(name) if !assumed.insert((name, id)) => true,
                _ => self.named(schema, id, assumed),
            },
            Shape::FreeValue => true,
            Shape::FreeObject | Shape::BuiltIn(_) => false,
        }
    }

    fn named(&self, schema: &'a Schema, id: &TypeId, assumed: &mut Assumed<'a>) -> bool {
        match own_body(self.built_in, id) {
            Some(Body::Struct(structure)) => self.structure(schema, structure, assumed),
            Some(Body::FreeObject | Body::FreeValue) => true,
            Some(Body::Union(union)) => {
                self.spec.is_some() && schema.variants.len() == union.variants.len()
            }
            _ => false,
        }
    }

    fn structure(
        &self,
        schema: &'a Schema,
        structure: &'a Struct,
        assumed: &mut Assumed<'a>,
    ) -> bool {
        let kind = self.spec.and_then(|spec| spec.kind_of(schema));
        if !schema.is(JsonType::Object)
            || schema.keeps_any_member()
            || schema.values.is_some()
            || kind != structure.resource.as_ref().map(|it| &it.type_meta)
        {
            return false;
        }
        // What the built-in type always writes must always be there.
        let mut written = structure.fields.iter().filter(|field| field.required);
        let is_always_there = |name: &str| {
            let property = schema.properties.get(name);
            schema.requires(name) && property.is_some_and(|found| found.default_value().is_none())
        };
        if !written.all(|field| is_always_there(&field.name)) {
            return false;
        }
        // A reference's `name` is a plain `String`, so an absent one is written as `""`. A CRD must
        // not be able to tell the two apart. A document's copy stands for the Go type, which cannot.
        let mut names = structure.fields.iter().filter(|field| {
            !field.required
                && field.presence == Presence::Always
                && field.node.shape == Shape::Scalar(Scalar::String)
        });
        let is_empty_by_default = |name: &str| {
            let default = schema.properties.get(name).and_then(Schema::default_value);
            default.is_some_and(|default| default == "")
        };
        if self.spec.is_none()
            && !names.all(|field| is_always_there(&field.name) || is_empty_by_default(&field.name))
        {
            return false;
        }
        schema.properties.iter().all(|(name, property)| {
            let Some(field) = structure.field(name) else {
                return kind.is_some() && matches!(name.as_str(), "apiVersion" | "kind");
            };
            let presence = presence(schema, name, property, property.nullable);
            let keeps_null = matches!(presence, Presence::Always | Presence::Optional);
            let keeps_secret = field.confidential || !is_password(property, self.spec);
            keeps_null && keeps_secret && self.node(property, &field.node, assumed)
        })
    }

    fn scalar(&self, schema: &Schema, built_in: Scalar) -> bool {
        match (schema.scalar(), built_in) {
            (Some(found), _) if found == built_in => true,
            (Some(Scalar::Int32), Scalar::Int64) | (Some(Scalar::Time), Scalar::MicroTime) => true,
            // A document that copies a definition by name may drop the formats.
            (Some(Scalar::Int64), Scalar::Int32) => {
                self.spec.is_some() && schema.format().is_empty()
            }
            _ => false,
        }
    }
}
