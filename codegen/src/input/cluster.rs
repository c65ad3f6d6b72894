//! Reads a cluster through `kubectl get --raw`, which brings every kind of login with it.

use std::{
    collections::BTreeSet,
    process::{Command, Stdio},
};

use serde_json::Value;

use super::{Document, Spec};
use crate::{diagnostic::Diagnostics, version::Release};

/// The Go packages of the types that Kubernetes itself serves.
const BUILT_IN: [&str; 4] = [
    "io.k8s.api.",
    "io.k8s.apimachinery.",
    "io.k8s.apiextensions-apiserver.",
    "io.k8s.kube-aggregator.",
];

/// The built-in API of a cluster. Without a context, `kubectl`'s current one is read.
pub fn spec(context: Option<&str>) -> Result<Spec, Diagnostics> {
    let about = get(context, "/version")?;
    let release = about
        .text_at("/gitVersion")
        .and_then(Release::from_git_version);
    let mut document = get(context, "/openapi/v2")?;
    keep_built_in(&mut document.value);
    Ok(Spec {
        document,
        version: release.map(|release| release.version),
    })
}

/// The CRDs of these names, such as `certificates.cert-manager.io`, as the cluster has them.
pub fn crds(context: Option<&str>, names: &[String]) -> Result<Vec<Document>, Diagnostics> {
    let (mut crds, mut diagnostics) = (Vec::new(), Diagnostics::default());
    for name in names {
        crds.extend(diagnostics.record(crd(context, name)));
    }
    diagnostics.into_result(crds)
}

fn crd(context: Option<&str>, name: &str) -> Result<Document, Diagnostics> {
    if !is_crd_name(name) {
        let cause = format!("{name:?} is no name of a CRD");
        let hint = "write it as PLURAL.GROUP, as `kubectl get crd` lists it";
        return Err(Diagnostics::error(cause, hint));
    }
    let path = format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}");
    let mut crd = get(context, &path)?;
    remove_cluster_state(&mut crd.value);
    Ok(crd)
}

/// Removes what belongs to one cluster from a CRD that is the output of `kubectl get`. Any other
/// stays as its author wrote it.
pub fn make_portable(crd: &mut Value) {
    let set_by_server = ["/metadata/uid", "/metadata/resourceVersion"];
    if set_by_server.iter().any(|it| crd.pointer(it).is_some()) {
        remove_cluster_state(crd);
    }
}

/// Removes the webhook's CA, and the marks by which deployment tools know their own objects.
fn remove_cluster_state(crd: &mut Value) {
    const TOOL_PREFIXES: [&str; 16] = [
        "app.kubernetes.io/instance",
        "app.kubernetes.io/managed-by",
        "applyset.kubernetes.io/",
        "argocd.argoproj.io/installation-id",
        "argocd.argoproj.io/tracking-id",
        "config.k8s.io/owning-inventory",
        "helm.toolkit.fluxcd.io/name",
        "kapp.k14s.io/",
        "kubectl.kubernetes.io/last-applied-configuration",
        "kustomize.toolkit.fluxcd.io/name",
        "meta.helm.sh/",
        "objectset.rio.cattle.io/",
        "olm.managed",
        "olm.operatorframework.io/",
        "operatorframework.io/installed-alongside",
        "operators.coreos.com/",
    ];
    let Some(Value::Object(metadata)) = crd.get_mut("metadata") else {
        return;
    };
    metadata.retain(|key, value| match (key.as_str(), value) {
        ("annotations" | "labels", Value::Object(entries)) => {
            entries.retain(|key, _| !TOOL_PREFIXES.iter().any(|prefix| key.starts_with(prefix)));
            !entries.is_empty()
        }
        _ => true,
    });
    if let Some(Value::Object(client)) = crd.pointer_mut("/spec/conversion/webhook/clientConfig") {
        client.remove("caBundle");
    }
}

/// Whether this has the form `PLURAL.GROUP`, and so is safe in the path of a request.
pub fn is_crd_name(name: &str) -> bool {
    let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let is_label = |label: &str| !label.is_empty() && label.bytes().all(is_allowed);
    name.contains('.') && name.split('.').all(is_label)
}

fn get(context: Option<&str>, path: &str) -> Result<Document, Diagnostics> {
    let output = Command::new("kubectl")
        .args(context.map(|context| format!("--context={context}")))
        .args(["get", "--raw", path])
        // A login plugin may have to ask the user, and `kubectl` says itself what went wrong.
        .stdin(Stdio::inherit())
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| {
            let hint = "a cluster is read through kubectl, so put that on the PATH";
            Diagnostics::error(format!("cannot run kubectl: {error}"), hint)
        })?;
    if !output.status.success() {
        let cluster = context.map_or("the current context".into(), |it| format!("context {it:?}"));
        return Err(Diagnostics::error(
            format!("kubectl could not read {path} from {cluster}"),
            "its message is above; `kubectl config get-contexts` lists what --context takes",
        ));
    }
    super::parse_one(&format!("<cluster>{path}"), &output.stdout)
}

/// Drops what CRDs and aggregated servers add to a cluster's spec.
fn keep_built_in(spec: &mut Value) {
    let Some(Value::Object(definitions)) = spec.get_mut("definitions") else {
        return;
    };
    definitions.retain(|name, _| BUILT_IN.iter().any(|prefix| name.starts_with(prefix)));
    // An aggregated server's differing copy of a type is merged in as, say, `ObjectMeta_v2`.
    let mut needed = BTreeSet::new();
    for (name, definition) in definitions.iter().filter(|(name, _)| !name.contains("_v")) {
        needed.insert(name.clone());
        add_references(definition, &mut needed);
    }
    definitions.retain(|name, _| needed.contains(name));

    let kept: BTreeSet<String> = definitions.keys().cloned().collect();
    if let Some(Value::Object(paths)) = spec.get_mut("paths") {
        paths.retain(|_, path| {
            let mut used = BTreeSet::new();
            add_references(path, &mut used);
            used.is_subset(&kept)
        });
    }
}

fn add_references(value: &Value, names: &mut BTreeSet<String>) {
    match value {
        Value::Object(members) => {
            if let Some(Value::String(target)) = members.get("$ref") {
                names.extend(target.strip_prefix("#/definitions/").map(str::to_owned));
            }
            members.values().for_each(|it| add_references(it, names));
        }
        Value::Array(items) => items.iter().for_each(|item| add_references(item, names)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_crds_and_aggregated_servers_add_is_dropped() {
        let get = |name: &str| json!({ "get": [{ "$ref": format!("#/definitions/{name}") }] });
        let mut spec = json!({
            "definitions": {
                "io.k8s.api.core.v1.Pod": {},
                "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta_v2": {},
                "io.k8s.networking.gateway.v1.Gateway": {},
            },
            "paths": {
                "/pods": get("io.k8s.api.core.v1.Pod"),
                "/gateways": get("io.k8s.networking.gateway.v1.Gateway"),
            },
        });
        keep_built_in(&mut spec);
        let expected = json!({
            "definitions": { "io.k8s.api.core.v1.Pod": {} },
            "paths": { "/pods": get("io.k8s.api.core.v1.Pod") },
        });
        assert_eq!(spec, expected);
    }

    #[test]
    fn a_name_that_would_change_the_request_is_refused() {
        assert!(is_crd_name("certificates.cert-manager.io"));
        for name in ["", "..", "pods", "a.b/../../secrets", "a.b?watch=1"] {
            assert!(!is_crd_name(name), "{name}");
        }
    }
}
