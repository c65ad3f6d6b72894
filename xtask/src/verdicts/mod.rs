//! Compares `kubesmith-validate` with a real API server on seeded mutations of rules and objects.
//!
//! The server tests run this on CRDs of our own, and `conformance` on other projects'.

pub mod objects;
pub mod rules;

use fastrand::Rng;
use kubesmith_validate::Release;
use serde_json::{Value, json};

use crate::server::Server;

/// The outcome of one kind of comparison.
#[derive(Debug, Default)]
pub struct Agreement {
    pub total: usize,
    /// How many of the cases the server refused.
    pub refused: usize,
    pub disagreements: Vec<String>,
}

impl Agreement {
    fn record(&mut self, is_refused: bool, disagreement: Option<String>) {
        self.total += 1;
        self.refused += usize::from(is_refused);
        self.disagreements.extend(disagreement);
    }
}

/// A CRD of the kind `Case`, in a group of its own.
pub fn crd(name: &str, schema: &Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": format!("cases.{name}.example.com") },
        "spec": {
            "group": format!("{name}.example.com"),
            "scope": "Namespaced",
            "names": { "kind": "Case", "plural": "cases" },
            "versions": [{ "name": "v1", "served": true, "storage": true, "schema": { "openAPIV3Schema": schema } }],
        },
    })
}

/// The release that imitates this server.
pub fn release_of(server: &Server) -> Release {
    Release::v1(server.release().version.minor())
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// The JSON pointers of `value` and of everything in it.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{at}/{index}"), all);
    }
    for (name, member) in value.as_object().into_iter().flatten() {
        pointers(
            member,
            format!("{at}/{}", name.replace('~', "~0").replace('/', "~1")),
            all,
        );
    }
    all.push(at);
}
