//! CRDs made by `#[derive(CustomResource)]`, and what the server does with their objects.

mod authors_types;
mod derives;
mod serde_shapes;
mod size;
mod spec_cases;
mod two_managers;
mod values;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};
use xtask::server::{Client, Response};

use crate::server;

#[test]
#[ignore = "needs an API server"]
fn the_server_stores_what_serde_shapes_write_and_refuses_what_they_cannot_read() {
    let count = serde_shapes::prove("shapes.example.com", 40, &mut |request| {
        server().relay(&request).unwrap()
    });
    println!("{count} values were tried");
}

/// A kind that the server serves.
struct Installed {
    collection: String,
    api_version: String,
    kind: String,
}

impl Installed {
    fn new(crd: CustomResourceDefinition) -> Self {
        let json = serde_json::to_value(&crd).unwrap();
        Self {
            collection: server().install_crd(&json).unwrap(),
            api_version: format!("{}/{}", crd.spec.group, crd.spec.versions[0].name),
            kind: crd.spec.names.kind,
        }
    }

    fn object(&self, name: &str, spec: &Value) -> Value {
        json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": {"name": name}, "spec": spec})
    }

    fn apply(&self, name: &str, manager: &str, spec: &Value) -> Response {
        let path = format!("{}/{name}", self.collection);
        server()
            .apply(&path, manager, &self.object(name, spec))
            .unwrap()
    }

    /// What create and server-side apply answer. Nothing is stored.
    fn offer(&self, spec: &Value) -> [Response; 2] {
        let created = server()
            .dry_run(&self.collection, &self.object("offer", spec))
            .unwrap();
        let path = format!("{}/offer?dryRun=All", self.collection);
        [
            created,
            server()
                .apply(&path, "offer", &self.object("offer", spec))
                .unwrap(),
        ]
    }

    #[track_caller]
    fn assert_keeps(&self, spec: &Value) {
        for answer in self.offer(spec) {
            assert_eq!(&answer.success().unwrap()["spec"], spec);
        }
    }

    #[track_caller]
    fn assert_refuses(&self, spec: &Value, field: &str) {
        for answer in self.offer(spec) {
            assert!(!answer.is_success(), "accepted: {spec}");
            assert!(answer.message().contains(field), "{}", answer.message());
        }
    }

    /// The spec after two managers have each applied theirs, without force.
    #[track_caller]
    fn merged(&self, name: &str, first: &Value, second: &Value) -> Value {
        self.apply(name, "first", first).success().unwrap();
        self.apply(name, "second", second).success().unwrap()["spec"].take()
    }

    #[track_caller]
    fn assert_conflict(&self, name: &str, first: &Value, second: &Value) {
        self.apply(name, "first", first).success().unwrap();
        let answer = self.apply(name, "second", second);
        assert_eq!(answer.status, 409, "{}", answer.body);
    }
}

fn dry_run_crd(crd: &CustomResourceDefinition) -> Response {
    server()
        .dry_run(Client::CRDS, &serde_json::to_value(crd).unwrap())
        .unwrap()
}

/// The schema of `spec`.
fn spec_schema(crd: &CustomResourceDefinition) -> Value {
    let mut version = serde_json::to_value(&crd.spec.versions[0]).unwrap();
    version["schema"]["openAPIV3Schema"]["properties"]["spec"].take()
}
