//! Lowers CRDs: their names and versions here, their schemas in `crd_schema`. Start at [`crds`].

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::crd_schema::{Pruning, SchemaLowerer};
use crate::model::{
    Body, Crd, Model, Node, Origin, Resource, Scalar, Scope, Shape, TypeId, TypeMeta,
};
use crate::problem::{Pointer, Problem};
use crate::spec;

/// `kubectl apply` adds it, and it holds a copy of the whole CRD.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The types of every version of every CRD. The order of `documents` makes no difference, and a CRD
/// may be given twice.
///
/// # Errors
/// Every problem, each with the index of its document.
pub fn crds(documents: &[&Value], built_in: &Model) -> Result<Model, Vec<(usize, Problem)>> {
    let mut order: Vec<(usize, &Value)> = documents.iter().copied().enumerate().collect();
    order.sort_by_key(|(_, crd)| crd.pointer("/metadata/name").and_then(Value::as_str));
    let mut lowerer = SchemaLowerer::new(built_in);
    let mut lowered: Vec<Crd> = Vec::new();
    let mut specs: BTreeMap<(&str, &str), &Value> = BTreeMap::new();
    let mut all_problems = Vec::new();
    for (index, document) in order {
        let mut problems = Vec::new();
        let root = Node::new(Shape::Named(TypeId::from(TypeId::CRD)));
        check_types(document, &root, built_in, &Pointer::root(), &mut problems);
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
                None => lowered.extend(crd(document, &mut lowerer, &mut problems)),
            }
        }
        all_problems.extend(problems.into_iter().map(|problem| (index, problem)));
    }
    if !all_problems.is_empty() {
        return Err(all_problems);
    }
    Ok(Model {
        origin: Origin::Crd,
        types: lowerer.into_types(),
        crds: lowered,
        mended: Vec::new(),
    })
}

fn crd(
    document: &Value,
    lowerer: &mut SchemaLowerer<'_>,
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
            problems.push(Problem::new(
                &spec_at.child("scope"),
                cause,
                "use Namespaced or Cluster",
            ));
            return None;
        }
    };
    let (name, group, kind, plural) = (name?, group?, kind?, plural?);
    let list_kind = document
        .pointer("/spec/names/listKind")
        .and_then(Value::as_str);
    let list_kind = list_kind.map_or_else(|| format!("{kind}List"), str::to_owned);
    let listed = document.pointer("/spec/versions").and_then(Value::as_array);
    let Some(listed) = listed.filter(|listed| !listed.is_empty()) else {
        problems.push(Problem::new(
            &spec_at,
            "the CRD has no versions",
            "list them in `versions`",
        ));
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
        let parsed = spec::crd_schema(
            schema,
            at.child("schema").child("openAPIV3Schema"),
            problems,
        );
        let id = lowerer.root(parsed, schema, resource, pruning, problems);
        if versions.contains(&id) {
            problems.push(Problem::new(
                &at,
                "the version is given twice",
                "remove one",
            ));
        }
        versions.push(id);
    }
    Some(Crd {
        name,
        frame: frame(document),
        versions,
    })
}

fn required_text(
    value: &Value,
    at: &Pointer,
    pointer: &str,
    problems: &mut Vec<Problem>,
) -> Option<String> {
    let text = value
        .pointer(pointer)
        .and_then(Value::as_str)
        .filter(|text| !text.is_empty());
    if text.is_none() {
        let path = pointer.trim_start_matches('/').replace('/', ".");
        problems.push(Problem::new(
            at,
            format!("`{path}` is missing"),
            "every CRD needs it",
        ));
    }
    text.map(str::to_owned)
}

/// What the author wrote, apart from the schemas.
fn frame(document: &Value) -> Value {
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
    serde_json::json!({ "metadata": metadata, "spec": spec })
}

/// Refuses what the built-in CRD type could not read, as generated code rebuilds the CRD in it.
fn check_types(
    value: &Value,
    node: &Node,
    built_in: &Model,
    at: &Pointer,
    problems: &mut Vec<Problem>,
) {
    let mut check = |value: &Value, node: &Node, step: &dyn std::fmt::Display| {
        check_types(value, node, built_in, &at.child(step), problems);
    };
    let expected = match (&node.shape, value) {
        (_, Value::Null) | (Shape::Scalar(Scalar::Bool), Value::Bool(_)) => return,
        (Shape::Scalar(Scalar::Bool), _) => "true or false",
        (Shape::Scalar(Scalar::Int32), _)
            if value.as_i64().is_some_and(|n| i32::try_from(n).is_ok()) =>
        {
            return;
        }
        (Shape::Scalar(Scalar::Int64), _) if value.is_i64() => return,
        (Shape::Scalar(Scalar::Int32 | Scalar::Int64), _) => "an integer",
        (Shape::Scalar(Scalar::Number), Value::Number(_)) => return,
        (Shape::Scalar(Scalar::Number), _) => "a number",
        (Shape::Scalar(Scalar::Bytes), _) => {
            match serde_json::from_value::<kubesmith_runtime::ByteString>(value.clone()) {
                Ok(_) => return,
                Err(_) => "base64 text",
            }
        }
        (Shape::Scalar(_), Value::String(_)) => return,
        (Shape::Scalar(_), _) => "a string (YAML may need quotes around it)",
        (Shape::List(item, _), Value::Array(items)) => {
            return items
                .iter()
                .enumerate()
                .for_each(|(index, value)| check(value, item, &index));
        }
        (Shape::List(..), _) => "a list",
        (Shape::Map(member), Value::Object(members)) => {
            return members
                .iter()
                .for_each(|(name, value)| check(value, member, name));
        }
        (Shape::Named(id), _) => match (built_in.types.get(id).map(|found| &found.body), value) {
            (Some(Body::Struct(structure)), Value::Object(members)) => {
                // A status is not imported, and generators write ones that no server would.
                let fields = structure
                    .fields
                    .iter()
                    .filter(|field| field.name != "status");
                return fields.for_each(|field| {
                    members
                        .get(&field.name)
                        .into_iter()
                        .for_each(|v| check(v, &field.node, &field.name));
                });
            }
            (Some(Body::Union(union)), Value::Object(_)) => {
                let schema = union.variants.iter().take(1);
                return schema
                    .for_each(|schema| check_types(value, &schema.node, built_in, at, problems));
            }
            (Some(Body::Union(_)), Value::Bool(_) | Value::Array(_)) => return,
            (Some(Body::Struct(_) | Body::Union(_)), _) => "an object",
            (None, _) => {
                let cause = "the Kubernetes types have no `apiextensions.k8s.io/v1`";
                return problems.push(Problem::new(at, cause, "use those of 1.16 or later"));
            }
            _ => return,
        },
        (Shape::Map(_), _) => "an object",
        (Shape::FreeObject | Shape::FreeValue | Shape::BuiltIn(_), _) => return,
    };
    problems.push(Problem::new(
        at,
        "a server would not read this value",
        format!("give {expected}"),
    ));
}
