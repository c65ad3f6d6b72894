//! Writes a struct to any serde serializer, with the same calls as the original `k8s-openapi`
//! makes. Start at [`encode_record`].

use core::convert::Infallible;

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};

use crate::descriptor::{Descriptor, Origin};
use crate::record::{FieldRefs, FieldVisitor, Record};
use crate::value::FieldValue;

/// How much of a [`Time`](crate::Time) is written.
#[derive(Clone, Copy, PartialEq)]
pub enum TimePrecision {
    /// Whole seconds, as Go writes built-in types.
    Seconds,
    /// All of it. Anywhere inside an imported type, a value must come back as it was.
    Exact,
}

impl TimePrecision {
    /// The precision for the parts of a value of this type.
    #[inline]
    pub fn inside(self, descriptor: &Descriptor<'_>) -> Self {
        match descriptor.origin {
            Origin::Kubernetes => self,
            Origin::Crd | Origin::OpenApi => Self::Exact,
        }
    }
}

/// Serializes as [`FieldValue::encode`].
pub(crate) struct Encoded<'a, T>(pub &'a T, pub TimePrecision);

impl<T: FieldValue> Serialize for Encoded<'_, T> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.encode(serializer, self.1)
    }
}

/// Fields that are `None` are left out, unless the schema requires a `null` there.
#[inline]
pub(crate) fn encode_record<T: Record, S: Serializer>(
    record: &T,
    serializer: S,
    times: TimePrecision,
) -> Result<S::Ok, S::Error> {
    let descriptor = T::GET_DESCRIPTOR();
    let written = Written(T::NULLABLE_FIELDS);
    let times = times.inside(descriptor);
    // A serde struct takes only names that are known when compiling.
    if T::KEEPS_UNKNOWN {
        let out = StructAsMap(serializer.serialize_map(None)?);
        let mut writer = MapWriter(
            StructWriter {
                out,
                names: descriptor.wire_names,
                written,
                times,
            },
            descriptor.fields.len(),
        );
        write_type_meta(&mut writer.0.out, descriptor)?;
        record.fields().each(0, &mut writer)?;
        writer.0.out.end()
    } else {
        let mut counter = Counter(written, 2 * usize::from(descriptor.type_meta.is_some()));
        let Ok(()) = record.fields().each(0, &mut counter);
        let out = serializer.serialize_struct(descriptor.rust_name, counter.1)?;
        let mut writer = StructWriter {
            out,
            names: descriptor.wire_names,
            written,
            times,
        };
        write_type_meta(&mut writer.out, descriptor)?;
        record.fields().each(0, &mut writer)?;
        writer.out.end()
    }
}

#[inline(always)]
fn write_type_meta<S: SerializeStruct>(
    out: &mut S,
    descriptor: &Descriptor<'_>,
) -> Result<(), S::Error> {
    if let Some(meta) = &descriptor.type_meta {
        out.serialize_field("apiVersion", meta.api_version)?;
        out.serialize_field("kind", meta.kind)?;
    }
    Ok(())
}

/// Tells which fields are written, given [`Record::NULLABLE_FIELDS`].
#[derive(Clone, Copy)]
struct Written(&'static [usize]);

impl Written {
    #[inline(always)]
    fn includes<T: FieldValue>(self, index: usize, field: &T) -> bool {
        !field.is_none() || !self.0.is_empty() && self.0.contains(&index)
    }
}

struct Counter(Written, usize);

impl FieldVisitor for Counter {
    type Error = Infallible;

    #[inline(always)]
    fn visit<T: FieldValue>(&mut self, index: usize, field: &T) -> Result<(), Infallible> {
        self.1 += usize::from(self.0.includes(index, field));
        Ok(())
    }
}

struct StructWriter<S> {
    out: S,
    names: &'static [&'static str],
    written: Written,
    times: TimePrecision,
}

impl<S: SerializeStruct> FieldVisitor for StructWriter<S> {
    type Error = S::Error;

    #[inline(always)]
    fn visit<T: FieldValue>(&mut self, index: usize, field: &T) -> Result<(), S::Error> {
        if self.written.includes(index, field)
            && let Some(name) = self.names.get(index)
        {
            return field.encode_field(name, &mut self.out, self.times);
        }
        Ok(())
    }
}

/// Writes a struct that keeps unknown members, which follow this many fields.
struct MapWriter<S>(StructWriter<StructAsMap<S>>, usize);

impl<S: SerializeMap> FieldVisitor for MapWriter<S> {
    type Error = S::Error;

    #[inline(always)]
    fn visit<T: FieldValue>(&mut self, index: usize, field: &T) -> Result<(), S::Error> {
        let writer = &mut self.0;
        if index < self.1 {
            return writer.visit(index, field);
        }
        field.encode_members(writer.names, &mut writer.out.0, writer.times)
    }
}

struct StructAsMap<S>(S);

impl<S: SerializeMap> SerializeStruct for StructAsMap<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), S::Error> {
        self.0.serialize_entry(name, value)
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.0.end()
    }
}
