//! Picks the CustomResourceDefinitions out of files that may hold other objects too.

use std::path::Path;

use kubesmith_validate::{Pointer, Problem};
use serde_json::Value;

use super::{
    Document,
    text::{HELM_CAUSE, HELM_HINT},
};
use crate::diagnostic::{Diagnostic, Diagnostics};

const KIND: &str = "CustomResourceDefinition";
const API_VERSION: &str = "apiextensions.k8s.io/v1";

/// Reads the CRDs at these paths, in order. Each path must hold at least one.
pub fn crds(paths: &[impl AsRef<Path>]) -> Result<Vec<Document>, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let crds = collect_crds(paths, &mut diagnostics);
    diagnostics.into_result(crds)
}

/// As [`crds`], but gives the CRDs that could be read even when others could not.
pub fn collect_crds(paths: &[impl AsRef<Path>], diagnostics: &mut Diagnostics) -> Vec<Document> {
    let mut crds = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let before = (crds.len(), diagnostics.iter().len());
        for document in super::collect(path, diagnostics).into_iter().filter(is_crd) {
            match refusal(&document) {
                Some(problem) => diagnostics.push(document.error(problem)),
                None => crds.push(document),
            }
        }
        if before == (crds.len(), diagnostics.iter().len()) {
            let cause = format!("{} holds no {KIND}", super::name_of(path));
            let hint = "give CRDs as YAML or JSON, such as the output of `kubectl get crd -o yaml`";
            diagnostics.push(Diagnostic::error(cause, hint));
        }
    }
    crds
}

/// As [`crds`], for documents that are already read.
pub fn only_crds(mut documents: Vec<Document>) -> Result<Vec<Document>, Diagnostics> {
    documents.retain(is_crd);
    let refusals = documents
        .iter()
        .filter_map(|crd| Some(crd.error(refusal(crd)?)));
    refusals.collect::<Diagnostics>().into_result(documents)
}

/// Whether a document is meant as a CRD. One with a wrong `kind` is, lest it be skipped unseen.
pub fn is_crd(document: &Document) -> bool {
    let has_the_shape = document.value.pointer("/spec/names/plural").is_some();
    match (document.text_at("/apiVersion"), document.text_at("/kind")) {
        (_, Some(KIND)) => true,
        (Some(api_version), _) => has_the_shape && api_version.starts_with("apiextensions.k8s.io/"),
        (None, _) => has_the_shape,
    }
}

/// Why a document that is meant as a CRD cannot be used as one.
pub(crate) fn refusal(crd: &Document) -> Option<Problem> {
    let root = Pointer::root();
    if let Some(at) = helm_action(&crd.value, &root) {
        return Some(Problem::new(&at, HELM_CAUSE, HELM_HINT));
    }
    if crd.text_at("/apiVersion") == Some("apiextensions.k8s.io/v1beta1") {
        return Some(Problem::new(
            &root.child("apiVersion"),
            "this is a v1beta1 CRD, which no server has taken since Kubernetes 1.22",
            format!("use the project's {API_VERSION} manifest"),
        ));
    }
    let (key, expected) = [("apiVersion", API_VERSION), ("kind", KIND)]
        .into_iter()
        .find(|(key, expected)| crd.value.get(key).and_then(Value::as_str) != Some(expected))?;
    let cause = format!("this looks like a CRD, but its {key} is not {expected}");
    Some(Problem::new(
        &root.child(key),
        cause,
        format!("write `{key}: {expected}`"),
    ))
}

/// Finds a template that happens to be valid YAML, because its actions stand inside strings.
fn helm_action(value: &Value, at: &Pointer) -> Option<Pointer> {
    // Schemas may describe or default to a template, and the annotation repeats them.
    const PROSE: [&str; 2] = [
        "versions",
        "kubectl.kubernetes.io/last-applied-configuration",
    ];
    const HELM: [&str; 5] = [".Values", ".Release", ".Chart", "include \"", "template \""];
    match value {
        Value::String(text) => {
            let (_, action) = text.split_once("{{")?;
            HELM.iter()
                .any(|word| action.contains(word))
                .then(|| at.clone())
        }
        Value::Object(members) => members
            .iter()
            .filter(|(key, _)| !PROSE.contains(&key.as_str()))
            .find_map(|(key, member)| helm_action(member, &at.child(key))),
        _ => None,
    }
}
