//! Judges a CRD offline. A JSON value comes in; errors and warnings go out. Start at [`crd`].
//!
//! The rules for schemas are the runtime's, which `finish` runs too. This adds those for the rest
//! of the CRD, those that need a regular expression engine, and the warnings.

mod embedded;
mod field_path;
mod fields;
mod go_regex;
mod names;
mod place;
mod regrets;
mod text;
mod validations;
mod versions;

use kubesmith_runtime::crd::check_schemas;
use serde_json::Value;

use self::place::Place;
use crate::model::Model;
use crate::problem::{Pointer, Problem};

/// What is wrong with one CRD.
#[derive(Debug, Default)]
pub struct Findings {
    /// What the API server refuses.
    pub errors: Vec<Problem>,
    /// What it accepts and users regret.
    pub warnings: Vec<Problem>,
}

/// Checks an `apiextensions.k8s.io/v1` CRD. `built_in` is the model of a Kubernetes release.
pub fn crd(crd: &Value, built_in: &Model) -> Findings {
    let mut found = Findings::default();
    found.warnings.extend(regrets::size(&Place::root(crd)));
    let Some(crd) = &fields::decode(crd, built_in, &mut found) else {
        return found;
    };
    let root = Place::root(crd);
    let spec = root.get("spec");
    names::check(&root, &mut found.errors);
    versions::check(&spec, &mut found.errors);
    for fault in check_schemas(crd, &text::GoText) {
        let at = Pointer::from_escaped(fault.pointer);
        found
            .errors
            .push(Problem::new(&at, fault.cause, fault.hint));
    }

    for version in spec.get("versions").items() {
        let schema = version.get("schema").get("openAPIV3Schema");
        schema.walk_schemas(&mut |schema| {
            validations::check(schema, &mut found.errors);
            regrets::schema(schema, &mut found.warnings);
        });
        embedded::check(&schema, built_in, &mut found.warnings);
    }
    found
}
