//! Writes an imported type, and all inside it, to any serde serializer. Start at [`encode_erased`].
//!
//! A CRD can have hundreds of structs. Each only hands its fields to a [`Sink`], so a program holds
//! one copy of this code per serializer. That halves its release build, and is a tenth slower than
//! [`encode`](super::encode). Times keep their fractions here, as a server stores them as they come.

use core::convert::Infallible;

use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use super::Json;
use crate::descriptor::{Descriptor, Getter};
use crate::value::FieldValue;
use crate::view::View;
use crate::wire::time;

/// A reference to a struct, a list or a map. The vtable of the value itself would hold the code that
/// drops it, which a release build then compiles again in every codegen unit.
pub trait Contents {
    /// Hands each part to `sink`, in order.
    fn send_contents(&self, sink: &mut dyn Sink);
}

/// What the encoder needs to know of a struct.
pub struct StructFacts {
    pub descriptor: Getter,
    /// The indices of the fields whose `None` is written as `null`.
    pub nulls: &'static [usize],
}

/// Takes values. The `index` is that of a struct's field, or else `NO_FIELD`.
pub trait Sink {
    /// The name of a map's member, whose value follows.
    fn key(&mut self, name: &str);
    /// A string.
    fn text(&mut self, index: usize, text: &str);
    /// A struct.
    fn record(&mut self, index: usize, fields: &dyn Contents, facts: &'static StructFacts);
    /// A list.
    fn list(&mut self, index: usize, items: &dyn Contents, count: usize);
    /// A map.
    fn map(&mut self, index: usize, members: &dyn Contents, count: usize);
    /// Any other value.
    fn leaf(&mut self, index: usize, leaf: View<'_>);
}

/// The index of a list's item or a map's member. It is past that of any field.
pub(crate) const NO_FIELD: usize = usize::MAX;

/// Writes a value through [`FieldValue::send`].
#[inline(always)]
pub fn encode_erased<T: FieldValue, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
    write_root(&|sink| send_root(value, sink), out)
}

/// Out of line, so that it can be [precompiled](crate::private::precompile).
#[inline(never)]
pub(crate) fn send_root<T: FieldValue>(value: &T, sink: &mut dyn Sink) {
    value.send(NO_FIELD, sink);
}

fn write_root<S: Serializer>(send: &dyn Fn(&mut dyn Sink), out: S) -> Result<S::Ok, S::Error> {
    let root = Root {
        serializer: Some(out),
        output: None,
    };
    let output = fill(root, send)?.output;
    output.ok_or_else(|| Error::custom("a value wrote nothing"))
}

struct Leaf<'a>(View<'a>);

impl Serialize for Leaf<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            View::Bool(value) => out.serialize_bool(value),
            View::Int(number) => out.serialize_i64(number),
            View::BigInt(number) => out.serialize_u64(number),
            View::Float(number) => out.serialize_f64(number),
            View::Str(text) => out.serialize_str(text),
            View::Bytes(value) => value.encode(out),
            View::Time(value) => {
                out.serialize_newtype_struct("Time", &time::format_exactly(value.0))
            }
            View::MicroTime(value) => value.encode(out),
            View::Quantity(value) => value.encode(out),
            View::IntOrString(value) => value.encode(out),
            View::Json(value) => Json(value).serialize(out),
            View::Absent | View::Null => out.serialize_none(),
            View::List(_) | View::Map(_) | View::Record(_) => Err(Error::custom("not a leaf")),
        }
    }
}

struct ErasedRecord<'a>(&'a dyn Contents, &'static StructFacts);

impl Serialize for ErasedRecord<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(fields, StructFacts { descriptor, nulls }) = *self;
        let descriptor = descriptor();
        if descriptor.extra.is_some() || !nulls.is_empty() {
            return write_members(out, None, descriptor, nulls, fields);
        }
        // Binary formats need the length in advance, which takes a pass of its own.
        let mut count = None;
        if !out.is_human_readable() {
            let Ok(Count(present)) = fill(Count(0), |sink| fields.send_contents(sink));
            count = Some(present + 2 * usize::from(descriptor.type_meta.is_some()));
        }
        let (out, names) = (open(out, count, descriptor)?, descriptor.wire_names);
        let writer = Fields { out, names };
        fill(writer, |sink| fields.send_contents(sink))?.out.end()
    }
}

struct ErasedList<'a>(&'a dyn Contents, usize);

impl Serialize for ErasedList<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let items = Items(out.serialize_seq(Some(self.1))?);
        fill(items, |sink| self.0.send_contents(sink))?.0.end()
    }
}

struct ErasedMap<'a>(&'a dyn Contents, usize);

impl Serialize for ErasedMap<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        write_members(out, Some(self.1), &Descriptor::BLANK, &[], self.0)
    }
}

#[inline(always)]
fn fill<T: Target>(target: T, send: impl FnOnce(&mut dyn Sink)) -> Result<T, T::Error> {
    let mut writer = Writer {
        target,
        result: Ok(()),
    };
    send(&mut writer);
    writer.result.map(|()| writer.target)
}

/// A struct is written as a map, because a serde struct needs its length in advance.
#[inline(always)]
fn open<S: Serializer>(
    out: S,
    count: Option<usize>,
    descriptor: &Descriptor<'_>,
) -> Result<S::SerializeMap, S::Error> {
    let mut out = out.serialize_map(count)?;
    if let Some(meta) = &descriptor.type_meta {
        out.serialize_entry("apiVersion", meta.api_version)?;
        out.serialize_entry("kind", meta.kind)?;
    }
    Ok(out)
}

#[inline(never)]
fn write_members<S: Serializer>(
    out: S,
    count: Option<usize>,
    descriptor: &'static Descriptor<'static>,
    nulls: &'static [usize],
    parts: &dyn Contents,
) -> Result<S::Ok, S::Error> {
    let members = Members {
        out: open(out, count, descriptor)?,
        descriptor,
        nulls,
        is_skipped: false,
    };
    let mut members = fill(members, |sink| parts.send_contents(sink))?;
    members.write_nulls_before(NO_FIELD)?;
    members.out.end()
}

/// Passes values on to a target, until the first error.
struct Writer<T: Target> {
    target: T,
    result: Result<(), T::Error>,
}

impl<T: Target> Writer<T> {
    #[inline(always)]
    fn attempt(&mut self, write: impl FnOnce(&mut T) -> Result<(), T::Error>) {
        if self.result.is_ok()
            && let Err(error) = write(&mut self.target)
        {
            self.result = Err(error);
        }
    }
}

impl<T: Target> Sink for Writer<T> {
    fn key(&mut self, name: &str) {
        self.attempt(|target| target.key(name));
    }

    fn text(&mut self, index: usize, text: &str) {
        self.attempt(|target| target.value(index, text));
    }

    fn record(&mut self, index: usize, fields: &dyn Contents, facts: &'static StructFacts) {
        self.attempt(|target| target.value(index, &ErasedRecord(fields, facts)));
    }

    fn list(&mut self, index: usize, items: &dyn Contents, count: usize) {
        self.attempt(|target| target.value(index, &ErasedList(items, count)));
    }

    fn map(&mut self, index: usize, members: &dyn Contents, count: usize) {
        match self.target.holds_unknown_members(index) {
            true => members.send_contents(self),
            false => self.attempt(|target| target.value(index, &ErasedMap(members, count))),
        }
    }

    fn leaf(&mut self, index: usize, leaf: View<'_>) {
        self.attempt(|target| target.value(index, &Leaf(leaf)));
    }
}

/// One of serde's writers.
trait Target {
    type Error;

    fn value<V: Serialize + ?Sized>(&mut self, index: usize, value: &V) -> Result<(), Self::Error>;

    fn key(&mut self, _name: &str) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Whether this field is the map whose members are written beside the other fields.
    fn holds_unknown_members(&self, _index: usize) -> bool {
        false
    }
}

/// Takes the one outermost value.
struct Root<S: Serializer> {
    serializer: Option<S>,
    output: Option<S::Ok>,
}

impl<S: Serializer> Target for Root<S> {
    type Error = S::Error;

    fn value<V: Serialize + ?Sized>(&mut self, _: usize, value: &V) -> Result<(), S::Error> {
        if let Some(out) = self.serializer.take() {
            self.output = Some(value.serialize(out)?);
        }
        Ok(())
    }
}

/// The fields of a struct that has no `null`s and no unknown members.
struct Fields<S> {
    out: S,
    names: &'static [&'static str],
}

impl<S: SerializeMap> Target for Fields<S> {
    type Error = S::Error;

    #[inline(always)]
    fn value<V: Serialize + ?Sized>(&mut self, index: usize, value: &V) -> Result<(), S::Error> {
        let Some(name) = self.names.get(index) else {
            return Ok(());
        };
        // `serialize_entry` is not inlined, which slows encoding by 4%.
        self.out.serialize_key(*name)?;
        self.out.serialize_value(value)
    }
}

struct Count(usize);

impl Target for Count {
    type Error = Infallible;

    fn value<V: Serialize + ?Sized>(&mut self, _: usize, _: &V) -> Result<(), Infallible> {
        self.0 += 1;
        Ok(())
    }
}

struct Items<S>(S);

impl<S: SerializeSeq> Target for Items<S> {
    type Error = S::Error;

    #[inline(always)]
    fn value<V: Serialize + ?Sized>(&mut self, _: usize, value: &V) -> Result<(), S::Error> {
        self.0.serialize_element(value)
    }
}

/// The fields of an open struct, if any, and then the members of a map.
struct Members<S> {
    out: S,
    descriptor: &'static Descriptor<'static>,
    /// The fields still to come that are `null` unless they are sent.
    nulls: &'static [usize],
    /// Whether the last key would repeat a field's name.
    is_skipped: bool,
}

impl<S: SerializeMap> Members<S> {
    /// Writes `null` for the fields that were passed over on the way to `index`, or to the end.
    fn write_nulls_before(&mut self, index: usize) -> Result<(), S::Error> {
        while let [null, ref later @ ..] = *self.nulls
            && null <= index
        {
            self.nulls = later;
            if null < index
                && let Some(name) = self.descriptor.wire_names.get(null)
            {
                self.out.serialize_entry(name, &None::<()>)?;
            }
        }
        Ok(())
    }
}

impl<S: SerializeMap> Target for Members<S> {
    type Error = S::Error;

    fn value<V: Serialize + ?Sized>(&mut self, index: usize, value: &V) -> Result<(), S::Error> {
        if let Some(name) = self.descriptor.wire_names.get(index) {
            self.write_nulls_before(index)?;
            self.out.serialize_key(*name)?;
        } else if self.is_skipped {
            return Ok(());
        }
        self.out.serialize_value(value)
    }

    fn key(&mut self, name: &str) -> Result<(), S::Error> {
        self.write_nulls_before(NO_FIELD)?;
        self.is_skipped = self.descriptor.wire_names.contains(&name);
        match self.is_skipped {
            true => Ok(()),
            false => self.out.serialize_key(name),
        }
    }

    fn holds_unknown_members(&self, index: usize) -> bool {
        index == self.descriptor.fields.len()
    }
}
