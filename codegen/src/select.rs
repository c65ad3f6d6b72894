//! Keeps the types that a set of roots needs.

use std::collections::HashSet;

use crate::model::{Body, Model, Representation, TypeDef, TypeId};

/// The part of `model` that is reachable from `roots`, in the same order. A root that the model
/// lacks is passed over.
///
/// `ObjectMeta` and `ListMeta` are always kept, as the generic list uses them. So are the wire
/// types, which are the runtime's and cost nothing.
pub fn reachable(model: &Model, roots: impl IntoIterator<Item = TypeId>) -> Model {
    let mut pending: Vec<TypeId> = roots.into_iter().collect();
    pending.extend([TypeId::LIST_META, TypeId::OBJECT_META].map(TypeId::from));
    let is_wire = |(_, definition): &(&TypeId, &TypeDef)| matches!(definition.body, Body::Wire(_));
    pending.extend(model.types.iter().filter(is_wire).map(|(id, _)| id.clone()));
    let mut kept: HashSet<TypeId> = HashSet::new();
    while let Some(id) = pending.pop() {
        let Some(definition) = model.types.get(&id).filter(|_| kept.insert(id.clone())) else {
            continue;
        };
        let nodes = definition.body.nodes().into_iter();
        pending.extend(nodes.filter_map(|node| node.innermost().named().cloned()));
        if definition.representation == Representation::WatchEvent {
            pending.push(TypeId::from(TypeId::STATUS));
        }
    }
    let types = model.types.iter().filter(|(id, _)| kept.contains(*id));
    Model {
        origin: model.origin,
        types: types
            .map(|(id, definition)| (id.clone(), definition.clone()))
            .collect(),
        crds: model.crds.clone(),
        quirks: model.quirks.clone(),
        warnings: Vec::new(),
    }
}
