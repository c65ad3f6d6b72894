//! Converts the value of a schema keyword between JSON and the type of its field.

use alloc::{boxed::Box, collections::BTreeMap, string::String, vec::Vec};
use core::mem::take;

use serde_json::{Number, Value};

use super::render::Object;
use super::{ListType, Rule, Schema, Type};
use crate::descriptor::MapType;

/// The type of a field that holds a keyword. Its default stands for an absent keyword.
pub(super) trait Field: Default + PartialEq {
    /// Takes the value. Leaves it and returns `None` if the field could not give it back: if it has
    /// another JSON type, or would look absent, as `false`, `""` and `[]` would.
    fn read(value: &mut Value) -> Option<Self>;

    fn write(self) -> Value;

    #[inline]
    fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

/// A value that can be a keyword, or an item of one.
pub(super) trait Item: PartialEq + Sized {
    fn fits(value: &Value) -> bool;
    /// Takes a value that fits.
    fn read(value: &mut Value) -> Option<Self>;
    fn write(self) -> Value;
}

impl<T: Item> Field for Option<T> {
    #[inline]
    fn read(value: &mut Value) -> Option<Self> {
        if value.is_null() || !T::fits(value) {
            return None;
        }
        Some(T::read(value))
    }

    #[inline]
    fn write(self) -> Value {
        self.map_or(Value::Null, T::write)
    }
}

impl<T: Item> Field for Vec<T> {
    #[inline]
    fn read(value: &mut Value) -> Option<Self> {
        let items = value.as_array_mut()?;
        (!items.is_empty() && items.iter().all(T::fits))
            .then(|| items.iter_mut().filter_map(T::read).collect())
    }

    #[inline]
    fn write(self) -> Value {
        Value::Array(self.into_iter().map(T::write).collect())
    }
}

impl Field for bool {
    #[inline]
    fn read(value: &mut Value) -> Option<Self> {
        value.as_bool().filter(|flag| *flag)
    }

    #[inline]
    fn write(self) -> Value {
        Value::Bool(self)
    }
}

impl Field for String {
    #[inline]
    fn read(value: &mut Value) -> Option<Self> {
        <Self as Item>::read(value).filter(|text| !text.is_empty())
    }

    #[inline]
    fn write(self) -> Value {
        Value::String(self)
    }
}

impl Field for BTreeMap<String, Schema> {
    #[inline]
    fn read(value: &mut Value) -> Option<Self> {
        let members = value.as_object_mut().filter(|all| !all.is_empty())?;
        let mut schemas = Self::new();
        for (name, value) in take(members) {
            schemas.insert(name, Schema::from(value));
        }
        Some(schemas)
    }

    #[inline]
    fn write(self) -> Value {
        let mut members = Object::new();
        for (name, schema) in self {
            members.insert(name, Value::from(schema));
        }
        Value::Object(members)
    }
}

/// A row is `Type: whether value fits, how it is read, how it is written;`.
macro_rules! items {
    ($value:ident; $($item:ty: $fits:expr, $read:expr, $write:expr;)*) => {$(
        #[allow(unused_variables)]
        impl Item for $item {
            #[inline]
            fn fits($value: &Value) -> bool {
                $fits
            }

            #[inline]
            fn read($value: &mut Value) -> Option<Self> {
                $read
            }

            #[inline]
            fn write(self) -> Value {
                let $value = self;
                $write
            }
        }
    )*};
}

items! {
    value;
    Value: true, Some(value.take()), value;
    bool: value.is_boolean(), value.as_bool(), Value::Bool(value);
    i64: count(value).is_some(), count(value), Value::from(value);
    Number: value.is_number(), value.as_number().cloned(), Value::Number(value);
    String: value.is_string(), take_text(value), Value::String(value);
    Schema: true, Some(Schema::from(value.take())), Value::from(value);
    Box<Schema>: value.is_object(), Some(Box::new(Schema::from(value.take()))), Value::from(*value);
    Type: Type::of(value).is_some(), Type::of(value), Value::from(value.name());
    ListType: ListType::of(value).is_some(), ListType::of(value), Value::from(value.name());
    MapType: MapType::of(value).is_some(), MapType::of(value), Value::from(value.name());
    Rule: value.is_object(), read_rule(value), Value::from(value);
}

/// `kubectl` sends `1.0` as `1`, so that is a count too.
#[inline]
fn count(value: &Value) -> Option<i64> {
    as_int64(value.as_number()?)
}

/// The number as the server's `int64`. A whole float counts, unless it rounds to -2^63.
#[inline]
pub(crate) fn as_int64(number: &Number) -> Option<i64> {
    let sent = crate::codec::whole(number.as_f64()?).filter(|integer| *integer != i64::MIN);
    number.as_i64().or(sent)
}

#[inline]
fn take_text(value: &mut Value) -> Option<String> {
    match value {
        Value::String(text) => Some(take(text)),
        _ => None,
    }
}

#[inline]
fn read_rule(value: &mut Value) -> Option<Rule> {
    let mut text = |name: &str| take_text(value.get_mut(name)?);
    Some(Rule {
        rule: text("rule").unwrap_or_default(),
        message: text("message"),
        message_expression: text("messageExpression"),
        reason: text("reason"),
        field_path: text("fieldPath"),
        optional_old_self: value["optionalOldSelf"].as_bool(),
    })
}

impl From<Rule> for Value {
    #[inline]
    fn from(rule: Rule) -> Self {
        let mut members = Object::new();
        write(&mut members, "rule", Some(rule.rule));
        write(&mut members, "message", rule.message);
        write(&mut members, "messageExpression", rule.message_expression);
        write(&mut members, "reason", rule.reason);
        write(&mut members, "fieldPath", rule.field_path);
        write(&mut members, "optionalOldSelf", rule.optional_old_self);
        Self::Object(members)
    }
}

/// Fills `field` from `value` and returns true, or else empties it.
#[inline]
pub(super) fn read<T: Field>(field: &mut T, value: &mut Value) -> bool {
    let read = T::read(value);
    let fits = read.is_some();
    *field = read.unwrap_or_default();
    fits
}

/// Adds the keyword to `schema` if its field is set.
#[inline]
pub(super) fn write<T: Field>(schema: &mut Object, keyword: &str, field: T) {
    if field.is_set() {
        schema.insert(keyword.into(), field.write());
    }
}

/// Declares a struct that has a field for each of some keywords and one for all others, with its
/// conversions.
macro_rules! keywords {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $keyword:literal => $field:ident: $held:ty,)*
        } and {
            $(#[$rest_doc:meta])* $rest:ident: $rest_held:ty,
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Default, PartialEq)]
        pub struct $name {
            $(#[doc = concat!("`", $keyword, "`.")] $(#[$doc])* pub $field: $held,)*
            $(#[$rest_doc])* pub $rest: $rest_held,
        }

        impl Eq for $name {}

        impl $name {
            /// The keywords that have a field.
            pub(crate) const KEYWORDS: &[&str] = &[$($keyword),*];

            /// Moves a keyword into its field, and says whether it has one that can hold it.
            #[inline]
            fn read_field(&mut self, keyword: &str, value: &mut Value) -> bool {
                match keyword {
                    $($keyword => keyword::read(&mut self.$field, value),)*
                    _ => false,
                }
            }

            /// Moves the fields into `schema`, and returns the rest.
            #[inline]
            fn write_fields(self, schema: &mut Object) -> $rest_held {
                $(keyword::write(schema, $keyword, self.$field);)*
                self.$rest
            }

            #[inline]
            fn has_field_set(&self, keyword: &str) -> bool {
                match keyword {
                    $($keyword => keyword::Field::is_set(&self.$field),)*
                    _ => false,
                }
            }
        }
    };
}

pub(super) use keywords;
