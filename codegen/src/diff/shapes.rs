//! Names a type in a few words, and says whether one admits all the values of another.

use super::Side;
use crate::model::{Body, Constraints, Model, Node, Origin, Scalar, Shape, TypeDef};

/// A node, with the type that it names looked up.
pub(super) struct Resolved<'a> {
    model: &'a Model,
    node: &'a Node,
    pub definition: Option<&'a TypeDef>,
}

impl<'a> Side<'a> {
    pub(super) fn resolve(&self, node: &'a Node) -> Resolved<'a> {
        Resolved::new(self.model, node)
    }
}

impl<'a> Resolved<'a> {
    fn new(model: &'a Model, node: &'a Node) -> Self {
        let definition = node.named().and_then(|id| model.types.get(id));
        Self {
            model,
            node,
            definition,
        }
    }

    /// The type here if it is part of a CRD, and so is compared in place.
    pub fn part(&self) -> Option<&'a TypeDef> {
        self.definition.filter(|_| self.model.origin == Origin::Crd)
    }

    pub fn constraints(&self) -> Constraints {
        let of_part = self.part().map(|part| part.constraints.clone());
        let mut constraints = of_part.unwrap_or_default();
        constraints.extend(self.node.constraints.clone());
        constraints
    }

    pub fn name(&self) -> String {
        match (&self.node.shape, self.part()) {
            (_, Some(part)) => body_name(&part.body).to_owned(),
            (Shape::Scalar(scalar), _) => scalar_name(*scalar).to_owned(),
            (Shape::FreeObject, _) => body_name(&Body::FreeObject).to_owned(),
            (Shape::FreeValue, _) => body_name(&Body::FreeValue).to_owned(),
            (Shape::List(item, _), _) => format!("list of {}", Self::new(self.model, item).name()),
            (Shape::Map(value), _) => format!("map of {}", Self::new(self.model, value).name()),
            (Shape::Named(id) | Shape::BuiltIn(id), _) => id.0.clone(),
        }
    }

    /// Whether every value of the type of `old` is of this one, bounds and fields aside.
    pub fn admits(&self, old: &Self) -> bool {
        self.form().admits(old.form())
    }

    fn form(&self) -> Form {
        match (&self.node.shape, self.definition) {
            (_, Some(definition)) => Form::of(&definition.body),
            (Shape::Scalar(scalar), _) => Form::Scalar(*scalar),
            (Shape::FreeValue, _) => Form::Any,
            // In a CRD, an object with no properties is emptied unless it says otherwise.
            (Shape::FreeObject, _)
                if self.model.origin == Origin::Crd
                    && !self.node.constraints.preserve_unknown_fields =>
            {
                Form::Other
            }
            (Shape::FreeObject, _) => Form::AnyObject,
            (Shape::Map(_), _) => Form::Map,
            (Shape::Named(_) | Shape::BuiltIn(_), _) => Form::Struct,
            (Shape::List(..), _) => Form::Other,
        }
    }
}

/// The JSON values of a type, roughly.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Any,
    AnyObject,
    Struct,
    Map,
    Scalar(Scalar),
    Other,
}

impl Form {
    fn of(body: &Body) -> Self {
        match body {
            Body::Struct(_) => Self::Struct,
            Body::Enum(_) => Self::Scalar(Scalar::String),
            Body::Wire(scalar) => Self::Scalar(*scalar),
            Body::FreeObject => Self::AnyObject,
            Body::FreeValue => Self::Any,
            Body::Union(_) | Body::Alias(_) => Self::Other,
        }
    }

    fn admits(self, old: Self) -> bool {
        use Scalar::{Bytes, Int32, Int64, IntOrString, MicroTime, Number, Quantity, String, Time};
        match (self, old) {
            (Self::Any, _)
            | (Self::AnyObject, Self::AnyObject | Self::Struct | Self::Map)
            | (Self::Struct, Self::Struct) => true,
            (Self::Scalar(new), Self::Scalar(old)) => {
                new == old
                    || matches!(
                        (new, old),
                        (Int64, Int32)
                            | (Number, Int32 | Int64)
                            | (String, Bytes | Time | MicroTime)
                            | (IntOrString, Int32 | Int64 | String | Quantity)
                            | (Quantity, Int32 | Int64)
                    )
            }
            _ => false,
        }
    }
}

pub(super) fn body_admits(new: &Body, old: &Body) -> bool {
    Form::of(new).admits(Form::of(old))
}

pub(super) fn body_name(body: &Body) -> &'static str {
    match body {
        Body::Struct(_) => "object",
        Body::Enum(_) => "string enum",
        Body::Union(_) => "union",
        Body::Wire(scalar) => scalar_name(*scalar),
        Body::FreeObject => "object without fields",
        Body::FreeValue => "any value",
        Body::Alias(_) => "alias",
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "boolean",
        Scalar::Int32 => "int32",
        Scalar::Int64 => "int64",
        Scalar::UInt64 => "uint64",
        Scalar::Number => "number",
        Scalar::String => "string",
        Scalar::Bytes => "bytes",
        Scalar::Time => "Time",
        Scalar::MicroTime => "MicroTime",
        Scalar::Quantity => "Quantity",
        Scalar::IntOrString => "IntOrString",
    }
}
