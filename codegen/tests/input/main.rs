//! Reading input: formats, places, limits and sources.

mod files;
mod openapi;
mod sources;
mod upstream;
mod yaml;

use kubesmith::input;
use serde_json::Value;

fn values(bytes: impl AsRef<[u8]>) -> Vec<Value> {
    let documents = input::parse("in.yaml", bytes.as_ref()).unwrap();
    documents
        .into_iter()
        .map(|document| document.value)
        .collect()
}

/// The line and cause of the one error that this input gives.
fn refusal(bytes: impl AsRef<[u8]>) -> (usize, String) {
    let diagnostics = input::parse("in.yaml", bytes.as_ref()).unwrap_err();
    let error = diagnostics.into_iter().next().unwrap();
    (error.place.unwrap().line, error.cause)
}
