//! Reads a built-in object as the server's decoder does, by the model of its type. Start at [`prune`].

use kubesmith_runtime::{ByteString, MicroTime, Quantity, Time};
use kubesmith_validate::{At, Problem, closest};
use serde::Deserialize as _;
use serde_json::{Map, Value};

use crate::model::{Body, Model, Node, Scalar, Shape, Struct, TypeId, Union};

/// What the decoder objects to.
#[derive(Default)]
pub struct Decoded {
    /// Values of the wrong JSON type.
    pub unreadable: Vec<Problem>,
    /// Unknown fields, which it refuses under strict validation.
    pub unknown: Vec<Problem>,
    /// Unknown fields that it drops even then.
    pub dropped: Vec<Problem>,
}

/// Removes the unknown fields from `object`, which is meant to be of the type `id`.
pub fn prune(object: &mut Value, id: &TypeId, built_in: &Model) -> Decoded {
    let found = Decoded::default();
    let mut decoder = Decoder { built_in, found };
    decoder.value(object, &Shape::Named(id.clone()), &At::Root, true);
    decoder.found
}

struct Decoder<'a> {
    built_in: &'a Model,
    found: Decoded,
}

impl Decoder<'_> {
    /// `is_strict` ends at a union, whose own decoder in Go passes over unknown fields.
    fn value(&mut self, value: &mut Value, shape: &Shape, at: &At<'_>, is_strict: bool) {
        // To the model it is any object. In Go it is a struct without fields.
        let is_empty_struct =
            matches!(shape, Shape::Named(id) if id.0.ends_with(".CustomResourceSubresourceStatus"));
        let expected = match (shape, value) {
            (_, Value::Object(members)) if is_empty_struct => {
                return self.members(members, &Struct::default(), at, is_strict);
            }
            (_, value) if is_empty_struct && !value.is_null() => Some("`{}`"),
            (_, Value::Null) | (Shape::FreeValue | Shape::FreeObject | Shape::BuiltIn(_), _) => {
                None
            }
            (Shape::Scalar(scalar), value) => expected_instead(*scalar, value),
            (Shape::List(item, _), Value::Array(items)) => {
                for (index, value) in items.iter_mut().enumerate() {
                    self.value(value, &item.shape, &at.index(index), is_strict);
                }
                None
            }
            (Shape::List(..), _) => Some("a list"),
            (Shape::Map(member), Value::Object(members)) => {
                for (name, value) in members {
                    self.value(value, &member.shape, &at.field(name), is_strict);
                }
                None
            }
            (Shape::Map(_), _) => Some("an object"),
            (Shape::Named(id), value) => {
                match (self.built_in.types.get(id).map(|it| &it.body), value) {
                    (Some(Body::Struct(structure)), Value::Object(members)) => {
                        return self.members(members, structure, at, is_strict);
                    }
                    (Some(Body::Struct(_)), _) => Some("an object"),
                    (Some(Body::Wire(scalar)), value) => expected_instead(*scalar, value),
                    (Some(Body::Enum(_)), value) => expected_instead(Scalar::String, value),
                    (Some(Body::Union(union)), value) => match variant(union, value) {
                        Some(node) => return self.value(value, &node.shape, at, false),
                        // Go reads any other `items` as none at all.
                        None if matches!(at, At::Field(_, "items")) => None,
                        None => Some("a schema"),
                    },
                    _ => None,
                }
            }
        };
        if let Some(expected) = expected {
            let cause = format!("the server cannot read {at}");
            let problem = Problem::new(&at.pointer(), cause, format!("give {expected}"));
            self.found.unreadable.push(problem);
        }
    }

    fn members(
        &mut self,
        members: &mut Map<String, Value>,
        structure: &Struct,
        at: &At<'_>,
        is_strict: bool,
    ) {
        members.retain(|name, value| {
            if let Some(field) = structure.field(name) {
                self.value(value, &field.node.shape, &at.field(name), is_strict);
                return true;
            }
            if structure.resource.is_some() && (name == "apiVersion" || name == "kind") {
                return true;
            }
            let at = at.field(name).pointer();
            let hint = unknown_field_hint(name, structure);
            if is_strict {
                let cause = format!("the server does not know the field `{name}`");
                self.found.unknown.push(Problem::new(&at, cause, hint));
            } else {
                let cause = format!("the server silently drops the unknown field `{name}`");
                self.found.dropped.push(Problem::new(&at, cause, hint));
            }
            false
        });
    }
}

fn unknown_field_hint(name: &str, structure: &Struct) -> String {
    let names = structure.fields.iter().map(|field| field.name.as_str());
    match (name, closest(name, names)) {
        ("const", _) => "use an `enum` with one value".to_owned(),
        ("x-kubernetes-patch-strategy" | "x-kubernetes-patch-merge-key", _) => {
            "use `x-kubernetes-list-type` and `x-kubernetes-list-map-keys`".to_owned()
        }
        (_, Some(near)) => format!("did you mean `{near}`?"),
        (_, None) => "remove it, or check its indentation".to_owned(),
    }
}

fn variant<'a>(union: &'a Union, value: &Value) -> Option<&'a Node> {
    let mut nodes = union.variants.iter().map(|variant| &variant.node);
    nodes.find(|node| {
        matches!(
            (&node.shape, value),
            (Shape::Named(_), Value::Object(_))
                | (Shape::List(..), Value::Array(_))
                | (Shape::Scalar(Scalar::Bool), Value::Bool(_))
        )
    })
}

/// What a scalar must be, if `value` is not that.
fn expected_instead(scalar: Scalar, value: &Value) -> Option<&'static str> {
    // `kubectl` sends 1.0 as 1.
    let is_integer = |limit: f64| {
        value
            .as_f64()
            .is_some_and(|number| number.fract() == 0.0 && (-limit - 1.0..=limit).contains(&number))
    };
    let (fits, expected) = match scalar {
        Scalar::Bool => (value.is_boolean(), "true or false"),
        Scalar::Int32 => (is_integer(i32::MAX.into()), "an integer of 32 bits"),
        Scalar::Int64 => (value.is_i64() || is_integer(9e18), "an integer"),
        Scalar::UInt64 => (value.is_u64(), "an unsigned integer"),
        Scalar::Number => (value.is_number(), "a number"),
        Scalar::Bytes => (ByteString::deserialize(value).is_ok(), "base64 text"),
        Scalar::Time => (
            Time::deserialize(value).is_ok(),
            "a time such as `2030-01-31T12:00:00Z`",
        ),
        Scalar::MicroTime => (
            MicroTime::deserialize(value).is_ok() && value.as_str().is_some_and(has_six_decimals),
            "a time with six decimals, such as `2030-01-31T12:00:00.000000Z`",
        ),
        Scalar::Quantity => (
            value.is_number()
                || value
                    .as_str()
                    .is_some_and(|it| Quantity(it.into()).canonical_form().is_ok()),
            "a quantity such as `500m`, `1.5` or `2Gi`",
        ),
        Scalar::IntOrString => (
            value.is_string() || is_integer(i32::MAX.into()),
            "a string, or an integer of 32 bits",
        ),
        Scalar::String => (value.is_string(), "a string; in YAML it may need quotes"),
    };
    (!fits).then_some(expected)
}

fn has_six_decimals(time: &str) -> bool {
    let fraction = time.split_once('.').map_or("", |(_, fraction)| fraction);
    fraction.bytes().take_while(u8::is_ascii_digit).count() == 6
}
