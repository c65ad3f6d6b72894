//! Writes a built-in struct to any serde serializer, with the same calls as the original
//! `k8s-openapi` makes. Start at [`encode_record`].

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::record::{FieldRefs, FieldVisitor, Record};
use crate::value::FieldValue;

/// Serializes as [`FieldValue::encode`].
pub(crate) struct Encoded<'a, T>(pub &'a T);

impl<T: FieldValue> Serialize for Encoded<'_, T> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.encode(serializer)
    }
}

/// Fields that are `None` are left out.
#[inline]
pub(crate) fn encode_record<T: Record, S: Serializer>(
    record: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let descriptor = T::GET_DESCRIPTOR();
    let count = record.fields().present() + 2 * usize::from(descriptor.type_meta.is_some());
    let mut out = serializer.serialize_struct(descriptor.rust_name, count)?;
    if let Some(meta) = &descriptor.type_meta {
        out.serialize_field("apiVersion", &meta.api_version)?;
        out.serialize_field("kind", &meta.kind)?;
    }
    let names = descriptor.wire_names;
    let mut writer = StructWriter { out, names };
    record.fields().each(0, &mut writer)?;
    writer.out.end()
}

/// A struct that is being written.
struct StructWriter<S> {
    out: S,
    names: &'static [&'static str],
}

impl<S: SerializeStruct> FieldVisitor for StructWriter<S> {
    type Error = S::Error;

    #[inline(always)]
    fn visit<T: FieldValue>(&mut self, index: usize, field: &T) -> Result<(), S::Error> {
        if !field.is_none()
            && let Some(name) = self.names.get(index)
        {
            return field.encode_field(name, &mut self.out);
        }
        Ok(())
    }
}
