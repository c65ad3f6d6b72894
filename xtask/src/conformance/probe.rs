//! A program, built in a temporary project, that decodes and encodes objects with generated types.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::scratch::{Scratch, output};

/// All of the program but `fn answer(type_name: &str, text: &str) -> Answer`.
const FRAME: &str = r#"
use k8s_openapi::serde::{Serialize, de::DeserializeOwned};
use k8s_openapi::serde_json::{self, Value};

type Answer = Result<Value, String>;

fn round_trip<T: Serialize + DeserializeOwned>(text: &str) -> Answer {
    let value: T = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let written = serde_json::to_string(&value).map_err(|error| error.to_string())?;
    serde_json::from_str(&written).map_err(|error| error.to_string())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let questions: Vec<(String, Value)> = serde_json::from_slice(&std::fs::read("questions.json")?)?;
    let answers = questions.iter().map(|(name, object)| answer(name, &object.to_string()));
    println!("{}", serde_json::to_string(&answers.collect::<Vec<Answer>>())?);
    Ok(())
}
"#;

/// Builds the program in `project` around the source of `answer`, and gives it each pair of a
/// type's name and an object.
pub fn ask(
    scratch: &Scratch,
    project: &Path,
    answer: &str,
    questions: &[(&str, &Value)],
) -> Result<Vec<Result<Value, String>>> {
    fs::write(project.join("src/main.rs"), format!("{FRAME}\n{answer}"))?;
    fs::write(
        project.join("questions.json"),
        serde_json::to_vec(questions)?,
    )?;
    let answers = output(scratch.cargo(project, "run --quiet"))?;
    serde_json::from_str(&answers).context("the probe printed no answers")
}

/// Fails if clippy or rustdoc has anything to say about a vendored package.
pub fn lint(scratch: &Scratch, project: &Path, package: &str) -> Result<()> {
    output(scratch.cargo(
        project,
        &format!("clippy --quiet --package {package} -- -D warnings"),
    ))?;
    let mut docs = scratch.cargo(
        project,
        &format!("doc --quiet --no-deps --package {package}"),
    );
    docs.env("RUSTDOCFLAGS", "-D warnings");
    output(docs).map(drop)
}
