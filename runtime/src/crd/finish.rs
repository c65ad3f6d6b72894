//! A derived CRD in; the same CRD out, with its markers applied, repaired, checked and small enough.

use alloc::{format, string::String, vec, vec::Vec};
use core::fmt::Display;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::rules::CommonMistakes;
use super::{Fault, FinishError, VersionSchema, lost_fields, markers, repair, size, untyped};
use crate::schema::{is_imported, record};

/// Makes a `CustomResourceDefinition` ready to install.
///
/// It applies the markers in descriptions, and repairs the schemas so that the API server stores
/// unchanged what the Rust types write and refuses what they cannot read. Then it checks them
/// against the server's rules, and drops descriptions, deepest first, until `kubectl apply` takes
/// the result. [`FinishOptions`] has the settings.
///
/// ```
/// # use serde_json::json;
/// # let tags = json!({"type": "array", "items": {"type": "string"}, "description": "+listType=set"});
/// # let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"tags": tags}}});
/// # let derived = json!({"spec": {"versions": [{"name": "v1", "schema": schema}]}});
/// # use kubesmith_runtime::finish;
/// let crd = finish(derived)?; // With kube: `finish(App::crd())?`
/// # assert!(crd.to_string().contains(r#""x-kubernetes-list-type":"set""#));
/// # Ok::<(), kubesmith_runtime::FinishError>(())
/// ```
///
/// # Errors
///
/// The error lists every fault, each with its field and the fix.
pub fn finish<C: Serialize + DeserializeOwned>(crd: C) -> Result<C, FinishError> {
    FinishOptions::default().finish(crd)
}

/// [`finish`] with settings: `FinishOptions::default().fractional_quantities().finish(crd)`.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct FinishOptions {
    fractional_quantities: bool,
    server_side_apply: bool,
    lossy_versions: bool,
}

impl FinishOptions {
    /// Lets a `Quantity` be a JSON number with a fraction (`cpu: 0.5`), as in built-in kinds.
    ///
    /// Such a field has no type in the schema and CEL cannot see it, so a quantity stays strict if
    /// a rule stands on it or names its field, or if it identifies a list item.
    #[inline]
    pub fn fractional_quantities(mut self) -> Self {
        self.fractional_quantities = true;
        self
    }

    /// Says that the CRD is never installed by client-side `kubectl apply`, so it need only fit
    /// the server's storage: descriptions stay up to 1.5 MB.
    #[inline]
    pub fn server_side_apply(mut self) -> Self {
        self.server_side_apply = true;
        self
    }

    /// Accepts served versions that erase each other's fields for want of a conversion webhook, as
    /// for a CRD that gets its webhook at deployment.
    #[inline]
    pub fn lossy_versions(mut self) -> Self {
        self.lossy_versions = true;
        self
    }

    /// Does what [`finish`] does, with these settings.
    pub fn finish<C: Serialize + DeserializeOwned>(self, crd: C) -> Result<C, FinishError> {
        let mut json = serde_json::to_value(crd).map_err(not_a_crd)?;
        self.finish_json(&mut json)?;
        serde_json::from_value(json).map_err(not_a_crd)
    }

    #[inline]
    fn finish_json(self, crd: &mut Value) -> Result<(), FinishError> {
        let mut imported = Vec::new();
        for frame in crd["spec"]["versions"].as_array().unwrap_or(&Vec::new()) {
            let schema = &frame["schema"]["openAPIV3Schema"];
            imported.push(is_imported(&crd["metadata"]["name"], schema));
        }
        let mut versions = VersionSchema::take_all(crd);
        if versions.is_empty() {
            return Err(not_a_crd("it has no `spec.versions`"));
        }
        let mut faults = Vec::new();
        for (version, is_imported) in versions.iter_mut().zip(&imported) {
            if let Some(root) = &mut version.root {
                if !is_imported {
                    record::read(root);
                    markers::apply_all(root);
                    untyped::widen_enums(root);
                    repair::repair(root);
                    record::remove_notes(root);
                }
                if self.fractional_quantities {
                    untyped::widen_quantities(root);
                }
            }
            faults.extend(version.check(&CommonMistakes));
        }
        if !self.lossy_versions && imported.contains(&false) {
            for mut fault in lost_fields(crd, &versions) {
                fault.hint += " before `finish`; `FinishOptions::lossy_versions` accepts the loss";
                faults.push(fault);
            }
        }
        VersionSchema::put_back(versions, crd);
        let (limit, hint) = if self.server_side_apply {
            (size::STORAGE_LIMIT, "embed fewer large types")
        } else {
            let hint = "embed fewer large types, or use `FinishOptions::server_side_apply` and \
                        install it with `kubectl apply --server-side`";
            (size::APPLY_LIMIT, hint)
        };
        let size = size::shrink(crd, limit);
        if size > limit {
            let cause = format!("it is {size} bytes without descriptions; the limit is {limit}");
            faults.push(whole(cause, hint));
        }
        if faults.is_empty() {
            Ok(())
        } else {
            Err(FinishError { faults })
        }
    }
}

#[inline]
fn not_a_crd(cause: impl Display) -> FinishError {
    let hint = "pass an apiextensions.k8s.io/v1 CustomResourceDefinition";
    let faults = vec![whole(format!("{cause}"), hint)];
    FinishError { faults }
}

/// A fault of the CRD as a whole.
#[inline]
fn whole(cause: String, hint: &str) -> Fault {
    Fault {
        pointer: String::new(),
        version: String::new(),
        cause,
        hint: hint.into(),
    }
}
