//! A generated value to write, with its type erased.
//!
//! Decoding is written once over [`ViewMut`], so a program holds one copy of it however many types
//! it uses. Each method of these traits is still compiled for every type, so they are few.
//!
//! The methods are `#[inline]`, which puts them all in the codegen unit of `private::as_slot`. If they
//! were spread over many units, each unit would compile its own copy of the code that drops the types.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use serde_json::Value;

use crate::codec::Path;
use crate::descriptor::Descriptor;
use crate::record::{FieldMuts, Record};
use crate::value::FieldValue;
use crate::{ByteString, IntOrString, MicroTime, Number, Quantity, Time};

/// A Rust value that the runtime can write.
pub trait Slot: 'static {
    /// The value, to write.
    fn view_mut(&mut self, intent: Intent) -> ViewMut<'_>;
}

/// What is to be written, which matters only to an `Option`.
#[derive(Clone, Copy)]
pub enum Intent {
    /// A `None` first becomes `Some` of the default.
    Value,
    /// The innermost `Option` becomes `None`.
    Null,
}

/// A value to write.
pub enum ViewMut<'a> {
    /// What an `Option` gives for [`Intent::Null`].
    Null,
    Bool(&'a mut bool),
    Int32(&'a mut i32),
    Int64(&'a mut i64),
    UInt64(&'a mut u64),
    Float(&'a mut f64),
    Number(&'a mut Number),
    String(&'a mut String),
    Enum(&'a mut dyn Enum),
    Bytes(&'a mut ByteString),
    Time(&'a mut Time),
    MicroTime(&'a mut MicroTime),
    Quantity(&'a mut Quantity),
    IntOrString(&'a mut IntOrString),
    Json(&'a mut Value),
    /// A type such as `RawExtension`, and its name.
    JsonNewtype(&'static str, &'a mut Value),
    List(&'a mut dyn ListMut),
    Map(&'a mut dyn MapMut),
    Record(&'a mut dyn RecordMut, &'static Descriptor<'static>),
    Union(&'a mut dyn Union),
}

/// Any [`Record`].
pub trait RecordMut {
    /// The field at this index. The map of unknown members, if there is one, comes last.
    fn field_mut(&mut self, index: usize, intent: Intent) -> ViewMut<'_>;
}

/// A `Vec` of slots.
pub trait ListMut {
    /// Appends a default item, and gives that.
    fn push_default(&mut self) -> Option<&mut dyn Slot>;

    /// Removes every item, and makes room for this many. Gives the list if it is one of strings.
    fn reset(&mut self, capacity: usize) -> Option<&mut Vec<String>>;
}

/// A `BTreeMap` from names to slots.
pub trait MapMut {
    /// Gives `fill` the name and a default value, and inserts that if `fill` returns `true`.
    fn insert_with(&mut self, name: String, fill: &mut dyn FnMut(&str, &mut dyn Slot) -> bool);
}

/// A generated enum of strings.
pub trait Enum {
    /// Becomes the variant for this value.
    fn set(&mut self, value: &str);
}

/// A generated enum whose variants hold values of different shapes.
pub trait Union {
    /// As [`Described::DESCRIPTOR`](crate::Described::DESCRIPTOR).
    fn descriptor(&self) -> &'static Descriptor<'static>;

    /// Becomes the default of the descriptor's variant at `index`, and returns that.
    fn select(&mut self, index: usize) -> Option<&mut dyn Slot>;

    /// The index of the present variant, and its value.
    fn selected(&mut self) -> (usize, &mut dyn Slot);

    /// For a union whose variants can only be told apart by looking at the whole value: the
    /// function that does so.
    fn chooser(&self) -> Option<Chooser> {
        None
    }
}

/// Stores a value in the variant that suits it.
pub type Chooser = fn(&mut dyn Union, &Value, &Path<'_>) -> serde_json::Result<()>;

impl<T: Record> Slot for T {
    #[inline]
    fn view_mut(&mut self, _: Intent) -> ViewMut<'_> {
        ViewMut::Record(self, T::GET_DESCRIPTOR())
    }
}

impl<T: Record> RecordMut for T {
    #[inline]
    fn field_mut(&mut self, index: usize, intent: Intent) -> ViewMut<'_> {
        self.fields_mut().view_mut(index, intent)
    }
}

impl<T: FieldValue> Slot for Option<T> {
    #[inline]
    fn view_mut(&mut self, intent: Intent) -> ViewMut<'_> {
        let clears = const { !T::IS_OPTION } && matches!(intent, Intent::Null);
        // One assignment, as each brings its own copy of the code that drops the old value.
        if let (true, _) | (_, None) = (clears, &*self) {
            *self = if clears { None } else { Some(T::default()) };
        }
        match self {
            Some(value) => value.view_mut(intent),
            None => ViewMut::Null,
        }
    }
}

impl<T: FieldValue> Slot for Vec<T> {
    #[inline]
    fn view_mut(&mut self, _: Intent) -> ViewMut<'_> {
        ViewMut::List(self)
    }
}

impl<T: FieldValue> ListMut for Vec<T> {
    #[inline]
    fn push_default(&mut self) -> Option<&mut dyn Slot> {
        // Most lists of big objects hold one, and `push` would make room for four.
        if const { size_of::<T>() > 256 } && self.capacity() == 0 {
            self.reset(1);
        }
        self.push(T::default());
        match self.as_mut_slice() {
            [.., last] => Some(last),
            [] => None,
        }
    }

    #[inline]
    fn reset(&mut self, capacity: usize) -> Option<&mut Vec<String>> {
        *self = Vec::with_capacity(capacity);
        T::as_strings(self)
    }
}

impl<T: FieldValue> Slot for BTreeMap<String, T> {
    #[inline]
    fn view_mut(&mut self, _: Intent) -> ViewMut<'_> {
        ViewMut::Map(self)
    }
}

impl<T: FieldValue> MapMut for BTreeMap<String, T> {
    #[inline]
    fn insert_with(&mut self, name: String, fill: &mut dyn FnMut(&str, &mut dyn Slot) -> bool) {
        let mut value = T::default();
        if fill(&name, &mut value) {
            self.insert(name, value);
        }
    }
}

macro_rules! leaves {
    ($($leaf:ty as $variant:ident),*) => {$(
        impl Slot for $leaf {
            #[inline]
            fn view_mut(&mut self, _: Intent) -> ViewMut<'_> {
                ViewMut::$variant(self)
            }
        }
    )*};
}

leaves! {
    bool as Bool, i32 as Int32, i64 as Int64, u64 as UInt64, f64 as Float, Number as Number,
    String as String, ByteString as Bytes, Time as Time, MicroTime as MicroTime,
    Quantity as Quantity, IntOrString as IntOrString, Value as Json
}
