//! `with-server`: runs a command while a fresh API server is its current cluster.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt as _;
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context as _, Result};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::Server;
use crate::input;
use crate::version::Release;

const EXAMPLES: &str = "\
Examples:
  kubesmith with-server 1.31 -- cargo test
  kubesmith with-server 1.34 --crd deploy/crds -- kubectl apply -f examples/

The exit status is the command's.";

/// Run a command beside a fresh API server
///
/// It starts kube-apiserver and etcd on loopback, points KUBECONFIG at them, and stops them when
/// the command ends. There is no kubelet and no controller. A release is downloaded once.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, verbatim_doc_comment)]
pub struct Args {
    /// The Kubernetes release, such as 1.34 or 1.34.1
    pub version: Release,

    /// First install the CRDs in a file, a folder or - (stdin)
    #[arg(long, value_name = "PATH", num_args = 1..)]
    crd: Vec<PathBuf>,

    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// Runs the command beside the server that `start` gives, and returns the command's exit status.
pub fn run(args: &Args, start: impl FnOnce(Release) -> Result<Server>) -> Result<ExitCode> {
    let (program, arguments) = args.command.split_first().context("there is no command")?;
    let crds = input::crds(&args.crd)?;
    let server = start(args.version)?;
    for crd in &crds {
        let installed = server.install_crd(&without_server_fields(&crd.value));
        let name = crd.text_at("/metadata/name").unwrap_or_default();
        installed.with_context(|| format!("cannot install the CRD {name} of {}", crd.name()))?;
    }
    eprintln!("Kubernetes {} is at {}", server.release(), server.url());

    let mut command = Command::new(program);
    command.args(arguments);
    command.env("KUBECONFIG", server.kubeconfig());
    // In a pod, these would lead a client to the cluster that the pod runs in.
    command.env_remove("KUBERNETES_SERVICE_HOST");
    command.env_remove("KUBERNETES_SERVICE_PORT");
    // The server's own `kubectl`, if it came with one, serves those who have none.
    let path = env::var_os("PATH").unwrap_or_default();
    let programs_folder = server.binaries.api_server.with_file_name("");
    let folders = env::split_paths(&path).chain([programs_folder]);
    command.env("PATH", env::join_paths(folders)?);

    let status = run_forwarding_signals(command);
    let status = status.with_context(|| format!("cannot run {}", program.display()))?;
    // As a shell reports a signal.
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(code
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from))
}

/// A CRD that was saved from a cluster has metadata that another server refuses.
fn without_server_fields(crd: &Value) -> Value {
    let metadata = &crd["metadata"];
    json!({
        "apiVersion": crd["apiVersion"],
        "kind": crd["kind"],
        "metadata": {
            "name": metadata["name"],
            "labels": metadata["labels"],
            "annotations": metadata["annotations"],
        },
        "spec": crd["spec"],
    })
}

/// A signal that would end this process goes to the command, which has its server until it ends.
fn run_forwarding_signals(mut command: Command) -> Result<ExitStatus> {
    let mut signals = Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGTERM])?;
    let mut child = command.spawn()?;
    let pid = Pid::from_raw(child.id().try_into()?);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for signal in signals.wait().filter(|signal| *signal != SIGCHLD) {
            kill(pid, Signal::try_from(signal)?)?;
        }
    }
}
