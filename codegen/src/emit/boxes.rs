//! Finds the fields that need a `Box`, because their struct would otherwise contain itself.

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::model::{Model, TypeId};

/// The pairs of a struct and a struct in one of its fields that lie on a cycle. Lists and maps are
/// on the heap already, and a union boxes every struct in it.
pub(super) fn boxed_edges(model: &Model) -> HashSet<(&TypeId, &TypeId)> {
    let mut graph: DiGraphMap<&TypeId, ()> = DiGraphMap::new();
    for id in model.types.keys() {
        let fields = model
            .structure(id)
            .into_iter()
            .flat_map(|structure| &structure.fields);
        for inner in fields.filter_map(|field| field.node.named()) {
            graph.add_edge(id, inner, ());
        }
    }
    let mut cycle_of: HashMap<&TypeId, usize> = HashMap::new();
    for (index, cycle) in kosaraju_scc(&graph).into_iter().enumerate() {
        cycle_of.extend(cycle.into_iter().map(|id| (id, index)));
    }
    let edges = graph.all_edges().map(|(outer, inner, ())| (outer, inner));
    edges
        .filter(|(outer, inner)| cycle_of.get(outer) == cycle_of.get(inner))
        .collect()
}
