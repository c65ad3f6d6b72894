//! Documents in, [`Model`] out. One run reports every problem, each with a JSON pointer.

mod crd;
mod crd_schema;
mod cycles;
mod document;
mod embedded;
mod node;
mod reuse;
mod sharing;
mod unions;

use serde_json::Value;

pub use self::crd::crds;
pub(crate) use self::embedded::Embedded;
use crate::model::{Model, Origin};
use crate::quirks;
use crate::spec::{self, Spec};
use kubesmith_validate::Problem;

/// The types of Kubernetes' own `swagger.json`.
///
/// # Errors
/// Every problem in the document.
pub fn kubernetes(document: &Value) -> Result<Model, Vec<Problem>> {
    lower(document, Origin::Kubernetes, &Model::default())
}

/// The types of any Swagger 2.0 or OpenAPI 3 document. Those that `built_in` has too, under the
/// same name and with the same shape, are the built-in types. A flawed schema gets the closest type
/// that loses nothing, and an entry in [`Model::warnings`].
///
/// # Errors
/// If it is no such document, or is past a limit.
pub fn openapi(document: &Value, built_in: &Model) -> Result<Model, Vec<Problem>> {
    lower(document, Origin::OpenApi, built_in)
}

/// Whether a document is Kubernetes' own `swagger.json`, and no other that copies a few of its types.
pub fn is_kubernetes(document: &Value) -> bool {
    let definitions = document.get("definitions").and_then(Value::as_object);
    let is_titled = document
        .pointer("/info/title")
        .is_some_and(|title| title == "Kubernetes");
    definitions.is_some_and(|all| is_titled || all.keys().all(|name| spec::is_built_in(name)))
}

fn lower(document: &Value, origin: Origin, built_in: &Model) -> Result<Model, Vec<Problem>> {
    let mut problems = Vec::new();
    let mut spec = Spec::read(document, origin, &mut problems).map_err(|error| vec![error])?;
    let applied = quirks::apply(&mut spec);
    let mut model = document::definitions(&spec, built_in, &mut problems);
    // A flaw in a named array or in a part of an `allOf` is met once for each use.
    problems.sort_by(|left, right| (&left.at, &left.cause).cmp(&(&right.at, &right.cause)));
    problems.dedup();
    if origin == Origin::Kubernetes && !problems.is_empty() {
        return Err(problems);
    }
    model.warnings = problems;
    cycles::make_defaults_finite(&mut model);
    model.quirks = applied;
    Ok(model)
}
