//! What generated code names. Work that every type would repeat is a generic function here, so
//! that the compiler checks it once.

#[cfg(feature = "schemars")]
pub use schemars::{JsonSchema, Schema, SchemaGenerator};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use serde_json::Value;

use crate::Described;
use crate::codec;
pub use crate::merge::walk::merge_records as merge;
use crate::slot::{AnyRecord, Chooser, Slot, View};

pub type Reader<'visit, 'a> = dyn FnMut(&[View<'a>]) + 'visit;
pub type Writer<'visit> = dyn FnMut(&mut [&mut dyn Slot]) + 'visit;
pub type SchemaName = alloc::borrow::Cow<'static, str>;

pub fn read<'de, T: Slot + Default, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut value = T::default();
    codec::decode(&mut value, deserializer)?;
    Ok(value)
}

pub fn write<T: Slot, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    codec::encode(value.view(), serializer)
}

pub fn same(left: &dyn AnyRecord, right: &dyn AnyRecord) -> bool {
    codec::equal(View::Record(left), View::Record(right))
}

pub fn schema_name<T: Described>() -> SchemaName {
    SchemaName::Borrowed(T::DESCRIPTOR.name)
}

/// For a union whose variants start with different tokens.
#[inline]
pub fn by_start() -> Option<Chooser> {
    None
}

/// For a union whose variants overlap.
#[inline]
pub fn by_value() -> Option<Chooser> {
    Some(codec::choose_variant)
}
