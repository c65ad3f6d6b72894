//! Finds Kubernetes types in a CRD's schema that have lost their list types. Start at [`check`].
//!
//! A type is known by its fields. The copy may be from another release, so a few may differ.

use serde_json::{Map, Value};

use super::place::Place;
use crate::model::{Body, ListKind, Model, Scalar, Shape, Struct, TypeDef};
use crate::problem::Problem;

/// Fewer fields than this are alike by chance.
const MIN_FIELDS: usize = 3;

/// Warns once for each outermost type that has lost some.
pub(super) fn check(schema: &Place, built_in: &Model, warnings: &mut Vec<Problem>) {
    let Some((definition, _)) = recognise(schema.value, built_in) else {
        return schema
            .inner_schemas()
            .for_each(|inner| check(&inner, built_in, warnings));
    };
    let mut lost = Vec::new();
    schema.walk_schemas(&mut |inner| {
        let fields = recognise(inner.value, built_in)
            .into_iter()
            .flat_map(|(_, found)| &found.fields);
        for field in fields.filter(|field| merges(&field.node.shape)) {
            let list = &inner.value["properties"][&field.name];
            if list["type"] == "array"
                && list["x-kubernetes-list-type"].is_null()
                && !lost.contains(&field.name)
            {
                lost.push(field.name.clone());
            }
        }
    });
    if !lost.is_empty() {
        let more = if lost.len() > 5 {
            format!(" and {} more", lost.len() - 5)
        } else {
            String::new()
        };
        lost.truncate(5);
        let cause = format!(
            "this `{}` has lost its list types: {}{more}",
            definition.name.stem,
            lost.join(", ")
        );
        let hint = "each such list is replaced whole, so two field managers conflict; generate the \
                    CRD from types that keep list types, such as those of `kubesmith vendor`";
        warnings.push(schema.problem(cause, hint));
    }
}

fn merges(shape: &Shape) -> bool {
    matches!(shape, Shape::List(_, ListKind::Map(_) | ListKind::Set))
}

/// The built-in struct with merging lists that `schema` is most like, if it is much like one.
fn recognise<'a>(schema: &Value, built_in: &'a Model) -> Option<(&'a TypeDef, &'a Struct)> {
    let properties = schema["properties"]
        .as_object()
        .filter(|it| it.len() >= MIN_FIELDS)?;
    let candidates = built_in
        .types
        .values()
        .filter_map(|definition| match &definition.body {
            Body::Struct(structure)
                if structure
                    .fields
                    .iter()
                    .any(|field| merges(&field.node.shape)) =>
            {
                Some((likeness(properties, structure)?, definition, structure))
            }
            _ => None,
        });
    let (_, definition, structure) = candidates.max_by(|left, right| left.0.total_cmp(&right.0))?;
    Some((definition, structure))
}

/// The share of all their fields that the two have in common, if it is high enough.
fn likeness(properties: &Map<String, Value>, structure: &Struct) -> Option<f64> {
    let mut common = 0;
    for field in &structure.fields {
        match properties.get(&field.name) {
            Some(property) if has_json_type(property, &field.node.shape) => common += 1,
            None if !field.required => {}
            _ => return None,
        }
    }
    let share = common as f64 / (properties.len() + structure.fields.len() - common) as f64;
    (common >= MIN_FIELDS && share >= 0.75).then_some(share)
}

fn has_json_type(schema: &Value, shape: &Shape) -> bool {
    schema["type"]
        == match shape {
            Shape::List(..) => "array",
            Shape::Map(_) | Shape::Named(_) | Shape::BuiltIn(_) | Shape::FreeObject => "object",
            Shape::Scalar(Scalar::Bool) => "boolean",
            Shape::Scalar(Scalar::Int32 | Scalar::Int64) => "integer",
            Shape::Scalar(Scalar::Number) => "number",
            // Generators disagree on these.
            Shape::Scalar(Scalar::IntOrString | Scalar::Quantity) | Shape::FreeValue => {
                return true;
            }
            Shape::Scalar(_) => "string",
        }
}
