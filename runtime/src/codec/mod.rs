//! The drivers behind `Deserialize`, `Serialize`, `PartialEq` and `Debug` of every generated type.

mod compare;
mod debug;
mod decode;
mod encode;
mod path;
mod scalar;
mod union;

pub use self::compare::equal;
pub use self::debug::debug;
pub use self::decode::decode;
pub use self::encode::encode;
pub use self::union::choose_variant;
use crate::descriptor::{Descriptor, Origin};

/// Whose habits hold for a value.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// The value is all that is being read or written.
    Top,
    /// Inside a built-in type, where Go's habits hold.
    BuiltIn,
    /// Anywhere inside an imported type, where a value must come back as it was.
    Imported,
}

impl Context {
    /// The context of the parts of a value of this type.
    #[inline]
    fn inside(self, descriptor: &Descriptor<'_>) -> Self {
        if self == Self::Imported || descriptor.origin != Origin::Kubernetes {
            Self::Imported
        } else {
            Self::BuiltIn
        }
    }
}
