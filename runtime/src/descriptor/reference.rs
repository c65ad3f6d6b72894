//! How one descriptor refers to another.

use super::{Described, Descriptor};

/// A function that returns a descriptor and does nothing else.
///
/// Generated descriptors are behind functions because even `cargo check` evaluates every `static`
/// and `const`, used or not. As statics they add 8% to the instructions of checking the types.
pub type Getter = fn() -> &'static Descriptor<'static>;

/// A reference to a [`Descriptor`], to which it dereferences.
#[derive(Clone, Copy)]
pub enum DescriptorRef<'a> {
    /// To that of a generated type.
    Getter(Getter),
    /// To any other.
    Direct(&'a Descriptor<'a>),
}

impl<'a> DescriptorRef<'a> {
    /// The descriptor, for as long as it lives.
    #[inline]
    pub fn get(self) -> &'a Descriptor<'a> {
        match self {
            Self::Getter(get) => get(),
            Self::Direct(descriptor) => descriptor,
        }
    }

    /// The [`Getter`] of any type.
    #[doc(hidden)]
    pub fn getter<T: Described>() -> &'static Descriptor<'static> {
        T::DESCRIPTOR
    }
}

impl<'a> core::ops::Deref for DescriptorRef<'a> {
    type Target = Descriptor<'a>;

    #[inline]
    fn deref(&self) -> &Descriptor<'a> {
        self.get()
    }
}

impl core::fmt::Debug for DescriptorRef<'_> {
    #[inline]
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.get().fmt(f)
    }
}
