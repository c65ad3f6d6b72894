//! Gives a type of the model the schema that its compiled form would have. Start at [`crd_schema`].
//!
//! It builds the runtime's descriptors in an arena and hands them to the runtime's own code, so
//! there is one way from a model to a schema.

use bumpalo::Bump;
use kubesmith_runtime::descriptor as compiled;
use kubesmith_runtime::schema::{self, Descriptions};
use serde_json::Value;

use crate::model::{
    Body, Field, Keywords, ListKind, Literal, MapType, Model, Node, Origin, Scalar, Shape, TypeId,
};

/// A schema writes every reference out, so a small document can ask for a huge one. A pod template
/// has about 1,100 places, 12 levels deep.
const MAX_PLACES: usize = 200_000;
const MAX_DEPTH: usize = 200;

/// Why a type has no schema.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not defined")]
    Undefined(TypeId),
    #[error(
        "written out, the schema has over {MAX_PLACES} places or {MAX_DEPTH} levels, \
         which no server would store"
    )]
    TooBig,
}

/// The CRD schema of the type `id`. `built_in` is the model that `model` was imported against.
///
/// # Errors
/// If the type is not defined, or its schema is past the limits.
pub fn crd_schema(
    model: &Model,
    built_in: &Model,
    id: &TypeId,
    descriptions: Descriptions,
) -> Result<Value, Error> {
    let arena = Bump::new();
    let mut builder = Builder {
        arena: &arena,
        built_in,
        enclosing: Vec::new(),
        places: 0,
    };
    let descriptor = builder.descriptor(model, id)?;
    Ok(schema::crd_schema(descriptor, descriptions))
}

struct Builder<'a> {
    arena: &'a Bump,
    built_in: &'a Model,
    enclosing: Vec<&'a TypeId>,
    places: usize,
}

impl<'a> Builder<'a> {
    fn descriptor(
        &mut self,
        model: &'a Model,
        id: &TypeId,
    ) -> Result<&'a compiled::Descriptor<'a>, Error> {
        let found = model.types.get_key_value(id);
        let (id, definition) = found.ok_or_else(|| Error::Undefined(id.clone()))?;
        let mut descriptor = compiled::Descriptor {
            name: &id.0,
            description: &definition.description,
            ..compiled::Descriptor::BLANK
        };
        let mut rules = compiled::Rules {
            origin: match model.origin {
                Origin::Kubernetes => compiled::Origin::Kubernetes,
                Origin::Crd => compiled::Origin::Crd,
                Origin::OpenApi => compiled::Origin::OpenApi,
            },
            map_type: definition.map_type.map(map_type),
            keywords: self.keywords(&definition.keywords),
            ..compiled::Rules::BLANK
        };
        // The schema stops where a type holds itself, and knows that by the name alone.
        if self.enclosing.contains(&id) {
            descriptor.rules = self.arena.alloc(rules);
            return Ok(self.arena.alloc(descriptor));
        }
        self.enclosing.push(id);
        match &definition.body {
            Body::Struct(structure) => {
                let fields = structure
                    .fields
                    .iter()
                    .map(|field| self.field(model, field));
                let fields = fields.collect::<Result<Vec<_>, _>>()?;
                descriptor.fields = compiled::Fields::Whole(self.arena.alloc_slice_copy(&fields));
                rules.extra = structure.extra.as_ref().map(|_| &compiled::Node::BLANK);
                let resource = structure.resource.as_ref();
                rules.type_meta = resource.map(|resource| compiled::TypeMeta {
                    api_version: self.arena.alloc_str(&resource.type_meta.api_version()),
                    kind: &resource.type_meta.kind,
                });
            }
            Body::Enum(_) => rules.body = compiled::Body::Enum,
            Body::Union(_) => rules.body = compiled::Body::Union { discriminator: "" },
            Body::Wire(held) => (descriptor, rules) = (*wire(*held), *wire(*held).rules),
            Body::FreeObject => rules.body = compiled::Body::Plain(compiled::Shape::Object),
            Body::FreeValue => rules.body = compiled::Body::Plain(compiled::Shape::Any),
            Body::Alias(node) => {
                let node = self.node(model, node)?;
                if let Some(named) = node.descriptor() {
                    (descriptor, rules) = (*named, *named.rules);
                } else {
                    rules.body = compiled::Body::Plain(node.shape);
                    rules.keywords = node.keywords;
                }
            }
        }
        self.enclosing.pop();
        descriptor.rules = self.arena.alloc(rules);
        Ok(self.arena.alloc(descriptor))
    }

    fn named(&mut self, model: &'a Model, id: &TypeId) -> Result<compiled::Shape<'a>, Error> {
        let link = compiled::Link::Direct(self.descriptor(model, id)?);
        Ok(compiled::Shape::Named(link))
    }

    fn field(&mut self, model: &'a Model, field: &'a Field) -> Result<compiled::Field<'a>, Error> {
        let node = self.node(model, &field.node)?;
        // No schema depends on how a field is held.
        Ok(compiled::Field::new(
            &field.name,
            node,
            field.required,
            compiled::Storage::Plain,
        ))
    }

    fn node(&mut self, model: &'a Model, node: &'a Node) -> Result<compiled::Node<'a>, Error> {
        self.places += 1;
        if self.places > MAX_PLACES || self.enclosing.len() > MAX_DEPTH {
            return Err(Error::TooBig);
        }
        let shape = match &node.shape {
            Shape::Scalar(held) => scalar(*held),
            Shape::FreeObject => compiled::Shape::Object,
            Shape::FreeValue => compiled::Shape::Any,
            Shape::List(item, kind) => {
                compiled::Shape::List(self.element(model, item)?, self.list_type(kind))
            }
            Shape::Map(value) => compiled::Shape::Map(self.element(model, value)?),
            Shape::Named(id) => self.named(model, id)?,
            Shape::BuiltIn(id) => self.named(self.built_in, id)?,
        };
        Ok(compiled::Node {
            shape,
            description: &node.description,
            nullable: node.nullable,
            map_type: node.map_type.map(map_type),
            keywords: self.keywords(&node.keywords),
        })
    }

    fn element(
        &mut self,
        model: &'a Model,
        node: &'a Node,
    ) -> Result<compiled::Element<'a>, Error> {
        let node = self.node(model, node)?;
        Ok(compiled::Element::Node(self.arena.alloc(node)))
    }

    fn list_type(&self, kind: &'a ListKind) -> compiled::ListType<'a> {
        let keys = match kind {
            ListKind::Unmarked => return compiled::ListType::Unmarked,
            ListKind::Atomic => return compiled::ListType::Atomic,
            ListKind::Set | ListKind::SetOfAtoms => return compiled::ListType::Set,
            ListKind::Map(keys) => keys.iter().map(|key| compiled::Key {
                name: &key.name,
                default: key.default.as_ref().map(|default| match default {
                    Literal::Bool(value) => compiled::Literal::Bool(*value),
                    Literal::Int(value) => compiled::Literal::Int(*value),
                    Literal::Str(value) => compiled::Literal::Str(value),
                }),
            }),
        };
        compiled::ListType::Map(self.arena.alloc_slice_copy(&keys.collect::<Vec<_>>()))
    }

    fn keywords(&self, keywords: &Keywords) -> &'a str {
        self.arena.alloc_str(&keywords_text(keywords))
    }
}

/// Keywords as a descriptor holds them.
pub(crate) fn keywords_text(keywords: &Keywords) -> String {
    if keywords.is_empty() {
        return String::new();
    }
    Value::Object(keywords.clone().into_iter().collect()).to_string()
}

fn map_type(map_type: MapType) -> compiled::MapType {
    match map_type {
        MapType::Atomic => compiled::MapType::Atomic,
        MapType::Granular => compiled::MapType::Granular,
    }
}

fn scalar(scalar: Scalar) -> compiled::Shape<'static> {
    match scalar {
        Scalar::Bool => compiled::Shape::Bool,
        Scalar::Int32 => compiled::Shape::Int32,
        Scalar::Int64 => compiled::Shape::Int64,
        Scalar::Number => compiled::Shape::Number,
        Scalar::String => compiled::Shape::String,
        Scalar::Bytes => compiled::Shape::Bytes,
        Scalar::Time => compiled::Shape::Time,
        Scalar::MicroTime => compiled::Shape::MicroTime,
        Scalar::Quantity => compiled::Shape::Quantity,
        Scalar::IntOrString => compiled::Shape::IntOrString,
    }
}

/// The descriptor of the runtime's own type for a wire scalar.
fn wire(scalar: Scalar) -> &'static compiled::Descriptor<'static> {
    use kubesmith_runtime::{ByteString, Described, IntOrString, MicroTime, Quantity, Time};

    match scalar {
        Scalar::Time => Time::DESCRIPTOR,
        Scalar::MicroTime => MicroTime::DESCRIPTOR,
        Scalar::Quantity => Quantity::DESCRIPTOR,
        Scalar::IntOrString => IntOrString::DESCRIPTOR,
        _ => ByteString::DESCRIPTOR,
    }
}
