//! What the API server checks or fills in, in a form that generated code can state as a literal.

use alloc::{string::String, vec::Vec};

use serde_json::Value;

use crate::Number;
use crate::schema::{self, Constraints};

/// A schema keyword that only the API server acts on. Each variant is the keyword of its name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Constraint<'a> {
    Default(Literal<'a>),
    Enum(&'a [Literal<'a>]),
    Format(&'a str),
    Pattern(&'a str),
    Minimum(Number),
    Maximum(Number),
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf(Number),
    MinLength(i64),
    MaxLength(i64),
    MinItems(i64),
    MaxItems(i64),
    MinProperties(i64),
    MaxProperties(i64),
    PreserveUnknownFields,
    EmbeddedResource,
    /// One entry of `x-kubernetes-validations`.
    Rule(&'a Rule<'a>),
    /// Any other keyword with its value, kept so that an imported CRD comes back the same. `null`
    /// removes a keyword that the shape implies.
    Verbatim(&'a str, Literal<'a>),
}

/// A CEL rule. The fields are those of [`schema::Rule`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Rule<'a> {
    pub rule: &'a str,
    pub message: Option<&'a str>,
    pub message_expression: Option<&'a str>,
    pub reason: Option<&'a str>,
    pub field_path: Option<&'a str>,
    pub optional_old_self: Option<bool>,
}

/// A JSON value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// A string.
    Str(&'a str),
    /// An array.
    List(&'a [Literal<'a>]),
    /// An object.
    Object(&'a [(&'a str, Literal<'a>)]),
}

// JSON has no NaN.
impl Eq for Literal<'_> {}

impl Literal<'_> {
    /// The same value, owned.
    #[inline]
    pub fn to_json(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Float(value) => value.into(),
            Self::Str(value) => value.into(),
            Self::List(items) => Value::Array(all_to_json(items)),
            Self::Object(members) => {
                let mut object = serde_json::Map::new();
                for (name, value) in members {
                    object.insert(String::from(*name), value.to_json());
                }
                Value::Object(object)
            }
        }
    }
}

#[inline]
fn all_to_json(items: &[Literal<'_>]) -> Vec<Value> {
    items.iter().map(|item| item.to_json()).collect()
}

impl Constraint<'_> {
    /// Sets this keyword in the constraints of a schema.
    #[inline]
    pub(crate) fn add_to(self, to: &mut Constraints) {
        let number = |number: Number| match number {
            Number::Int(number) => Some(number.into()),
            number => serde_json::Number::from_f64(number.as_f64()),
        };
        match self {
            Self::Default(value) => to.default = Some(value.to_json()),
            Self::Enum(values) => to.enum_ = all_to_json(values),
            Self::Format(format) => to.format = format.into(),
            Self::Pattern(pattern) => to.pattern = pattern.into(),
            Self::Minimum(bound) => to.minimum = number(bound),
            Self::Maximum(bound) => to.maximum = number(bound),
            Self::ExclusiveMinimum => to.exclusive_minimum = true,
            Self::ExclusiveMaximum => to.exclusive_maximum = true,
            Self::MultipleOf(factor) => to.multiple_of = number(factor),
            Self::MinLength(count) => to.min_length = Some(count),
            Self::MaxLength(count) => to.max_length = Some(count),
            Self::MinItems(count) => to.min_items = Some(count),
            Self::MaxItems(count) => to.max_items = Some(count),
            Self::MinProperties(count) => to.min_properties = Some(count),
            Self::MaxProperties(count) => to.max_properties = Some(count),
            Self::PreserveUnknownFields => to.preserve_unknown_fields = true,
            Self::EmbeddedResource => to.embedded_resource = true,
            Self::Rule(rule) => to.rules.push(schema::Rule {
                rule: rule.rule.into(),
                message: rule.message.map(String::from),
                message_expression: rule.message_expression.map(String::from),
                reason: rule.reason.map(String::from),
                field_path: rule.field_path.map(String::from),
                optional_old_self: rule.optional_old_self,
            }),
            Self::Verbatim(keyword, value) => {
                to.verbatim.insert(keyword.into(), value.to_json());
            }
        }
    }
}
