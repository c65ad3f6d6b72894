//! Builds the runtime's descriptors from a model, in an arena. Start at `descriptor`.
//!
//! This is the only way from a model to a descriptor. `emit` prints the result as Rust, and
//! [`crd_schema`] hands it to the runtime, so a printed schema is that of the compiled type.

mod constraints;

use bumpalo::Bump;
use kubesmith_runtime::descriptor::{self as compiled, Descriptor, DescriptorRef};
use kubesmith_runtime::schema::{self, Descriptions};
use serde_json::Value;

use self::constraints::constraints;
use crate::model::{
    Body, Field, Keys, ListKind, Literal, Model, Node, Origin, Presence, Scalar, Shape, Struct,
    TypeDef, TypeId,
};

/// A schema writes every reference out, so a small document can ask for a huge one. A pod template
/// has about 1,100 subschemas, 12 levels deep.
const MAX_NODES: usize = 200_000;
const MAX_DEPTH: usize = 200;

/// Why a type has no schema.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not defined")]
    Undefined(TypeId),
    #[error(
        "written out, the schema has over {MAX_NODES} subschemas or {MAX_DEPTH} levels, \
         which no server would store"
    )]
    TooBig,
}

/// The descriptor of one type, without its Rust names. Of the types that it refers to, it has only
/// the name, description, origin and usual keys.
pub(crate) fn descriptor<'a>(
    arena: &'a Bump,
    model: &'a Model,
    id: &'a TypeId,
    definition: &'a TypeDef,
) -> Descriptor<'a> {
    Builder::new(arena, None).descriptor(model, id, definition)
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
    with_descriptor(model, built_in, id, |descriptor| {
        schema::crd_schema(descriptor, descriptions)
    })
}

/// Lends the descriptor of the type `id`, with those of all the types that its schema shows.
///
/// # Errors
/// As [`crd_schema`].
pub fn with_descriptor<T>(
    model: &Model,
    built_in: &Model,
    id: &TypeId,
    read: impl FnOnce(&Descriptor<'_>) -> T,
) -> Result<T, Error> {
    let arena = Bump::new();
    let mut builder = Builder::new(&arena, Some(built_in));
    let descriptor = builder.reference(model, id).get();
    match builder.error {
        Some(error) => Err(error),
        None => Ok(read(descriptor)),
    }
}

struct Builder<'a> {
    arena: &'a Bump,
    /// Set while references are followed, which may lead into it.
    built_in: Option<&'a Model>,
    enclosing: Vec<&'a TypeId>,
    nodes: usize,
    /// After an error, no more references are followed.
    error: Option<Error>,
}

impl<'a> Builder<'a> {
    fn new(arena: &'a Bump, built_in: Option<&'a Model>) -> Self {
        Self {
            arena,
            built_in,
            enclosing: Vec::new(),
            nodes: 0,
            error: None,
        }
    }

    fn reference(&mut self, model: &'a Model, id: &'a TypeId) -> DescriptorRef<'a> {
        // Where a type contains itself, the renderer stops, for which it needs only the name.
        let follows = self.built_in.is_some() && self.error.is_none();
        let definition = model.types.get(id);
        match definition.filter(|_| follows && !self.enclosing.contains(&id)) {
            Some(_) if self.nodes > MAX_NODES || self.enclosing.len() > MAX_DEPTH => {
                self.error = Some(Error::TooBig);
            }
            Some(definition) => {
                self.enclosing.push(id);
                let descriptor = self.descriptor(model, id, definition);
                self.enclosing.pop();
                return DescriptorRef::Direct(self.arena.alloc(descriptor));
            }
            None if follows && definition.is_none() => {
                self.error = Some(Error::Undefined(id.clone()));
            }
            None => {}
        }
        DescriptorRef::Direct(self.arena.alloc(self.stub(model.origin, id, definition)))
    }

    fn stub(
        &self,
        origin: Origin,
        id: &'a TypeId,
        definition: Option<&'a TypeDef>,
    ) -> Descriptor<'a> {
        let usual_keys = definition.and_then(|definition| definition.usual_keys.as_ref());
        Descriptor {
            name: &id.0,
            description: definition.map_or("", |definition| &definition.description),
            origin: match origin {
                Origin::Kubernetes => compiled::Origin::Kubernetes,
                Origin::Crd => compiled::Origin::Crd,
                Origin::OpenApi => compiled::Origin::OpenApi,
            },
            usual_keys: usual_keys.map_or(&[], |keys| self.keys(keys)),
            ..Descriptor::BLANK
        }
    }

    fn descriptor(
        &mut self,
        model: &'a Model,
        id: &'a TypeId,
        definition: &'a TypeDef,
    ) -> Descriptor<'a> {
        let mut descriptor = Descriptor {
            map_type: definition.map_type,
            constraints: constraints(self.arena, &definition.constraints),
            ..self.stub(model.origin, id, Some(definition))
        };
        match &definition.body {
            Body::Struct(structure) => self.structure(model, structure, &mut descriptor),
            Body::Enum(values) => {
                descriptor.body = compiled::Body::Enum;
                descriptor.wire_names = self.slice(values.iter().map(String::as_str));
            }
            Body::Union(union) => {
                let discriminator = union.discriminator.as_deref().unwrap_or_default();
                let tags = union.variants.iter().zip(0..).flat_map(|(variant, index)| {
                    variant.tags.iter().map(move |tag| (tag.as_str(), index))
                });
                let arena = self.arena;
                // No schema shows the variants, so their references need not be followed.
                let variants = union.variants.iter().map(|variant| {
                    let shape = Self::new(arena, None).node(model, &variant.node).shape;
                    compiled::Field::required(&variant.name, shape, "")
                });
                descriptor.body = compiled::Body::Union {
                    discriminator,
                    tags: self.slice(tags),
                };
                descriptor.fields = compiled::Fields::Whole(self.slice(variants));
            }
            Body::Wire(leaf) => descriptor = *wire(*leaf),
            Body::FreeObject => descriptor.body = compiled::Body::Plain(compiled::Shape::Object),
            Body::FreeValue => descriptor.body = compiled::Body::Plain(compiled::Shape::Any),
            Body::Alias(node) => {
                let node = self.node(model, node);
                descriptor = node.descriptor().copied().unwrap_or(Descriptor {
                    body: compiled::Body::Plain(node.shape),
                    constraints: node.constraints,
                    ..descriptor
                });
            }
        }
        descriptor
    }

    fn structure(&mut self, model: &'a Model, structure: &'a Struct, to: &mut Descriptor<'a>) {
        let field = |field: &'a Field| self.field(model, to.name, field);
        let fields: Vec<_> = structure.fields.iter().map(field).collect();
        let type_meta = structure.resource.iter();
        let type_meta = type_meta.flat_map(|_| ["apiVersion", "kind"]);
        to.wire_names = self.slice(fields.iter().map(|field| field.name).chain(type_meta));
        to.fields = compiled::Fields::Whole(self.slice(fields));
        if let Some(extra) = &structure.extra {
            // No schema shows these either.
            let extra = Self::new(self.arena, None).node(model, extra);
            to.extra = Some(self.arena.alloc(extra));
        }
        to.type_meta = structure.resource.as_ref().map(|it| compiled::TypeMeta {
            api_version: self.arena.alloc_str(&it.type_meta.api_version()),
            kind: &it.type_meta.kind,
        });
    }

    fn field(&mut self, model: &'a Model, owner: &str, field: &'a Field) -> compiled::Field<'a> {
        let patch = field.patch.as_ref();
        compiled::Field {
            name: &field.name,
            node: self.node(model, &field.node),
            required: field.required,
            storage: match field.presence {
                Presence::Always => compiled::Storage::Plain,
                Presence::Optional => compiled::Storage::Optional,
                Presence::Nullable => compiled::Storage::Nullable,
                Presence::OptionalNullable => compiled::Storage::OptionalNullable,
            },
            confidential: field.confidential,
            implied: match model.origin {
                Origin::Kubernetes => crate::quirks::implied_values(owner, &field.name),
                Origin::Crd | Origin::OpenApi => &[],
            },
            patch_strategy: patch.map_or("", |patch| &patch.strategy),
            patch_merge_key: patch.and_then(|it| it.merge_key.as_deref()).unwrap_or(""),
        }
    }

    fn node(&mut self, model: &'a Model, node: &'a Node) -> compiled::Node<'a> {
        self.nodes += 1;
        let shape = match &node.shape {
            Shape::Scalar(leaf) => scalar(*leaf),
            Shape::FreeObject => compiled::Shape::Object,
            Shape::FreeValue => compiled::Shape::Any,
            Shape::List(item, kind) => {
                compiled::Shape::List(self.element(model, item), self.list_type(kind))
            }
            Shape::Map(value) => compiled::Shape::Map(self.element(model, value)),
            Shape::Named(id) => compiled::Shape::Named(self.reference(model, id)),
            Shape::BuiltIn(id) => compiled::Shape::Named(match self.built_in {
                Some(built_in) => self.reference(built_in, id),
                None => {
                    DescriptorRef::Direct(self.arena.alloc(self.stub(Origin::Kubernetes, id, None)))
                }
            }),
        };
        compiled::Node {
            shape,
            description: &node.description,
            nullable: node.nullable,
            map_type: node.map_type,
            constraints: constraints(self.arena, &node.constraints),
        }
    }

    fn element(&mut self, model: &'a Model, node: &'a Node) -> compiled::Element<'a> {
        let node = self.node(model, node);
        compiled::Element::Node(self.arena.alloc(node))
    }

    fn list_type(&self, kind: &'a ListKind) -> compiled::ListType<'a> {
        match kind {
            ListKind::Unmarked => compiled::ListType::Unmarked,
            ListKind::Atomic => compiled::ListType::Atomic,
            ListKind::Set | ListKind::SetOfAtoms => compiled::ListType::Set,
            ListKind::Map(keys) => compiled::ListType::Map(self.keys(keys)),
        }
    }

    fn keys(&self, keys: &'a Keys) -> &'a [compiled::Key<'a>] {
        self.slice(keys.iter().map(|key| compiled::Key {
            name: &key.name,
            default: key.default.as_ref().map(|default| match default {
                Literal::Bool(value) => compiled::Literal::Bool(*value),
                Literal::Int(value) => compiled::Literal::Int(*value),
                Literal::Str(value) => compiled::Literal::Str(value),
            }),
        }))
    }

    fn slice<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &'a [T] {
        self.arena.alloc_slice_copy(&Vec::from_iter(items))
    }
}

fn scalar(scalar: Scalar) -> compiled::Shape<'static> {
    match scalar {
        Scalar::Bool => compiled::Shape::Bool,
        Scalar::Int32 => compiled::Shape::Int32,
        Scalar::Int64 => compiled::Shape::Int64,
        Scalar::UInt64 => compiled::Shape::UInt64,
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
fn wire(scalar: Scalar) -> &'static Descriptor<'static> {
    use kubesmith_runtime::{ByteString, Described, IntOrString, MicroTime, Quantity, Time};

    match scalar {
        Scalar::Time => Time::DESCRIPTOR,
        Scalar::MicroTime => MicroTime::DESCRIPTOR,
        Scalar::Quantity => Quantity::DESCRIPTOR,
        Scalar::IntOrString => IntOrString::DESCRIPTOR,
        _ => ByteString::DESCRIPTOR,
    }
}
