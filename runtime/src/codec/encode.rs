//! Writes a view to any serde serializer. Start at [`encode`].

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use super::free::Free;
use super::{Context, empty_name, scalar};
use crate::IntOrString;
use crate::descriptor::{Descriptor, Origin, Storage, TypeMeta};
use crate::slot::{AnyRecord, View};
use crate::wire::{bytes, time, timestamp};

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
    #[inline(never)]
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
            View::Time(value) if context.is_exact() => {
                serializer.serialize_str(&time::format_exactly(value.0))
            }
            View::Time(value) => serializer.serialize_str(&timestamp::format(value.0, 0)),
            View::MicroTime(value) => serializer.serialize_str(&timestamp::format(value.0, 6)),
            View::Quantity(quantity) => serializer.serialize_str(&quantity.0),
            View::IntOrString(IntOrString::Int(number)) => serializer.serialize_i32(*number),
            View::IntOrString(IntOrString::String(text)) => serializer.serialize_str(text),
            View::Json(value) => Free(value).serialize(serializer),
            View::List(list) => {
                let count = list.count();
                let mut items = serializer.serialize_seq(Some(count))?;
                for index in 0..count {
                    items.serialize_element(&Encoded(&list.item(index), context))?;
                }
                items.end()
            }
            View::Map(map) => {
                let started = serializer.serialize_map(Some(map.count()))?;
                let mut members = Members(Ok(started), context);
                map.members(&mut |name, view| members.write(name, &view));
                members.0?.end()
            }
            View::Record(record) => write_record(serializer, record, context),
        }
    }
}

/// A struct, which passes by the big `match` of [`Encoded`] and its stack frame.
struct Nested<'a>(&'a dyn AnyRecord, Context);

impl Serialize for Nested<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_record(serializer, self.0, self.1)
    }
}

/// Writes a struct as a map. Serde's own structs take only names that are known when compiling,
/// and cost one more call for each field.
#[inline(never)]
fn write_record<S: Serializer>(
    serializer: S,
    record: &dyn AnyRecord,
    context: Context,
) -> Result<S::Ok, S::Error> {
    let descriptor = record.descriptor();
    let inside = context.inside(descriptor);
    let type_meta = written_type_meta(descriptor, context);
    // Only binary formats write the count down, so only they pay for it.
    let mut count = None;
    if !serializer.is_human_readable() && descriptor.extra.is_none() {
        let count = count.insert(if type_meta.is_some() { 2 } else { 0 });
        each_written(record, inside, &mut |_, _| *count += 1);
    }
    let mut members = Members(Ok(serializer.serialize_map(count)?), inside);
    if let Some(meta) = type_meta {
        members.write_rare("apiVersion", &View::Str(meta.api_version));
        members.write_rare("kind", &View::Str(meta.kind));
    }
    let names = descriptor.field_names();
    each_written(record, inside, &mut |index, view| match names.get(index) {
        Some(name) => members.write(name, view),
        None => members.write_extra(view, descriptor.wire_names),
    });
    members.0?.end()
}

/// An object that is being written, or the error that ended it.
struct Members<M: SerializeMap>(Result<M, M::Error>, Context);

impl<M: SerializeMap> Members<M> {
    #[inline(always)]
    fn write(&mut self, name: &str, view: &View<'_>) {
        let Self(Ok(map), context) = self else { return };
        // In serde_json, `serialize_entry` is a call where its two halves are inlined.
        let written = match (map.serialize_key(name), view) {
            (Ok(()), View::Str(text)) => map.serialize_value(*text),
            (Ok(()), View::Bool(value)) => map.serialize_value(value),
            (Ok(()), View::Record(record)) => map.serialize_value(&Nested(*record, *context)),
            (Ok(()), _) => map.serialize_value(&Encoded(view, *context)),
            (failed, _) => failed,
        };
        if let Err(error) = written {
            self.0 = Err(error);
        }
    }

    /// As [`Self::write`], without a copy of its code.
    #[inline(never)]
    fn write_rare(&mut self, name: &str, view: &View<'_>) {
        self.write(name, view);
    }

    /// Leaves out the members in `taken`, which would repeat a field.
    #[inline(never)]
    fn write_extra(&mut self, extra: &View<'_>, taken: &[&str]) {
        if let View::Map(extra) = extra {
            extra.members(&mut |name, view| {
                if !taken.contains(&name) {
                    self.write_rare(name, &view);
                }
            });
        }
    }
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
        for index in next..end {
            if matches!(fields.get(index), Some(passed) if passed.storage == Storage::Nullable) {
                visit(index, &View::Null);
            }
        }
        next = end + 1;
        match (fields.get(end), view) {
            (Some(field), Some(View::Str(name)))
                if context == Context::Reused && empty_name::is_absent(&field, name) => {}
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
