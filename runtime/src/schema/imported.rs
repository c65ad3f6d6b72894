//! Puts an imported CRD together again.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::render::{Object, put};
use super::{Descriptions, crd_schema};
use crate::descriptor::Descriptor;

/// The CRD that has `frame`, a JSON object, as everything but its schemas, and these types as the
/// schemas of its versions.
///
/// # Errors
/// If `frame` or a descriptor's constraints do not suit `C`. The generator has checked that they do.
pub fn imported_crd<C: DeserializeOwned>(
    frame: &str,
    versions: &[&Descriptor<'_>],
) -> serde_json::Result<C> {
    let mut crd: Value = serde_json::from_str(frame)?;
    if let Some(Value::Array(frames)) = crd.pointer_mut("/spec/versions") {
        for (frame, descriptor) in frames.iter_mut().zip(versions) {
            if let Value::Object(frame) = frame {
                let mut validation = Object::new();
                let schema = crd_schema(descriptor, Descriptions::Full);
                put(&mut validation, "openAPIV3Schema", schema);
                put(frame, "schema", Value::Object(validation));
            }
        }
    }
    serde_json::from_value(crd)
}
