//! `kubesmith check`.

use std::path::PathBuf;
use std::process::ExitCode;

use kubesmith::diagnostic::{Diagnostics, Severity};
use kubesmith::input::{self, Source, pins};
use kubesmith::{check, models, version::Release};

use super::counted;

const EXAMPLES: &str = "\
Examples:
  kubesmith check crds/
  cargo run --bin crdgen | kubesmith check - --kubernetes 1.31
  helm template --include-crds ./chart | kubesmith check -

Errors are what the API server refuses (exit 1). Warnings are what it accepts and users
regret (exit 0). CEL rules are type-checked, and their cost is estimated.";

/// Find what is wrong in CRDs, offline
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A YAML or JSON file, a folder of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Judge as this release does, which matters for CEL [default: the newest built in]
    #[arg(long, value_name = "VERSION")]
    kubernetes: Option<Release>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut diagnostics = Diagnostics::default();
    let crds = input::collect_crds(&args.paths, &mut diagnostics);
    let newest = pins::newest()?;
    let version = args.kubernetes.map_or(newest, |release| release.version);
    // The fields of a CRD seldom change, so a release that is not built in needs no download.
    let is_built_in = pins::find(version.into())?.is_some();
    let spec = Source::from(if is_built_in { version } else { newest }).load()?;
    let built_in = models::kubernetes(&spec.document)?;
    let release = kubesmith_validate::Release::v1(version.minor());
    for crd in &crds {
        let findings = check::crd(&crd.value, &built_in, release);
        diagnostics.extend(crd.errors(findings.errors));
        diagnostics.extend(findings.warnings.into_iter().map(|it| crd.warning(it)));
    }
    diagnostics.print();
    super::print(format_args!(
        "{} checked: {}, {}\n",
        counted(crds.len(), "CRD"),
        counted(diagnostics.count(Severity::Error), "error"),
        counted(diagnostics.count(Severity::Warning), "warning"),
    ))?;
    Ok(super::exit_code(diagnostics.has_errors()))
}
