//! Builds a tree from a serde deserializer ([`Document::read`]), and decodes a Rust value from a
//! tree ([`Json::decode`]).

use core::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess,
    Visitor,
};

use super::{Data, Document, Json, NodeId, Span};

/// With `arbitrary_precision`, serde_json passes a number as an object with this one member.
const NUMBER_AS_TEXT: &[u8] = b"$serde_json::private::Number";

impl Document {
    pub fn read<'de, D: Deserializer<'de>>(&mut self, deserializer: D) -> Result<NodeId, D::Error> {
        let data = Builder(self).deserialize(deserializer)?;
        self.push(Span::default(), data);
        Ok(self.close_root())
    }
}

pub(super) struct Builder<'a>(pub &'a mut Document);

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Data;

    #[inline]
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Data, E> {
        Ok(Data::Bool(value))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Data, E> {
        Ok(self.0.store_number(number.into()))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Data, E> {
        Ok(self.0.store_number(number.into()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Data, E> {
        Ok(self.0.store_float(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Data, E> {
        Ok(Data::String(self.0.store(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        let first = self.0.pending.len();
        while let Some(item) = items.next_element_seed(Builder(self.0))? {
            self.0.push(Span::default(), item);
        }
        Ok(Data::List(self.0.close(first)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Data, A::Error> {
        let first = self.0.pending.len();
        while let Some(name) = members.next_key_seed(Name(self.0))? {
            let value = members.next_value_seed(Builder(self.0))?;
            if let Data::String(digits) = value
                && self.0.bytes(name) == NUMBER_AS_TEXT
                && self.0.pending.len() == first
                && let Ok(number) = self.0.text[digits.start..digits.end].parse()
            {
                return Ok(self.0.store_number(number));
            }
            self.0.push(name, value);
        }
        Ok(self.0.close_object(first))
    }
}

/// Asks for a string, so that YAML does not take the name `80` for a number.
struct Name<'a>(&'a mut Document);

impl<'de> DeserializeSeed<'de> for Name<'_> {
    type Value = Span;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Span, D::Error> {
        match deserializer.deserialize_string(Builder(self.0))? {
            Data::String(name) => Ok(name),
            _ => Err(Error::custom("a member's name must be a string")),
        }
    }
}

impl Json<'_> {
    pub fn decode<T: DeserializeOwned>(self) -> serde_json::Result<T> {
        // `Value` knows the rare cases that the deserializer below leaves out, such as a map with
        // integer keys, and has the last word on errors.
        T::deserialize(self).or_else(|_| T::deserialize(self.to_value()))
    }
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        match self.data() {
            Data::Absent | Data::Null => visitor.visit_unit(),
            Data::Bool(value) => visitor.visit_bool(value),
            Data::Number(at) => (&self.document.numbers[at]).deserialize_any(visitor),
            Data::String(text) => visitor.visit_borrowed_str(self.text(text)),
            Data::List(_) => SeqDeserializer::new(self.parts()).deserialize_any(visitor),
            Data::Object(_) => {
                let members = self.parts().map(|member| (member.name(), member));
                MapDeserializer::new(members).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        match self.data() {
            Data::Absent | Data::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> serde_json::Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> serde_json::Result<V::Value> {
        self.to_value().deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, serde_json::Error> for Json<'de> {
    type Deserializer = Self;

    #[inline]
    fn into_deserializer(self) -> Self {
        self
    }
}
