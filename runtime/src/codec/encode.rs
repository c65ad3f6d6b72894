//! Writes a view to any serde serializer. Start at [`encode`].

use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

use super::{Context, scalar};
use crate::descriptor::{Descriptor, Field, Origin, Storage, TypeMeta};
use crate::slot::{Map, View};
use crate::wire::{bytes, time};
use crate::{IntOrString, Time};

/// Writes one value. Fields that are `None` are left out.
pub fn encode<S: Serializer>(view: View<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    #[cfg(feature = "std")]
    if let View::Record(record) = view
        && crate::guide::outline::is_outlining()
    {
        return crate::guide::outline::mark_record(record.descriptor(), serializer);
    }
    Encoded(&view, Context::Top).serialize(serializer)
}

struct Encoded<'a>(&'a View<'a>, Context);

impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let context = self.1;
        match *self.0 {
            View::Absent | View::Null => serializer.serialize_none(),
            View::Bool(value) => serializer.serialize_bool(value),
            View::Int(number) => serializer.serialize_i64(number),
            // Go writes `1`, never `1.0`. An imported number keeps the form that it came in.
            View::Float(number) => match scalar::whole(number) {
                Some(whole) if context == Context::BuiltIn => serializer.serialize_i64(whole),
                _ => serializer.serialize_f64(number),
            },
            View::Str(text) => serializer.serialize_str(text),
            View::Bytes(value) => serializer.serialize_str(&bytes::print(value)),
            // A built-in type's zero time stands for null, wherever that type is.
            View::Time(value) if context == Context::Reused && *value == Time::default() => {
                serializer.serialize_none()
            }
            View::Time(value) if context.is_exact() => time::write_whole(value.0, serializer),
            View::Time(value) => time::write_as_go(value.0, 0, serializer),
            View::MicroTime(value) => time::write_as_go(value.0, 6, serializer),
            View::Quantity(quantity) => serializer.serialize_str(&quantity.0),
            View::IntOrString(IntOrString::Int(number)) => serializer.serialize_i32(*number),
            View::IntOrString(IntOrString::String(text)) => serializer.serialize_str(text),
            View::Json(value) => value.serialize(serializer),
            View::List(list) => {
                let count = list.count();
                let mut items = serializer.serialize_seq(Some(count))?;
                for index in 0..count {
                    items.serialize_element(&Encoded(&list.item(index), context))?;
                }
                items.end()
            }
            View::Map(map) => {
                let mut members = serializer.serialize_map(Some(map.count()))?;
                write_members(&mut members, map, &[], context)?;
                members.end()
            }
            View::Record(record) => {
                let descriptor = record.descriptor();
                let (mut serializer, mut result) = (Some(serializer), None);
                record.fields(&mut |views| {
                    if let Some(serializer) = serializer.take() {
                        result = Some(write_struct(serializer, descriptor, views, context));
                    }
                });
                result.unwrap_or_else(|| Err(Error::custom("a record did not lend its fields")))
            }
        }
    }
}

fn write_struct<S: Serializer>(
    serializer: S,
    descriptor: &'static Descriptor<'static>,
    views: &[View<'_>],
    context: Context,
) -> Result<S::Ok, S::Error> {
    let inside = context.inside(descriptor);
    let type_meta = written_type_meta(descriptor, context);
    if let (Some(_), Some(View::Map(extra))) = (descriptor.extra, views.last()) {
        // Serde's structs take only names that are known when compiling.
        let mut members = serializer.serialize_map(None)?;
        if let Some(meta) = type_meta {
            members.serialize_entry("apiVersion", meta.api_version)?;
            members.serialize_entry("kind", meta.kind)?;
        }
        for (field, view) in descriptor.fields.iter().zip(views) {
            if is_written(field, view, inside) {
                members.serialize_entry(field.name, &Encoded(view, inside))?;
            }
        }
        write_members(&mut members, *extra, descriptor.wire_names, inside)?;
        return members.end();
    }

    let mut count = if type_meta.is_some() { 2 } else { 0 };
    for (field, view) in descriptor.fields.iter().zip(views) {
        count += usize::from(is_written(field, view, inside));
    }
    let mut fields = serializer.serialize_struct(descriptor.name, count)?;
    if let Some(meta) = type_meta {
        fields.serialize_field("apiVersion", meta.api_version)?;
        fields.serialize_field("kind", meta.kind)?;
    }
    for (field, view) in descriptor.fields.iter().zip(views) {
        if is_written(field, view, inside) {
            match view {
                View::Str(text) => fields.serialize_field(field.name, *text)?,
                _ => fields.serialize_field(field.name, &Encoded(view, inside))?,
            }
        }
    }
    fields.end()
}

/// Go leaves `apiVersion` and `kind` out of a resource nested in another, such as a claim template.
#[inline]
fn written_type_meta<'a>(descriptor: &Descriptor<'a>, context: Context) -> Option<TypeMeta<'a>> {
    let nested = context != Context::Top && descriptor.origin == Origin::Kubernetes;
    if nested { None } else { descriptor.type_meta }
}

#[inline]
fn is_written(field: &Field<'_>, view: &View<'_>, context: Context) -> bool {
    match view {
        View::Absent => field.storage == Storage::Nullable,
        // A reference's `name` is optional but held as a `String`. Writing it when empty would
        // add a member to an imported object.
        View::Str("") if context == Context::Reused => {
            field.required || field.storage != Storage::Plain
        }
        _ => true,
    }
}

/// Leaves out the members in `taken`, which would repeat a field.
fn write_members<M: SerializeMap>(
    members: &mut M,
    map: &dyn Map,
    taken: &[&str],
    context: Context,
) -> Result<(), M::Error> {
    let mut result = Ok(());
    map.members(&mut |name, view| {
        if result.is_ok() && !taken.contains(&name) {
            result = members.serialize_entry(name, &Encoded(&view, context));
        }
    });
    result
}
