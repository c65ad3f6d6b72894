//! `cargo xtask conformance <dir>`: runs specs, fixtures, CRDs and documents from outside.
//!
//! The folder has any of `swagger/v1.N.json`, `fixtures/v1.N/*.json`, `crds/<project>/crds/` with
//! `crds/<project>/examples/`, `openapi/` and `openapi-public/`. All goes through `kubesmith vendor`
//! in a temporary project, is compiled with warnings denied, and is then run. `verdicts` compares
//! `check` and `validate` with a real server on the same CRDs and examples.

mod documents;
mod imports;
pub mod judge;
mod kubernetes;
mod probe;
mod verdicts;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::scratch::Scratch;

/// Run outside specs, fixtures, CRDs and OpenAPI documents through the generator and its output
#[derive(clap::Args)]
pub struct Args {
    /// Holds any of swagger/, fixtures/, crds/, openapi/ and openapi-public/
    dir: PathBuf,
    #[command(flatten)]
    verdicts: verdicts::Args,
}

pub fn run(args: &Args) -> Result<()> {
    let dir = args
        .dir
        .canonicalize()
        .with_context(|| format!("cannot read {}", args.dir.display()))?;
    let mut tallies = Vec::new();
    if !args.verdicts.verdicts_only {
        let scratch = Scratch::new()?;
        tallies.extend(kubernetes::check(&scratch, &dir)?);
        tallies.extend(imports::check_crds(&scratch, &dir.join("crds"))?);
        tallies.extend(documents::check(&scratch, &dir)?);
    }
    tallies.extend(verdicts::check(&args.verdicts, &dir.join("crds"))?);
    tallies.retain(|tally| tally.total > 0);
    ensure!(
        !tallies.is_empty(),
        "{} has nothing in swagger/, fixtures/, crds/ or openapi/",
        dir.display()
    );

    for failure in tallies.iter().flat_map(|tally| &tally.failures) {
        eprintln!("failed: {failure}");
    }
    for Tally {
        what,
        total,
        failures,
        apart,
    } in &tallies
    {
        let apart = if *apart > 0 {
            format!(" ({apart} more are of kinds that it lacks)")
        } else {
            String::new()
        };
        println!("{what}: {}/{total}{apart}", total - failures.len());
    }
    let failed: usize = tallies.iter().map(|tally| tally.failures.len()).sum();
    let total: usize = tallies.iter().map(|tally| tally.total).sum();
    println!("conformance: {} passed, {failed} failed", total - failed);
    ensure!(failed == 0, "conformance failed");
    Ok(())
}

/// How one kind of check went.
struct Tally {
    what: String,
    total: usize,
    failures: Vec<String>,
    /// Inputs that the check does not apply to.
    apart: usize,
}

impl Tally {
    fn new(what: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            total: 0,
            failures: Vec::new(),
            apart: 0,
        }
    }

    fn record(&mut self, subject: impl Display, outcome: Result<(), impl Display>) {
        self.total += 1;
        self.failures
            .extend(outcome.err().map(|cause| format!("{subject}: {cause:#}")));
    }
}

/// What a folder holds, in order of name. A folder that is not there holds nothing.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = folder
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
