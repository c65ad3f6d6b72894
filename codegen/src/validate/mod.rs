//! `kubesmith validate`: manifests come in, and a server's verdict on each goes out. Start at [`run`].
//!
//! The manifests are read twice, first for their CRDs and then to judge them. Each pass holds one
//! batch at a time, so memory does not grow with their number.

mod built_in;
mod manifests;
mod server;

use std::path::PathBuf;

use kubesmith_validate::{Pointer, Problem};
use serde_json::Value;

use self::{manifests::Manifests, server::Server};
use crate::{
    diagnostic::Diagnostics,
    input::{self, Document, Source},
};

/// What to validate, and against what.
pub struct Options<'a> {
    pub paths: &'a [PathBuf],
    /// Where to find CRDs besides those among `paths`.
    pub crds: &'a [PathBuf],
    /// The objects that exist already. A manifest that names one of them is an update.
    pub old: &'a [PathBuf],
    pub source: Source,
    /// The namespace of an object that names none.
    pub namespace: &'a str,
    pub skips_unknown_kinds: bool,
}

/// What a server would say to one document.
#[derive(Default)]
pub struct Verdict {
    pub api_version: Option<String>,
    pub kind: Option<String>,
    pub name: Option<String>,
    pub is_update: bool,
    pub outcome: Outcome,
    /// What it accepts in a CRD, but causes trouble later.
    pub warnings: Vec<Problem>,
}

#[derive(Default)]
pub enum Outcome {
    /// The object as it would be stored.
    Valid(Value),
    Invalid(Vec<Problem>),
    /// Its kind has no schema.
    #[default]
    Skipped,
}

/// A document without its value and the verdict on it, or why a part of the input could not be read.
pub type Judged = Result<(Document, Verdict), Diagnostics>;

/// Judges every manifest. `prepare` runs on all cores, and `report` gets its results in input order.
///
/// # Errors
/// What keeps the run from starting or going on; at its end, the faults of the CRDs that it used.
pub fn run<T: Send>(
    options: &Options<'_>,
    prepare: impl Fn(Judged) -> T + Sync,
    mut report: impl FnMut(T) -> Result<(), Diagnostics>,
) -> Result<(), Diagnostics> {
    let manifests = Manifests::open(options.paths);
    let mut server = Server::start(options)?;
    // What cannot be read here is reported by the second pass.
    manifests.for_each(
        |text| text.contains("CustomResourceDefinition"),
        |document| document.ok().filter(input::is_crd),
        |crd| crd.map_or(Ok(()), |crd| server.install(crd, false)),
    )?;
    Manifests::open(options.old).for_each(
        |_| true,
        |document| document,
        |old| old.map(|old| server.store(old)),
    )?;
    manifests.for_each(
        |_| true,
        |document| match document {
            Ok(mut document) => server
                .judge(&mut document)
                .map(|verdict| prepare(Ok((document, verdict)))),
            Err(unreadable) => Ok(prepare(Err(unreadable))),
        },
        |prepared| report(prepared?),
    )?;
    server.refused_crds().into_result(())
}

/// A problem with a top-level field of a manifest.
fn problem_at(field: &str, cause: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem::new(&Pointer::root().child(field), cause, hint)
}
