//! Moves what one partial value names into another of the same type.
//!
//! Each function here is [`FieldValue::add`] for one kind of value. Start at [`fields`].

use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};
use core::mem::{swap, take};

use super::named::Named;
use crate::descriptor::{Descriptor, ListType, Node, Shape};
use crate::identity::{Identity, Positions};
use crate::record::{FieldMuts, PairVisitor, Record};
use crate::value::FieldValue;
use crate::view::{List, View};

/// What is known at one place in both values.
pub struct Addition<'a> {
    /// What the current value names.
    pub(super) named: &'a mut Named,
    /// What the new value names.
    pub(super) added: Named,
    /// The schema, for the keys of lists.
    pub(super) node: Option<Node<'static>>,
}

impl Addition<'_> {
    #[inline]
    pub(super) fn apply<T: FieldValue>(self, current: &mut T, new: &mut T) {
        if !matches!(self.added, Named::Nothing) {
            current.add(new, self);
        }
    }
}

pub(crate) fn fields<T: Record>(current: &mut T, new: &mut T, mut addition: Addition<'_>) {
    let own = T::GET_DESCRIPTOR();
    addition.named.open_struct(own);
    addition.added.open_struct(own);
    let mut visitor = StructAddition(addition, own);
    current.fields_mut().zip(new.fields_mut(), 0, &mut visitor);
}

struct StructAddition<'a>(Addition<'a>, &'static Descriptor<'static>);

impl StructAddition<'_> {
    #[inline]
    fn field(&mut self, index: usize) -> Option<Addition<'_>> {
        let Self(Addition { named, added, node }, own) = self;
        let added = added.take_field(index)?;
        // Where a CRD embeds a built-in type, the CRD's schema counts.
        let schema = node.and_then(|node| node.descriptor()).unwrap_or(own);
        let field = (own.fields.get(index)).and_then(|field| schema.field(field.name));
        let (named, node) = (named.field_at(index), field.map(|field| field.node));
        Some(Addition { named, added, node })
    }
}

impl PairVisitor for StructAddition<'_> {
    fn visit<T: FieldValue>(&mut self, index: usize, current: &mut T, new: &mut T) {
        if let Some(addition) = self.field(index) {
            addition.apply(current, new);
        }
    }
}

pub(crate) fn replace<T>(current: &mut T, new: &mut T, addition: Addition<'_>) {
    swap(current, new);
    *addition.named = Named::Whole;
}

pub(crate) fn options<T: FieldValue>(
    current: &mut Option<T>,
    new: &mut Option<T>,
    addition: Addition<'_>,
) {
    match (&mut *current, &mut *new) {
        (Some(_), None) => {}
        (Some(current), Some(new)) if !new.is_none() => current.add(new, addition),
        (None, Some(new)) if !new.is_none() => {
            *addition.named = Named::Nothing;
            current.insert(T::default()).add(new, addition);
        }
        // A `null` that was set on purpose, or a `None` that some fields write as one.
        _ => replace(current, new, addition),
    }
}

pub(crate) fn items<T: FieldValue>(current: &mut Vec<T>, new: &mut Vec<T>, mut list: Addition<'_>) {
    let matches = matching_items(current, new, list.node);
    let node = list.node.and_then(|node| node.element());
    list.named.open_collection();
    for (from, (item, found)) in new.iter_mut().zip(matches).enumerate() {
        let to = found.unwrap_or(current.len());
        let (named, added) = (list.named.item(to), take(list.added.item(from)));
        if found.is_none() {
            *named = Named::Nothing;
            current.push(T::default());
        }
        Addition { named, added, node }.apply(&mut current[to], item);
    }
}

/// For each new item, the position of the current one that it is added to.
#[inline]
fn matching_items(
    current: &dyn List,
    new: &dyn List,
    node: Option<Node<'_>>,
) -> Vec<Option<usize>> {
    let mut matches = vec![None; new.count()];
    if let Some(Shape::List(_, merging @ (ListType::Map(_) | ListType::Set))) =
        node.map(|node| node.shape)
    {
        let mut positions = Positions::default();
        for position in 0..current.count() {
            positions.push(identity(current.item(position), merging), position);
        }
        for (position, found) in matches.iter_mut().enumerate() {
            *found = positions.peek(&identity(new.item(position), merging));
        }
    }
    matches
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

pub(crate) fn entries<T: FieldValue>(
    current: &mut BTreeMap<String, T>,
    new: &mut BTreeMap<String, T>,
    mut map: Addition<'_>,
) {
    let node = map.node.and_then(|node| node.element());
    map.named.open_collection();
    for (name, value) in new {
        let mut entry = match current.contains_key(name) {
            true => map.named.take_entry(name),
            false => Named::Nothing,
        };
        let (named, added) = (&mut entry, map.added.take_entry(name));
        Addition { named, added, node }.apply(current.entry(name.clone()).or_default(), value);
        map.named.set_entry(name, entry);
    }
}
