//! Builds a tree from any serializable value, and finds the generated types inside it. Start at
//! [`Document::capture`].
//!
//! Stable Rust cannot ask whether a `T: Serialize` has a descriptor, and serde has no call that
//! passes one. What does travel from a serializer to the value is an error. So the serializer
//! first refuses the value with a `TypeRequest` as the error's source. A generated type fills
//! that in as the error passes it ([`answer_type_request`]), and is then serialized in earnest.
//! Other serializers never fail in this way, so they pay nothing.

use alloc::string::ToString;
use core::any::type_name;
use core::cell::Cell;
use core::error::Error;
use core::fmt;

use serde::de::DeserializeSeed;
use serde::ser::{
    self, Impossible, Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer,
};

use super::read::Builder;
use super::{Data, Document, NodeId, Span, TypeInfo};
use crate::descriptor::{Descriptor, DescriptorRef};

/// The name of the newtype as which a `Lossless` reaches a serializer.
pub(crate) const LOSSLESS: &str = "Lossless";

impl Document {
    /// Adds the JSON of `value`, with its [`TypeInfo`].
    pub fn capture<T: Serialize + ?Sized>(&mut self, value: &T) -> serde_json::Result<NodeId> {
        self.add(Span::default(), value, Mode::Ask)?;
        Ok(self.close_root())
    }

    /// Adds the JSON of `value` alone.
    pub fn capture_json<T: Serialize + ?Sized>(&mut self, value: &T) -> serde_json::Result<NodeId> {
        self.add(Span::default(), value, Mode::Known)?;
        Ok(self.close_root())
    }

    fn add<T: Serialize + ?Sized>(
        &mut self,
        name: Span,
        value: &T,
        mut mode: Mode,
    ) -> serde_json::Result<()> {
        let pending = self.pending.len();
        let mut rust_type = TypeInfo::default();
        loop {
            let data = match value.serialize(Capture(self, mode, &mut rust_type)) {
                Ok(data) => data,
                Err(Refusal(Some(request))) if mode == Mode::Ask => {
                    rust_type = request.0.get();
                    let is_known = rust_type.descriptor.is_some() || rust_type.is_lossless;
                    mode = if is_known {
                        Mode::Known
                    } else {
                        Mode::AskParts
                    };
                    continue;
                }
                Err(_) => {
                    self.pending.truncate(pending);
                    Builder(self).deserialize(serde_json::to_value(value)?)?
                }
            };
            self.pending.push(super::Node {
                name,
                data,
                rust_type,
            });
            return Ok(());
        }
    }
}

/// The descriptor of `value`, if it is of a generated type.
pub(crate) fn descriptor_of<T: Serialize>(value: &T) -> Option<&'static Descriptor<'static>> {
    match value.serialize(Capture(
        &mut Document::new(),
        Mode::Ask,
        &mut TypeInfo::default(),
    )) {
        Err(Refusal(Some(request))) => request.0.get().descriptor,
        _ => None,
    }
}

/// If a serializer's error asks what type was being written, tells it.
#[cold]
#[inline]
pub(crate) fn answer_type_request(error: &dyn Error, answer: &dyn Fn() -> TypeInfo) {
    if let Some(source) = error.source()
        && let Some(request) = source.downcast_ref::<TypeRequest>()
    {
        request.0.set(answer());
    }
}

/// [`answer_type_request`] for a generated type.
#[cold]
#[inline]
pub(crate) fn answer_with_descriptor(error: &dyn Error, descriptor: &DescriptorRef<'static>) {
    answer_type_request(error, &|| TypeInfo {
        descriptor: Some(descriptor.get()),
        ..TypeInfo::default()
    });
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Refuse the value, to learn its type.
    Ask,
    /// The value is hand-written, and its parts may be generated.
    AskParts,
    /// There is no more to learn.
    Known,
}

/// An error that no user sees.
struct Refusal<T>(T);

type TypeRequest = Refusal<Cell<TypeInfo>>;
type Failure = Refusal<Option<TypeRequest>>;

/// The value is of a rare form, or its `Serialize` failed. Both are left to serde_json.
const UNSUPPORTED: Failure = Refusal(None);

impl<T> fmt::Debug for Refusal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<T> fmt::Display for Refusal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("refused")
    }
}

impl Error for TypeRequest {}

impl Error for Failure {
    #[inline]
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.0.as_ref()?)
    }
}

impl ser::Error for Failure {
    fn custom<T: fmt::Display>(_: T) -> Self {
        UNSUPPORTED
    }
}

type Captured = Result<Data, Failure>;
type Never = Impossible<Data, Failure>;

/// The serializer. In its last field it notes what the calls reveal of the type.
struct Capture<'a>(&'a mut Document, Mode, &'a mut TypeInfo);

impl<'a> Capture<'a> {
    #[inline]
    fn ask(&self) -> Result<(), Failure> {
        match self.1 {
            Mode::Ask => Err(Refusal(Some(Refusal(Cell::default())))),
            _ => Ok(()),
        }
    }

    #[inline]
    fn open(self) -> Result<Container<'a>, Failure> {
        self.ask()?;
        let Self(document, mode, _) = self;
        Ok(Container {
            first: document.pending.len(),
            document,
            mode: if mode == Mode::Known { mode } else { Mode::Ask },
            name: Span::default(),
        })
    }
}

macro_rules! integers {
    ($($method:ident($integer:ty)),*) => {$(
        #[inline]
        fn $method(self, number: $integer) -> Captured {
            Ok(self.0.store_number(number.into()))
        }
    )*};
}

macro_rules! unsupported {
    ($($method:ident($($argument:ty),*) -> $ok:ty;)*) => {$(
        #[inline]
        fn $method(self, $(_: $argument),*) -> Result<$ok, Failure> {
            Err(UNSUPPORTED)
        }
    )*};
}

impl<'a> Serializer for Capture<'a> {
    type Ok = Data;
    type Error = Failure;
    type SerializeSeq = Container<'a>;
    type SerializeMap = Container<'a>;
    type SerializeStruct = Container<'a>;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    integers! { serialize_i32(i32), serialize_i64(i64), serialize_u32(u32), serialize_u64(u64) }

    unsupported! {
        serialize_i8(i8) -> Data;
        serialize_i16(i16) -> Data;
        serialize_u8(u8) -> Data;
        serialize_u16(u16) -> Data;
        serialize_char(char) -> Data;
        serialize_bytes(&[u8]) -> Data;
        serialize_unit() -> Data;
        serialize_unit_struct(&'static str) -> Data;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&'static str, usize) -> Never;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Never;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Never;
    }

    #[inline]
    fn serialize_none(self) -> Captured {
        self.2.is_none = self.1 != Mode::Known;
        Ok(Data::Null)
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Captured {
        Ok(Data::Bool(value))
    }

    #[inline]
    fn serialize_f64(self, number: f64) -> Captured {
        Ok(self.0.store_float(number))
    }

    #[inline]
    fn serialize_f32(self, number: f32) -> Captured {
        // By way of text, as a cast would turn 0.1 into 0.10000000149011612.
        self.serialize_f64(number.to_string().parse().unwrap_or(f64::NAN))
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Captured {
        self.ask()?;
        Ok(Data::String(self.0.store(text)))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Captured {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Captured {
        if name == LOSSLESS {
            self.ask()?;
        }
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Captured {
        self.serialize_str(variant)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Captured {
        let mut object = self.open()?;
        object.serialize_field(variant, value)?;
        SerializeMap::end(object)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'a>, Failure> {
        self.open()
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Captured {
        // Serde's impls for collections pass the collection itself.
        self.2.may_reorder =
            self.1 != Mode::Known && !type_name::<I>().starts_with("&alloc::vec::Vec<");
        let mut list = self.open()?;
        for item in items {
            list.serialize_element(&item)?;
        }
        SerializeSeq::end(list)
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Container<'a>, Failure> {
        self.open()
    }

    #[inline]
    fn serialize_struct(self, name: &str, _: usize) -> Result<Container<'a>, Failure> {
        // serde_json's `RawValue` and exact numbers pose as structs.
        match name.starts_with('$') {
            true => Err(UNSUPPORTED),
            false => self.open(),
        }
    }
}

/// A list or object that is being built.
struct Container<'a> {
    document: &'a mut Document,
    /// The position of its first part among the pending nodes.
    first: usize,
    /// The mode of its parts.
    mode: Mode,
    /// The name of the next part.
    name: Span,
}

impl SerializeSeq for Container<'_> {
    type Ok = Data;
    type Error = Failure;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Failure> {
        match self.document.add(self.name, value, self.mode) {
            Ok(()) => Ok(()),
            Err(_) => Err(UNSUPPORTED),
        }
    }

    #[inline]
    fn end(self) -> Captured {
        Ok(Data::List(self.document.close(self.first)))
    }
}

impl SerializeMap for Container<'_> {
    type Ok = Data;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Failure> {
        match key.serialize(Capture(
            self.document,
            Mode::Known,
            &mut TypeInfo::default(),
        ))? {
            Data::String(name) => self.name = name,
            _ => return Err(UNSUPPORTED),
        }
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Failure> {
        self.serialize_element(value)
    }

    #[inline]
    fn end(self) -> Captured {
        Ok(self.document.close_object(self.first))
    }
}

impl SerializeStruct for Container<'_> {
    type Ok = Data;
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Failure> {
        self.name = self.document.store(name);
        self.serialize_element(value)
    }

    #[inline]
    fn skip_field(&mut self, name: &'static str) -> Result<(), Failure> {
        // A descriptor lists the fields of a generated struct.
        if self.mode != Mode::Known {
            let name = self.document.store(name);
            self.document.push(name, Data::Absent);
        }
        Ok(())
    }

    #[inline]
    fn end(self) -> Captured {
        SerializeMap::end(self)
    }
}
