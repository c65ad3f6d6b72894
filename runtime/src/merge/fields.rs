//! Merges the structs, lists and maps in a generated type.
//!
//! The new value is used up in place, because moving a large struct costs more than merging it.

use alloc::{collections::BTreeMap, collections::btree_map::Entry, string::String, vec::Vec};
use core::mem;

use super::matching;
use super::rules::{MergeRule, Parent, Position};
use crate::record::{FieldMuts, PairVisitor, Record};
use crate::value::FieldValue;

#[inline]
pub(crate) fn merge_records<T: Record>(current: &mut T, new: &mut T, at: Position<'_>) {
    let mut parent = if at.is_built_in() {
        Parent::BuiltIn(T::MERGE_RULES)
    } else if at.is_mandatory_imported_field() && is_default(new) {
        // `..Default::default()` fills in a required struct, which must not empty a selector.
        return;
    } else if at.is_atomic() {
        return mem::swap(current, new);
    } else {
        at.as_struct(T::GET_DESCRIPTOR(), T::MERGE_RULES)
    };
    current.fields_mut().zip(new.fields_mut(), 0, &mut parent);
}

impl PairVisitor for Parent {
    #[inline(always)]
    fn visit<T: FieldValue>(&mut self, index: usize, current: &mut T, new: &mut T) {
        let parent = &*self;
        current.merge(new, Position { parent, index });
    }
}

/// Out of line, to keep the default off the stack of every merge.
#[inline(never)]
fn is_default<T: Record>(value: &T) -> bool {
    *value == T::default()
}

#[inline]
pub(crate) fn merge_lists<T: FieldValue>(current: &mut Vec<T>, new: &mut Vec<T>, at: Position<'_>) {
    match at.built_in_rule() {
        Some(rule) => merge_items(current, new, rule, &Parent::BuiltIn(&[])),
        None if at.is_built_in() => mem::swap(current, new),
        None => merge_imported_lists(current, new, at),
    }
}

#[inline(never)]
fn merge_imported_lists<T: FieldValue>(current: &mut Vec<T>, new: &mut Vec<T>, at: Position<'_>) {
    let mut keys = Vec::new();
    match at.imported_rule(&mut keys, T::record_descriptor()) {
        Some(rule) => merge_items(current, new, rule, &at.as_collection()),
        None => mem::swap(current, new),
    }
}

/// Current items keep their order, and the new ones that match none follow them.
fn merge_items<T: FieldValue>(
    current: &mut Vec<T>,
    new: &mut Vec<T>,
    rule: MergeRule<'_>,
    parent: &Parent,
) {
    let indexed = (new.len() > matching::SHORT_LIST).then(|| matching::index(current, new, rule));
    for (index, item) in new.iter_mut().enumerate() {
        let target = match &indexed {
            Some(targets) => targets.get(index).copied().flatten(),
            None => matching::scan(current, item, rule),
        };
        match target.and_then(|target| current.get_mut(target)) {
            Some(_) if matches!(rule, MergeRule::Set) => {}
            Some(target) => target.merge(item, Position::inside(parent)),
            None => current.push(mem::take(item)),
        }
    }
}

pub(crate) fn merge_maps<T: FieldValue>(
    current: &mut BTreeMap<String, T>,
    new: &mut BTreeMap<String, T>,
    at: Position<'_>,
) {
    if at.is_atomic() {
        return mem::swap(current, new);
    }
    let parent = at.as_collection();
    for (name, mut value) in mem::take(new) {
        match current.entry(name) {
            Entry::Occupied(known) => known
                .into_mut()
                .merge(&mut value, Position::inside(&parent)),
            Entry::Vacant(free) => drop(free.insert(value)),
        }
    }
}
