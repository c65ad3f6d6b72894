//! Lowers CRDs: their names and versions here, their schemas in `crd_schema`. Start at [`crds`].

use std::collections::BTreeMap;

use kubesmith_runtime::schema::{Schema, Type};
use serde_json::{Map, Value, json};

use super::Embedded;
use super::crd_schema::{Pruning, SchemaLowerer};
use super::sharing::Types;
use crate::model::{Crd, Model, Origin, Resource, Scope, TypeId, TypeMeta};
use crate::{decode, spec};
use kubesmith_validate::{Pointer, Problem};

/// `kubectl apply` adds it, and it holds a copy of the whole CRD.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The types of every version of every CRD. The order of `documents` makes no difference, and a CRD
/// may be given twice.
///
/// # Errors
/// Every problem, each with the index of its document.
pub fn crds(documents: &[&Value], built_in: &Model) -> Result<Model, Vec<(usize, Problem)>> {
    let mut order: Vec<(usize, &Value)> = documents.iter().copied().enumerate().collect();
    order.sort_by_key(|(_, crd)| crd["metadata"]["name"].as_str());
    let (embedded, mut types) = (Embedded::new(built_in), Types::default());
    let mut lowered: Vec<Crd> = Vec::new();
    let mut specs: BTreeMap<(&str, &str), &Value> = BTreeMap::new();
    let mut all_problems = Vec::new();
    for (index, document) in order {
        let mut problems = unreadable(document, built_in);
        if problems.is_empty() {
            let text = |pointer: &str| document.pointer(pointer).and_then(Value::as_str);
            let key = text("/spec/group").zip(text("/spec/names/kind"));
            match key.and_then(|key| specs.insert(key, &document["spec"])) {
                Some(earlier) if *earlier == document["spec"] => {}
                Some(_) => problems.push(Problem::new(
                    &Pointer::root().child("spec").child("names").child("kind"),
                    "another CRD defines this kind in this group, and differs",
                    "keep only one of the two",
                )),
                None => lowered.extend(crd(document, &embedded, &mut types, &mut problems)),
            }
        }
        all_problems.extend(problems.into_iter().map(|problem| (index, problem)));
    }
    if !all_problems.is_empty() {
        return Err(all_problems);
    }
    Ok(Model {
        origin: Origin::Crd,
        types: types.finish(),
        crds: lowered,
        ..Model::default()
    })
}

fn crd(
    document: &Value,
    embedded: &Embedded<'_>,
    types: &mut Types,
    problems: &mut Vec<Problem>,
) -> Option<Crd> {
    let spec_at = Pointer::root().child("spec");
    let mut text = |pointer: &str| required_text(document, &Pointer::root(), pointer, problems);
    let (name, group) = (text("/metadata/name"), text("/spec/group"));
    let (kind, plural) = (text("/spec/names/kind"), text("/spec/names/plural"));
    let scope = match text("/spec/scope")?.as_str() {
        "Namespaced" => Scope::Namespace,
        "Cluster" => Scope::Cluster,
        other => {
            let cause = format!("`{other}` is no scope");
            let hint = "use Namespaced or Cluster";
            problems.push(Problem::new(&spec_at.child("scope"), cause, hint));
            return None;
        }
    };
    let (name, group, kind, plural) = (name?, group?, kind?, plural?);
    let list_kind = document["spec"]["names"]["listKind"].as_str();
    let list_kind = list_kind.map_or_else(|| format!("{kind}List"), str::to_owned);
    let listed = document["spec"]["versions"].as_array();
    let Some(listed) = listed.filter(|listed| !listed.is_empty()) else {
        let hint = "list them in `versions`";
        problems.push(Problem::new(&spec_at, "the CRD has no versions", hint));
        return None;
    };

    let pruning = match document["spec"]["preserveUnknownFields"] {
        Value::Bool(true) => Pruning::Off,
        _ => Pruning::On,
    };
    let mut versions = Vec::new();
    for (index, version) in listed.iter().enumerate() {
        let at = spec_at.child("versions").child(index);
        let Some(version_name) = required_text(version, &at, "/name", problems) else {
            continue;
        };
        let Some(schema) = version.pointer("/schema/openAPIV3Schema") else {
            let hint = "add `schema.openAPIV3Schema`, as a server demands";
            problems.push(Problem::new(&at, "the version has no schema", hint));
            continue;
        };
        let subresources = version.get("subresources").and_then(Value::as_object);
        let resource = Resource {
            type_meta: TypeMeta {
                group: group.clone(),
                version: version_name,
                kind: kind.clone(),
            },
            plural: plural.clone(),
            scope,
            list_kind: Some(list_kind.clone()),
            subresources: subresources
                .into_iter()
                .flatten()
                .filter(|(_, settings)| !settings.is_null())
                .map(|(name, _)| name.clone())
                .collect(),
        };
        let mut root = Schema::from(schema.clone());
        // A root that preserves unknown fields need not say that it is an object.
        if !root.has("type") && root.constraints.preserve_unknown_fields {
            root.type_ = Some(Type::Object);
        }
        let parsed = spec::crd_schema(root, at.child("schema").child("openAPIV3Schema"), problems);
        let mut lowerer = SchemaLowerer {
            embedded,
            types,
            pruning,
            problems,
        };
        let id = lowerer.root(parsed, schema, resource);
        if versions.contains(&id) {
            let cause = "the version is given twice";
            problems.push(Problem::new(&at, cause, "remove one"));
        }
        versions.push(id);
    }
    Some(Crd {
        name,
        without_schemas: without_schemas(document),
        versions,
    })
}

fn required_text(
    value: &Value,
    at: &Pointer,
    pointer: &str,
    problems: &mut Vec<Problem>,
) -> Option<String> {
    let text = value.pointer(pointer).and_then(Value::as_str);
    let text = text.filter(|text| !text.is_empty());
    if text.is_none() {
        let path = pointer.trim_start_matches('/').replace('/', ".");
        let cause = format!("`{path}` is missing");
        problems.push(Problem::new(at, cause, "every CRD needs it"));
    }
    text.map(str::to_owned)
}

/// The CRD as its author wrote it, without the schemas, which the descriptors reproduce.
fn without_schemas(document: &Value) -> Value {
    let mut metadata = Map::new();
    for key in ["name", "labels", "annotations"] {
        let mut value = document["metadata"][key].clone();
        if let Some(members) = value.as_object_mut()
            && members.remove(LAST_APPLIED).is_some()
            && members.is_empty()
        {
            continue;
        }
        if !value.is_null() {
            metadata.insert(key.to_owned(), value.take());
        }
    }
    let without = |object: &Value, left_out: &str| -> Map<String, Value> {
        let members = object.as_object().into_iter().flatten();
        let kept = members.filter(|(key, _)| *key != left_out);
        kept.map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    };
    let versions = document["spec"]["versions"]
        .as_array()
        .into_iter()
        .flatten();
    let mut spec = without(&document["spec"], "versions");
    spec.insert(
        "versions".to_owned(),
        versions.map(|version| without(version, "schema")).collect(),
    );
    json!({ "metadata": metadata, "spec": spec })
}

/// What the built-in CRD type could not read. Generated code rebuilds the CRD in that type.
fn unreadable(document: &Value, built_in: &Model) -> Vec<Problem> {
    let id = TypeId::from(TypeId::CRD);
    if built_in.structure(&id).is_none() {
        let cause = "the Kubernetes types have no `apiextensions.k8s.io/v1`";
        let hint = "use those of 1.16 or later";
        return vec![Problem::new(&Pointer::root(), cause, hint)];
    }
    // A status is not imported, and generators write ones that no server would.
    let mut imported = json!({ "metadata": document["metadata"], "spec": document["spec"] });
    decode::prune(&mut imported, &id, built_in).unreadable
}
