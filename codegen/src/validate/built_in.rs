//! The kinds that a release serves by itself.

use std::collections::HashMap;

use kubesmith_validate::{Problem, closest};
use serde_json::Value;

use super::problem_at;
use crate::{
    decode,
    diagnostic::Diagnostics,
    input::Spec,
    model::{Body, Model, Scope, TypeId, TypeMeta},
    models,
};

pub(super) struct BuiltIn {
    pub model: Model,
    /// The groups and versions of each kind.
    kinds: HashMap<String, Vec<(TypeMeta, TypeId)>>,
}

impl BuiltIn {
    pub fn new(spec: &Spec) -> Result<Self, Diagnostics> {
        let model = models::kubernetes(&spec.document)?;
        let mut kinds = HashMap::<String, Vec<_>>::new();
        for (id, definition) in &model.types {
            if let Body::Struct(structure) = &definition.body
                && let Some(resource) = &structure.resource
                && resource.scope != Scope::Subresource
                && !resource.plural.is_empty()
            {
                let versions = kinds.entry(resource.type_meta.kind.clone()).or_default();
                versions.push((resource.type_meta.clone(), id.clone()));
            }
        }
        Ok(Self { model, kinds })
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
        let (kind, api_version) = (&wanted.kind, wanted.api_version());
        let cause = format!("{release} does not serve {kind} in `{api_version}`");
        if !versions.is_empty() {
            let hint = format!("use {}", versions.join(" or "));
            return Some(vec![problem_at("apiVersion", cause, hint)]);
        }
        let hint = match closest(kind, self.kinds.keys().map(String::as_str)) {
            Some(other) => format!("it may have been removed, or did you mean `{other}`?"),
            None => "it may have been removed, or belong to a later release".to_owned(),
        };
        Some(vec![problem_at("kind", cause, hint)])
    }
}
