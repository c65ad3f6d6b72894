//! Merging one value into another.

mod fields;
mod matching;
mod rules;
pub mod strategies;

use alloc::{boxed::Box, collections::BTreeMap, string::String};

use serde_json::Value;

pub(crate) use self::fields::{merge_lists, merge_maps, merge_records};
pub use self::rules::{MergeRule, MergeRules, Position};
use crate::{ByteString, IntOrString, MicroTime, Number, Quantity, Time};

/// A value that can take in what another value of its type sets.
///
/// Structs and maps merge member by member, and `None` sets nothing. A list with keys merges item by
/// item and a set unites: the current items keep their order, and new ones follow them. Any other
/// list is replaced. Built-in types give the result of the original `k8s-openapi`, except that 53/UDP
/// does not overwrite 53/TCP. Imported types follow the list and map types of their schema.
///
/// ```
/// use k8s_openapi::DeepMerge;
/// use k8s_openapi::api::core::v1::ServiceSpec;
/// use serde_json::{from_value, json};
///
/// let mut dns: ServiceSpec = from_value(json!({ "ports": [{ "port": 53 }] }))?;
/// dns.merge_from(from_value(json!({ "ports": [
///     { "port": 53, "protocol": "TCP", "name": "tcp" },
///     { "port": 53, "protocol": "UDP", "name": "udp" },
/// ] }))?);
/// assert_eq!(dns.ports.map(|ports| ports.len()), Some(2));
/// # Ok::<(), serde_json::Error>(())
/// ```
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

merge_by_replacing!(bool, i32, i64, u64, f64, String);
merge_by_replacing!(ByteString, IntOrString, MicroTime, Number, Quantity, Time);

/// `None` sets nothing.
impl<T: DeepMerge> DeepMerge for Option<T> {
    #[inline]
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
    #[inline]
    fn merge_from(&mut self, other: Self) {
        strategies::map::granular(self, other, V::merge_from);
    }
}

/// Two objects merge, and a `null` member of `other` removes. Any other value replaces.
impl DeepMerge for Value {
    #[inline]
    fn merge_from(&mut self, other: Self) {
        match (self, other) {
            (Value::Object(members), Value::Object(patch)) => {
                for (name, value) in patch {
                    if value.is_null() {
                        members.remove(&name);
                    } else {
                        members.entry(name).or_insert(Value::Null).merge_from(value);
                    }
                }
            }
            (current, new) => *current = new,
        }
    }
}

impl<T: DeepMerge> DeepMerge for Box<T> {
    #[inline]
    fn merge_from(&mut self, other: Self) {
        T::merge_from(self, *other);
    }
}
