//! A generated value to read, with its type erased.
//!
//! `Debug`, selectors and the identity of list items are each written once over [`View`]. It shares
//! no trait object with [`slot`](crate::slot), so a program that only decodes compiles none of it.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use serde_json::Value;

use crate::descriptor::Descriptor;
use crate::record::{FieldRefs, Record};
use crate::{ByteString, IntOrString, MicroTime, Number, Quantity, Time};

/// A Rust value that the runtime can read.
pub trait AsView {
    /// The value, to read.
    fn view(&self) -> View<'_>;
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

/// Any [`Record`], with its type erased.
///
/// Its fields are those of the descriptor and then, if that has [`extra`](Descriptor::extra), the
/// map of unknown members.
pub trait AnyRecord {
    /// As [`Described::DESCRIPTOR`](crate::Described::DESCRIPTOR).
    fn descriptor(&self) -> &'static Descriptor<'static>;

    /// The field at this index, or [`View::Absent`] past the end.
    fn field(&self, index: usize) -> View<'_>;
}

/// A `Vec`.
pub trait List {
    /// The number of items.
    fn count(&self) -> usize;

    /// An item, or [`View::Absent`] past the end.
    fn item(&self, index: usize) -> View<'_>;
}

/// A `BTreeMap` with names as keys.
pub trait Map {
    /// Calls `visit` with each member, in order of name.
    fn members<'a>(&'a self, visit: &mut dyn FnMut(&'a str, View<'a>));
}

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

impl<T: Record> AsView for T {
    fn view(&self) -> View<'_> {
        View::Record(self)
    }
}

impl<T: Record> AnyRecord for T {
    fn descriptor(&self) -> &'static Descriptor<'static> {
        T::GET_DESCRIPTOR()
    }

    fn field(&self, index: usize) -> View<'_> {
        self.fields().view(index)
    }
}

impl<T: AsView> AsView for Option<T> {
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
}

impl<T: AsView> AsView for Vec<T> {
    fn view(&self) -> View<'_> {
        View::List(self)
    }
}

impl<T: AsView> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> View<'_> {
        match self.as_slice().get(index) {
            Some(item) => item.view(),
            None => View::Absent,
        }
    }
}

impl<T: AsView> AsView for BTreeMap<String, T> {
    fn view(&self) -> View<'_> {
        View::Map(self)
    }
}

impl<T: AsView> Map for BTreeMap<String, T> {
    fn members<'a>(&'a self, visit: &mut dyn FnMut(&'a str, View<'a>)) {
        for (name, value) in self {
            visit(name, value.view());
        }
    }
}

macro_rules! leaves {
    ($($leaf:ty: |$value:ident| $view:expr;)*) => {$(
        impl AsView for $leaf {
            #[inline]
            fn view(&self) -> View<'_> {
                let $value = self;
                $view
            }
        }
    )*};
}

leaves! {
    bool: |value| View::Bool(*value);
    i32: |value| View::Int(i64::from(*value));
    i64: |value| View::Int(*value);
    u64: |value| i64::try_from(*value).map_or(View::BigInt(*value), View::Int);
    f64: |value| View::Float(*value);
    Number: |value| match *value {
        Number::Int(number) => View::Int(number),
        Number::Float(number) => View::Float(number),
    };
    String: |value| View::Str(value);
    ByteString: |value| View::Bytes(value);
    Time: |value| View::Time(value);
    MicroTime: |value| View::MicroTime(value);
    Quantity: |value| View::Quantity(value);
    IntOrString: |value| View::IntOrString(value);
    Value: |value| View::Json(value);
}
