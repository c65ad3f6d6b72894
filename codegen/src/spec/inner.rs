//! Gives a definition to each schema that has no name and is referred to all the same: an entry of
//! `$defs`, a property of another schema, or a parameter's schema. Start at [`define_targets`].

use std::collections::BTreeSet;

use kubesmith_validate::Pointer;

use super::parse::{Parser, inner_name};
use super::{Schema, Spec};
use crate::model::Name;

pub(super) fn define_targets(spec: &mut Spec, parser: &mut Parser<'_>) {
    let mut defined = BTreeSet::new();
    // Parsing one may find references to more.
    while let Some(at) = parser.inner_targets.pop_first() {
        if let Some(value) = parser.document.pointer(at.as_str())
            && defined.insert(at.clone())
        {
            let name = type_name(spec, parser.schemas_at, &at);
            spec.names.insert(inner_name(&at), name);
            let schema = parser.schema(value, at.clone());
            spec.definitions.insert(inner_name(&at), schema);
        }
    }
    if defined.is_empty() {
        return;
    }
    // Where such a schema stands, it must have the same type as where it is referred to.
    for definition in spec.definitions.values_mut() {
        definition.visit_mut(&mut |parent| {
            let parent_at = parent.at.clone();
            for child in parent.children_mut() {
                if child.at != parent_at && defined.contains(&child.at) {
                    *child = child.stand_in(&inner_name(&child.at));
                }
            }
        });
    }
}

/// The name that the schema would have as an inline type, or else the nearest key above it.
fn type_name(spec: &Spec, schemas_at: &Pointer, at: &Pointer) -> Name {
    let is_in_named = at.as_str().starts_with(&format!("{schemas_at}/"));
    let mut steps = at.steps();
    let owner = is_in_named.then(|| spec.names.get(&steps.nth(schemas_at.steps().count())?));
    let Some(mut name) = owner.flatten().cloned() else {
        let is_telling = |step: &String| {
            !["schema", "content", "items", "allOf", "anyOf", "oneOf"].contains(&step.as_str())
                && !step.starts_with("application/")
                && step.parse::<usize>().is_err()
        };
        return Name::new(
            Vec::new(),
            at.steps().filter(is_telling).last().unwrap_or_default(),
        );
    };
    while let Some(keyword) = steps.next() {
        let mut numbered = |word: &str| {
            let index = steps.next().and_then(|index| index.parse::<u32>().ok());
            format!("{word}{}", u64::from(index.unwrap_or(0)) + 1)
        };
        name = match keyword.as_str() {
            "anyOf" | "oneOf" => name.child(&numbered("variant")),
            "allOf" => name.child(&numbered("part")),
            "items" if name.steps.is_empty() => name.child("item"),
            "additionalProperties" if name.steps.is_empty() => name.child("value"),
            "items" | "additionalProperties" => name.element(),
            _ => name.child(&steps.next().unwrap_or(keyword)),
        };
    }
    name
}

impl Schema {
    /// A reference to the definition `name`, to stand where this schema stood. It keeps what
    /// decides whether a field is optional.
    pub(super) fn stand_in(&self, name: &str) -> Self {
        let mut reference = Self {
            description: self.description.clone(),
            nullable: self.nullable,
            is_one_way: self.is_one_way,
            ..Self::reference_to(name, &self.at)
        };
        reference.constraints.default = self.constraints.default.clone();
        reference
    }
}
