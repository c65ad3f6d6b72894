//! Makes sure that every type has a zero value that does not contain itself.

use std::collections::{HashMap, HashSet};

use crate::model::{Body, Model, Node, Presence, TypeId};

/// Picks each union's zero variant, and makes a field optional where it would otherwise demand an
/// endless value.
pub(super) fn ground(model: &mut Model) {
    let grounded = settle(model);
    if grounded.len() == model.types.len() {
        return;
    }
    for definition in model.types.values_mut() {
        if let Body::Struct(structure) = &mut definition.body {
            for field in &mut structure.fields {
                let is_endless = field.node.named().is_some_and(|id| !grounded.contains(id));
                if is_endless && field.presence == Presence::Always {
                    field.presence = Presence::Optional;
                }
            }
        }
    }
    settle(model);
}

/// The types whose zero value is finite. A type is looked at again when one it holds is found to be.
fn settle(model: &mut Model) -> HashSet<TypeId> {
    let mut holders: HashMap<TypeId, Vec<TypeId>> = HashMap::new();
    for (id, definition) in &model.types {
        for held in definition.body.nodes().into_iter().filter_map(Node::named) {
            holders.entry(held.clone()).or_default().push(id.clone());
        }
    }
    let mut grounded: HashSet<TypeId> = HashSet::new();
    // Structs go first, so that a union's zero is its first variant wherever that can be.
    let is_union = |id: &TypeId| matches!(model.types[id].body, Body::Union(_));
    let (mut unions, mut others): (Vec<TypeId>, Vec<TypeId>) =
        model.types.keys().cloned().partition(is_union);
    while let Some(id) = others.pop().or_else(|| unions.pop()) {
        let is_finite = |node: &Node| node.named().is_none_or(|held| grounded.contains(held));
        let found = match model
            .types
            .get_mut(&id)
            .map(|definition| &mut definition.body)
        {
            _ if grounded.contains(&id) => false,
            Some(Body::Struct(structure)) => (structure.fields.iter())
                .all(|field| field.presence != Presence::Always || is_finite(&field.node)),
            Some(Body::Union(union)) => {
                let zero = union
                    .variants
                    .iter()
                    .position(|variant| is_finite(&variant.node));
                zero.map(|zero| union.zero = zero).is_some()
            }
            _ => true,
        };
        if found {
            for holder in holders.remove(&id).into_iter().flatten() {
                match model.types.get(&holder).map(|definition| &definition.body) {
                    Some(Body::Union(_)) => unions.push(holder),
                    _ => others.push(holder),
                }
            }
            grounded.insert(id);
        }
    }
    grounded
}
