//! The types whose form on the wire is not what the spec says, and their descriptors.

pub(crate) mod bytes;
mod number;
mod patch;
pub(crate) mod time;
pub(crate) mod timestamp;

pub use self::bytes::ByteString;
pub use self::number::Number;
pub use self::patch::Patch;
pub use self::time::{MicroTime, Time};
use crate::descriptor::{Body, Described, Descriptor, DescriptorRef, Shape};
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

crate::serde_impls!(ByteString);
crate::serde_impls!(IntOrString);
crate::serde_impls!(MicroTime);
crate::serde_impls!(Number);
crate::serde_impls!(Quantity);
crate::serde_impls!(Time);
