//! Conformance of the built-in types: `swagger/` and `fixtures/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kubesmith::input::{self, Document, Source};
use kubesmith::model::{Model, Representation, TypeId};
use kubesmith::models;
use kubesmith::version::KubernetesVersion;

use super::{Tally, entries, probe};
use crate::compare::{Allow, compare};
use crate::scratch::{self, Scratch, output};

const ANSWER: &str = r#"
fn answer(type_name: &str, text: &str) -> Answer {
    macro_rules! visit {
        (patch, $name:literal, $rust:ty) => {};
        (value, $name:literal, $rust:ty) => {
            if $name.ends_with("Options") && type_name == $name { return round_trip::<$rust>(text); }
        };
        ($sort:ident, $name:literal, $rust:ty) => {
            if type_name == $name { return round_trip::<$rust>(text); }
        };
    }
    k8s_openapi::for_each_definition!(visit);
    Err(format!("there is no type {type_name}"))
}
"#;

pub fn check(scratch: &Scratch, dir: &Path) -> Result<Vec<Tally>> {
    let mut specs = Tally::new("specs that generate and compile");
    for file in entries(&dir.join("swagger"))? {
        eprintln!("Compiling {}", file.display());
        let compiled = vendored(scratch, &file)
            .and_then(|project| probe::lint(scratch, &project, "k8s-openapi"));
        specs.record(file.display(), compiled);
    }
    let mut tallies = vec![specs];
    for folder in entries(&dir.join("fixtures"))? {
        eprintln!("Running {}", folder.display());
        tallies.push(fixtures(scratch, dir, &folder)?);
    }
    Ok(tallies)
}

fn vendored(scratch: &Scratch, spec: &Path) -> Result<PathBuf> {
    let project = scratch.package(
        "specs",
        "k8s-openapi = \"0.29\"\n",
        ("main.rs", "fn main() {}"),
    )?;
    let mut vendor = scratch.vendor(&project, "--all --spec");
    vendor.arg(spec);
    output(vendor)?;
    Ok(project)
}

/// A pinned release's fixtures go through `generated/`, and any other's through its spec.
fn fixtures(scratch: &Scratch, dir: &Path, folder: &Path) -> Result<Tally> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let version: KubernetesVersion = name.parse()?;
    let is_pinned = input::pins::embedded()?
        .iter()
        .any(|pin| pin.version() == version);
    let (source, project) = if is_pinned {
        let feature = version.feature();
        let dependency =
            format!("k8s-openapi = {{ version = \"0.29\", features = [\"{feature}\"] }}\n");
        let manifest = dependency + &scratch::patch_to_generated();
        (
            Source::from(version),
            scratch.package("pinned", &manifest, ("main.rs", ""))?,
        )
    } else {
        let spec = dir.join(format!("swagger/{name}.json"));
        let project =
            vendored(scratch, &spec).with_context(|| format!("{version} is not pinned"))?;
        (Source::File(spec), project)
    };
    let spec = source.load()?.document;
    let model = models::kubernetes(&spec)?;

    let mut tally = Tally::new(format!("fixtures of {version} that round-trip"));
    let mut typed: Vec<(&TypeId, Document)> = Vec::new();
    for file in entries(folder)? {
        // Read whole, as `input` would take a list apart.
        let value = serde_json::from_slice(&std::fs::read(&file)?)
            .with_context(|| file.display().to_string())?;
        let fixture = Document::from_value(&file.to_string_lossy(), value);
        match type_of(&model, &fixture) {
            Some(id) => typed.push((id, fixture)),
            None => tally.apart += 1,
        }
    }
    let questions: Vec<_> = typed
        .iter()
        .map(|(id, fixture)| (id.0.as_str(), &fixture.value))
        .collect();
    for ((_, fixture), answer) in typed
        .iter()
        .zip(probe::ask(scratch, &project, ANSWER, &questions)?)
    {
        let outcome =
            answer.and_then(|returned| compare(&fixture.value, &returned, Allow::BuiltIn));
        tally.record(fixture.name(), outcome);
    }
    Ok(tally)
}

/// The type of an object's kind. Options, such as `DeleteOptions`, serve every group.
pub fn type_of<'a>(model: &'a Model, object: &Document) -> Option<&'a TypeId> {
    let (api_version, kind) = (object.text_at("/apiVersion")?, object.text_at("/kind")?);
    let options = format!("io.k8s.apimachinery.pkg.apis.meta.v1.{kind}");
    model.types.iter().find_map(|(id, definition)| {
        let is_it = match &model.structure(id)?.resource {
            Some(resource) => {
                resource.type_meta.kind == kind && resource.type_meta.api_version() == api_version
            }
            None => id.0 == options && definition.representation == Representation::Own,
        };
        is_it.then_some(id)
    })
}
