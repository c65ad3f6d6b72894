//! Reads, writes and compares free-form JSON. Most of it is `FieldsV1`, a tree of many small maps.

use alloc::string::String;
use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess,
    Visitor,
};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};

/// As `==`, but does not iterate over the many empty objects in a `FieldsV1`. That saves a tenth of
/// the instructions of comparing a stored object.
#[inline]
pub(crate) fn json_equals(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len() && (left.is_empty() || members_equal(left, right))
        }
        _ => left == right,
    }
}

#[inline]
fn members_equal(left: &Map<String, Value>, right: &Map<String, Value>) -> bool {
    for ((left_name, left_value), (right_name, right_value)) in left.iter().zip(right) {
        if left_name != right_name {
            // With serde_json's `preserve_order`, equal objects can be in different orders.
            return left == right;
        }
        if !json_equals(left_value, right_value) {
            return false;
        }
    }
    true
}

/// Serializes as the value itself does, in 2% fewer instructions for a stored object.
pub(crate) struct Json<'a>(pub &'a Value);

impl Serialize for Json<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Object(leaf) if leaf.is_empty() => serializer.serialize_map(Some(0))?.end(),
            Value::Object(members) => write_object(serializer, members),
            other => other.serialize(serializer),
        }
    }
}

#[inline(never)]
fn write_object<S: Serializer>(
    serializer: S,
    members: &Map<String, Value>,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(members.len()))?;
    for (name, value) in members {
        map.serialize_key(name.as_str())?;
        map.serialize_value(&Json(value))?;
    }
    map.end()
}

/// Reads as `Value` does, but builds each object where it will stay. That saves 2% of the
/// instructions of decoding a stored object.
pub(super) struct JsonSeed<'a>(pub &'a mut Value);

impl JsonSeed<'_> {
    /// Leaves all that is no object to `Value`.
    fn delegate<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        *self.0 = Value::deserialize(deserializer)?;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for JsonSeed<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($scalar:ty)),*) => {$(
        fn $method<E: Error>(self, value: $scalar) -> Result<(), E> {
            self.delegate(value.into_deserializer())
        }
    )*};
}

impl<'de> Visitor<'de> for JsonSeed<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    scalars! {
        visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128),
        visit_f64(f64), visit_str(&str)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        *self.0 = Value::Null;
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.delegate(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        self.delegate(SeqAccessDeserializer::new(items))
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        if !matches!(self.0, Value::Object(object) if object.is_empty()) {
            *self.0 = Value::Object(Map::new());
        }
        let mut has_text = false;
        if let Value::Object(object) = self.0 {
            while let Some(name) = members.next_key::<String>()? {
                // Most members are `{}`, and then need no second write.
                let member = object.entry(name).or_insert(Value::Object(Map::new()));
                members.next_value_seed(JsonSeed(member))?;
                has_text = member.is_string();
            }
        }
        if has_text {
            restore_number(self.0)
        } else {
            Ok(())
        }
    }
}

/// With `arbitrary_precision`, serde_json hands a number over as a map that only `Value` knows: one
/// string, under a name that starts with `$`.
#[cold]
fn restore_number<E: Error>(value: &mut Value) -> Result<(), E> {
    if let Value::Object(object) = value
        && object.len() == 1
        && object.keys().all(|name| name.starts_with('$'))
    {
        *value = Value::deserialize(value.take()).map_err(E::custom)?;
    }
    Ok(())
}
