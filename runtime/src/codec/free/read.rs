//! Reads free-form JSON as `Value` does, but builds each object where it will stay.
//!
//! `Value` returns each member through several calls, and copying it stalls the processor.

use alloc::string::String;
use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess,
    Visitor,
};
use serde_json::{Map, Value};

/// A value to replace.
pub struct FreeSlot<'a>(pub &'a mut Value);

impl FreeSlot<'_> {
    /// Leaves all that is no object to `Value`.
    fn delegate<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        *self.0 = Value::deserialize(deserializer)?;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for FreeSlot<'_> {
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

impl<'de> Visitor<'de> for FreeSlot<'_> {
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
                members.next_value_seed(FreeSlot(member))?;
                has_text = member.is_string();
            }
        }
        if has_text { unmask(self.0) } else { Ok(()) }
    }
}

/// With `arbitrary_precision`, serde_json hands a number over as a map that only `Value` knows: one
/// string, under a name that starts with `$`.
#[cold]
fn unmask<E: Error>(value: &mut Value) -> Result<(), E> {
    if let Value::Object(object) = value
        && object.len() == 1
        && object.keys().all(|name| name.starts_with('$'))
    {
        *value = Value::deserialize(value.take()).map_err(E::custom)?;
    }
    Ok(())
}
