//! The objects to measure on: some as a real API server sends them, and some with every field set.

use std::path::Path;

use anyhow::Result;
use kubesmith::model::Model;
use kubesmith::model::TypeId;
use kubesmith::reflect;
use kubesmith_runtime::schema::Descriptions;
use serde_json::{Value, json};

use crate::scratch::{output, write};
use crate::server::{Client, Server};

const PODS: &str = "/api/v1/namespaces/default/pods";
const POD_COUNT: usize = 2000;
const FILLED: [&str; 4] = [
    "apps.v1.Deployment",
    "apps.v1.StatefulSet",
    "core.v1.Node",
    "core.v1.Pod",
];

/// Writes each object into `inputs/` in the project.
pub fn capture(project: &Path) -> Result<()> {
    eprintln!("Storing objects in a server");
    let save = |name: &str, text: &str| {
        write(
            &project.join(format!("inputs/{name}.json")),
            text.as_bytes(),
        )
    };
    let server = Server::start_newest()?;
    for index in 0..POD_COUNT {
        let (name, path) = (format!("web-{index}"), format!("{PODS}/web-{index}"));
        server.apply(&path, "controller", &pod(&name))?.success()?;
        server
            .apply(&format!("{path}/status"), "kubelet", &status(&name, index))?
            .success()?;
    }
    server.install_crd(&crd()?)?;
    let mut stored = vec![
        ("Pod", format!("{PODS}/web-0")),
        ("list of Pods", PODS.to_owned()),
        ("big CRD", format!("{}/apps.example.com", Client::CRDS)),
    ];
    for (kind, collection, mut object) in small_objects() {
        let path = format!("{collection}/web");
        (object["kind"], object["metadata"]) = (json!(kind), json!({ "name": "web" }));
        server.apply(&path, "controller", &object)?.success()?;
        stored.push((kind, path));
    }
    for (name, path) in stored {
        let mut kubectl = server.kubectl()?;
        kubectl.args(["get", "--raw", &path]);
        save(name, &output(kubectl)?)?;
    }

    let model = kubesmith::models::built_in()?;
    for name in FILLED {
        let kind = name.rsplit('.').next().unwrap_or(name);
        save(
            &format!("filled {kind}"),
            &filled(&model, name)?.to_string(),
        )?;
    }
    Ok(())
}

fn filled(model: &Model, name: &str) -> Result<Value> {
    let id = TypeId(format!("io.k8s.api.{name}"));
    Ok(reflect::with_descriptor(
        model,
        model,
        &id,
        crate::sample::full,
    )?)
}

/// Each with its kind and its collection's path.
fn small_objects() -> [(&'static str, &'static str, Value); 5] {
    let labels = json!({ "app.kubernetes.io/name": "web" });
    let template = json!({ "metadata": { "labels": labels }, "spec": pod("web")["spec"] });
    let deployment =
        json!({ "replicas": 3, "selector": { "matchLabels": labels }, "template": template });
    let service = json!({ "selector": labels, "ports": [{ "name": "http", "port": 80, "targetPort": "http" }] });
    let lease = json!({ "holderIdentity": "web-0", "leaseDurationSeconds": 15, "renewTime": "2025-03-04T05:06:07.123456Z" });
    let secret = json!({ "tls.crt": "certificate ".repeat(100), "tls.key": "key ".repeat(400) });
    let rules = ["pods", "services", "secrets", "configmaps", "events"].map(|resource| {
        json!({ "apiGroups": [""], "resources": [resource], "verbs": ["get", "list", "watch", "patch"] })
    });
    [
        (
            "ClusterRole",
            "/apis/rbac.authorization.k8s.io/v1/clusterroles",
            json!({ "apiVersion": "rbac.authorization.k8s.io/v1", "rules": rules }),
        ),
        (
            "Deployment",
            "/apis/apps/v1/namespaces/default/deployments",
            json!({ "apiVersion": "apps/v1", "spec": deployment }),
        ),
        (
            "Service",
            "/api/v1/namespaces/default/services",
            json!({ "apiVersion": "v1", "spec": service }),
        ),
        (
            "Lease",
            "/apis/coordination.k8s.io/v1/namespaces/default/leases",
            json!({ "apiVersion": "coordination.k8s.io/v1", "spec": lease }),
        ),
        (
            "Secret",
            "/api/v1/namespaces/default/secrets",
            json!({ "apiVersion": "v1", "stringData": secret }),
        ),
    ]
}

/// An object of [`crd`], in this group.
pub fn app(group: &str, number: usize) -> Value {
    let (name, api_version) = (format!("app-{number}"), format!("{group}/v1"));
    let spec = json!({ "spec": pod(&name)["spec"] });
    json!({ "apiVersion": api_version, "kind": "App", "metadata": { "name": name }, "spec": spec })
}

/// A pod as a Deployment would make it.
fn pod(name: &str) -> Value {
    let probe = json!({ "httpGet": { "path": "/healthz", "port": "http" }, "periodSeconds": 5 });
    let owner = json!({
        "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web-5d9c7b8f6d", "controller": true,
        "uid": "0b8f5d0e-6f0c-4d6b-9a51-3c1f0e7a2b44",
    });
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": name,
            "labels": { "app.kubernetes.io/name": "web", "pod-template-hash": "5d9c7b8f6d" },
            "annotations": { "example.com/scrape": "true" },
            "ownerReferences": [owner],
        },
        "spec": {
            "containers": [{
                "name": "web",
                "image": "registry.example.com/web:1.4.2",
                "args": ["--listen", ":8080"],
                "ports": [{ "name": "http", "containerPort": 8080 }],
                "env": [
                    { "name": "MODE", "value": "production" },
                    { "name": "POD", "valueFrom": { "fieldRef": { "fieldPath": "metadata.name" } } },
                ],
                "resources": { "requests": { "cpu": "100m", "memory": "128Mi" }, "limits": { "memory": "256Mi" } },
                "volumeMounts": [{ "name": "config", "mountPath": "/etc/web", "readOnly": true }],
                "livenessProbe": probe,
                "readinessProbe": probe,
            }],
            "volumes": [{ "name": "config", "configMap": { "name": "web" } }],
        },
    })
}

/// What a kubelet would report.
fn status(name: &str, index: usize) -> Value {
    let (time, ip) = (
        "2025-03-04T05:06:07Z",
        format!("10.1.{}.{}", index / 250, index % 250 + 1),
    );
    let conditions = ["Initialized", "Ready", "ContainersReady", "PodScheduled"]
        .map(|sort| json!({ "type": sort, "status": "True", "lastTransitionTime": time }));
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": { "name": name },
        "status": {
            "conditions": conditions,
            "podIP": ip,
            "podIPs": [{ "ip": ip }],
            "startTime": time,
            "containerStatuses": [{
                "name": "web", "ready": true, "started": true, "restartCount": 0,
                "image": "registry.example.com/web:1.4.2",
                "imageID": format!("registry.example.com/web@sha256:{index:064x}"),
                "containerID": format!("containerd://{index:064x}"),
                "state": { "running": { "startedAt": time } },
            }],
        },
    })
}

/// A CRD that embeds a pod template with all its descriptions.
pub fn crd() -> Result<Value> {
    let model = kubesmith::models::built_in()?;
    let template = TypeId::from("io.k8s.api.core.v1.PodTemplateSpec");
    let spec = reflect::crd_schema(&model, &model, &template, Descriptions::Full)?;
    let schema = json!({ "openAPIV3Schema": { "type": "object", "properties": { "spec": spec } } });
    Ok(json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": "apps.example.com" },
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": { "kind": "App", "plural": "apps" },
            "versions": [{ "name": "v1", "served": true, "storage": true, "schema": schema }],
        },
    }))
}
