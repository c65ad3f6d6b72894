//! Finds the current item of a list that a new item merges into.

use alloc::vec::Vec;

use super::rules::MergeRule;
use crate::descriptor::Literal;
use crate::identity::{Identity, Positions};
use crate::value::FieldValue;
use crate::view::{List, View};

/// Up to this many new items, scanning the list is quicker than indexing it.
pub(super) const SHORT_LIST: usize = 32;

/// The position of the first current item that matches `new`.
#[inline]
pub(super) fn scan<T: FieldValue>(current: &[T], new: &T, rule: MergeRule<'_>) -> Option<usize> {
    let mut items = current.iter();
    match rule {
        MergeRule::Keys(keys) => items.position(|item| {
            keys.iter().all(|(index, default)| {
                is_same(item.field_view(*index), new.field_view(*index), default)
            })
        }),
        MergeRule::Set => items.position(|item| is_same(item.view(), new.view(), &None)),
        _ => items.position(|item| identity(item.view(), rule) == identity(new.view(), rule)),
    }
}

#[inline(always)]
fn is_same(left: View<'_>, right: View<'_>, default: &Option<Literal<'static>>) -> bool {
    match (left, right) {
        // Fast path for what nearly all keys are.
        (View::Str(left), View::Str(right)) => left == right,
        (View::Int(left), View::Int(right)) => left == right,
        _ => Identity::of_key(left, *default) == Identity::of_key(right, *default),
    }
}

/// What [`scan`] gives for each new item in turn, if those that match none are appended.
#[inline]
pub(super) fn index(current: &dyn List, new: &dyn List, rule: MergeRule<'_>) -> Vec<Option<usize>> {
    let (mut positions, mut count) = (Positions::default(), current.count());
    // Of the items that repeat a key, the first is pushed last and so is found.
    for position in (0..count).rev() {
        positions.push(identity(current.item(position), rule), position);
    }
    let targets = (0..new.count()).map(|index| {
        let identity = identity(new.item(index), rule);
        let target = positions.peek(&identity);
        if target.is_none() {
            positions.push(identity, count);
            count += 1;
        }
        target
    });
    targets.collect()
}

#[inline]
fn identity<'a>(item: View<'a>, rule: MergeRule<'_>) -> Identity<'a> {
    match (rule, item) {
        (MergeRule::Keys(keys), View::Record(record)) => Identity::of_keys(
            keys.iter()
                .map(|(index, default)| (record.field(*index), *default)),
        ),
        (MergeRule::ClaimTemplates, View::Record(record)) => match record.get("metadata") {
            View::Record(metadata) => Identity::of(metadata.get("name")),
            _ => Identity::Null,
        },
        _ => Identity::of(item),
    }
}
