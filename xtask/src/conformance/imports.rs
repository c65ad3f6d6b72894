//! Conformance of imported CRDs, in `crds/`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use kubesmith::input::{self, Document};
use kubesmith::model::Model;
use kubesmith::{emit, lower, models};
use serde_json::Value;

use super::kubernetes::type_of;
use super::{Tally, entries, probe};
use crate::compare::{Allow, compare};
use crate::scratch::{Scratch, output, write};

/// The name under which the probe gives `crds::all()`.
const ALL: &str = "all";

pub fn check_crds(scratch: &Scratch, folder: &Path) -> Result<Vec<Tally>> {
    let built_in = models::built_in()?;
    let mut definitions = Tally::new("CRDs that compile and come back equal");
    let mut objects = Tally::new("example objects that round-trip");
    let (mut crds, mut examples) = (Vec::new(), Vec::new());
    for project in entries(folder)? {
        for file in entries(&project.join("crds"))? {
            // One that does not lower is counted by itself, and the others go on.
            match input::read(&file) {
                Ok(documents) => crds.extend(documents.into_iter().filter(input::is_crd)),
                Err(cause) => definitions.record(file.display(), Err(cause)),
            }
        }
        for file in entries(&project.join("examples"))? {
            match input::read(&file) {
                Ok(documents) => examples.extend(documents),
                Err(cause) => objects.record(file.display(), Err(cause)),
            }
        }
    }
    crds.retain(|crd| match lower::crds(&[&crd.value], &built_in) {
        Ok(_) => true,
        Err(problems) => {
            let cause = crd.errors(problems.into_iter().map(|(_, problem)| problem));
            definitions.record(crd.name(), Err(cause));
            false
        }
    });
    if crds.is_empty() {
        return Ok(vec![definitions, objects]);
    }

    eprintln!("Compiling {} CRDs", crds.len());
    let values: Vec<&Value> = crds.iter().map(|crd| &crd.value).collect();
    let model = lower::crds(&values, &built_in)
        .map_err(|problems| anyhow!("the CRDs clash: {problems:?}"))?;
    let project = project(scratch, "imports")?;
    for (index, crd) in values.iter().enumerate() {
        write(
            &project.join(format!("input/{index}.json")),
            &serde_json::to_vec(crd)?,
        )?;
    }
    output(scratch.vendor(&project, "--crd input"))?;
    probe::lint(scratch, &project, "crds")?;

    let typed: Vec<(&str, &Document)> = (examples.iter())
        .filter_map(|example| Some((type_of(&model, example)?.0.as_str(), example)))
        .collect();
    objects.apart = examples.len() - typed.len();
    let mut questions: Vec<(&str, &Value)> = typed
        .iter()
        .map(|(id, example)| (*id, &example.value))
        .collect();
    questions.push((ALL, &Value::Null));
    let mut answers = probe::ask(scratch, &project, &answer(&model)?, &questions)?;

    let all = answers
        .pop()
        .transpose()
        .map_err(|cause| anyhow!(cause))?
        .unwrap_or_default();
    for crd in &crds {
        let name = &crd.value["metadata"]["name"];
        let returned = all
            .as_array()
            .into_iter()
            .flatten()
            .find(|found| found["metadata"]["name"] == *name);
        definitions.record(name, same_crd(&crd.value, returned.unwrap_or(&Value::Null)));
    }
    for ((id, example), answer) in typed.iter().zip(answers) {
        let outcome =
            answer.and_then(|returned| compare(&example.value, &returned, Allow::Imported));
        objects.record(format_args!("{} ({id})", example.name()), outcome);
    }
    Ok(vec![definitions, objects])
}

/// A project on the newest pinned release.
pub fn project(scratch: &Scratch, name: &str) -> Result<PathBuf> {
    let feature = input::pins::newest()?.feature();
    let dependency = format!(
        "k8s-openapi = {{ version = \"0.29\", features = [\"{feature}\", \"schemars\"] }}\n"
    );
    scratch.package(name, &dependency, ("main.rs", "fn main() {}"))
}

/// The probe's `answer` for these CRDs.
fn answer(model: &Model) -> Result<String> {
    let paths = emit::paths(model);
    let mut arms = format!(
        "{ALL:?} => serde_json::to_value(crds::all()).map_err(|error| error.to_string()),\n"
    );
    for id in model.crds.iter().flat_map(|crd| &crd.versions) {
        writeln!(
            arms,
            "{:?} => round_trip::<crds::{}>(text),",
            id.0, paths[id]
        )?;
    }
    Ok(format!(
        "fn answer(name: &str, text: &str) -> Answer {{ match name {{ {arms} _ => Err(name.into()) }} }}"
    ))
}

fn same_crd(given: &Value, returned: &Value) -> Result<(), String> {
    ["/spec", "/metadata/labels", "/metadata/annotations"]
        .into_iter()
        .try_for_each(|part| {
            let of = |crd: &Value| crd.pointer(part).cloned().unwrap_or_default();
            compare(&of(given), &of(returned), Allow::Crd).map_err(|cause| format!("{part}{cause}"))
        })
}
