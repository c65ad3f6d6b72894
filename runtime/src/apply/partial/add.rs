//! Moves what one partial value names into another of the same type. Start at [`add`].

use alloc::{string::String, vec, vec::Vec};
use core::mem::{swap, take};

use super::named::Named;
use crate::descriptor::{ListType, Node, Shape};
use crate::identity::{Identity, Positions};
use crate::slot::{Blank, List, Map, Slot, View, ViewMut};

/// `node` is the schema of both values, for the keys of the lists in them.
#[inline]
pub(super) fn add(
    (target, named): (&mut dyn Slot, &mut Named),
    (source, mut added): (&mut dyn Slot, Named),
    node: Option<Node<'_>>,
) {
    match (target.view(), source.view()) {
        _ if matches!(added, Named::Nothing) => return,
        // A `None` inside a whole value. Some fields write that as `null`.
        (View::Absent, View::Absent) => return *named = Named::Whole,
        (_, View::Absent) => return,
        (_, View::Null) => {
            target.clear(Blank::Null);
            return *named = Named::Whole;
        }
        (View::Absent | View::Null, _) => *named = Named::Nothing,
        _ => {}
    }
    match (target.view_mut(), source.view_mut()) {
        (ViewMut::Record(target), ViewMut::Record(source)) => {
            let own = target.descriptor();
            // Where a CRD embeds a built-in type, the CRD's schema counts.
            let schema = node.and_then(|node| node.descriptor()).unwrap_or(own);
            named.open_struct(own);
            added.open_struct(own);
            let Named::Fields(_, fields) = added else {
                return;
            };
            for (index, added) in fields {
                if let (Some(to), Some(from)) = (target.field_mut(index), source.field_mut(index)) {
                    let field = own
                        .fields
                        .get(index)
                        .and_then(|field| schema.field(field.name));
                    add(
                        (to, named.field_at(index)),
                        (from, added),
                        field.map(|field| field.node),
                    );
                }
            }
            return;
        }
        (ViewMut::List(target), ViewMut::List(source)) => {
            return add_items((target, named), (source, added), node);
        }
        (ViewMut::Map(target), ViewMut::Map(source)) => {
            return add_entries((target, named), (source, added), node);
        }
        (ViewMut::Union(target), ViewMut::Union(source)) => {
            let (variant, from) = source.selected();
            if let Some(to) = target.select(variant) {
                add((to, &mut Named::Nothing), (from, Named::Whole), None);
            }
        }
        (ViewMut::Bool(to), ViewMut::Bool(from)) => swap(to, from),
        (ViewMut::Int32(to), ViewMut::Int32(from)) => swap(to, from),
        (ViewMut::Int64(to), ViewMut::Int64(from)) => swap(to, from),
        (ViewMut::UInt64(to), ViewMut::UInt64(from)) => swap(to, from),
        (ViewMut::Float(to), ViewMut::Float(from)) => swap(to, from),
        (ViewMut::Number(to), ViewMut::Number(from)) => swap(to, from),
        (ViewMut::String(to), ViewMut::String(from)) => swap(to, from),
        (ViewMut::Bytes(to), ViewMut::Bytes(from)) => swap(to, from),
        (ViewMut::Time(to), ViewMut::Time(from)) => swap(to, from),
        (ViewMut::MicroTime(to), ViewMut::MicroTime(from)) => swap(to, from),
        (ViewMut::Quantity(to), ViewMut::Quantity(from)) => swap(to, from),
        (ViewMut::IntOrString(to), ViewMut::IntOrString(from)) => swap(to, from),
        (ViewMut::Json(to), ViewMut::Json(from))
        | (ViewMut::JsonNewtype(_, to), ViewMut::JsonNewtype(_, from)) => swap(to, from),
        (ViewMut::Enum(to), _) => {
            if let View::Str(value) = source.view() {
                to.set(value);
            }
        }
        _ => {}
    }
    *named = Named::Whole;
}

#[inline]
fn add_items(
    (target, named): (&mut dyn List, &mut Named),
    (source, mut added): (&mut dyn List, Named),
    node: Option<Node<'_>>,
) {
    let mut matches = vec![None; source.count()];
    if let Some(Shape::List(_, merging @ (ListType::Map(_) | ListType::Set))) =
        node.map(|node| node.shape)
    {
        let mut positions = Positions::default();
        for position in 0..target.count() {
            positions.push(identity(target.item(position), merging), position);
        }
        for (position, found) in matches.iter_mut().enumerate() {
            *found = positions.peek(&identity(source.item(position), merging));
        }
    }
    named.open_collection();
    for (from, found) in matches.into_iter().enumerate() {
        let to = found.unwrap_or(target.count());
        if found.is_none() {
            *named.item(to) = Named::Nothing;
            target.push_default();
        }
        if let (Some(target), Some(source)) = (target.item_mut(to), source.item_mut(from)) {
            let item = node.and_then(|node| node.element());
            add(
                (target, named.item(to)),
                (source, take(added.item(from))),
                item,
            );
        }
    }
}

#[inline]
fn identity<'a>(item: View<'a>, merging: ListType<'a>) -> Identity<'a> {
    match (item, merging) {
        (View::Record(item), ListType::Map(keys)) => {
            Identity::of_keys(keys.iter().map(|key| (item.get(key.name), key.default)))
        }
        _ => Identity::of(item),
    }
}

#[inline]
fn add_entries(
    (target, named): (&mut dyn Map, &mut Named),
    (source, mut added): (&mut dyn Map, Named),
    node: Option<Node<'_>>,
) {
    let mut names = Vec::new();
    source.members(&mut |name, _| names.push(String::from(name)));
    named.open_collection();
    for name in names {
        let count = target.count();
        target.member_mut(name.clone());
        let is_new = target.count() > count;
        let mut entry = if is_new {
            Named::Nothing
        } else {
            named.take_entry(&name)
        };
        let from = (source.member_mut(name.clone()), added.take_entry(&name));
        add(
            (target.member_mut(name.clone()), &mut entry),
            from,
            node.and_then(|node| node.element()),
        );
        named.set_entry(&name, entry);
    }
}
