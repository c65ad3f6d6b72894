//! `kubesmith check`.

use std::path::PathBuf;
use std::process::ExitCode;

use kubesmith::diagnostic::{Diagnostics, Severity};
use kubesmith::{check, input};

const EXAMPLES: &str = "\
Examples:
  kubesmith check crds/
  cargo run --bin crdgen | kubesmith check -
  helm template --include-crds ./chart | kubesmith check -

Errors are what the API server refuses (exit 1). Warnings are what it accepts and users
regret (exit 0). CEL expressions are not compiled.";

/// Find what is wrong in CRDs, offline
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A YAML or JSON file, a folder of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut diagnostics = Diagnostics::default();
    let crds = input::collect_crds(&args.paths, &mut diagnostics);
    let built_in = kubesmith::models::built_in()?;
    for crd in &crds {
        let findings = check::crd(&crd.value, &built_in);
        diagnostics.extend(crd.errors(findings.errors));
        diagnostics.extend(
            findings
                .warnings
                .into_iter()
                .map(|problem| crd.warning(problem)),
        );
    }
    diagnostics.print();
    super::print(format_args!(
        "{} checked: {}, {}\n",
        counted(crds.len(), "CRD"),
        counted(diagnostics.count(Severity::Error), "error"),
        counted(diagnostics.count(Severity::Warning), "warning"),
    ))?;
    Ok(if diagnostics.has_errors() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
