//! From what `input` read to models, with each problem located in its file.

use crate::diagnostic::Diagnostics;
use crate::input::{Document, Source};
use crate::lower;
use crate::model::Model;

/// The model of the newest release that is built in.
pub fn built_in() -> Result<Model, Diagnostics> {
    kubernetes(&Source::newest()?.load()?.document)
}

/// The document's model, and the Kubernetes types that it may refer to without defining them.
pub fn of_document(document: &Document) -> Result<(Model, Model), Diagnostics> {
    if lower::is_kubernetes(&document.value) {
        return Ok((kubernetes(document)?, Model::default()));
    }
    let built_in = built_in()?;
    Ok((openapi(document, &built_in)?, built_in))
}

/// The model of an OpenAPI document. Its warnings are printed.
pub fn openapi(document: &Document, built_in: &Model) -> Result<Model, Diagnostics> {
    let model = lower::openapi(&document.value, built_in).map_err(|it| document.errors(it))?;
    document.warnings(&model.warnings).print();
    Ok(model)
}

/// The model of these CRDs, against the newest release that is built in.
pub fn of_crds(documents: &[Document]) -> Result<Model, Diagnostics> {
    let values: Vec<_> = documents.iter().map(|document| &document.value).collect();
    lower::crds(&values, &built_in()?).map_err(|problems| {
        let locate = |(index, problem): (usize, _)| Some(documents.get(index)?.error(problem));
        problems.into_iter().filter_map(locate).collect()
    })
}

/// The model of Kubernetes' own `swagger.json`.
pub fn kubernetes(document: &Document) -> Result<Model, Diagnostics> {
    lower::kubernetes(&document.value).map_err(|problems| document.errors(problems))
}
