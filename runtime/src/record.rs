//! How a generated struct hands its fields to the runtime. Start at [`Record`].
//!
//! A struct returns references to its fields as a tuple, and has no other code for each field.
//! `==`, encoding and merging are generic over that tuple, so the compiler checks them once and
//! still makes code as fast as a derive's. Decoding and `Debug` go through trait objects
//! instead: see `slot` and `view`.

use alloc::boxed::Box;

use crate::codec::Sink;
use crate::descriptor::{Described, DescriptorRef, Getter};
use crate::merge::MergeRules;
use crate::slot::{Intent, ViewMut};
use crate::value::FieldValue;
use crate::view::View;

/// A generated struct.
pub trait Record: Default + PartialEq + 'static {
    /// What [`Described::DESCRIPTOR`] leads to.
    #[doc(hidden)]
    const GET_DESCRIPTOR: Getter;

    /// The indices of the fields whose `None` is written as `null`.
    #[doc(hidden)]
    const NULLABLE_FIELDS: &'static [usize] = &[];

    /// Whether `codec::erased` writes it: an imported struct, or any with `null`s or unknown members.
    #[doc(hidden)]
    const IS_ERASED: bool = false;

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
    const IS_ERASED: bool = T::IS_ERASED;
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

/// The most members in one tuple. A struct with more fields joins its tuples with [`Both`].
pub const TUPLE_SIZE: usize = 6;

/// References to a run of fields.
pub trait FieldRefs<'a> {
    /// The number of fields.
    const COUNT: usize;

    /// How many are not `None`.
    fn present(self) -> usize;

    /// The value of the field at this index.
    fn view(self, index: usize) -> View<'a>;

    /// Whether each field equals that of `other`.
    fn equal(self, other: Self) -> bool;

    /// Visits each field, numbering them from `first`.
    fn each<V: FieldVisitor>(self, first: usize, visitor: &mut V) -> Result<(), V::Error>;

    /// Hands each field to `sink`, numbering them from `first`.
    fn send(self, first: usize, sink: &mut dyn Sink);
}

/// Mutable references to a run of fields.
pub trait FieldMuts<'a> {
    /// The number of fields.
    const COUNT: usize;

    /// The value of the field at this index.
    fn view_mut(self, index: usize, intent: Intent) -> ViewMut<'a>;

    /// Visits each field together with that of `new`, numbering them from `first`.
    fn zip<V: PairVisitor>(self, new: Self, first: usize, visitor: &mut V);
}

/// What [`FieldRefs::each`] calls. A closure cannot be generic over the field's type.
pub trait FieldVisitor {
    /// Ends the visit.
    type Error;

    /// Visits the field at this index.
    fn visit<T: FieldValue>(&mut self, index: usize, field: &T) -> Result<(), Self::Error>;
}

/// What [`FieldMuts::zip`] calls.
pub trait PairVisitor {
    /// Visits the field at this index in both structs.
    fn visit<T: FieldValue>(&mut self, index: usize, current: &mut T, new: &mut T);
}

/// Two runs of fields, one after the other.
pub struct Both<A, B>(pub A, pub B);

impl<'a, A: FieldRefs<'a>, B: FieldRefs<'a>> FieldRefs<'a> for Both<A, B> {
    const COUNT: usize = A::COUNT + B::COUNT;

    #[inline(always)]
    fn present(self) -> usize {
        self.0.present() + self.1.present()
    }

    #[inline(always)]
    fn view(self, index: usize) -> View<'a> {
        match index < A::COUNT {
            true => self.0.view(index),
            false => self.1.view(index - A::COUNT),
        }
    }

    #[inline(always)]
    fn equal(self, other: Self) -> bool {
        self.0.equal(other.0) && self.1.equal(other.1)
    }

    #[inline(always)]
    fn each<V: FieldVisitor>(self, first: usize, visitor: &mut V) -> Result<(), V::Error> {
        self.0.each(first, visitor)?;
        self.1.each(first + A::COUNT, visitor)
    }

    #[inline(always)]
    fn send(self, first: usize, sink: &mut dyn Sink) {
        self.0.send(first, sink);
        self.1.send(first + A::COUNT, sink);
    }
}

impl<'a, A: FieldMuts<'a>, B: FieldMuts<'a>> FieldMuts<'a> for Both<A, B> {
    const COUNT: usize = A::COUNT + B::COUNT;

    #[inline(always)]
    fn view_mut(self, index: usize, intent: Intent) -> ViewMut<'a> {
        match index < A::COUNT {
            true => self.0.view_mut(index, intent),
            false => self.1.view_mut(index - A::COUNT, intent),
        }
    }

    #[inline(always)]
    fn zip<V: PairVisitor>(self, new: Self, first: usize, visitor: &mut V) {
        self.0.zip(new.0, first, visitor);
        self.1.zip(new.1, first + A::COUNT, visitor);
    }
}

macro_rules! tuples {
    ($($count:literal ($($member:ident $at:tt),*))*) => {$(
        #[allow(unused)]
        impl<'a, $($member: FieldValue),*> FieldRefs<'a> for ($(&'a $member,)*) {
            const COUNT: usize = $count;

            #[inline(always)]
            fn present(self) -> usize {
                $count $(- $member::is_none(self.$at) as usize)*
            }

            #[inline(always)]
            fn view(self, index: usize) -> View<'a> {
                match index {
                    $($at => $member::view(self.$at),)*
                    _ => View::Absent,
                }
            }

            #[inline(always)]
            fn equal(self, other: Self) -> bool {
                true $(&& $member::equals(self.$at, other.$at))*
            }

            #[inline(always)]
            fn each<V: FieldVisitor>(self, first: usize, visitor: &mut V) -> Result<(), V::Error> {
                $(visitor.visit(first + $at, self.$at)?;)*
                Ok(())
            }

            #[inline(always)]
            fn send(self, first: usize, sink: &mut dyn Sink) {
                $($member::send_field(self.$at, first + $at, sink);)*
            }
        }

        #[allow(unused)]
        impl<'a, $($member: FieldValue),*> FieldMuts<'a> for ($(&'a mut $member,)*) {
            const COUNT: usize = $count;

            #[inline(always)]
            fn view_mut(self, index: usize, intent: Intent) -> ViewMut<'a> {
                match index {
                    $($at => $member::view_mut(self.$at, intent),)*
                    _ => ViewMut::Null,
                }
            }

            #[inline(always)]
            fn zip<V: PairVisitor>(self, new: Self, first: usize, visitor: &mut V) {
                $(visitor.visit(first + $at, self.$at, new.$at);)*
            }
        }
    )*};
}

tuples! {
    0 ()
    1 (A 0)
    2 (A 0, B 1)
    3 (A 0, B 1, C 2)
    4 (A 0, B 1, C 2, D 3)
    5 (A 0, B 1, C 2, D 3, E 4)
    6 (A 0, B 1, C 2, D 3, E 4, F 5)
}
