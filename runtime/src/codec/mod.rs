//! The drivers behind `Deserialize`, `Serialize`, `PartialEq` and `Debug` of every generated type.

mod compare;
mod debug;
mod decode;
mod empty_name;
mod encode;
mod free;
mod members;
mod path;
mod reword;
mod scalar;
mod union;

pub use self::compare::equal;
pub use self::debug::debug;
pub use self::decode::decode;
pub use self::encode::encode;
pub use self::reword::inside_list_item;
pub(crate) use self::scalar::whole;
pub use self::union::choose_variant;
use crate::descriptor::{Descriptor, Origin};

/// Whose habits hold for a value.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// The value is all that is being read or written.
    Top,
    /// Inside a built-in type, where Go's habits hold.
    BuiltIn,
    /// Inside an imported type, where a value must come back as it was.
    Imported,
    /// Inside a built-in type that an imported one holds, where it must too.
    Reused,
}

impl Context {
    /// The context of the parts of a value of this type.
    #[inline]
    fn inside(self, descriptor: &Descriptor<'_>) -> Self {
        match (descriptor.origin, self) {
            (Origin::Kubernetes, Self::Top | Self::BuiltIn) => Self::BuiltIn,
            (Origin::Kubernetes, Self::Imported | Self::Reused) => Self::Reused,
            (Origin::Crd | Origin::OpenApi, _) => Self::Imported,
        }
    }

    #[inline]
    fn is_exact(self) -> bool {
        matches!(self, Self::Imported | Self::Reused)
    }
}
