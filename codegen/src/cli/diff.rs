//! `kubesmith diff`.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::process::ExitCode;

use clap::ValueEnum;
use kubesmith::diagnostic::Diagnostics;
use kubesmith::diff::{self, Change, Impact, Report};
use kubesmith::input::{self, Source};
use kubesmith::model::{Model, Origin, TypeId};
use kubesmith::{emit, models, select, vendor};

const EXAMPLES: &str = "\
Examples:
  kubesmith diff 1.33 1.34
  kubesmith diff 1.31 1.34 --used
  kubesmith diff 1.34 swagger.json -o markdown
  git show main:crd.yaml | kubesmith diff - crd.yaml --fail-on breaking";

/// Show the API changes between two versions, spec files or CRD files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The old side: a Kubernetes version, an OpenAPI file, a file or folder of CRDs, or `-`
    #[arg(value_name = "A")]
    from: String,

    /// The new side
    #[arg(value_name = "B")]
    to: String,

    /// The form of the report
    #[arg(short, long, value_enum, default_value_t = Output::Text)]
    output: Output,

    /// Exit 1 if a change has one of these marks
    #[arg(long, value_enum, value_name = "MARK", value_delimiter = ',')]
    fail_on: Vec<FailOn>,

    /// Keep only the types that the cargo project around this folder names or reaches
    #[arg(long)]
    used: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// Any of the three below
    Breaking,
    /// Breaks Rust source
    Source,
    /// Changes merge behaviour
    Merge,
    /// Refuses stored objects
    Stored,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (old, new) = match (load(&args.from), load(&args.to)) {
        (Ok(old), Ok(new)) => (old, new),
        (old, new) => {
            let errors = old.err().into_iter().chain(new.err()).flatten();
            return Err(Diagnostics::from_iter(errors).into());
        }
    };
    let only = args.used.then(|| used(&old, &new)).transpose()?;
    let changes = diff::compare(&old, &new, only.as_ref());
    let report = Report {
        from: &args.from,
        to: &args.to,
        changes: &changes,
    };
    super::print(match args.output {
        Output::Text => report.text(),
        Output::Json => report.json()?,
        Output::Markdown => report.markdown(),
    })?;
    let fails = |change: &Change| args.fail_on.iter().any(|mark| mark.is_on(change));
    Ok(super::exit_code(changes.iter().any(fails)))
}

impl FailOn {
    fn is_on(self, change: &Change) -> bool {
        match self {
            Self::Breaking => !change.is_harmless(),
            Self::Source => change.impacts.contains(&Impact::Source),
            Self::Merge => change.impacts.contains(&Impact::Merge),
            Self::Stored => change.impacts.contains(&Impact::Stored),
        }
    }
}

/// What reads as a version is one. A file of such a name is `./1.34`.
fn load(side: &str) -> Result<Model, Diagnostics> {
    if let Ok(release) = side.parse() {
        return Ok(models::of_document(&Source::Release(release).load()?.document)?.0);
    }
    let documents = input::read(Path::new(side))?;
    match documents.as_slice() {
        all if all.iter().any(input::is_crd) => models::of_crds(&input::only_crds(documents)?),
        [document] if document.is_openapi() => {
            let document = input::with_neighbours(document.clone(), Path::new(side))?;
            Ok(models::of_document(&document)?.0)
        }
        _ => Err(Diagnostics::error(
            format!("{side} holds neither CRDs nor one OpenAPI document"),
            "give a version such as 1.34, a Swagger 2.0 or OpenAPI 3 file, or CRDs",
        )),
    }
}

/// The types that the project names, and all that those reach on either side.
fn used(old: &Model, new: &Model) -> Result<BTreeSet<TypeId>, Diagnostics> {
    let packages = match (old.origin, new.origin) {
        (Origin::Kubernetes, Origin::Kubernetes) => &[vendor::PACKAGE][..],
        (Origin::Crd, Origin::Crd) => &vendor::CRD_PACKAGES,
        _ => {
            let cause = "`--used` needs Kubernetes' API on both sides, or CRDs on both";
            let hint = "leave it out to see every change";
            return Err(Diagnostics::error(cause, hint));
        }
    };
    let mut paths = emit::paths(new);
    paths.extend(emit::paths(old));
    let known: Vec<String> = paths.values().cloned().collect();
    let named = vendor::used_types(Path::new("."), packages, &known)?;
    paths.retain(|_, path| named.contains(path));

    let mut used = BTreeSet::new();
    for model in [old, new] {
        let reached = select::reachable(model, paths.keys().cloned()).types;
        // The parts of a CRD are compared under its kind.
        let owners: HashSet<_> = reached
            .values()
            .map(|it| (&it.name.namespace, &it.name.stem))
            .collect();
        let owned = model
            .types
            .iter()
            .filter(|(_, it)| owners.contains(&(&it.name.namespace, &it.name.stem)));
        used.extend(owned.map(|(id, _)| id.clone()));
    }
    Ok(used)
}
