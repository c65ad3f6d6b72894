//! How one descriptor leads to another.
//!
//! A generated descriptor is a literal that a function returns. Were it a `static`, even
//! `cargo check` would evaluate it, for every type, used or not.

use super::{Described, Descriptor};

/// A function that returns a descriptor and does nothing else.
pub type Getter = fn() -> &'static Descriptor<'static>;

/// The way to a [`Descriptor`], to which it dereferences.
#[derive(Clone, Copy)]
pub enum Link<'a> {
    /// That of a generated type.
    Getter(Getter),
    /// Any other.
    Direct(&'a Descriptor<'a>),
}

impl<'a> Link<'a> {
    /// The descriptor, for as long as it lives.
    #[inline]
    pub fn get(self) -> &'a Descriptor<'a> {
        match self {
            Self::Getter(get) => get(),
            Self::Direct(descriptor) => descriptor,
        }
    }

    /// The [`Getter`] of any type.
    pub fn getter<T: Described>() -> &'static Descriptor<'static> {
        T::DESCRIPTOR
    }
}

impl<'a> core::ops::Deref for Link<'a> {
    type Target = Descriptor<'a>;

    #[inline]
    fn deref(&self) -> &Descriptor<'a> {
        self.get()
    }
}

impl core::fmt::Debug for Link<'_> {
    #[inline]
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.get().fmt(f)
    }
}
