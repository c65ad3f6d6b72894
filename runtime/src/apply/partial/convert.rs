//! What the expansion of `partial!` calls: stepping into a field ([`Braces`], [`Brackets`]) and
//! assigning to one ([`AssignTo`]).
//!
//! A `Route` parameter is made of the markers in `route`, and only keeps the impls from
//! overlapping. For a given value and field just one route applies, and the compiler infers it.

use alloc::{boxed::Box, collections::BTreeMap, collections::BTreeSet, string::String, vec::Vec};
use std::collections::HashMap;

use serde_json::Value;

use self::route::*;
use super::Partial;
pub use super::named::Named;
use crate::slot::Enum;
use crate::{ByteString, Described, Quantity, Record};

/// The ways in which a value reaches a field. A tuple lists the steps of a longer route.
pub mod route {
    /// The value is moved.
    pub enum Moved {}
    /// A reference is cloned.
    pub enum Cloned {}
    /// A reference to a number, a boolean or JSON is copied.
    pub enum Copied {}
    /// By `Into`.
    pub enum ViaInto {}
    /// By `AsRef`, as text or bytes.
    pub enum ViaAsRef {}
    /// By `From` a `&str`, or `From` a scalar into JSON.
    pub enum ViaFrom {}
    /// The field is an `Option`.
    pub enum IntoSome {}
    /// The field is a list or a map.
    pub enum EachItem {}
    /// The items come from an iterator.
    pub enum Iterated {}
    /// The items come from a collection.
    pub enum Stored {}
    /// The value is no `Option`.
    pub enum Present {}
    /// The value is an `Option`.
    pub enum Optional {}
    /// The value is a reference to an `Option`.
    pub enum Borrowed {}
    /// The value and the field are an `Option` of an `Option`.
    pub enum Nullable {}
}

/// A default value of which nothing is named yet.
#[inline]
pub fn blank<T: Default>() -> Partial<T> {
    let (value, named) = (T::default(), Named::Nothing);
    Partial { value, named }
}

#[inline]
pub fn split<T>(partial: &mut Partial<T>) -> (&mut T, &mut Named) {
    (&mut partial.value, &mut partial.named)
}

#[inline]
pub fn blank_item<T: Default>(list: &mut Vec<T>) -> (&mut Vec<T>, Partial<T>) {
    (list, blank())
}

#[inline]
pub fn blank_entry<T: Default>(
    map: &mut BTreeMap<String, T>,
) -> (&mut BTreeMap<String, T>, Partial<T>) {
    (map, blank())
}

#[inline]
pub fn push<T>(list: &mut Vec<T>, named: &mut Named, item: Partial<T>) {
    match item.named {
        Named::Nothing => return,
        Named::Whole => {}
        parts => *named.item(list.len()) = parts,
    }
    list.push(item.value);
}

#[inline]
pub fn insert<T>(
    map: &mut BTreeMap<String, T>,
    named: &mut Named,
    key: impl Into<String>,
    entry: Partial<T>,
) {
    if !matches!(entry.named, Named::Nothing) {
        let key = key.into();
        named.set_entry(&key, entry.named);
        map.insert(key, entry.value);
    }
}

/// Assigns a literal `Some(None)`, whose type could not be inferred.
#[inline]
pub fn null<T>(field: &mut Option<Option<T>>, named: &mut Named) {
    (*field, *named) = (Some(None), Named::Whole);
}

macro_rules! delimiters {
    ($($name:ident: $message:literal;)*) => {$(
        /// `Inner` is the struct, map or list, without any `Option` around it.
        #[diagnostic::on_unimplemented(message = $message, label = "this field")]
        pub trait $name<Inner> {
            fn open(&mut self, named: &mut Named) -> &mut Inner;
        }

        #[diagnostic::do_not_recommend]
        impl<T: $name<Inner> + Default, Inner> $name<Inner> for Option<T> {
            fn open(&mut self, named: &mut Named) -> &mut Inner {
                if self.is_none() {
                    *named = Named::Nothing;
                }
                self.get_or_insert_default().open(named)
            }
        }
    )*};
}

delimiters! {
    Braces: "`{Self}` is no generated struct and no map, so it cannot be written in braces";
    Brackets: "`{Self}` is no list, so it cannot be written in brackets";
}

#[diagnostic::do_not_recommend]
impl<T: Record> Braces<T> for T {
    fn open(&mut self, named: &mut Named) -> &mut T {
        named.open_struct(T::GET_DESCRIPTOR());
        self
    }
}

impl<T> Braces<Self> for BTreeMap<String, T> {
    fn open(&mut self, named: &mut Named) -> &mut Self {
        named.open_collection();
        self
    }
}

impl<T> Brackets<Self> for Vec<T> {
    fn open(&mut self, named: &mut Named) -> &mut Self {
        named.open_collection();
        self
    }
}

/// A value for a field, or an `Option` of one, whose `None` leaves the field out.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no value for a field of type `{Field}`",
    label = "this field"
)]
pub trait AssignTo<Field, Route> {
    fn assign_to(self, field: &mut Field, named: &mut Named);
}

#[diagnostic::do_not_recommend]
impl<V: Convert<F, R>, F, R> AssignTo<F, (Present, R)> for V {
    fn assign_to(self, field: &mut F, named: &mut Named) {
        let converted = self.convert();
        (*field, *named) = (converted.value, converted.named);
    }
}

#[diagnostic::do_not_recommend]
impl<V: Convert<F, R>, F, R> AssignTo<F, (Optional, R)> for Option<V> {
    fn assign_to(self, field: &mut F, named: &mut Named) {
        if let Some(value) = self {
            AssignTo::<F, (Present, R)>::assign_to(value, field, named);
        }
    }
}

#[diagnostic::do_not_recommend]
impl<'a, V, F, R> AssignTo<F, (Borrowed, R)> for &'a Option<V>
where
    Option<&'a V>: AssignTo<F, R>,
{
    fn assign_to(self, field: &mut F, named: &mut Named) {
        AssignTo::<F, R>::assign_to(self.as_ref(), field, named);
    }
}

/// For a field in which `null` differs from absence.
#[diagnostic::do_not_recommend]
impl<V: Convert<T, R>, T, R> AssignTo<Option<Option<T>>, (Nullable, R)> for Option<Option<V>> {
    fn assign_to(self, field: &mut Option<Option<T>>, named: &mut Named) {
        match self {
            None => {}
            Some(None) => null(field, named),
            Some(Some(value)) => {
                let value = value.convert();
                (*field, *named) = (Some(Some(value.value)), value.named);
            }
        }
    }
}

pub trait Convert<T, Route> {
    fn convert(self) -> Partial<T>;
}

/// The types that take whatever converts `Into` them. Numbers are not among them, as the type of
/// a literal would then be ambiguous.
pub trait TakesInto {}

impl<T: Described> TakesInto for T {}
impl TakesInto for String {}

/// The types that take only themselves.
pub trait Primitive: Clone {}

impl Primitive for bool {}
impl Primitive for i32 {}
impl Primitive for i64 {}
impl Primitive for u64 {}
impl Primitive for f64 {}
impl Primitive for Value {}

/// What may stand for a list or a map. `IntoIterator` would let in an `Option`.
pub trait Collection<Route> {}

impl<I: Iterator> Collection<Iterated> for I {}
impl<C: Collection<Stored> + ?Sized> Collection<Stored> for &C {}
impl<T> Collection<Stored> for Vec<T> {}
impl<T> Collection<Stored> for [T] {}
impl<T, const N: usize> Collection<Stored> for [T; N] {}
impl<T> Collection<Stored> for BTreeSet<T> {}
impl<K, V> Collection<Stored> for BTreeMap<K, V> {}
impl<K, V, S> Collection<Stored> for HashMap<K, V, S> {}

macro_rules! whole_values {
    ($($route:ident [$($generics:tt)*] $from:ty => $to:ty: |$value:ident| $converted:expr;)*) => {$(
        impl<$($generics)*> Convert<$to, $route> for $from {
            #[inline]
            fn convert(self) -> Partial<$to> {
                let $value = self;
                Partial::from($converted)
            }
        }
    )*};
}

whole_values! {
    ViaInto [V: Into<T>, T: TakesInto] V => T: |value| Into::<T>::into(value);
    Cloned [T: Described + Clone] &T => T: |value| value.clone();
    Moved [T: Primitive] T => T: |value| value;
    Copied [T: Primitive] &T => T: |value| value.clone();
    ViaAsRef [V: AsRef<str>] V => Quantity: |text| Quantity(text.as_ref().into());
    ViaAsRef [V: AsRef<[u8]>] V => ByteString: |bytes| ByteString(bytes.as_ref().into());
    ViaFrom [T: Described + for<'a> From<&'a str>] &String => T: |text| T::from(text);
    ViaFrom [T: Enum + for<'a> From<&'a str>] String => T: |text| T::from(&text);
    ViaFrom [] &&str => String: |text| String::from(*text);
    ViaAsRef [V: AsRef<str>] V => Value: |text| Value::from(text.as_ref());
    ViaFrom [] bool => Value: |value| Value::from(value);
    ViaFrom [] i64 => Value: |number| Value::from(number);
    ViaFrom [] f64 => Value: |number| Value::from(number);
}

impl<T: Record> Convert<T, Moved> for Partial<T> {
    fn convert(self) -> Self {
        self
    }
}

impl<T: Record + Clone> Convert<T, Cloned> for &Partial<T> {
    fn convert(self) -> Partial<T> {
        self.clone()
    }
}

impl<T: Record> Convert<Box<T>, Moved> for Partial<T> {
    fn convert(self) -> Partial<Box<T>> {
        let (value, named) = (Box::new(self.value), self.named);
        Partial { value, named }
    }
}

impl<V: Convert<T, R>, T, R> Convert<Option<T>, (IntoSome, R)> for V {
    fn convert(self) -> Partial<Option<T>> {
        let Partial { value, named } = Convert::<T, R>::convert(self);
        let value = Some(value);
        Partial { value, named }
    }
}

impl<C, T: Default, Source, R> Convert<Vec<T>, (EachItem, Source, R)> for C
where
    C: Collection<Source> + IntoIterator<Item: AssignTo<T, R>>,
{
    fn convert(self) -> Partial<Vec<T>> {
        let mut list = Partial::from(Vec::new());
        for value in self {
            let mut item = blank();
            value.assign_to(&mut item.value, &mut item.named);
            push(&mut list.value, &mut list.named, item);
        }
        list
    }
}

impl<C, K, V, T: Default, Source, R> Convert<BTreeMap<String, T>, (EachItem, Source, R)> for C
where
    C: Collection<Source> + IntoIterator<Item = (K, V)>,
    K: Into<String>,
    V: AssignTo<T, R>,
{
    fn convert(self) -> Partial<BTreeMap<String, T>> {
        let mut map = Partial::from(BTreeMap::new());
        for (key, value) in self {
            let mut entry = blank();
            value.assign_to(&mut entry.value, &mut entry.named);
            insert(&mut map.value, &mut map.named, key, entry);
        }
        map
    }
}
