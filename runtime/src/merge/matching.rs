//! Finds the current item of a list that a new item merges into.

use alloc::vec::Vec;

use super::rules::MatchBy;
use crate::identity::{Identity, Positions};
use crate::slot::{List, View};

/// Up to this many items, scanning the list is quicker than indexing it.
const SHORT_LIST: usize = 8;

pub(super) enum Matcher {
    Scan(MatchBy<'static>),
    /// The target of each new item, found beforehand through an index.
    Indexed(Vec<usize>),
}

impl Matcher {
    #[inline]
    pub fn new(rule: MatchBy<'static>, current: &dyn List, new: &dyn List) -> Self {
        if new.count() <= SHORT_LIST {
            return Self::Scan(rule);
        }
        let (mut positions, mut count) = (Positions::default(), current.count());
        // Of the items that repeat a key, the first is pushed last and so is found.
        for position in (0..count).rev() {
            positions.push(identity(current.item(position), rule), position);
        }
        let targets = (0..new.count()).map(|index| {
            let identity = identity(new.item(index), rule);
            positions.peek(&identity).unwrap_or_else(|| {
                positions.push(identity, count);
                count += 1;
                count - 1
            })
        });
        Self::Indexed(targets.collect())
    }

    /// The position of the first current item that matches `item`, the new one at `index`. If there
    /// is none, the result is `None` or past the end, and the caller must append the item.
    #[inline]
    pub fn target(&self, current: &dyn List, index: usize, item: View<'_>) -> Option<usize> {
        match self {
            Self::Indexed(targets) => targets.get(index).copied(),
            Self::Scan(rule) => {
                let wanted = identity(item, *rule);
                (0..current.count()).find(|at| identity(current.item(*at), *rule) == wanted)
            }
        }
    }
}

#[inline]
fn identity<'a>(item: View<'a>, rule: MatchBy<'static>) -> Identity<'a> {
    match rule {
        MatchBy::Value => Identity::of(item),
        MatchBy::Key(name) => Identity::of(member(item, name)),
        MatchBy::Keys([key]) => Identity::of_key(member(item, key.name), key.default),
        MatchBy::Keys(keys) => {
            Identity::of_keys(keys.iter().map(|key| (member(item, key.name), key.default)))
        }
        MatchBy::MetadataName => Identity::of(member(member(item, "metadata"), "name")),
    }
}

#[inline]
fn member<'a>(item: View<'a>, name: &str) -> View<'a> {
    match item {
        View::Record(record) => record.get(name),
        _ => View::Absent,
    }
}
