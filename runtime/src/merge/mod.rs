//! Merging one value into another, as server-side apply merges two managers' objects.

pub mod strategies;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;

use serde_json::{Map, Value};

use crate::{IntOrString, Quantity};

/// A value that can take in what another value of its type sets.
pub trait DeepMerge {
    /// Merges `other` into `self`. Where both set the same thing, `other` wins.
    fn merge_from(&mut self, other: Self);
}

macro_rules! merge_by_replacing {
    ($($scalar:ty),*) => {$(
        impl DeepMerge for $scalar {
            #[inline]
            fn merge_from(&mut self, other: Self) {
                *self = other;
            }
        }
    )*};
}

merge_by_replacing!(
    bool,
    i32,
    i64,
    f64,
    String,
    jiff::Timestamp,
    IntOrString,
    Quantity
);

impl<T: DeepMerge> DeepMerge for Box<T> {
    fn merge_from(&mut self, other: Self) {
        T::merge_from(self, *other);
    }
}

/// `None` sets nothing.
impl<T: DeepMerge> DeepMerge for Option<T> {
    fn merge_from(&mut self, other: Self) {
        match (self, other) {
            (_, None) => {}
            (Some(current), Some(new)) => current.merge_from(new),
            (unset, new) => *unset = new,
        }
    }
}

/// Merges key by key.
impl<K: Ord, V: DeepMerge> DeepMerge for BTreeMap<K, V> {
    fn merge_from(&mut self, other: Self) {
        strategies::map::granular(self, other, V::merge_from);
    }
}

/// `other` is a JSON merge patch (RFC 7396): objects merge, `null` removes, the rest replaces.
impl DeepMerge for Value {
    fn merge_from(&mut self, other: Self) {
        let Value::Object(patch) = other else {
            *self = other;
            return;
        };
        let mut members = match self.take() {
            Value::Object(members) => members,
            _ => Map::new(),
        };
        for (name, value) in patch {
            if value.is_null() {
                members.remove(&name);
            } else {
                members.entry(name).or_insert(Value::Null).merge_from(value);
            }
        }
        *self = Value::Object(members);
    }
}
