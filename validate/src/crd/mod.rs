//! Judges a CRD. A JSON value comes in; errors and warnings go out. Start at [`check`].
//!
//! The rules for schemas are in the runtime, because `finish` runs them too. This adds those for
//! the rest of the CRD, those that need regular expressions or CEL, and the warnings.

mod defaults;
pub(crate) mod field_path;
mod located;
mod names;
mod validations;
mod versions;
mod warnings;

use kubesmith_runtime::{crd::VersionSchema, schema::Schema};
use serde_json::Value;

use self::located::Located;
use crate::{Pointer, Problem, Release, cel::Rules, text::Texts};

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
pub fn check(crd: &Value, release: Release) -> Findings {
    let mut found = Findings::default();
    let root = Located::root(crd);
    let schemas = VersionSchema::take_all(&mut crd.clone());
    found.warnings.extend(warnings::size(&root));
    found.warnings.extend(warnings::versions(crd, &schemas));
    names::check(&root, &mut found.errors);
    versions::check(&root.get("spec"), &schemas, &mut found.errors);
    for version in &schemas {
        let texts = version.root.as_ref().map(Texts::of).unwrap_or_default();
        let faults = version.check(&texts);
        let is_sound = faults.is_empty();
        for fault in faults {
            let at = Pointer::from_escaped(fault.pointer);
            let problem = Problem::new(&at, fault.cause, fault.hint);
            found.errors.push(problem);
        }
        let Some(root) = &version.root else { continue };
        walk(root, &version.at, &mut |schema, at| {
            let at = Pointer::from_escaped(at.to_owned());
            validations::check(schema, &at, &mut found.errors);
            warnings::schema(schema, &at, &mut found.warnings);
        });
        let at = Pointer::from_escaped(version.at.clone());
        let rules = Rules::compile(root, &at, release, &mut found.errors);
        found.errors.extend(rules.check_costs(&at, release));
        // A default of the wrong type would only fail its rules for the same reason.
        if is_sound {
            defaults::check(root, &rules, &version.at, &mut found.errors);
        }
    }
    found
}

/// Visits a schema, whose JSON pointer is `at`, and all inside it that describe a value.
fn walk(schema: &Schema, at: &str, visit: &mut dyn FnMut(&Schema, &str)) {
    visit(schema, at);
    for (step, inner) in schema.children() {
        if !step.is_junctor() {
            walk(inner, &step.after(at), visit);
        }
    }
}
