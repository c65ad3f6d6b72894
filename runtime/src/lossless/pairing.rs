//! Tells which item of an edited list was which item of the original. Start at [`pair`].

use alloc::{string::String, string::ToString, vec, vec::Vec};

use serde_json::{Map, Value};

use crate::guide::identity;
use crate::index::Index;

/// How many of the originals still unpaired an item is compared with, which keeps the cost linear.
const CANDIDATES: usize = 32;

/// For each item of `edited`, the position of its original, if it has one.
#[inline]
pub(super) fn pair(
    originals: &[Value],
    edited: &[Value],
    keys: &Map<String, Value>,
) -> Vec<Option<usize>> {
    let mut pairs = Pairs {
        originals,
        edited,
        origins: vec![None; edited.len()],
        taken: vec![false; originals.len()],
    };
    // Equal items go first, as a key may repeat.
    pairs.join_by(&|item| Some(identity(item, &Map::new())));
    if keys.is_empty() {
        pairs.join_by(&name);
        pairs.join_by_likeness();
    } else {
        pairs.join_by(&|item| Some(identity(item, keys)));
    }
    pairs.origins
}

/// Whether each item of `known` is at least as like the item of `sent` in its own position as
/// like that item's neighbours, so that the two are in one order.
#[inline]
pub(super) fn is_aligned(sent: &[Value], known: &[Value]) -> bool {
    let mut aligned = sent.len() == known.len();
    for (sent, known) in sent.windows(2).zip(known.windows(2)) {
        if let ([sent, next_sent], [known, next_known]) = (sent, known) {
            aligned &= shared(known, sent) >= shared(known, next_sent)
                && shared(next_known, next_sent) >= shared(next_known, sent);
        }
    }
    aligned
}

struct Pairs<'a> {
    originals: &'a [Value],
    edited: &'a [Value],
    origins: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairs<'_> {
    /// Pairs the remaining items that have the same identity, in order.
    #[inline]
    fn join_by(&mut self, identify: &dyn Fn(&Value) -> Option<String>) {
        let mut index = Index::default();
        for (position, original) in self.originals.iter().enumerate().rev() {
            if !self.taken[position]
                && let Some(identity) = identify(original)
            {
                index.push(identity, position);
            }
        }
        for (origin, item) in self.origins.iter_mut().zip(self.edited) {
            if origin.is_none()
                && let Some(position) = identify(item).and_then(|identity| index.pop(&identity))
            {
                *origin = Some(position);
                self.taken[position] = true;
            }
        }
    }

    /// Pairs each remaining item with the original of which it has the most values, if that is at
    /// least half. Items with different names are different items.
    #[inline]
    fn join_by_likeness(&mut self) {
        // Last to first, so that taking an early one moves few others.
        let mut remaining = Vec::new();
        for position in (0..self.originals.len()).rev() {
            if !self.taken[position] {
                remaining.push(position);
            }
        }
        for (origin, item) in self.origins.iter_mut().zip(self.edited) {
            if origin.is_some() {
                continue;
            }
            let mut best = None;
            for slot in (remaining.len().saturating_sub(CANDIDATES)..remaining.len()).rev() {
                let original = &self.originals[remaining[slot]];
                let count = shared(original, item);
                let renamed = name(original).is_some() && name(item).is_some();
                if !renamed
                    && count > 0
                    && 2 * count >= shared(original, original)
                    && !matches!(best, Some((_, most)) if most >= count)
                {
                    best = Some((slot, count));
                }
            }
            *origin = best.map(|(slot, _)| remaining.remove(slot));
        }
    }
}

#[inline]
fn name(item: &Value) -> Option<String> {
    Some(
        item.get("name")
            .or(item["metadata"].get("name"))?
            .to_string(),
    )
}

/// How many scalars the two have in the same place.
#[inline]
fn shared(left: &Value, right: &Value) -> usize {
    let mut count = 0;
    match left {
        Value::Object(members) => {
            for (name, member) in members {
                count += shared(member, &right[name.as_str()]);
            }
        }
        Value::Array(items) => {
            for (position, item) in items.iter().enumerate() {
                count += shared(item, &right[position]);
            }
        }
        scalar => count = usize::from(!scalar.is_null() && scalar == right),
    }
    count
}
