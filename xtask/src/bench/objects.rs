//! Captures the objects to decode from a real API server, byte for byte as it sends them.

use std::path::Path;

use anyhow::Result;
use kubesmith::model::TypeId;
use kubesmith::reflect;
use kubesmith_runtime::schema::Descriptions;
use serde_json::{Value, json};

use crate::scratch::{output, write};
use crate::server::{Client, Server};

const PODS: &str = "/api/v1/namespaces/default/pods";
const POD_COUNT: usize = 5000;

/// Writes `pod.json`, `pods.json` and `crd.json` into `folder`.
pub fn capture(folder: &Path) -> Result<()> {
    eprintln!("Storing {POD_COUNT} pods in a server");
    let server = Server::start_newest()?;
    for index in 0..POD_COUNT {
        let (name, path) = (format!("web-{index}"), format!("{PODS}/web-{index}"));
        server.apply(&path, "controller", &pod(&name))?.success()?;
        server
            .apply(&format!("{path}/status"), "kubelet", &status(&name, index))?
            .success()?;
    }
    server.install_crd(&crd()?)?;

    let crd = format!("{}/apps.example.com", Client::CRDS);
    for (file, path) in [
        ("pod", format!("{PODS}/web-0")),
        ("pods", PODS.to_owned()),
        ("crd", crd),
    ] {
        let mut kubectl = server.kubectl()?;
        kubectl.args(["get", "--raw", &path]);
        write(
            &folder.join(format!("{file}.json")),
            output(kubectl)?.as_bytes(),
        )?;
    }
    Ok(())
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
fn crd() -> Result<Value> {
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
