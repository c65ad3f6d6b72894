//! A program that must not compile. Each comment quotes where its line's error points.

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{Container, PodSpec};
use k8s_openapi::kubesmith::{Lean, extract, partial, would_change};

pub fn literals() {
    partial!(Deployment {
        spec: {
            replikas: 1, // replikas
            replicas: "1", // replicas
            paused: Some(1), // paused
            template: PodSpec::default(), // template
            min_ready_seconds: { value: 1 }, // min_ready_seconds
        },
    });
    partial!(PodSpec {
        containers: [{ name: "app", imag: "web" }], // imag
        hostname: ["web"], // hostname
        node_selector: { disk: "ssd" }, // disk
        security_context: { "runAsUser": 1 }, // security_context
        volumes: [partial!(Container { name: "app" })], // volumes
        node_nme: None, // node_nme
    });
    partial!(Container {
        args: Some("-v"), // args
        ports: [{ container_port: 80_i64 }], // container_port
        resources: { limits: { "cpu": 0.5 } }, // limits
    });
}

pub fn extract_from_lean(live: &Lean<Deployment>) {
    extract(live, "me"); // extract
}

pub fn compare_with_lean(live: &Lean<Deployment>) {
    would_change(live, &(), "me"); // would_change
}
