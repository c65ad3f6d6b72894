//! How a generated struct hands its fields to the runtime. Start at [`Record`].
//!
//! A struct returns references to its fields as a tuple, and has no other code for each field.
//! `==`, encoding and merging are generic over that tuple, so the compiler checks them once and
//! still makes code as fast as a derive's. Decoding and `Debug` go through [`Slot`] instead.

use alloc::boxed::Box;

use crate::descriptor::{Described, DescriptorRef, Getter};
use crate::merge::{MergeRules, Parent, Position};
use crate::slot::{Slot, View, ViewMut};
use crate::value::FieldValue;

/// A generated struct.
pub trait Record: Default + PartialEq + 'static {
    /// What [`Described::DESCRIPTOR`] leads to.
    #[doc(hidden)]
    const GET_DESCRIPTOR: Getter;

    /// The indices of the fields whose `None` is written as `null`.
    #[doc(hidden)]
    const NULLABLE_FIELDS: &'static [usize] = &[];

    /// Whether a map of unknown members follows the descriptor's fields.
    #[doc(hidden)]
    const KEEPS_UNKNOWN: bool = false;

    /// How the lists and maps of a built-in struct merge.
    #[doc(hidden)]
    const MERGE_RULES: MergeRules = &[];

    /// The fields, in the order of the descriptor.
    #[doc(hidden)]
    fn fields(&self) -> impl FieldRefs<'_>;

    /// The same, to write.
    #[doc(hidden)]
    fn fields_mut(&mut self) -> impl FieldMuts<'_>;
}

impl<T: Record> Record for Box<T> {
    const GET_DESCRIPTOR: Getter = T::GET_DESCRIPTOR;
    const NULLABLE_FIELDS: &'static [usize] = T::NULLABLE_FIELDS;
    const KEEPS_UNKNOWN: bool = T::KEEPS_UNKNOWN;
    const MERGE_RULES: MergeRules = T::MERGE_RULES;

    #[inline(always)]
    fn fields(&self) -> impl FieldRefs<'_> {
        T::fields(self)
    }

    #[inline(always)]
    fn fields_mut(&mut self) -> impl FieldMuts<'_> {
        T::fields_mut(self)
    }
}

impl<T: Record> Described for T {
    const DESCRIPTOR: &'static DescriptorRef<'static> = &DescriptorRef::Getter(T::GET_DESCRIPTOR);
}

/// The most members in one tuple. A struct with more fields nests its tuples.
pub const TUPLE_SIZE: usize = 6;

/// A reference to one field, or a tuple of these.
pub trait FieldRefs<'a>: Copy {
    /// The number of fields at all levels of the tuple.
    const COUNT: usize;

    /// The field at this index.
    fn get(self, index: usize) -> Option<&'a dyn Slot>;

    /// The value of the field at this index.
    fn view(self, index: usize) -> View<'a>;

    /// Whether each field equals that of `other`.
    fn equal(self, other: Self) -> bool;

    /// Visits each field, numbering them from `first`.
    fn each<V: FieldVisitor>(self, first: usize, visitor: &mut V) -> Result<(), V::Error>;
}

/// A mutable reference to one field, or a tuple of these.
pub trait FieldMuts<'a> {
    /// The number of fields at all levels of the tuple.
    const COUNT: usize;

    /// The field at this index.
    fn get(self, index: usize) -> Option<&'a mut dyn Slot>;

    /// The value of the field at this index.
    fn view(self, index: usize) -> Option<ViewMut<'a>>;

    /// Merges each field of `new` into this one's, numbering them from `first`.
    fn merge(self, new: Self, parent: &Parent, first: usize);
}

/// What [`FieldRefs::each`] calls. A closure cannot be generic over the field's type.
pub trait FieldVisitor {
    /// Ends the visit.
    type Error;

    /// Visits the field at this index.
    fn visit<T: FieldValue>(&mut self, index: usize, field: &T) -> Result<(), Self::Error>;
}

impl<'a, T: FieldValue> FieldRefs<'a> for &'a T {
    const COUNT: usize = 1;

    #[inline(always)]
    fn get(self, _: usize) -> Option<&'a dyn Slot> {
        Some(self)
    }

    #[inline(always)]
    fn view(self, _: usize) -> View<'a> {
        Slot::view(self)
    }

    #[inline(always)]
    fn equal(self, other: Self) -> bool {
        self.equals(other)
    }

    #[inline(always)]
    fn each<V: FieldVisitor>(self, index: usize, visitor: &mut V) -> Result<(), V::Error> {
        visitor.visit(index, self)
    }
}

impl<'a, T: FieldValue> FieldMuts<'a> for &'a mut T {
    const COUNT: usize = 1;

    #[inline(always)]
    fn get(self, _: usize) -> Option<&'a mut dyn Slot> {
        Some(self)
    }

    #[inline(always)]
    fn view(self, _: usize) -> Option<ViewMut<'a>> {
        Some(self.view_mut())
    }

    #[inline(always)]
    fn merge(self, new: Self, parent: &Parent, index: usize) {
        FieldValue::merge(self, new, Position { parent, index });
    }
}

macro_rules! tuples {
    ($(($($member:ident $at:tt),*))*) => {$(
        #[allow(unused)]
        impl<'a, $($member: FieldRefs<'a>),*> FieldRefs<'a> for ($($member,)*) {
            const COUNT: usize = 0 $(+ $member::COUNT)*;

            #[inline(always)]
            fn get(self, mut index: usize) -> Option<&'a dyn Slot> {
                $(if index < $member::COUNT { return $member::get(self.$at, index); }
                index -= $member::COUNT;)*
                None
            }

            #[inline(always)]
            fn view(self, mut index: usize) -> View<'a> {
                $(if index < $member::COUNT { return $member::view(self.$at, index); }
                index -= $member::COUNT;)*
                View::Absent
            }

            #[inline(always)]
            fn equal(self, other: Self) -> bool {
                true $(&& $member::equal(self.$at, other.$at))*
            }

            #[inline(always)]
            fn each<V: FieldVisitor>(self, mut first: usize, visitor: &mut V) -> Result<(), V::Error> {
                $($member::each(self.$at, first, visitor)?;
                first += $member::COUNT;)*
                Ok(())
            }
        }

        #[allow(unused)]
        impl<'a, $($member: FieldMuts<'a>),*> FieldMuts<'a> for ($($member,)*) {
            const COUNT: usize = 0 $(+ $member::COUNT)*;

            #[inline(always)]
            fn get(self, mut index: usize) -> Option<&'a mut dyn Slot> {
                $(if index < $member::COUNT { return $member::get(self.$at, index); }
                index -= $member::COUNT;)*
                None
            }

            #[inline(always)]
            fn view(self, mut index: usize) -> Option<ViewMut<'a>> {
                $(if index < $member::COUNT { return $member::view(self.$at, index); }
                index -= $member::COUNT;)*
                None
            }

            #[inline(always)]
            fn merge(self, new: Self, parent: &Parent, mut first: usize) {
                $($member::merge(self.$at, new.$at, parent, first);
                first += $member::COUNT;)*
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
