//! Puts an imported CRD together again, and remembers having done so.

use serde::de::DeserializeOwned;
use serde_json::Value;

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
    #[cfg(feature = "std")]
    let name = crd["metadata"]["name"].clone();
    if let Some(Value::Array(frames)) = crd.pointer_mut("/spec/versions") {
        for (frame, descriptor) in frames.iter_mut().zip(versions) {
            if let Value::Object(frame) = frame {
                let schema = crd_schema(descriptor, Descriptions::Full);
                #[cfg(feature = "std")]
                if let Ok(mut returned) = RETURNED.lock() {
                    returned.insert(fingerprint(&name, &schema));
                }
                frame.insert(
                    "schema".into(),
                    Value::from_iter([("openAPIV3Schema", schema)]),
                );
            }
        }
    }
    serde_json::from_value(crd)
}

/// The fingerprints of the schemas that [`imported_crd`] has returned. Such a CRD must equal its
/// original, so it has no room for the [`record`](super::record) that other copied parts get.
#[cfg(feature = "std")]
static RETURNED: std::sync::Mutex<alloc::collections::BTreeSet<u64>> =
    std::sync::Mutex::new(alloc::collections::BTreeSet::new());

/// Whether [`imported_crd`] has returned this schema in the CRD of this name.
#[inline]
#[cfg_attr(not(feature = "std"), allow(unused_variables))]
pub(crate) fn is_imported(name: &Value, schema: &Value) -> bool {
    #[cfg(feature = "std")]
    if let Ok(returned) = RETURNED.lock() {
        return !returned.is_empty() && returned.contains(&fingerprint(name, schema));
    }
    false
}

/// A hash of a CRD's name and the texts of a schema. A typed CRD keeps those, but may respell a
/// number and reorder members.
#[cfg(feature = "std")]
#[inline]
fn fingerprint(name: &Value, schema: &Value) -> u64 {
    use core::hash::BuildHasher;

    let add = |sum: u64, inner: &Value| sum.wrapping_add(fingerprint(name, inner));
    match schema {
        Value::Object(members) => members.values().fold(0, add),
        Value::Array(items) => items.iter().fold(0, add),
        Value::String(text) if !text.is_empty() => {
            let hasher = core::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default();
            hasher.hash_one((name.as_str(), text))
        }
        _ => 0,
    }
}
