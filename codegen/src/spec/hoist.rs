//! Gives every struct, enum and union a definition, and writes named arrays out where they are
//! used, so that each use can have a list type of its own. Start at [`hoist`].

use std::collections::BTreeMap;

use super::{JsonType, MAX_REFERENCE_CHAIN, Schema, Spec};
use crate::model::{Name, Origin, TypeId};

pub(super) fn hoist(spec: &mut Spec) {
    each_definition(spec, |hoister, schema, owner| {
        for (step, inner) in subschemas(schema) {
            hoister.inline_type(inner, owner, owner.name.child(&step));
        }
    });
    write_out_arrays(spec);
}

/// Gives a definition to each inline `allOf` that extends another. It runs before `allOf` is
/// flattened, so that a type can contain an extension of itself.
pub(super) fn hoist_extensions(spec: &mut Spec) {
    each_definition(spec, |hoister, schema, owner| {
        hoister.extensions_in(schema, owner);
    });
}

/// Visits every definition, and those that the visits add.
fn each_definition(spec: &mut Spec, visit: fn(&mut Hoister<'_>, &mut Schema, &Owner)) {
    let mut hoister = Hoister {
        pending: std::mem::take(&mut spec.definitions).into_iter().collect(),
        spec,
    };
    while let Some((id, mut schema)) = hoister.pending.pop() {
        let owner = Owner {
            name: hoister.spec.names.get(&id).cloned().unwrap_or_default(),
            id: TypeId(id),
        };
        visit(&mut hoister, &mut schema, &owner);
        hoister.spec.definitions.insert(owner.id.0, schema);
    }
}

/// The schemas directly inside a type, each with the word that its own type would be named after.
fn subschemas(schema: &mut Schema) -> impl Iterator<Item = (String, &mut Schema)> {
    let properties = (schema.properties.iter_mut()).map(|(name, inner)| (name.clone(), inner));
    let variants = (schema.variants.iter_mut().zip(1..))
        .map(|(inner, number): (_, usize)| (format!("variant{number}"), inner));
    let elements = [("item", &mut schema.items), ("value", &mut schema.values)]
        .into_iter()
        .filter_map(|(step, inner)| Some((step.to_owned(), inner.as_deref_mut()?)));
    properties.chain(variants).chain(elements)
}

/// The definition in which an inline schema was found.
struct Owner {
    id: TypeId,
    name: Name,
}

impl Owner {
    fn child_id(&self, child: &Name) -> TypeId {
        self.id.child(child.steps.last().map_or("", String::as_str))
    }
}

struct Hoister<'a> {
    spec: &'a mut Spec,
    pending: Vec<(String, Schema)>,
}

impl Hoister<'_> {
    fn inline_type(&mut self, schema: &mut Schema, owner: &Owner, name: Name) {
        if schema.reference.is_some() {
            return;
        }
        if self.spec.needs_definition(schema) {
            self.define(schema, owner, name);
        } else if let Some(element) = schema.items.as_mut().or(schema.values.as_mut()) {
            self.inline_type(element, owner, name.element());
        }
    }

    fn extensions_in(&mut self, schema: &mut Schema, owner: &Owner) {
        for part in &mut schema.all_of {
            self.extensions_in(part, owner);
        }
        for (step, inner) in subschemas(schema) {
            self.extension(inner, owner, owner.name.child(&step));
        }
    }

    fn extension(&mut self, schema: &mut Schema, owner: &Owner, name: Name) {
        let parts = schema.all_of.iter().filter(|part| part.has_members());
        let sources = parts.count() + usize::from(!schema.properties.is_empty());
        if sources > 1 && schema.all_of.iter().any(|part| part.reference.is_some()) {
            return self.define(schema, owner, name);
        }
        match schema.items.as_mut().or(schema.values.as_mut()) {
            Some(element) if sources == 0 => self.extension(element, owner, name.element()),
            _ => {
                let id = owner.child_id(&name);
                self.extensions_in(schema, &Owner { id, name });
            }
        }
    }

    /// Moves `schema` into a new definition, and leaves a reference to that in its place.
    fn define(&mut self, schema: &mut Schema, owner: &Owner, name: Name) {
        let mut id = owner.child_id(&name).0;
        while self.spec.names.contains_key(&id) {
            id.push('~');
        }
        let mut hoisted = std::mem::replace(schema, schema.stand_in(&id));
        (hoisted.nullable, hoisted.is_one_way) = (false, false);
        hoisted.constraints.default = None;
        self.spec.names.insert(id.clone(), name);
        self.pending.push((id, hoisted));
    }
}

fn write_out_arrays(spec: &mut Spec) {
    let mut arrays: BTreeMap<String, Schema> = BTreeMap::new();
    for (name, schema) in &spec.definitions {
        if let Some(array) = spec.resolve(schema)
            && array.is(JsonType::Array)
            && !spec.is_endless(array)
        {
            arrays.insert(name.clone(), array.clone());
        }
    }
    for definition in spec.definitions.values_mut() {
        definition.visit_mut(&mut |schema| {
            let Some(array) = schema.reference.as_ref().and_then(|name| arrays.get(name)) else {
                return;
            };
            schema.reference = None;
            schema.json_type = array.json_type;
            schema.items.clone_from(&array.items);
            schema.nullable |= array.nullable;
            if schema.description.is_empty() {
                schema.description.clone_from(&array.description);
            }
            if schema.list_type.is_none() {
                schema.list_type = array.list_type;
            }
            if schema.list_keys.is_empty() && schema.list_type == array.list_type {
                schema.list_keys.clone_from(&array.list_keys);
            }
            if schema.patch_strategy.is_none() {
                schema.patch_strategy.clone_from(&array.patch_strategy);
                schema.patch_merge_key.clone_from(&array.patch_merge_key);
            }
            schema.is_one_way |= array.is_one_way;
            let own = std::mem::replace(&mut schema.constraints, array.constraints.clone());
            schema.constraints.extend(own);
        });
    }
}

impl Spec {
    /// Whether a schema is a struct, an enum or a union, which cannot be written without a name.
    pub fn needs_definition(&self, schema: &Schema) -> bool {
        let is_enum = self.origin != Origin::Kubernetes && schema.string_values().is_some();
        is_enum || !schema.properties.is_empty() || !schema.variants.is_empty()
    }

    /// Whether a list or map holds lists and maps without end, as `Tree = map of Tree` does, or
    /// through more references than are worth writing out at each use.
    pub fn is_endless<'a>(&'a self, mut schema: &'a Schema) -> bool {
        for _ in 0..MAX_REFERENCE_CHAIN {
            let next = match &schema.reference {
                Some(name) => self.definitions.get(name),
                None if !schema.properties.is_empty() => None,
                None => schema.element(),
            };
            match next {
                Some(next) => schema = next,
                None => return false,
            }
        }
        true
    }
}
