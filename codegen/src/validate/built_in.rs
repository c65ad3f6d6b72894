//! The kinds that a release serves by itself.

use std::collections::HashMap;

use kubesmith_validate::{Pointer, Problem};
use serde_json::Value;

use crate::{
    decode,
    model::{Body, Model, Scope, TypeId, TypeMeta},
};

pub(super) struct BuiltIn {
    pub model: Model,
    /// The groups and versions of each kind.
    kinds: HashMap<String, Vec<(TypeMeta, TypeId)>>,
}

impl BuiltIn {
    pub fn new(model: Model) -> Self {
        let mut kinds = HashMap::<String, Vec<_>>::new();
        for (id, definition) in &model.types {
            if let Body::Struct(structure) = &definition.body
                && let Some(resource) = &structure.resource
                && resource.scope != Scope::Subresource
                && !resource.plural.is_empty()
            {
                let entry = (resource.type_meta.clone(), id.clone());
                kinds
                    .entry(resource.type_meta.kind.clone())
                    .or_default()
                    .push(entry);
            }
        }
        Self { model, kinds }
    }

    /// The problems of an object, or `None` if its group is not Kubernetes' own.
    pub fn check(
        &self,
        wanted: &TypeMeta,
        object: &mut Value,
        release: &str,
    ) -> Option<Vec<Problem>> {
        let served = self.kinds.get(&wanted.kind).map_or(&[][..], Vec::as_slice);
        if let Some((_, id)) = served.iter().find(|(own, _)| own == wanted) {
            let decoded = decode::prune(object, id, &self.model);
            return Some([decoded.unreadable, decoded.unknown].concat());
        }
        // The group of a CRD has a dot, so a group without one is or was built in.
        let mut groups = self.kinds.values().flatten().map(|(own, _)| &own.group);
        if wanted.group.contains('.') && !groups.any(|group| *group == wanted.group) {
            return None;
        }
        let mut versions: Vec<String> = served
            .iter()
            .map(|(own, _)| format!("`{}`", own.api_version()))
            .collect();
        versions.sort();
        let (field, hint) = match kubesmith_validate::closest(
            &wanted.kind,
            self.kinds.keys().map(String::as_str),
        ) {
            _ if !versions.is_empty() => ("apiVersion", format!("use {}", versions.join(" or "))),
            Some(other) => (
                "kind",
                format!("it may have been removed, or did you mean `{other}`?"),
            ),
            None => (
                "kind",
                "it may have been removed, or belong to a later release".to_owned(),
            ),
        };
        let cause = format!(
            "{release} does not serve {} in `{}`",
            wanted.kind,
            wanted.api_version()
        );
        Some(vec![Problem::new(
            &Pointer::root().child(field),
            cause,
            hint,
        )])
    }
}
