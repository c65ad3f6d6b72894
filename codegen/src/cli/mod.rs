//! The command line: one module per subcommand, each with its `Args` and its `run`.
//!
//! Results go to stdout through [`print`], progress and problems to stderr through [`eprint`].

mod check;
mod completions;
mod diff;
mod schema;
mod validate;
mod vendor;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};
use kubesmith::diagnostic::Diagnostics;
#[cfg(unix)]
use kubesmith::server::{self, Server};

/// Runs the command. Exits 0 if all is well, 1 on bad input or drift, and 2 on wrong usage.
pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Schema(args) => schema::run(&args),
        Command::Vendor(args) => vendor::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Diff(args) => diff::run(&args),
        #[cfg(unix)]
        Command::WithServer(args) => server::command::run(&args, Server::start_plain),
        Command::Completions(args) => completions::run(&args),
    };
    result.unwrap_or_else(|error| {
        match error.downcast_ref::<Diagnostics>() {
            Some(diagnostics) => diagnostics.print(),
            None => Diagnostics::error(format!("{error:#}"), "").print(),
        }
        ExitCode::FAILURE
    })
}

const EXAMPLES: &str = "\
Examples:
  kubesmith vendor                     Put the types into the operator in this folder
  kubesmith vendor --crd crds/         Add types for other projects' CRDs
  kubesmith schema PodSpec -o yaml     Print a type's CRD schema
  kubesmith check crds/                Find what an API server would refuse
  kubesmith validate app/ --crd crds/  Do the same for manifests
  kubesmith diff 1.31 1.34 --used      See what an upgrade changes for this operator
  kubesmith with-server 1.31 -- CMD    Run a command beside a fresh API server

Exit status: 0 fine, 1 a problem in the input or drift, 2 wrong usage.";

/// Rust types for Kubernetes that keep list types, map keys and nullability.
#[derive(Parser)]
#[command(name = "kubesmith", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Vendor(vendor::Args),
    Schema(schema::Args),
    Check(check::Args),
    Validate(validate::Args),
    Diff(diff::Args),
    #[cfg(unix)]
    WithServer(server::command::Args),
    Completions(completions::Args),
}

/// Writes to stdout. A reader that has left, as `head` does, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    unless_closed(write!(stdout, "{text}").and_then(|()| stdout.flush()))
}

/// The result of a write to stdout, where a reader that has left is no error.
fn unless_closed(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}

/// Writes to stderr. If that fails there is nowhere left to say so.
pub fn eprint(text: impl Display) {
    let _ = write!(io::stderr().lock(), "{text}");
}

/// The exit status of a command that ran to its end.
fn exit_code(found_a_problem: bool) -> ExitCode {
    ExitCode::from(u8::from(found_a_problem))
}

/// Such as `1 error` or `2 errors`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
