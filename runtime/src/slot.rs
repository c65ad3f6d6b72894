//! A generated value with its type erased.
//!
//! Decoding and `Debug` are each written once over [`View`] and [`ViewMut`], so a program holds one
//! copy of them however many types it uses.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use core::any::Any;

use serde_json::Value;

use crate::codec::Path;
use crate::descriptor::Descriptor;
pub use crate::record::Record;
use crate::record::{FieldMuts, FieldRefs};
use crate::{ByteString, IntOrString, MicroTime, Number, Quantity, Time};

/// A Rust value that the runtime can read and write.
pub trait Slot: 'static {
    /// The value, to read.
    fn view(&self) -> View<'_>;

    /// The value, to write. A `None` first becomes `Some` of the default.
    fn view_mut(&mut self) -> ViewMut<'_>;

    /// Empties an `Option`. Other types have no empty state and stay as they are.
    fn clear(&mut self, _to: Blank) {}
}

/// The two ways to have no value.
#[derive(Clone, Copy)]
pub enum Blank {
    /// `None`.
    Absent,
    /// `Some(None)`, for an `Option<Option<T>>` only.
    Null,
}

/// A value to read. Options, boxes and unions are seen through.
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// `None`.
    Absent,
    /// `Some(None)`.
    Null,
    Bool(bool),
    Int(i64),
    /// An integer above `i64::MAX`.
    BigInt(u64),
    Float(f64),
    /// A string, or the value of an enum.
    Str(&'a str),
    Bytes(&'a ByteString),
    Time(&'a Time),
    MicroTime(&'a MicroTime),
    Quantity(&'a Quantity),
    IntOrString(&'a IntOrString),
    Json(&'a Value),
    List(&'a dyn List),
    Map(&'a dyn Map),
    Record(&'a dyn AnyRecord),
}

/// A value to write.
pub enum ViewMut<'a> {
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
    List(&'a mut dyn List),
    Map(&'a mut dyn Map),
    Record(&'a mut dyn AnyRecord),
    Union(&'a mut dyn Union),
}

/// Any [`Record`], with its type erased.
///
/// Its fields are those of the descriptor and then, if that has [`extra`](Descriptor::extra), the
/// map of unknown members.
pub trait AnyRecord {
    /// As [`Described::DESCRIPTOR`](crate::Described::DESCRIPTOR).
    fn descriptor(&self) -> &'static Descriptor<'static>;

    /// The field at this index, or [`View::Absent`] past the end.
    fn field(&self, index: usize) -> View<'_>;

    /// The field at this index, to write.
    fn field_mut(&mut self, index: usize) -> Option<&mut dyn Slot>;

    /// [`Self::field_mut`] and [`Slot::view_mut`] in one virtual call, which decodes filled objects
    /// 5% faster than two.
    fn field_view_mut(&mut self, index: usize) -> Option<ViewMut<'_>>;
}

/// A `Vec` of slots.
pub trait List {
    /// The number of items.
    fn count(&self) -> usize;

    /// An item, or [`View::Absent`] past the end.
    fn item(&self, index: usize) -> View<'_>;

    /// An item to write.
    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Slot>;

    /// Appends a default item, and gives that.
    fn push_default(&mut self) -> Option<&mut dyn Slot>;

    /// The list itself, if it is one of strings.
    fn as_strings(&mut self) -> Option<&mut Vec<String>>;

    /// Removes every item, and makes room for this many.
    fn reset(&mut self, capacity: usize);
}

/// A `BTreeMap` from names to slots.
pub trait Map {
    /// The number of members.
    fn count(&self) -> usize;

    /// Calls `visit` with each member, in order of name.
    fn members<'a>(&'a self, visit: &mut dyn FnMut(&'a str, View<'a>));

    /// A member to write, added with its default if it is missing.
    fn member_mut(&mut self, name: String) -> &mut dyn Slot;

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

impl dyn AnyRecord + '_ {
    /// Each field, in order.
    #[inline]
    pub(crate) fn views(&self) -> impl Iterator<Item = View<'_>> {
        let descriptor = self.descriptor();
        let count = descriptor.fields.len() + usize::from(descriptor.extra.is_some());
        (0..count).map(|index| self.field(index))
    }

    /// The field with this name on the wire, or [`View::Absent`].
    #[inline]
    pub fn get(&self, name: &str) -> View<'_> {
        let index = self.descriptor().position(name);
        index.map_or(View::Absent, |index| self.field(index))
    }
}

impl<T: Record> AnyRecord for T {
    fn descriptor(&self) -> &'static Descriptor<'static> {
        T::GET_DESCRIPTOR()
    }

    fn field(&self, index: usize) -> View<'_> {
        self.fields().view(index)
    }

    fn field_mut(&mut self, index: usize) -> Option<&mut dyn Slot> {
        self.fields_mut().get(index)
    }

    fn field_view_mut(&mut self, index: usize) -> Option<ViewMut<'_>> {
        self.fields_mut().view(index)
    }
}

impl<T: Record> Slot for T {
    fn view(&self) -> View<'_> {
        View::Record(self)
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Record(self)
    }
}

impl<T: Slot + Default> Slot for Option<T> {
    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            None => View::Absent,
            Some(value) => match value.view() {
                View::Absent => View::Null,
                view => view,
            },
        }
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        self.get_or_insert_with(T::default).view_mut()
    }

    fn clear(&mut self, to: Blank) {
        *self = match to {
            Blank::Absent => None,
            Blank::Null => Some(T::default()),
        };
    }
}

impl<T: Slot + Default> Slot for Vec<T> {
    fn view(&self) -> View<'_> {
        View::List(self)
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::List(self)
    }
}

impl<T: Slot + Default> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> View<'_> {
        match self.as_slice().get(index) {
            Some(item) => item.view(),
            None => View::Absent,
        }
    }

    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Slot> {
        Some(self.as_mut_slice().get_mut(index)?)
    }

    fn push_default(&mut self) -> Option<&mut dyn Slot> {
        // Most lists of big objects hold one, and `push` would make room for four.
        if size_of::<T>() > 256 && self.capacity() == 0 {
            *self = Vec::with_capacity(1);
        }
        self.push(T::default());
        Some(self.last_mut()?)
    }

    fn as_strings(&mut self) -> Option<&mut Vec<String>> {
        <dyn Any>::downcast_mut(self)
    }

    fn reset(&mut self, capacity: usize) {
        if capacity > 0 || !self.is_empty() {
            *self = Vec::with_capacity(capacity);
        }
    }
}

impl<T: Slot + Default> Slot for BTreeMap<String, T> {
    fn view(&self) -> View<'_> {
        View::Map(self)
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Map(self)
    }
}

impl<T: Slot + Default> Map for BTreeMap<String, T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn members<'a>(&'a self, visit: &mut dyn FnMut(&'a str, View<'a>)) {
        for (name, value) in self {
            visit(name, value.view());
        }
    }

    fn member_mut(&mut self, name: String) -> &mut dyn Slot {
        self.entry(name).or_default()
    }

    fn insert_with(&mut self, name: String, fill: &mut dyn FnMut(&str, &mut dyn Slot) -> bool) {
        let mut value = T::default();
        if fill(&name, &mut value) {
            self.insert(name, value);
        }
    }
}

macro_rules! leaves {
    ($($leaf:ty as $variant:ident: |$value:ident| $view:expr;)*) => {$(
        impl Slot for $leaf {
            #[inline]
            fn view(&self) -> View<'_> {
                let $value = self;
                $view
            }

            #[inline]
            fn view_mut(&mut self) -> ViewMut<'_> {
                ViewMut::$variant(self)
            }
        }
    )*};
}

leaves! {
    bool as Bool: |value| View::Bool(*value);
    i32 as Int32: |value| View::Int(i64::from(*value));
    i64 as Int64: |value| View::Int(*value);
    u64 as UInt64: |value| i64::try_from(*value).map_or(View::BigInt(*value), View::Int);
    f64 as Float: |value| View::Float(*value);
    Number as Number: |value| match *value {
        Number::Int(number) => View::Int(number),
        Number::Float(number) => View::Float(number),
    };
    String as String: |value| View::Str(value);
    ByteString as Bytes: |value| View::Bytes(value);
    Time as Time: |value| View::Time(value);
    MicroTime as MicroTime: |value| View::MicroTime(value);
    Quantity as Quantity: |value| View::Quantity(value);
    IntOrString as IntOrString: |value| View::IntOrString(value);
    Value as Json: |value| View::Json(value);
}
