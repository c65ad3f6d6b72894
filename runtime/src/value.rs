//! How each type that a field can hold is compared, encoded and merged.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{iter::zip, mem};

use serde::ser::{Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};
use serde_json::Value;

#[cfg(all(feature = "tools", feature = "std"))]
use crate::apply::partial::add::{self, Addition};
use crate::codec::{self, Contents, Encoded, NO_FIELD, Sink, StructFacts};
use crate::descriptor::Descriptor;
use crate::merge::{self, DeepMerge, Position};
use crate::record::{FieldRefs, Record};
use crate::slot::Slot;
use crate::text::same_text;
use crate::view::{AsView, View};

/// A type that a field of a generated struct can have.
pub trait FieldValue: AsView + Slot + Default + PartialEq {
    /// Whether this is an `Option`.
    const IS_OPTION: bool = false;

    /// Whether this is an `Option` without a value.
    #[inline(always)]
    fn is_none(&self) -> bool {
        false
    }

    /// The descriptor, if this is a struct.
    #[inline(always)]
    fn record_descriptor() -> Option<&'static Descriptor<'static>> {
        None
    }

    /// The field at this index, if this is a struct.
    #[inline(always)]
    fn field_view(&self, _index: usize) -> View<'_> {
        View::Absent
    }

    /// The list, if this is `String`.
    #[inline(always)]
    fn as_strings(_list: &mut Vec<Self>) -> Option<&mut Vec<String>> {
        None
    }

    /// As `==`, but an `Option` is always tested in line and free-form JSON has a fast path.
    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        self == other
    }

    /// As `Serialize`.
    fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error>;

    /// Writes this as a struct's field. An `Option` writes its content.
    #[inline(always)]
    fn encode_field<S: SerializeStruct>(
        &self,
        name: &'static str,
        out: &mut S,
    ) -> Result<(), S::Error> {
        out.serialize_field(name, &Encoded(self))
    }

    /// Hands this to the encoder of imported types.
    #[inline]
    fn send(&self, index: usize, sink: &mut dyn Sink) {
        sink.leaf(index, self.view());
    }

    /// As [`Self::send`], for a struct's field: `None` is left out.
    #[inline(always)]
    fn send_field(&self, index: usize, sink: &mut dyn Sink) {
        self.send(index, sink);
    }

    /// Merges `new` into this, and leaves something to drop in its place. By default `new` wins.
    #[inline(always)]
    fn merge(&mut self, new: &mut Self, _at: Position<'_>) {
        mem::swap(self, new);
    }

    /// As [`Self::merge`], for what a `partial!` names.
    #[cfg(all(feature = "tools", feature = "std"))]
    #[inline]
    fn add(&mut self, new: &mut Self, addition: Addition<'_>) {
        add::replace(self, new, addition);
    }
}

impl<T: Record> FieldValue for T {
    #[inline(always)]
    fn record_descriptor() -> Option<&'static Descriptor<'static>> {
        Some(T::GET_DESCRIPTOR())
    }

    #[inline]
    fn field_view(&self, index: usize) -> View<'_> {
        self.fields().view(index)
    }

    #[inline(always)]
    fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match const { T::IS_ERASED } {
            true => codec::encode_erased(self, out),
            false => codec::encode_record(self, out),
        }
    }

    #[inline(always)]
    fn send(&self, index: usize, sink: &mut dyn Sink) {
        sink.record(
            index,
            &self,
            const {
                &StructFacts {
                    descriptor: T::GET_DESCRIPTOR,
                    nulls: T::NULLABLE_FIELDS,
                }
            },
        );
    }

    #[inline(always)]
    fn merge(&mut self, new: &mut Self, at: Position<'_>) {
        merge::merge_records(self, new, at);
    }

    #[cfg(all(feature = "tools", feature = "std"))]
    #[inline]
    fn add(&mut self, new: &mut Self, addition: Addition<'_>) {
        add::fields(self, new, addition);
    }
}

impl<T: Record> Contents for &T {
    fn send_contents(&self, sink: &mut dyn Sink) {
        T::fields(self).send(0, sink);
    }
}

impl<T: FieldValue> FieldValue for Option<T> {
    const IS_OPTION: bool = true;

    #[inline(always)]
    fn is_none(&self) -> bool {
        Option::is_none(self)
    }

    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        match self {
            Some(left) => matches!(other, Some(right) if left.equals(right)),
            None => other.is_none(),
        }
    }

    fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Some(value) => out.serialize_some(&Encoded(value)),
            None => out.serialize_none(),
        }
    }

    #[inline(always)]
    fn encode_field<S: SerializeStruct>(
        &self,
        name: &'static str,
        out: &mut S,
    ) -> Result<(), S::Error> {
        match self {
            Some(value) => value.encode_field(name, out),
            None => out.serialize_field(name, &None::<()>),
        }
    }

    #[inline]
    fn send(&self, index: usize, sink: &mut dyn Sink) {
        match self {
            Some(value) => value.send(index, sink),
            None => sink.leaf(index, View::Null),
        }
    }

    #[inline(always)]
    fn send_field(&self, index: usize, sink: &mut dyn Sink) {
        if let Some(value) = self {
            value.send(index, sink);
        }
    }

    #[inline(always)]
    fn merge(&mut self, new: &mut Self, at: Position<'_>) {
        match (&mut *self, &mut *new) {
            (_, None) => {}
            // `Some(None)` is a `null` that was set on purpose, so it replaces.
            (Some(current), Some(new)) if !new.is_none() => current.merge(new, at),
            _ => mem::swap(self, new),
        }
    }

    #[cfg(all(feature = "tools", feature = "std"))]
    #[inline]
    fn add(&mut self, new: &mut Self, addition: Addition<'_>) {
        add::options(self, new, addition);
    }
}

impl<T: FieldValue> FieldValue for Vec<T> {
    #[inline]
    fn equals(&self, other: &Self) -> bool {
        self.len() == other.len() && zip(self, other).all(|(left, right)| left.equals(right))
    }

    #[inline]
    fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut items = out.serialize_seq(Some(self.len()))?;
        for item in self {
            items.serialize_element(&Encoded(item))?;
        }
        items.end()
    }

    #[inline(always)]
    fn send(&self, index: usize, sink: &mut dyn Sink) {
        sink.list(index, &self, self.len());
    }

    #[inline(always)]
    fn merge(&mut self, new: &mut Self, at: Position<'_>) {
        merge::merge_lists(self, new, at);
    }

    #[cfg(all(feature = "tools", feature = "std"))]
    #[inline]
    fn add(&mut self, new: &mut Self, addition: Addition<'_>) {
        add::items(self, new, addition);
    }
}

impl<T: FieldValue> Contents for &Vec<T> {
    fn send_contents(&self, sink: &mut dyn Sink) {
        for item in *self {
            item.send(NO_FIELD, sink);
        }
    }
}

impl<T: FieldValue> FieldValue for BTreeMap<String, T> {
    #[inline]
    fn equals(&self, other: &Self) -> bool {
        self.len() == other.len()
            && zip(self, other)
                .all(|(left, right)| left.0.equals(right.0) && left.1.equals(right.1))
    }

    #[inline]
    fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut members = out.serialize_map(Some(self.len()))?;
        for (name, value) in self {
            members.serialize_key(name.as_str())?;
            members.serialize_value(&Encoded(value))?;
        }
        members.end()
    }

    #[inline(always)]
    fn send(&self, index: usize, sink: &mut dyn Sink) {
        sink.map(index, &self, self.len());
    }

    #[inline(always)]
    fn merge(&mut self, new: &mut Self, at: Position<'_>) {
        merge::merge_maps(self, new, at);
    }

    #[cfg(all(feature = "tools", feature = "std"))]
    #[inline]
    fn add(&mut self, new: &mut Self, addition: Addition<'_>) {
        add::entries(self, new, addition);
    }
}

impl<T: FieldValue> Contents for &BTreeMap<String, T> {
    fn send_contents(&self, sink: &mut dyn Sink) {
        for (name, value) in *self {
            sink.key(name);
            value.send(NO_FIELD, sink);
        }
    }
}

impl FieldValue for Value {
    #[inline]
    fn equals(&self, other: &Self) -> bool {
        codec::json_equals(self, other)
    }

    fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        codec::Json(self).serialize(out)
    }

    #[inline]
    fn merge(&mut self, new: &mut Self, at: Position<'_>) {
        match at.is_atomic() {
            true => mem::swap(self, new),
            false => self.merge_from(new.take()),
        }
    }
}

macro_rules! serde_scalars {
    ($($scalar:ty $({ $($method:item)* })?),*) => {$(
        impl FieldValue for $scalar {
            $($($method)*)?

            #[inline(always)]
            fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                self.serialize(out)
            }

            #[inline(always)]
            fn encode_field<S: SerializeStruct>(
                &self,
                name: &'static str,
                out: &mut S,
            ) -> Result<(), S::Error> {
                out.serialize_field(name, self)
            }
        }
    )*};
}

serde_scalars!(bool, i32, i64, u64, f64, String {
    #[inline(always)]
    fn as_strings(list: &mut Vec<Self>) -> Option<&mut Vec<String>> {
        Some(list)
    }

    #[inline]
    fn equals(&self, other: &Self) -> bool {
        same_text(self, other)
    }

    #[inline(always)]
    fn send(&self, index: usize, sink: &mut dyn Sink) {
        sink.text(index, self);
    }
});
