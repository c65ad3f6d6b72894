//! Picks the CustomResourceDefinitions out of files that may hold other objects too.

use std::collections::HashSet;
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
    let paths = paths.iter().map(AsRef::as_ref);
    paths
        .flat_map(|path| collect_some_crds(path, |_| true, diagnostics))
        .collect()
}

/// As [`collect_crds`], for those CRDs of one path that are wanted. Flaws in the others do not count.
pub fn collect_some_crds(
    path: &Path,
    is_wanted: impl Fn(&Document) -> bool,
    diagnostics: &mut Diagnostics,
) -> Vec<Document> {
    let known = diagnostics.iter().len();
    let mut crds = select(super::collect(path, diagnostics));
    if crds.is_empty() && known == diagnostics.iter().len() {
        let cause = format!("{} holds no {KIND}", super::name_of(path));
        let hint = "give CRDs as YAML or JSON, such as the output of `kubectl get crd -o yaml`";
        diagnostics.push(Diagnostic::error(cause, hint));
    }
    crds.retain(is_wanted);
    crds.retain(|crd| diagnostics.record(usable(crd)).is_some());
    crds
}

/// As [`crds`], for documents that are already read.
pub fn only_crds(documents: Vec<Document>) -> Result<Vec<Document>, Diagnostics> {
    let documents = select(documents);
    let refusals = documents.iter().filter_map(|crd| usable(crd).err());
    Diagnostics::from_iter(refusals.flatten()).into_result(documents)
}

fn usable(crd: &Document) -> Result<(), Diagnostics> {
    crd.errors(refusal(crd)).into_result(())
}

/// Whether a document is meant as a CRD. One with a wrong `kind` counts, so that it is reported and
/// not skipped.
pub fn is_crd(document: &Document) -> bool {
    let has_the_shape = document.value.pointer("/spec/names/plural").is_some();
    match (document.text_at("/apiVersion"), document.text_at("/kind")) {
        (_, Some(KIND)) => true,
        (Some(api_version), _) => has_the_shape && api_version.starts_with("apiextensions.k8s.io/"),
        (None, _) => has_the_shape,
    }
}

/// The CRDs among `documents`, without kustomize's patches. A patch has the kind and the name of a
/// CRD, but does not say which group and kind that defines.
fn select(mut documents: Vec<Document>) -> Vec<Document> {
    let is_kustomization = |document: &Document| {
        let file = Path::new(document.name()).file_stem();
        file.is_some_and(|stem| stem == "kustomization")
    };
    let has_kustomization = documents.iter().any(is_kustomization);
    documents.retain(is_crd);
    let defines_kind = |crd: &Document| {
        crd.text_at("/spec/group").is_some() || crd.text_at("/spec/names/kind").is_some()
    };
    let name = |crd: &Document| crd.text_at("/metadata/name").map(str::to_owned);
    let defined: HashSet<String> = (documents.iter().filter(|crd| defines_kind(crd)))
        .filter_map(name)
        .collect();
    let is_patch = |crd: &Document| {
        !defines_kind(crd) && name(crd).is_some_and(|it| has_kustomization || defined.contains(&it))
    };
    documents.retain(|crd| !is_patch(crd));
    documents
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
