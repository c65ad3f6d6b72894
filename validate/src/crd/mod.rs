//! Judges a CRD. A JSON value comes in; errors and warnings go out. Start at [`check`].
//!
//! The rules for schemas are in the runtime, because `finish` runs them too. This adds those for
//! the rest of the CRD, those that need a regular expression engine, and the warnings.

mod field_path;
mod located;
mod names;
mod text;
mod validations;
mod versions;
mod warnings;

use kubesmith_runtime::crd::VersionSchema;
use serde_json::Value;

use self::located::Located;
use crate::{Pointer, Problem};

/// What is wrong with one CRD.
#[derive(Debug, Default)]
pub struct Findings {
    /// What the API server refuses.
    pub errors: Vec<Problem>,
    /// What it accepts, but causes trouble later.
    pub warnings: Vec<Problem>,
}

/// Checks an `apiextensions.k8s.io/v1` CRD whose fields have the right JSON types, as those of a
/// serialized `CustomResourceDefinition` do.
pub fn check(crd: &Value) -> Findings {
    let mut found = Findings::default();
    let root = Located::root(crd);
    let schemas = VersionSchema::take_all(&mut crd.clone());
    found.warnings.extend(warnings::size(&root));
    names::check(&root, &mut found.errors);
    versions::check(&root.get("spec"), &schemas, &mut found.errors);
    for version in &schemas {
        for fault in version.check(&text::GoText) {
            let at = Pointer::from_escaped(fault.pointer);
            let problem = Problem::new(&at, fault.cause, fault.hint);
            found.errors.push(problem);
        }
        if let Some(root) = &version.root {
            root.walk(&version.at, &mut |schema, at| {
                let at = Pointer::from_escaped(at.to_owned());
                validations::check(schema, &at, &mut found.errors);
                warnings::schema(schema, &at, &mut found.warnings);
            });
        }
    }
    found
}
