//! What generated code names. Work that every type would repeat is a generic function here, so
//! that the compiler checks it once.

pub use alloc::vec::Vec;

pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use serde_json::Value;

#[cfg(all(feature = "tools", feature = "std"))]
pub use crate::apply::partial::convert as partial;
use crate::codec;
pub use crate::codec::{LIST_MEMBERS, Sink, decode_list, encode_erased};
use crate::descriptor::Described;
pub use crate::merge::{MergeRule, MergeRules, Position};
pub use crate::record::{Both, FieldMuts, FieldRefs, Record, TUPLE_SIZE};
pub use crate::slot::{Chooser, Enum, Intent, Slot, Union, ViewMut};
pub use crate::value::FieldValue;
pub use crate::view::{AsView, View};

#[inline(always)]
pub fn deserialize<'de, T: FieldValue, D: Deserializer<'de>>(
    deserializer: D,
    skips_managed_fields: bool,
) -> Result<T, D::Error> {
    let mut value = T::default();
    codec::decode(as_slot(&mut value), deserializer, skips_managed_fields)?;
    Ok(value)
}

/// The way into every decoding, so that a program has one copy of each type's [`Slot`]. Rustc shares
/// a generic function between crates only if it is `#[inline(never)]`, or in a debug build.
#[inline(never)]
pub fn as_slot<T: Slot>(value: &mut T) -> &mut dyn Slot {
    value
}

/// Never called. A crate that names this compiles the code to decode and encode a `T`, and the crates
/// that depend on it then reuse that code.
pub fn precompile<T: Record>(sink: &mut dyn Sink) {
    let mut items = Vec::<T>::new();
    as_slot(&mut items);
    if let [item] = items.as_mut_slice() {
        as_slot(item);
        codec::send_root(item, sink);
    }
}

#[inline(always)]
pub fn serialize<T: FieldValue + Described, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let result = value.encode(serializer);
    #[cfg(all(feature = "tools", feature = "std"))]
    if let Err(error) = &result {
        crate::document::answer_with_descriptor(error, T::DESCRIPTOR);
    }
    result
}

#[inline(always)]
pub fn equal<T: Record>(left: &T, right: &T) -> bool {
    left.fields().equal(right.fields())
}

#[inline]
pub fn merge<T: Record>(current: &mut T, mut new: T) {
    FieldValue::merge(current, &mut new, Position::ROOT);
}

pub fn debug<T: Record>(value: &T, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
    codec::debug(value, f)
}

#[inline]
pub fn encode_json_newtype<S: Serializer>(
    name: &'static str,
    json: &Value,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.serialize_newtype_struct(name, &codec::Json(json))
}

/// For a union whose variants start with different tokens.
#[inline]
pub fn by_first_token() -> Option<Chooser> {
    None
}

/// For a union whose variants overlap.
#[inline]
pub fn by_value() -> Option<Chooser> {
    Some(codec::choose_variant)
}
