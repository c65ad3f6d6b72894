//! The merge behind every generated type. Start at [`merge_records`].
//!
//! Both values are of one Rust type. The new one is used up: its scalars are swapped out of it.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem::swap;

use super::{DeepMerge, keyed};
use crate::descriptor::{Descriptor, DescriptorRef, ListType, Node, Shape, Storage};
use crate::slot::{AnyRecord, Blank, List, Map, Slot, View, ViewMut};

/// Merges `new` into `current` by their descriptor's list and map types.
#[inline]
pub fn merge_records(current: &mut dyn Slot, new: &mut dyn Slot) {
    if let View::Record(record) = new.view() {
        let node = Node::new(Shape::Named(DescriptorRef::Direct(record.descriptor())), "");
        merge(current, new, Some(&node));
    }
}

/// Makes `current` what `new` was.
#[inline]
fn replace(current: &mut dyn Slot, new: &mut dyn Slot) {
    merge(current, new, None);
}

/// Without a `node`, replaces.
#[inline]
pub(super) fn merge(current: &mut dyn Slot, new: &mut dyn Slot, node: Option<&Node<'_>>) {
    let node = match (current.view(), new.view()) {
        (_, View::Absent) if node.is_some() => return,
        (_, View::Absent) => return current.clear(Blank::Absent),
        (_, View::Null) => return current.clear(Blank::Null),
        (View::Absent | View::Null, _) => None,
        _ => node.filter(|node| !node.is_atomic_map()),
    };
    match (current.view_mut(), new.view_mut()) {
        (ViewMut::Bool(current), ViewMut::Bool(new)) => *current = *new,
        (ViewMut::Int32(current), ViewMut::Int32(new)) => *current = *new,
        (ViewMut::Int64(current), ViewMut::Int64(new)) => *current = *new,
        (ViewMut::Float(current), ViewMut::Float(new)) => *current = *new,
        (ViewMut::Number(current), ViewMut::Number(new)) => *current = *new,
        (ViewMut::Time(current), ViewMut::Time(new)) => current.0 = new.0,
        (ViewMut::MicroTime(current), ViewMut::MicroTime(new)) => current.0 = new.0,
        (ViewMut::String(current), ViewMut::String(new)) => swap(current, new),
        (ViewMut::Quantity(current), ViewMut::Quantity(new)) => swap(&mut current.0, &mut new.0),
        (ViewMut::Bytes(current), ViewMut::Bytes(new)) => swap(current, new),
        (ViewMut::IntOrString(current), ViewMut::IntOrString(new)) => swap(current, new),
        (ViewMut::Json(current), ViewMut::Json(new)) => match node {
            Some(_) => current.merge_from(new.take()),
            None => *current = new.take(),
        },
        (ViewMut::List(current), ViewMut::List(new)) => merge_lists(current, new, node),
        (ViewMut::Map(current), ViewMut::Map(new)) => {
            merge_maps(current, new, node.and_then(Node::element).as_ref());
        }
        (ViewMut::Record(current), ViewMut::Record(new)) => {
            let schema = node.map(|node| node.descriptor().unwrap_or(current.descriptor()));
            merge_fields(current, new, schema);
        }
        (ViewMut::Union(current), ViewMut::Union(new)) => {
            let (variant, new) = new.selected();
            if let Some(current) = current.select(variant) {
                replace(current, new);
            }
        }
        (ViewMut::Enum(current), _) => {
            if let View::Str(value) = new.view() {
                current.set(value);
            }
        }
        _ => {}
    }
}

/// `schema` differs from the records' own descriptor where a CRD embeds a built-in type, and wins.
#[inline]
fn merge_fields(
    current: &mut dyn AnyRecord,
    new: &mut dyn AnyRecord,
    schema: Option<&Descriptor<'_>>,
) {
    let own = current.descriptor();
    current.fields_mut(&mut |current| {
        new.fields_mut(&mut |new| {
            for (index, (current, new)) in current.iter_mut().zip(new).enumerate() {
                match (schema, own.fields.get(index)) {
                    (None, _) => replace(*current, *new),
                    (Some(_), Some(_)) if matches!(new.view(), View::Absent) => {}
                    (Some(schema), Some(field)) => {
                        // `..Default::default()` fills in what Rust demands. That is no wish to
                        // empty a selector or a name.
                        let filler = match new.view() {
                            view @ View::Record(_) => {
                                field.storage == Storage::Plain && is_blank(view)
                            }
                            View::Str("") => field.storage == Storage::Plain && !field.required,
                            _ => false,
                        };
                        if !filler {
                            let field = schema.field(field.name).unwrap_or(field);
                            merge(*current, *new, Some(&field.node));
                        }
                    }
                    (Some(_), None) => {
                        if let (ViewMut::Map(current), ViewMut::Map(new)) =
                            (current.view_mut(), new.view_mut())
                        {
                            merge_maps(current, new, own.extra);
                        }
                    }
                }
            }
        });
    });
}

#[inline]
fn is_blank(view: View<'_>) -> bool {
    let View::Record(record) = view else {
        return matches!(view, View::Absent);
    };
    let mut blank = true;
    record.fields(&mut |views| {
        for (index, view) in views.iter().enumerate() {
            let field = record.descriptor().fields.get(index);
            let optional = matches!(field, Some(field) if field.storage != Storage::Plain);
            blank &= match *view {
                View::Absent => true,
                _ if optional => false,
                View::Bool(false) | View::Int(0) | View::Str("") => true,
                View::List(list) => list.count() == 0,
                View::Map(map) => map.count() == 0,
                view => is_blank(view),
            };
        }
    });
    blank
}

#[inline]
pub(super) fn merge_lists(current: &mut dyn List, new: &mut dyn List, node: Option<&Node<'_>>) {
    match node.map(|node| node.shape) {
        Some(Shape::List(item, ListType::Map(keys))) => {
            keyed::merge(current, new, keys, Some(&item.node()))
        }
        Some(Shape::List(_, ListType::Set)) => keyed::merge(current, new, &[], None),
        _ => {
            current.reset();
            for index in 0..new.count() {
                if let (Some(current), Some(new)) = (current.item_mut(index), new.item_mut(index)) {
                    replace(current, new);
                }
            }
        }
    }
}

/// Without a node for the members, replaces.
#[inline]
fn merge_maps(current: &mut dyn Map, new: &mut dyn Map, member: Option<&Node<'_>>) {
    if member.is_none() {
        for name in names(current) {
            current.delete(&name);
        }
    }
    for name in names(new) {
        let count = current.count();
        current.member_mut(name.clone());
        let node = if current.count() == count {
            member
        } else {
            None
        };
        merge(current.member_mut(name.clone()), new.member_mut(name), node);
    }
}

#[inline]
fn names(map: &dyn Map) -> Vec<String> {
    let mut names = Vec::new();
    map.members(&mut |name, _| names.push(name.into()));
    names
}
