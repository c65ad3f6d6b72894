//! Behaviour of the generated types that needs no server.

mod apply;
mod codec;
mod conditions;
mod confidential;
mod crds;
mod descriptors;
mod finish;
mod free;
mod imported;
mod lean;
mod lossless;
mod merge;
mod openapi;
mod partial;
mod selector;
mod values;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

fn decode<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

fn encode(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}
