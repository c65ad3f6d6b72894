//! Lowers `oneOf` and `anyOf`.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Body, Model, Node, Scalar, Shape, TypeId, Union, Variant};
use crate::spec::{JsonType, Schema, Spec};
use kubesmith_validate::Problem;

/// How many unions may lie directly in one another.
const MAX_NESTING: usize = 8;

/// The union of `variants`, which were lowered to `nodes`. [`check`] completes it.
pub(super) fn union(schema: &Schema, variants: &[Schema], nodes: Vec<Node>) -> Union {
    let mapping = schema.discriminator.iter().flat_map(|found| &found.mapping);
    // Reversed, so that a variant with several tags gets its first.
    let tags: BTreeMap<&String, &String> = mapping.rev().map(|(tag, name)| (name, tag)).collect();
    let tag_of = |name: &String| tags.get(name).map(|tag| (*tag).clone());
    let mut taken = BTreeSet::new();
    let variant = |(schema, node): (&Schema, Node)| {
        let named = schema.reference.as_ref().map(|name| {
            tag_of(name).unwrap_or_else(|| name.rsplit('.').next().unwrap_or(name).to_owned())
        });
        let given = schema.notes.variant_name.clone().or(named);
        let mut name = given.unwrap_or_else(|| label(&node.shape));
        if !taken.insert(name.clone()) {
            name = format!("{name} {}", taken.len() + 1);
            taken.insert(name.clone());
        }
        Variant { name, node }
    };
    Union {
        variants: variants.iter().zip(nodes).map(variant).collect(),
        discriminator: schema
            .discriminator
            .as_ref()
            .map(|found| found.property.clone()),
        overlapping: false,
        zero: 0,
    }
}

fn label(shape: &Shape) -> String {
    match shape {
        Shape::Scalar(Scalar::Int32 | Scalar::Int64) => "Integer".to_owned(),
        Shape::Scalar(scalar) => format!("{scalar:?}"),
        Shape::List(..) => "List".to_owned(),
        Shape::Map(_) | Shape::FreeObject => "Map".to_owned(),
        Shape::FreeValue | Shape::Named(_) | Shape::BuiltIn(_) => "Value".to_owned(),
    }
}

/// Finds the unions whose variants overlap, and refuses those that are variants of themselves.
pub(super) fn check(spec: &Spec, model: &mut Model, problems: &mut Vec<Problem>) {
    let mut overlapping = Vec::new();
    for (id, definition) in &model.types {
        let Body::Union(union) = &definition.body else {
            continue;
        };
        let mut starts = Vec::new();
        let mut variants = union.variants.iter();
        if !variants.all(|variant| collect_starts(model, &variant.node, 0, &mut starts)) {
            let at = spec.definitions.get(&id.0).map(|schema| schema.at.clone());
            let cause = format!("a union holds itself, or unions more than {MAX_NESTING} deep");
            let hint = "put the inner union in a property or a list";
            problems.push(Problem::new(&at.unwrap_or_default(), cause, hint));
        } else if (1..starts.len()).any(|index| starts[..index].contains(&starts[index])) {
            overlapping.push(id.clone());
        }
    }
    for id in overlapping {
        if let Some(Body::Union(union)) = model.types.get_mut(&id).map(|found| &mut found.body) {
            let mut name = "Unrecognized".to_owned();
            while union.variants.iter().any(|variant| variant.name == name) {
                name.push('_');
            }
            let node = Node::new(Shape::FreeValue);
            union.variants.push(Variant { name, node });
            union.overlapping = true;
        }
    }
}

/// Adds the kinds of JSON value that `node` can be. `false` if unions nest too deep.
fn collect_starts(model: &Model, node: &Node, depth: usize, starts: &mut Vec<JsonType>) -> bool {
    use JsonType::{Array, Boolean, Integer, Number, Object, String};

    let body = |id: &TypeId| model.types.get(id).map(|definition| &definition.body);
    let found: &[JsonType] = match &node.shape {
        Shape::Scalar(Scalar::Bool) => &[Boolean],
        Shape::Scalar(Scalar::Int32 | Scalar::Int64) => &[Integer],
        Shape::Scalar(Scalar::Number) => &[Integer, Number],
        Shape::Scalar(Scalar::IntOrString) => &[Integer, String],
        Shape::Scalar(Scalar::Quantity) => &[Integer, Number, String],
        Shape::Scalar(_) => &[String],
        Shape::List(..) => &[Array],
        Shape::Map(_) | Shape::FreeObject | Shape::BuiltIn(_) => &[Object],
        Shape::FreeValue => &[Array, Boolean, Integer, Number, Object, String],
        Shape::Named(id) => match body(id) {
            Some(Body::Union(union)) => {
                let mut variants = union.variants.iter();
                return depth < MAX_NESTING
                    && variants
                        .all(|variant| collect_starts(model, &variant.node, depth + 1, starts));
            }
            Some(Body::Enum(_)) => &[String],
            Some(Body::FreeValue) => &[Array, Boolean, Integer, Number, Object, String],
            _ => &[Object],
        },
    };
    // Past seven entries one has repeated, and more would tell nothing new.
    starts.extend(found.iter().take(7_usize.saturating_sub(starts.len())));
    true
}
