//! Makes sure that every type has a `Default` value that does not contain itself.

use std::collections::{HashMap, HashSet};

use crate::model::{Body, Model, Node, Presence, TypeId};

/// Picks each union's default variant, and makes a field optional where it would otherwise demand an
/// endless value.
pub(super) fn make_defaults_finite(model: &mut Model) {
    let finite = finite_types(model);
    if finite.len() == model.types.len() {
        return;
    }
    for definition in model.types.values_mut() {
        if let Body::Struct(structure) = &mut definition.body {
            for field in &mut structure.fields {
                let is_endless = field.node.named().is_some_and(|id| !finite.contains(id));
                if is_endless && field.presence == Presence::Always {
                    field.presence = Presence::Optional;
                }
            }
        }
    }
    finite_types(model);
}

/// The types whose default is finite. When one is found, the types that contain it are checked again.
fn finite_types(model: &mut Model) -> HashSet<TypeId> {
    let mut users: HashMap<TypeId, Vec<TypeId>> = HashMap::new();
    for (id, definition) in &model.types {
        for inner in definition.body.nodes().into_iter().filter_map(Node::named) {
            users.entry(inner.clone()).or_default().push(id.clone());
        }
    }
    let mut finite: HashSet<TypeId> = HashSet::new();
    // Structs go first, so that a union's default is its first variant wherever that can be.
    let is_union = |id: &TypeId| matches!(model.types[id].body, Body::Union(_));
    let (mut unions, mut others): (Vec<TypeId>, Vec<TypeId>) =
        model.types.keys().cloned().partition(is_union);
    while let Some(id) = others.pop().or_else(|| unions.pop()) {
        let is_finite = |node: &Node| node.named().is_none_or(|inner| finite.contains(inner));
        let body = model.types.get_mut(&id).map(|it| &mut it.body);
        let found = match body {
            _ if finite.contains(&id) => false,
            Some(Body::Struct(structure)) => (structure.fields.iter())
                .all(|field| field.presence != Presence::Always || is_finite(&field.node)),
            Some(Body::Union(union)) => {
                let index = union.variants.iter().position(|it| is_finite(&it.node));
                index.map(|index| union.default_variant = index).is_some()
            }
            _ => true,
        };
        if found {
            for user in users.remove(&id).into_iter().flatten() {
                match model.body(&user) {
                    Some(Body::Union(_)) => unions.push(user),
                    _ => others.push(user),
                }
            }
            finite.insert(id);
        }
    }
    finite
}
