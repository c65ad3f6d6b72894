//! What generated code names. Work that every type would repeat is a generic function here, so
//! that the compiler checks it once.

pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use serde_json::Value;

use crate::codec;
pub use crate::merge::way::{ByFields, Merged};
use crate::slot::{Chooser, Record, Slot, View};

pub fn read<'de, T: Slot + Default, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut value = T::default();
    codec::decode(&mut value, deserializer)?;
    Ok(value)
}

pub fn write<T: Slot, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    codec::encode(value.view(), serializer)
}

/// As [`read`], with a bound that is quicker to prove.
pub fn read_record<'de, T: Record, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    read(deserializer)
}

/// As [`write()`], with a bound that is quicker to prove.
pub fn write_record<T: Record, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    codec::encode(View::Record(value), serializer)
}

pub fn same<T: Record>(left: &T, right: &T) -> bool {
    codec::equal(View::Record(left), View::Record(right))
}

pub fn debug<T: Record>(value: &T, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
    codec::debug(value, f)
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
