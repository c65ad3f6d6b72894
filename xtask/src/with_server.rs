//! `cargo xtask with-server`: runs a command while a real API server is its current cluster.

use std::{ffi::OsString, process::Command};

use anyhow::{Context as _, Result, anyhow};
use kubesmith::version::Release;

use crate::server::Server;

/// Run a command with KUBECONFIG set to a fresh API server
#[derive(clap::Args)]
pub struct Args {
    /// The release of the server, such as 1.34
    version: Release,

    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// Starts the server, runs the command, and stops the server.
pub fn run(args: &Args) -> Result<()> {
    let (program, arguments) = args.command.split_first().context("there is no command")?;
    let server = Server::start(args.version)?;
    eprintln!("Kubernetes {} is at {}", server.release(), server.url());
    let status = Command::new(program)
        .args(arguments)
        .env("KUBECONFIG", server.kubeconfig())
        .status()
        .with_context(|| format!("cannot run {}", program.display()))?;
    if !status.success() {
        return Err(server.with_log(anyhow!("{} ended with {status}", program.display())));
    }
    Ok(())
}
