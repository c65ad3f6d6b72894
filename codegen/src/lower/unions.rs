//! Lowers `oneOf` and `anyOf`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::model::{Body, Model, Node, Scalar, Shape, TypeDef, TypeId, Union, Variant};
use crate::spec::{JsonType, Schema, Spec};
use kubesmith_validate::Problem;

/// How many unions may lie directly in one another.
const MAX_NESTING: usize = 8;

/// The union of `variants`, which were lowered to `nodes`. [`check`] completes it.
pub(super) fn union(spec: &Spec, schema: &Schema, variants: &[Schema], nodes: Vec<Node>) -> Union {
    let mut mapped: BTreeMap<&String, Vec<String>> = BTreeMap::new();
    for (tag, target) in schema.discriminator.iter().flat_map(|found| &found.mapping) {
        mapped.entry(target).or_default().push(tag.clone());
    }
    let discriminator = schema.discriminator.as_ref().map(|it| it.property.clone());
    let mut taken = BTreeSet::new();
    let variant = |(schema, node): (&Schema, Node)| {
        let target = schema.reference.as_ref();
        let mapped = target.and_then(|target| mapped.get(target));
        let named = target.map(|target| match mapped.map(Vec::as_slice) {
            Some([only]) => only.clone(),
            _ => short_name(spec, target),
        });
        let tags = (mapped.cloned())
            .or_else(|| listed_tags(spec, schema, discriminator.as_deref()?))
            .or_else(|| implicit_tags(spec, discriminator.as_ref().and(target)?))
            .unwrap_or_default();
        let given = schema.overrides.variant_name.clone().or(named);
        let mut name = given.unwrap_or_else(|| label(&node.shape));
        if !taken.insert(name.clone()) {
            name = format!("{name} {}", taken.len() + 1);
            taken.insert(name.clone());
        }
        Variant { name, tags, node }
    };
    Union {
        variants: variants.iter().zip(nodes).map(variant).collect(),
        discriminator,
        overlapping: false,
        default_variant: 0,
    }
}

/// The last part of a definition's name.
fn short_name(spec: &Spec, definition: &str) -> String {
    let short = match spec.names.get(definition) {
        Some(name) => name.steps.last().unwrap_or(&name.stem),
        None => definition.rsplit('.').next().unwrap_or(definition),
    };
    short.to_owned()
}

/// The values that a variant's own `enum` allows in the discriminator.
fn listed_tags(spec: &Spec, variant: &Schema, discriminator: &str) -> Option<Vec<String>> {
    let property = spec.resolve(variant)?.properties.get(discriminator)?;
    spec.resolve(property)?.string_values()
}

/// The implicit tag is the schema's whole name, which the variant's name is not if that has dots.
fn implicit_tags(spec: &Spec, definition: &str) -> Option<Vec<String>> {
    let name = spec.names.get(definition)?;
    (!name.namespace.is_empty() && name.steps.is_empty()).then(|| vec![definition.to_owned()])
}

fn label(shape: &Shape) -> String {
    match shape {
        Shape::Scalar(Scalar::Int32 | Scalar::Int64 | Scalar::UInt64) => "Integer".to_owned(),
        Shape::Scalar(scalar) => format!("{scalar:?}"),
        Shape::List(..) => "List".to_owned(),
        Shape::Map(_) | Shape::FreeObject => "Map".to_owned(),
        Shape::FreeValue | Shape::Named(_) | Shape::BuiltIn(_) => "Value".to_owned(),
    }
}

/// Gives each union whose variants overlap a last variant for any value. One that is a variant of
/// itself could never be decoded, so it is reported and becomes any value.
pub(super) fn check(spec: &Spec, model: &mut Model, problems: &mut Vec<Problem>) {
    let mut known = HashMap::new();
    let is_union =
        |(_, definition): &(&TypeId, &TypeDef)| matches!(definition.body, Body::Union(_));
    let found: Vec<(TypeId, Option<JsonTypes>)> = (model.types.iter().filter(is_union))
        .map(|(id, _)| (id.clone(), of_named(model, id, 0, &mut known)))
        .collect();
    for (id, types) in found {
        let Some(definition) = model.types.get_mut(&id) else {
            continue;
        };
        match (types, &mut definition.body) {
            (None, body) => {
                let at = spec.definitions.get(&id.0).map(|schema| schema.at.clone());
                let cause = format!("a union holds itself, or unions more than {MAX_NESTING} deep");
                let hint =
                    "put the inner union in a property or a list; until then this is any value";
                problems.push(Problem::new(&at.unwrap_or_default(), cause, hint));
                *body = Body::FreeValue;
            }
            (Some(types), Body::Union(union)) if types.overlap => {
                let mut name = "Unrecognized".to_owned();
                while union.variants.iter().any(|variant| variant.name == name) {
                    name.push('_');
                }
                let node = Node::new(Shape::FreeValue);
                union.variants.push(Variant {
                    name,
                    tags: Vec::new(),
                    node,
                });
                union.overlapping = true;
            }
            _ => {}
        }
    }
}

/// The JSON types that a value can have.
#[derive(Clone, Copy, Default)]
struct JsonTypes {
    /// A bit for each [`JsonType`].
    bits: u8,
    /// Whether two variants of a union have one in common.
    overlap: bool,
}

/// What [`of_named`] has found for a union at a depth.
type Known<'a> = HashMap<(&'a TypeId, usize), Option<JsonTypes>>;

impl JsonTypes {
    const ANY: Self = Self {
        bits: u8::MAX,
        overlap: false,
    };

    fn of(types: &[JsonType]) -> Self {
        Self {
            bits: types.iter().map(|json_type| 1 << *json_type as u8).sum(),
            overlap: false,
        }
    }
}

/// `None` if unions nest too deep.
fn of_named<'a>(
    model: &'a Model,
    id: &'a TypeId,
    depth: usize,
    known: &mut Known<'a>,
) -> Option<JsonTypes> {
    let union = match model.body(id) {
        Some(Body::Union(_)) if depth > MAX_NESTING => return None,
        Some(Body::Union(union)) => union,
        Some(Body::Enum(_)) => return Some(JsonTypes::of(&[JsonType::String])),
        Some(Body::FreeValue) => return Some(JsonTypes::ANY),
        _ => return Some(JsonTypes::of(&[JsonType::Object])),
    };
    if let Some(found) = known.get(&(id, depth)) {
        return *found;
    }
    let mut variants = union.variants.iter();
    let found = variants.try_fold(JsonTypes::default(), |all, variant| {
        let own = match variant.node.named() {
            Some(inner) => of_named(model, inner, depth + 1, known)?,
            None => of_shape(&variant.node.shape),
        };
        Some(JsonTypes {
            bits: all.bits | own.bits,
            overlap: all.overlap || own.overlap || all.bits & own.bits != 0,
        })
    });
    known.insert((id, depth), found);
    found
}

fn of_shape(shape: &Shape) -> JsonTypes {
    use JsonType::{Array, Boolean, Integer, Number, Object, String};

    JsonTypes::of(match shape {
        Shape::Scalar(Scalar::Bool) => &[Boolean],
        Shape::Scalar(Scalar::Int32 | Scalar::Int64 | Scalar::UInt64) => &[Integer],
        Shape::Scalar(Scalar::Number) => &[Integer, Number],
        Shape::Scalar(Scalar::IntOrString) => &[Integer, String],
        Shape::Scalar(Scalar::Quantity) => &[Integer, Number, String],
        Shape::Scalar(_) => &[String],
        Shape::List(..) => &[Array],
        Shape::Map(_) | Shape::FreeObject | Shape::BuiltIn(_) | Shape::Named(_) => &[Object],
        Shape::FreeValue => return JsonTypes::ANY,
    })
}
