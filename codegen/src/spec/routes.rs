//! Reads from a document's `paths` how each kind is served.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::parse::type_meta;
use crate::model::{Scope, TypeMeta};

/// Where a kind is served.
#[derive(Clone, Debug)]
pub struct Route {
    pub plural: String,
    pub scope: Scope,
    pub subresources: Vec<String>,
}

/// What a path says: `/apis/<group>/<version>[/namespaces/{namespace}]/<plural>[/{name}[/<sub>]]`.
struct Address<'a> {
    group_version: &'a [&'a str],
    namespaced: bool,
    plural: &'a str,
    subresource: Option<&'a str>,
}

pub(super) fn routes(document: &Value) -> BTreeMap<TypeMeta, Route> {
    let mut best: BTreeMap<TypeMeta, (Scope, String, String)> = BTreeMap::new();
    let mut subresources: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let paths = document.get("paths").and_then(Value::as_object);
    for (path, operations) in paths.into_iter().flatten() {
        let segments: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let Some(address) = address(&segments) else {
            continue;
        };
        let owner = format!("{}/{}", address.group_version.join("/"), address.plural);
        let (scope, segment) = match address.subresource {
            Some(subresource) => {
                let known = subresources.entry(owner.clone()).or_default();
                known.insert(subresource.to_owned());
                (Scope::Subresource, subresource)
            }
            None if address.namespaced => (Scope::Namespace, address.plural),
            None => (Scope::Cluster, address.plural),
        };
        let operations = operations.as_object().into_iter().flatten();
        let kinds = operations.filter_map(|(_, op)| op.get("x-kubernetes-group-version-kind"));
        for kind in kinds.filter_map(type_meta) {
            // A namespaced kind is also listed across namespaces, and any has subresources.
            let found = (scope, segment.to_owned(), owner.clone());
            let known = best.entry(kind).or_insert_with(|| found.clone());
            if found < *known {
                *known = found;
            }
        }
    }
    let route = |(kind, (scope, plural, owner)): (TypeMeta, (Scope, String, String))| {
        let own = subresources
            .get(&owner)
            .filter(|_| scope != Scope::Subresource);
        let subresources = own.into_iter().flatten().cloned().collect();
        let route = Route {
            plural,
            scope,
            subresources,
        };
        (kind, route)
    };
    best.into_iter().map(route).collect()
}

fn address<'a>(segments: &'a [&'a str]) -> Option<Address<'a>> {
    let (group_version, rest) = match *segments.first()? {
        "api" => segments.split_at_checked(2)?,
        "apis" => segments.split_at_checked(3)?,
        _ => return None,
    };
    let (namespaced, rest) = match rest {
        ["watch" | "proxy", ..] => return None,
        ["namespaces", "{namespace}", rest @ ..] => (true, rest),
        _ => (false, rest),
    };
    Some(Address {
        group_version,
        namespaced,
        plural: rest.first()?,
        subresource: rest.get(2).copied(),
    })
}
