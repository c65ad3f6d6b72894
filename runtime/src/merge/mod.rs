//! Merging one value into another, as server-side apply merges two managers' objects.

mod keyed;
pub mod strategies;
mod walk;
pub(crate) mod way;

use alloc::collections::BTreeMap;
use alloc::string::String;

use serde_json::{Map, Value};

use crate::{ByteString, IntOrString, MicroTime, Number, Quantity, Time};

/// A value that can take in what another value of its type sets.
///
/// Generated types merge as under server-side apply. Map lists merge item by item, by all their
/// keys, and sets unite; in both, the items of `other` end up in the order it gave them. Atomic
/// lists, maps and structs are replaced. `None` sets nothing, and neither does a required struct
/// that was left at its default. A `Box` merges as its content does.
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

merge_by_replacing!(bool, i32, i64, f64, String);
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

/// `other` is a JSON merge patch (RFC 7396): objects merge, `null` removes, the rest replaces.
impl DeepMerge for Value {
    #[inline]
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
