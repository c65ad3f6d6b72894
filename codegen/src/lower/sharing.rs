//! Makes identical schemas in CRDs one type, where one name is true of them all. Start at
//! [`Types::add`].
//!
//! Sharing is what keeps big CRDs quick to compile: the versions of a kind mostly repeat each other,
//! and so do its fields. A Rust type is shared only within one kind, so that importing another kind
//! changes nothing, and only between fields of the same name, so that its name fits each of them.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::model::{
    Body, Constraints, MapType, Name, Node, Representation, Shape, TypeDef, TypeId,
};

/// The module, beside a group's versions, of the types that several fields use. No version can have
/// this name, and one called `shared` gets the plain identifier.
const SHARED: &str = "_shared";

/// The types of all imported CRDs.
#[derive(Default)]
pub(super) struct Types {
    all: IndexMap<TypeId, TypeDef>,
    first_with_key: HashMap<Key, TypeId>,
    /// For a Rust type that several fields use, the names of all but the first.
    other_uses: HashMap<TypeId, Vec<Name>>,
}

/// All that makes two types the same.
#[derive(Eq, Hash, PartialEq)]
struct Key {
    group: Option<String>,
    /// The kind, the noun, and whether the field is at the top level, where the kind is part of the
    /// name. `None` for a mere descriptor, whose values are in a built-in type.
    rust_name: Option<(String, String, bool)>,
    body: Body,
    map_type: Option<MapType>,
    constraints: Constraints,
    representation: Representation,
}

impl Types {
    /// Adds the type of a whole object, which is never shared.
    pub fn add_root(&mut self, id: TypeId, definition: TypeDef) {
        self.all.insert(id, definition);
    }

    /// Adds the type of a field, or only an alias if it can share one. Returns the type to use.
    pub fn add(&mut self, id: &TypeId, definition: TypeDef) -> TypeId {
        let name = &definition.name;
        let is_own = definition.representation == Representation::Own;
        let key = Key {
            group: name.namespace.first().cloned(),
            rust_name: is_own.then(|| (name.stem.clone(), name.noun(), name.steps.len() == 1)),
            body: definition.body.clone(),
            map_type: definition.map_type,
            constraints: definition.constraints.clone(),
            representation: definition.representation.clone(),
        };
        let first = self.first_with_key.entry(key).or_insert_with(|| id.clone());
        let Some(shared) = self.all.get_mut(first) else {
            self.all.insert(id.clone(), definition);
            return id.clone();
        };
        // Each field has its own description too, and the type's must be true of them all.
        if shared.description != definition.description {
            shared.description.clear();
        }
        if is_own {
            let uses = self.other_uses.entry(first.clone()).or_default();
            uses.push(name.clone());
        }
        if definition.representation != Representation::Inner {
            self.all.insert(id.clone(), alias(definition.name, first));
        }
        first.clone()
    }

    /// All types. Those that several fields use move to a module that belongs to none of them.
    pub fn finish(mut self) -> IndexMap<TypeId, TypeDef> {
        let (mut taken, mut aliases) = (HashSet::new(), Vec::new());
        for (id, definition) in &mut self.all {
            if let Some(others) = self.other_uses.get(id) {
                let name = shared_name(&definition.name, others, &mut taken);
                let first_use = std::mem::replace(&mut definition.name, name);
                // No other id ends in a bare `~`.
                aliases.push((TypeId(format!("{id}~")), alias(first_use, id)));
            }
        }
        self.all.extend(aliases);
        self.all
    }
}

fn alias(name: Name, target: &TypeId) -> TypeDef {
    TypeDef::new(name, Body::Alias(Node::new(Shape::Named(target.clone()))))
}

/// A name below the fields that all uses have in common. Of several different types that would get
/// the same, the later ones go into `variant_2` and so on.
fn shared_name(first: &Name, others: &[Name], taken: &mut HashSet<Name>) -> Name {
    fn parents(name: &Name) -> &[String] {
        name.steps.split_last().map_or(&[], |(_, parents)| parents)
    }
    let in_common = |other: &Name| {
        let pairs = parents(first).iter().zip(parents(other));
        pairs.take_while(|(left, right)| left == right).count()
    };
    let depth = others.iter().map(in_common).min().unwrap_or(0);
    let group = first.namespace.first().cloned().unwrap_or_default();
    let mut parent = Name::new(vec![group, SHARED.to_owned()], first.stem.clone());
    parent.steps = parents(first).iter().take(depth).cloned().collect();
    // Without a parent it would be named like a top-level field.
    if depth == 0 && first.steps.len() > 1 {
        parent = parent.child("common");
    }
    let mut name = parent.child(&first.noun());
    for number in 2_usize.. {
        if taken.insert(name.clone()) {
            break;
        }
        name = parent
            .child(&format!("variant {number}"))
            .child(&first.noun());
    }
    name
}
