//! Gives every struct, enum and union a definition, and writes named arrays out where they are
//! used, so that each use can have a list type of its own. Start at [`hoist`].

use std::collections::BTreeMap;

use super::{JsonType, MAX_REFERENCE_CHAIN, Schema, Spec};
use crate::model::{Name, Origin, TypeId};

pub(super) fn hoist(spec: &mut Spec) {
    let mut pending: Vec<(String, Schema)> =
        std::mem::take(&mut spec.definitions).into_iter().collect();
    while let Some((id, mut schema)) = pending.pop() {
        let name = spec.names.get(&id).cloned().unwrap_or_default();
        let mut hoister = Hoister {
            spec,
            owner: (TypeId(id.clone()), name),
            pending: &mut pending,
        };
        for (step, property) in &mut schema.properties {
            hoister.place(property, step);
        }
        for (index, variant) in schema.variants.iter_mut().enumerate() {
            hoister.place(variant, &format!("variant{}", index + 1));
        }
        for (step, element) in [("item", &mut schema.items), ("value", &mut schema.values)] {
            if let Some(element) = element {
                hoister.place(element, step);
            }
        }
        spec.definitions.insert(id, schema);
    }
    write_out_arrays(spec);
}

struct Hoister<'a> {
    spec: &'a mut Spec,
    owner: (TypeId, Name),
    pending: &'a mut Vec<(String, Schema)>,
}

impl Hoister<'_> {
    fn place(&mut self, schema: &mut Schema, step: &str) {
        let is_enum = self.spec.origin != Origin::Kubernetes && schema.string_values().is_some();
        let needs_name = is_enum || !schema.properties.is_empty() || !schema.variants.is_empty();
        if schema.reference.is_some() {
            return;
        }
        if !needs_name {
            if let Some(element) = schema.items.as_mut().or(schema.values.as_mut()) {
                self.place(element, step);
            }
            return;
        }
        let mut id = self.owner.0.child(step).0;
        while self.spec.names.contains_key(&id) {
            id.push('~');
        }
        let mut hoisted = std::mem::replace(schema, Schema::reference_to(&id, &schema.at.clone()));
        schema.description.clone_from(&hoisted.description);
        schema.nullable = std::mem::take(&mut hoisted.nullable);
        for keyword in ["default", "readOnly", "writeOnly"] {
            schema
                .keywords
                .extend(hoisted.keywords.remove_entry(keyword));
        }
        self.spec.names.insert(id.clone(), self.owner.1.child(step));
        self.pending.push((id, hoisted));
    }
}

fn write_out_arrays(spec: &mut Spec) {
    let mut arrays: BTreeMap<String, Schema> = BTreeMap::new();
    for (name, schema) in &spec.definitions {
        let array = spec
            .resolve(schema)
            .filter(|target| target.is(JsonType::Array));
        if let Some(array) = array.filter(|array| !spec.is_endless(array)) {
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
            for (keyword, value) in &array.keywords {
                schema
                    .keywords
                    .entry(keyword.clone())
                    .or_insert_with(|| value.clone());
            }
        });
    }
}

impl Spec {
    /// Whether a list or map holds lists and maps without end, as `Tree = map of Tree` does.
    pub fn is_endless<'a>(&'a self, mut schema: &'a Schema) -> bool {
        for _ in 0..MAX_REFERENCE_CHAIN {
            let element = schema.items.as_deref().or(schema.values.as_deref());
            match element.and_then(|element| self.resolve(element)) {
                Some(element) if schema.properties.is_empty() => schema = element,
                _ => return false,
            }
        }
        true
    }
}
