//! The types whose form on the wire is not what the spec says, and their descriptors.

pub(crate) mod bytes;
mod number;
mod patch;
pub(crate) mod time;
pub(crate) mod timestamp;

use serde::Serializer;

pub use self::bytes::ByteString;
pub use self::number::Number;
pub use self::patch::Patch;
pub use self::time::{MicroTime, Time};
use crate::codec::{Sink, encode_erased};
use crate::descriptor::{Body, Described, Descriptor, DescriptorRef, Shape};
use crate::value::FieldValue;
use crate::view::View;
use crate::{IntOrString, Quantity};

macro_rules! describe {
    ($($rust:ident as $shape:ident, $name:literal, $description:literal;)*) => {$(
        impl Described for $rust {
            const DESCRIPTOR: &'static DescriptorRef<'static> = &DescriptorRef::Direct(&Descriptor {
                name: $name,
                description: $description,
                rust_name: stringify!($rust),
                body: Body::Plain(Shape::$shape),
                ..Descriptor::BLANK
            });
        }

        crate::json_schema_impl!($rust);
    )*};
}

describe! {
    ByteString as Bytes, "ByteString", "Bytes, as base64 text.";
    IntOrString as IntOrString, "io.k8s.apimachinery.pkg.util.intstr.IntOrString",
        "An integer or a string.";
    MicroTime as MicroTime, "io.k8s.apimachinery.pkg.apis.meta.v1.MicroTime",
        "An RFC 3339 time, in microseconds.";
    Number as Number, "Number", "";
    Patch as Object, "io.k8s.apimachinery.pkg.apis.meta.v1.Patch", "The body of a PATCH request.";
    Quantity as Quantity, "io.k8s.apimachinery.pkg.api.resource.Quantity",
        "An amount, such as 2, 500m or 1Gi.";
    Time as Time, "io.k8s.apimachinery.pkg.apis.meta.v1.Time", "An RFC 3339 time, in seconds.";
}

macro_rules! encode {
    ($($rust:ident: |$value:ident, $out:ident| $body:expr;)*) => {$(
        impl FieldValue for $rust {
            #[inline]
            fn encode<S: Serializer>(&self, $out: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $body
            }
        }

        crate::serde_impls!($rust);
    )*};
}

encode! {
    ByteString: |value, out| out.serialize_str(&bytes::print(value));
    IntOrString: |value, out| match value {
        IntOrString::Int(number) => out.serialize_i32(*number),
        IntOrString::String(text) => out.serialize_str(text),
    };
    MicroTime: |value, out| out.serialize_newtype_struct("MicroTime", &timestamp::format(value.0, 6));
    Quantity: |value, out| out.serialize_newtype_struct("Quantity", &value.0);
    Time: |value, out| out.serialize_newtype_struct("Time", &timestamp::format(value.0, 0));
}

/// A whole number is written without a fraction.
impl FieldValue for Number {
    fn encode<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        encode_erased(self, out)
    }

    #[inline]
    fn send(&self, index: usize, sink: &mut dyn Sink) {
        let float = View::Float(self.as_f64());
        sink.leaf(index, self.as_whole().map_or(float, View::Int));
    }
}

crate::serde_impls!(Number);
