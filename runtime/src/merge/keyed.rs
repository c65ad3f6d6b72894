//! Merges map lists and sets, and leaves the items in the order that server-side apply does.

use alloc::string::String;
use alloc::{vec, vec::Vec};
use core::fmt::Write;

use super::walk;
use crate::IntOrString;
use crate::descriptor::{Key, Literal, Node};
use crate::index::Index;
use crate::slot::{List, View};

/// Without `keys`, an item is its own key.
#[inline]
pub(super) fn merge(
    current: &mut dyn List,
    new: &mut dyn List,
    keys: &[Key<'_>],
    item: Option<&Node<'_>>,
) {
    let old_count = current.count();
    let mut index = Index::default();
    // Of items that repeat a key, as `env` may, the last is the one in force and is found.
    for position in 0..old_count {
        index.push(identity(current.item(position), keys), position);
    }

    let mut named = vec![false; old_count];
    let mut targets = Vec::new();
    for source in 0..new.count() {
        let identity = identity(new.item(source), keys);
        let (target, node) = match index.peek(&identity) {
            Some(target) => (target, item),
            None => {
                index.push(identity, current.count());
                named.push(false);
                (current.count(), None)
            }
        };
        if let (Some(current), Some(new)) = (current.item_mut(target), new.item_mut(source)) {
            walk::merge(current, new, node);
        }
        if !core::mem::replace(&mut named[target], true) {
            targets.push(target);
        }
    }
    rearrange(current, &server_order(&targets, &named, old_count), new);
}

/// The positions of all items in their final order. `targets` are those that the new list named,
/// in its order, which they take. Each other item comes as early as it can without overtaking an
/// old item that it followed, unless that one moved back.
#[inline]
fn server_order(targets: &[usize], named: &[bool], old_count: usize) -> Vec<usize> {
    let mut order = Vec::with_capacity(named.len());
    let mut cursor = 0;
    for run in targets.split_inclusive(|target| *target < old_count) {
        let anchor = run.last().copied();
        while cursor < old_count && Some(cursor) != anchor {
            if !named[cursor] {
                order.push(cursor);
            }
            cursor += 1;
        }
        order.extend_from_slice(run);
        cursor += 1;
    }
    for (position, named) in named.iter().enumerate().skip(cursor) {
        if !named {
            order.push(position);
        }
    }
    order
}

/// Moves the items out to `spare` and back, which spares every list type a method to swap items.
#[inline]
fn rearrange(list: &mut dyn List, order: &[usize], spare: &mut dyn List) {
    if order.is_sorted() {
        return;
    }
    spare.reset();
    for (destination, source) in order.iter().enumerate() {
        if let (Some(to), Some(from)) = (spare.item_mut(destination), list.item_mut(*source)) {
            walk::merge(to, from, None);
        }
    }
    walk::merge_lists(list, spare, None);
}

#[inline]
fn identity(item: View<'_>, keys: &[Key<'_>]) -> String {
    let mut text = String::new();
    match item {
        View::Record(record) if !keys.is_empty() => {
            for key in keys {
                let view = match (record.get(key.name), key.default) {
                    (View::Absent, Some(Literal::Bool(value))) => View::Bool(value),
                    (View::Absent, Some(Literal::Int(value))) => View::Int(value),
                    (View::Absent, Some(Literal::Str(value))) => View::Str(value),
                    (view, _) => view,
                };
                spell(view, &mut text);
            }
        }
        _ => spell(item, &mut text),
    }
    text
}

/// Appends a text that no other value of the same type has.
#[inline]
fn spell(view: View<'_>, text: &mut String) {
    text.push('(');
    match view {
        View::Absent | View::Null => {}
        View::Bool(value) => spell_scalar(&value, text),
        View::Int(value) => spell_scalar(&value, text),
        View::IntOrString(IntOrString::Int(value)) => spell_scalar(value, text),
        View::Float(value) => spell_scalar(&value, text),
        View::Str(value) => spell_scalar(&value, text),
        View::IntOrString(IntOrString::String(value)) => spell_scalar(value, text),
        View::Quantity(value) => spell_scalar(&value.0, text),
        View::Bytes(value) => spell_scalar(value, text),
        View::Time(value) => spell_scalar(value, text),
        View::MicroTime(value) => spell_scalar(value, text),
        View::Json(value) => spell_scalar(value, text),
        View::List(list) => {
            for index in 0..list.count() {
                spell(list.item(index), text);
            }
        }
        View::Map(map) => map.members(&mut |name, view| {
            spell_scalar(&name, text);
            spell(view, text);
        }),
        View::Record(record) => record.fields(&mut |views| {
            for view in views {
                spell(*view, text);
            }
        }),
    }
    text.push(')');
}

#[inline]
fn spell_scalar(value: &dyn core::fmt::Debug, text: &mut String) {
    // Writing to a `String` does not fail.
    let _ = write!(text, "{value:?}");
}
