//! All that `kubesmith check` finds in a CRD. Start at [`crd`].
//!
//! The server's rules are in `kubesmith-validate`. This adds what needs the built-in types.

mod embedded;

use kubesmith_runtime::crd::VersionSchema;
use kubesmith_validate::Release;
pub use kubesmith_validate::crd::Findings;
use serde_json::Value;

use crate::decode;
use crate::model::{Model, TypeId};

/// Checks an `apiextensions.k8s.io/v1` CRD. `built_in` is the model of a Kubernetes release.
pub fn crd(crd: &Value, built_in: &Model, release: Release) -> Findings {
    let mut crd = crd.clone();
    // The server writes the status itself, and one from a newer cluster has fields that are new.
    if let Some(members) = crd.as_object_mut() {
        members.remove("status");
    }
    let decoded = decode::prune(&mut crd, &TypeId::from(TypeId::CRD), built_in);
    let mut found = Findings {
        errors: decoded.unknown,
        warnings: decoded.dropped,
    };
    if !decoded.unreadable.is_empty() {
        found.errors.extend(decoded.unreadable);
        return found;
    }
    let judged = kubesmith_validate::crd::check(&crd, release);
    found.errors.extend(judged.errors);
    found.warnings.extend(judged.warnings);
    for version in VersionSchema::take_all(&mut crd) {
        embedded::check(version, built_in, &mut found.warnings);
    }
    found
}
