//! The values of a running rule. Those from the object borrow its JSON, and convert on access.

use std::{borrow::Cow, cmp::Ordering, collections::HashMap, sync::Arc};

use base64::{Engine as _, engine::general_purpose::URL_SAFE};
use cel::common::{types::*, value::Val};
use chrono::{DateTime, Duration, FixedOffset};
use serde_json::Value as Json;

use super::{
    collections::{List, Map},
    conversions::parse_time,
    shape::{Shape, ShapeKind},
};
use crate::formats::parse_duration;

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Cow<'a, str>),
    List(List<'a>),
    Map(Map<'a>),
    Optional(Option<Arc<Value<'a>>>),
    Kubernetes(Arc<super::kubernetes::Object>),
    /// Bytes, a duration, a timestamp, a type, an IP or a CIDR, as the `cel` crate holds it.
    Other(Arc<dyn Val>),
}

/// Why an expression has no value.
#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// `&&`, `||`, `all` and `exists` ignore this if another operand decides the result.
    Error(String),
    OverBudget,
}

pub(super) type Outcome<T> = Result<T, Failure>;

impl<E: ToString> From<E> for Failure {
    fn from(cause: E) -> Self {
        Self::Error(cause.to_string())
    }
}

impl<'a> Value<'a> {
    pub fn from_json(json: &'a Json, shape: &'a Shape) -> Outcome<Self> {
        let value = match (json, &shape.kind) {
            (Json::Null, _) => Some(Self::Null),
            (Json::Bool(it), ShapeKind::Bool) => Some(Self::Bool(*it)),
            (Json::Number(it), ShapeKind::Int | ShapeKind::IntOrString) => {
                it.as_i64().map(Self::Int)
            }
            (Json::Number(it), ShapeKind::Double) => it.as_f64().map(Self::Double),
            (Json::String(it), ShapeKind::String | ShapeKind::IntOrString) => {
                Some(it.as_str().into())
            }
            // The server decodes with the URL alphabet, although it validates with the standard one.
            (Json::String(it), ShapeKind::Bytes) => URL_SAFE
                .decode(it)
                .ok()
                .map(|it| Self::other(CelBytes::from(it))),
            (Json::String(it), ShapeKind::Duration) => parse_duration(it).map(Self::duration),
            (Json::String(it), ShapeKind::Date) => {
                parse_time(&format!("{it}T00:00:00Z")).map(Self::timestamp)
            }
            (Json::String(it), ShapeKind::DateTime) => parse_time(it).map(Self::timestamp),
            (Json::Array(items), ShapeKind::List(item, pairing)) => {
                Some(Self::List(List::json(items, item, pairing)))
            }
            (Json::Object(members), ShapeKind::Map(_) | ShapeKind::Object(_)) => {
                Some(Self::Map(Map::Json(members, shape)))
            }
            _ => None,
        };
        value.ok_or_else(|| {
            let path = &shape.path;
            format!("the value of `{path}` does not fit its type and format").into()
        })
    }

    pub fn other(value: impl Val + 'static) -> Self {
        Self::Other(Arc::new(value))
    }

    pub fn duration(duration: Duration) -> Self {
        Self::other(CelDuration::from(duration))
    }

    pub fn timestamp(time: DateTime<FixedOffset>) -> Self {
        Self::other(CelTimestamp::from(time))
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    /// A copy that borrows its text.
    pub fn by_ref(&self) -> Value<'_> {
        match self {
            Self::String(text) => Value::String(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }

    /// Characters, bytes or entries; 1 for any other value.
    pub fn size(&self) -> u64 {
        match self {
            Self::String(text) => text.chars().count() as u64,
            Self::List(list) => list.len() as u64,
            Self::Map(map) => map.len() as u64,
            Self::Optional(Some(value)) => value.size(),
            Self::Other(other) => other.as_sizer().map_or(1, |it| *it.size().inner() as u64),
            _ => 1,
        }
    }

    pub fn type_name(&self) -> &str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Kubernetes(object) => object.type_name(),
            Self::Other(other) => other.get_type().name(),
        }
    }

    pub fn as_bool(&self) -> Outcome<bool> {
        match self {
            Self::Bool(it) => Ok(*it),
            other => Err(format!("expected `bool`, found `{}`", other.type_name()).into()),
        }
    }

    pub fn equals(&self, other: &Self) -> Outcome<bool> {
        use Value::{Double, Int, Uint};
        Ok(match (self, other) {
            (Self::Null, Self::Null) | (Self::Optional(None), Self::Optional(None)) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::String(left), Self::String(right)) => left == right,
            (Int(_) | Uint(_) | Double(_), Int(_) | Uint(_) | Double(_)) => {
                self.compare(other).is_ok_and(Ordering::is_eq)
            }
            (Self::List(left), Self::List(right)) => left.equals(right)?,
            (Self::Map(left), Self::Map(right)) => left.equals(right)?,
            (Self::Optional(Some(left)), Self::Optional(Some(right))) => left.equals(right)?,
            (Self::Kubernetes(left), Self::Kubernetes(right)) => left.equals(right),
            (Self::Other(left), Self::Other(right)) => left.equals(&**right),
            _ => false,
        })
    }

    pub fn compare(&self, other: &Self) -> Outcome<Ordering> {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Ok(left.cmp(right)),
            (Self::String(left), Self::String(right)) => Ok(left.cmp(right)),
            _ => {
                let (left, right) = (self.to_cel()?, other.to_cel()?);
                let order = left.as_comparer().and_then(|it| it.compare(&*right).ok());
                order.ok_or_else(|| {
                    let (left, right) = (self.type_name(), other.type_name());
                    format!("`{left}` and `{right}` have no order").into()
                })
            }
        }
    }

    /// The value as the functions of the `cel` crate take it.
    pub fn to_cel(&self) -> Outcome<Box<dyn Val>> {
        Ok(match self {
            Self::Null => Box::new(CelNull),
            Self::Bool(it) => Box::new(CelBool::from(*it)),
            Self::Int(it) => Box::new(CelInt::from(*it)),
            Self::Uint(it) => Box::new(CelUInt::from(*it)),
            Self::Double(it) => Box::new(CelDouble::from(*it)),
            Self::String(it) => Box::new(CelString::from(it.to_string())),
            Self::List(list) => {
                let items = list.iter().map(|item| item?.to_cel());
                Box::new(CelList::from(items.collect::<Outcome<Vec<_>>>()?))
            }
            Self::Map(map) => {
                let mut entries = HashMap::new();
                for (key, value) in map.entries()? {
                    entries.insert(CelMapKey::try_from(key.to_cel()?)?, value.to_cel()?);
                }
                Box::new(CelMap::from(entries))
            }
            Self::Other(other) => other.clone_as_boxed(),
            Self::Optional(_) | Self::Kubernetes(_) => {
                return Err(format!("a `{}` cannot be used here", self.type_name()).into());
            }
        })
    }

    pub fn from_cel(value: &(dyn Val + 'static)) -> Self {
        if let Some(it) = value.downcast_ref::<CelBool>() {
            Self::Bool(*it.inner())
        } else if let Some(it) = value.downcast_ref::<CelInt>() {
            Self::Int(*it.inner())
        } else if let Some(it) = value.downcast_ref::<CelUInt>() {
            Self::Uint(*it.inner())
        } else if let Some(it) = value.downcast_ref::<CelDouble>() {
            Self::Double(*it.inner())
        } else if let Some(it) = value.downcast_ref::<CelString>() {
            it.inner().to_owned().into()
        } else if let Some(items) = value.downcast_ref::<CelList>() {
            items.iter().map(|item| Self::from_cel(&**item)).collect()
        } else if value.downcast_ref::<CelNull>().is_some() {
            Self::Null
        } else {
            Self::Other(value.clone_as_boxed().into())
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl<'a, T: Into<Value<'a>>> FromIterator<T> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(List::built(items.into_iter().map(T::into).collect()))
    }
}
