//! Building blocks for a hand-written [`DeepMerge`](super::DeepMerge).
//!
//! Each takes a collection, bare or in an `Option`. A `new` of `None` changes nothing.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use sealed::{Collection, List, Map};

/// Strategies for a `Vec`.
///
/// [`map`](list::map) and [`set`](list::set) are given nothing but equality, so they compare each
/// new item with each current one. Generated types do not use them: they index their lists by key.
pub mod list {
    use super::List;

    /// Replaces the list.
    pub fn atomic<V: List>(current: &mut V, new: V) {
        super::replace(current, new);
    }

    /// Merges each new item into the current one for which all comparators hold, or appends it.
    #[allow(clippy::type_complexity)]
    pub fn map<V: List>(
        current: &mut V,
        new: V,
        key_comparators: &[fn(&V::Item, &V::Item) -> bool],
        merge_item: fn(&mut V::Item, V::Item),
    ) {
        if !current.is_present() {
            return super::replace(current, new);
        }
        let Some(new) = new.into_present() else {
            return;
        };
        let items = current.make_present();
        for new in new {
            let same_key =
                |item: &&mut V::Item| key_comparators.iter().all(|same| same(item, &new));
            match items.iter_mut().find(same_key) {
                Some(item) => merge_item(item, new),
                None => items.push(new),
            }
        }
    }

    /// Appends the new items that the list lacks.
    pub fn set<V: List>(current: &mut V, new: V)
    where
        V::Item: PartialEq,
    {
        map(current, new, &[V::Item::eq], |_, _| {});
    }
}

/// Strategies for a `BTreeMap`.
pub mod map {
    use super::Map;

    /// Replaces the map.
    pub fn atomic<M: Map>(current: &mut M, new: M) {
        super::replace(current, new);
    }

    /// Merges each new value into the current one with its key, or inserts it.
    pub fn granular<M: Map>(current: &mut M, new: M, merge_value: fn(&mut M::Value, M::Value))
    where
        M::Key: Ord,
    {
        let Some(new) = new.into_present() else {
            return;
        };
        let entries = current.make_present();
        for (key, new) in new {
            if let Some(value) = entries.get_mut(&key) {
                merge_value(value, new);
            } else {
                entries.insert(key, new);
            }
        }
    }
}

fn replace<C: Collection>(current: &mut C, new: C) {
    if let Some(new) = new.into_present() {
        *current.make_present() = new;
    }
}

mod sealed {
    use super::{BTreeMap, Vec};

    /// A collection that may be optional.
    pub trait Collection {
        type Bare: Default;
        fn is_present(&self) -> bool {
            true
        }
        fn into_present(self) -> Option<Self::Bare>;
        fn make_present(&mut self) -> &mut Self::Bare;
    }

    pub trait List: Collection<Bare = Vec<<Self as List>::Item>> {
        type Item;
    }

    pub trait Map: Collection<Bare = BTreeMap<<Self as Map>::Key, <Self as Map>::Value>> {
        type Key;
        type Value;
    }
}

impl<T> Collection for Vec<T> {
    type Bare = Self;
    #[inline]
    fn into_present(self) -> Option<Self> {
        Some(self)
    }
    #[inline]
    fn make_present(&mut self) -> &mut Self {
        self
    }
}

impl<K, V> Collection for BTreeMap<K, V> {
    type Bare = Self;
    #[inline]
    fn into_present(self) -> Option<Self> {
        Some(self)
    }
    #[inline]
    fn make_present(&mut self) -> &mut Self {
        self
    }
}

impl<C: Default> Collection for Option<C> {
    type Bare = C;
    #[inline]
    fn is_present(&self) -> bool {
        self.is_some()
    }
    #[inline]
    fn into_present(self) -> Self {
        self
    }
    #[inline]
    fn make_present(&mut self) -> &mut C {
        self.get_or_insert_default()
    }
}

impl<T> List for Vec<T> {
    type Item = T;
}

impl<T> List for Option<Vec<T>> {
    type Item = T;
}

impl<K, V> Map for BTreeMap<K, V> {
    type Key = K;
    type Value = V;
}

impl<K, V> Map for Option<BTreeMap<K, V>> {
    type Key = K;
    type Value = V;
}
