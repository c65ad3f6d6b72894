//! Conformance of imported OpenAPI documents, in `openapi/` and `openapi-public/`.

use std::path::Path;

use anyhow::Result;
use kubesmith::{input, lower, models};

use super::{Tally, entries, imports, judge, probe};
use crate::scratch::{Scratch, output};

pub fn check(scratch: &Scratch, dir: &Path) -> Result<Vec<Tally>> {
    let built_in = models::built_in()?;
    let mut compiled = Tally::new("OpenAPI documents that compile");
    let mut agreed = Tally::new("OpenAPI 3.0 documents in which openapiv3 finds the same");
    let mut printed = Tally::new("OpenAPI documents whose printed schemas openapiv3 reads");
    let mut files = Vec::new();
    for file in [
        entries(&dir.join("openapi"))?,
        entries(&dir.join("openapi-public"))?,
    ]
    .concat()
    {
        let lowered = input::read_one(&file).and_then(|document| {
            let model =
                lower::openapi(&document.value, &built_in).map_err(|it| document.errors(it))?;
            Ok((document, model))
        });
        match lowered {
            Ok((document, model)) => {
                if let Some(outcome) = judge::judge(&document.value, &model).transpose() {
                    agreed.record(file.display(), outcome.map(drop));
                }
                printed.record(
                    file.display(),
                    judge::reads_printed_schemas(&model, &built_in),
                );
                files.push(file);
            }
            Err(cause) => compiled.record(file.display(), Err(cause)),
        }
    }

    // One crate for all is much quicker. Only if that fails is each compiled, to find which.
    let compile = |files: &[_]| {
        let project = imports::project(scratch, "documents")?;
        let mut vendor = scratch.vendor(&project, "--openapi");
        vendor.args(files);
        output(vendor).and_then(|_| probe::lint(scratch, &project, "openapi"))
    };
    eprintln!("Compiling {} OpenAPI documents", files.len());
    let all_compile = files.is_empty() || compile(&files).is_ok();
    for file in &files {
        let outcome = if all_compile {
            Ok(())
        } else {
            compile(std::slice::from_ref(file))
        };
        compiled.record(file.display(), outcome);
    }
    Ok(vec![compiled, agreed, printed])
}
