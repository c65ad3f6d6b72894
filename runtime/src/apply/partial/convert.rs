//! What the expansion of `partial!` calls: stepping into a field ([`Braces`], [`Brackets`]) and
//! assigning to one ([`AssignTo`]).
//!
//! The `Route` parameters only keep the impls from overlapping. For a given value and field just
//! one route applies, and the compiler infers it.

use alloc::{boxed::Box, collections::BTreeMap, collections::BTreeSet, string::String, vec::Vec};
use std::collections::HashMap;

use serde_json::Value;

use super::Partial;
pub use super::named::Named;
use crate::slot::Enum;
use crate::{ByteString, Described, Quantity, Record};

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
impl<V: Convert<F, R>, F, R> AssignTo<F, (R,)> for V {
    fn assign_to(self, field: &mut F, named: &mut Named) {
        Partial {
            value: *field,
            named: *named,
        } = self.convert();
    }
}

#[diagnostic::do_not_recommend]
impl<V: Convert<F, R>, F, R> AssignTo<F, Option<R>> for Option<V> {
    fn assign_to(self, field: &mut F, named: &mut Named) {
        if let Some(value) = self {
            Partial {
                value: *field,
                named: *named,
            } = value.convert();
        }
    }
}

#[diagnostic::do_not_recommend]
impl<'a, V, F, R> AssignTo<F, Box<R>> for &'a Option<V>
where
    Option<&'a V>: AssignTo<F, R>,
{
    fn assign_to(self, field: &mut F, named: &mut Named) {
        AssignTo::<F, R>::assign_to(self.as_ref(), field, named);
    }
}

/// For a field in which `null` differs from absence.
#[diagnostic::do_not_recommend]
impl<V: Convert<T, R>, T, R> AssignTo<Option<Option<T>>, [R; 2]> for Option<Option<V>> {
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

impl<I: Iterator> Collection<()> for I {}
impl<C: Collection<bool> + ?Sized> Collection<bool> for &C {}
impl<T> Collection<bool> for Vec<T> {}
impl<T> Collection<bool> for [T] {}
impl<T, const N: usize> Collection<bool> for [T; N] {}
impl<T> Collection<bool> for BTreeSet<T> {}
impl<K, V> Collection<bool> for BTreeMap<K, V> {}
impl<K, V, S> Collection<bool> for HashMap<K, V, S> {}

pub struct Route<const NUMBER: u8, Inner = ()>(Inner);

macro_rules! whole_values {
    ($($number:literal [$($generics:tt)*] $from:ty => $to:ty: |$value:ident| $converted:expr;)*) => {$(
        impl<$($generics)*> Convert<$to, Route<$number>> for $from {
            #[inline]
            fn convert(self) -> Partial<$to> {
                let $value = self;
                Partial::from($converted)
            }
        }
    )*};
}

whole_values! {
    0 [V: Into<T>, T: TakesInto] V => T: |value| Into::<T>::into(value);
    1 [T: Described + Clone] &T => T: |value| value.clone();
    2 [T: Primitive] T => T: |value| value;
    3 [T: Primitive] &T => T: |value| value.clone();
    4 [V: AsRef<str>] V => Quantity: |text| Quantity(text.as_ref().into());
    5 [V: AsRef<[u8]>] V => ByteString: |bytes| ByteString(bytes.as_ref().into());
    6 [T: Described + for<'a> From<&'a str>] &String => T: |text| T::from(text);
    7 [T: Enum + for<'a> From<&'a str>] String => T: |text| T::from(&text);
    8 [] &&str => String: |text| String::from(*text);
    8 [V: AsRef<str>] V => Value: |text| Value::from(text.as_ref());
    9 [] bool => Value: |value| Value::from(value);
    9 [] i64 => Value: |number| Value::from(number);
    9 [] f64 => Value: |number| Value::from(number);
}

impl<T: Record> Convert<T, Route<10>> for Partial<T> {
    fn convert(self) -> Self {
        self
    }
}

impl<T: Record + Clone> Convert<T, Route<10>> for &Partial<T> {
    fn convert(self) -> Partial<T> {
        self.clone()
    }
}

impl<T: Record> Convert<Box<T>, Route<11>> for Partial<T> {
    fn convert(self) -> Partial<Box<T>> {
        let (value, named) = (Box::new(self.value), self.named);
        Partial { value, named }
    }
}

impl<V: Convert<T, R>, T, R> Convert<Option<T>, Route<12, R>> for V {
    fn convert(self) -> Partial<Option<T>> {
        let Partial { value, named } = Convert::<T, R>::convert(self);
        let value = Some(value);
        Partial { value, named }
    }
}

impl<C, T: Default, CR, R> Convert<Vec<T>, Route<13, (CR, R)>> for C
where
    C: Collection<CR> + IntoIterator<Item: AssignTo<T, R>>,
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

impl<C, K, V, T: Default, CR, R> Convert<BTreeMap<String, T>, Route<14, (CR, R)>> for C
where
    C: Collection<CR> + IntoIterator<Item = (K, V)>,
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
