//! Writes a view to any serde serializer. Start at [`encode`].

use serde::ser::{Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

use super::{Context, empty_name, scalar};
use crate::descriptor::{Descriptor, Origin, Storage, TypeMeta};
use crate::slot::{AnyRecord, Map, View};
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
    // The commonest values pass by the big `match` and its stack frame.
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self.0 {
            View::Str(text) => serializer.serialize_str(text),
            View::Record(record) => write_record(serializer, record, self.1),
            _ => self.write(serializer),
        }
    }
}

impl Encoded<'_> {
    #[inline(never)]
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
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
            View::Record(record) => write_record(serializer, record, context),
        }
    }
}

fn write_record<S: Serializer>(
    serializer: S,
    record: &dyn AnyRecord,
    context: Context,
) -> Result<S::Ok, S::Error> {
    let descriptor = record.descriptor();
    let inside = context.inside(descriptor);
    let type_meta = written_type_meta(descriptor, context);
    let mut result = Ok(());
    if descriptor.extra.is_some() {
        // Serde's structs take only names that are known when compiling.
        let mut members = serializer.serialize_map(None)?;
        if let Some(meta) = type_meta {
            members.serialize_entry("apiVersion", meta.api_version)?;
            members.serialize_entry("kind", meta.kind)?;
        }
        each_written(
            record,
            inside,
            &mut |index, view| match (descriptor.fields.get(index), view) {
                _ if result.is_err() => {}
                (Some(field), _) => {
                    result = members.serialize_entry(field.name, &Encoded(view, inside))
                }
                (None, View::Map(extra)) => {
                    result = write_members(&mut members, *extra, descriptor.wire_names, inside)
                }
                (None, _) => {}
            },
        );
        return result.and_then(|()| members.end());
    }

    // Only binary formats write the count down, so only they pay for an exact one.
    let mut count = descriptor.wire_names.len();
    if !serializer.is_human_readable() {
        count = if type_meta.is_some() { 2 } else { 0 };
        each_written(record, inside, &mut |_, _| count += 1);
    }
    let mut fields = serializer.serialize_struct(descriptor.name, count)?;
    if let Some(meta) = type_meta {
        fields.serialize_field("apiVersion", meta.api_version)?;
        fields.serialize_field("kind", meta.kind)?;
    }
    each_written(record, inside, &mut |index, view| {
        if let (Ok(()), Some(name)) = (&result, descriptor.wire_names.get(index)) {
            let written = fields.serialize_field(name, &Encoded(view, inside));
            if written.is_err() {
                result = written;
            }
        }
    });
    result.and_then(|()| fields.end())
}

#[inline]
fn each_written(record: &dyn AnyRecord, context: Context, visit: &mut dyn FnMut(usize, &View<'_>)) {
    match context {
        Context::Top | Context::BuiltIn => record.present(visit),
        Context::Imported | Context::Reused => each_written_exactly(record, context, visit),
    }
}

fn each_written_exactly(
    record: &dyn AnyRecord,
    context: Context,
    visit: &mut dyn FnMut(usize, &View<'_>),
) {
    let fields = record.descriptor().fields;
    let mut next = 0;
    let mut reach = |end: usize, view: Option<&View<'_>>| {
        for (index, passed) in fields.iter().enumerate().take(end).skip(next) {
            if passed.storage == Storage::Nullable {
                visit(index, &View::Null);
            }
        }
        next = end + 1;
        match (fields.get(end), view) {
            (Some(field), Some(View::Str(name)))
                if context == Context::Reused && empty_name::is_absent(field, name) => {}
            (_, Some(view)) => visit(end, view),
            (_, None) => {}
        }
    };
    record.present(&mut |index, view| reach(index, Some(view)));
    reach(fields.len(), None);
}

/// Go leaves `apiVersion` and `kind` out of a resource nested in another, such as a claim template.
#[inline]
fn written_type_meta<'a>(descriptor: &Descriptor<'a>, context: Context) -> Option<TypeMeta<'a>> {
    let nested = context != Context::Top && descriptor.origin == Origin::Kubernetes;
    if nested { None } else { descriptor.type_meta }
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
