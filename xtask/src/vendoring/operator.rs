//! Takes `examples/operator` from the original `k8s-openapi` to vendored types.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{cluster, passed};
use crate::scratch::{Scratch, files, output};
use crate::server::{Server, binaries};

pub fn check(scratch: &Scratch) -> Result<()> {
    let project = scratch.project("example", &crate::root().join("examples/operator"))?;
    // In a workspace, cargo is keenest to lint and test what it finds.
    let manifest = fs::read_to_string(project.join("Cargo.toml"))?;
    fs::write(project.join("Cargo.toml"), manifest + "\n[workspace]\n")?;
    let build = |flags: &str, name: &str| -> Result<_> {
        eprintln!("Building {name}");
        output(scratch.cargo(&project, &format!("build {flags}")))?;
        let binary = scratch.keep_binary("operator", name)?;
        let crd: Value = serde_json::from_str(&output(scratch.command(&binary, &project, "crd"))?)?;
        Ok((binary, crd))
    };
    let (_, old_crd) = build("--no-default-features", "operator-on-original")?;

    let (sources, locked) = (files(&project.join("src"))?, locked_packages(&project)?);
    eprintln!("{}", output(scratch.vendor(&project.join("src"), ""))?);
    ensure!(
        sources == files(&project.join("src"))?,
        "a source file changed"
    );
    let relocked = locked_packages(&project)?;
    let changed = locked.symmetric_difference(&relocked);
    let changed = BTreeSet::from_iter(changed.filter_map(|entry| entry.split('"').nth(1)));
    let ours = BTreeSet::from(["k8s-openapi", "kubesmith-runtime"]);
    ensure!(changed == ours, "the lock file changed for {changed:?}");
    let (_, plain_crd) = build("--locked --no-default-features", "operator-unedited")?;
    passed("the example builds unedited, and the lock file changes for our packages only");

    let (binary, crd) = build("--locked", "operator-with-toolkit")?;
    let server = Server::start("1.34".parse::<kubesmith::version::Release>()?)?;
    let operator = |arguments: &str| {
        let mut command = scratch.command(&binary, &project, arguments);
        command.env("KUBECONFIG", server.kubeconfig());
        command
    };
    cluster::switch(&server, &old_crd, &plain_crd)?;
    passed("objects stored under the original's CRD read, update and apply under ours");
    cluster::reconcile(&server, &crd, &operator)?;
    passed(
        "the operator makes children, status and events, and another manager's sidecar survives",
    );

    from_cluster(scratch, &project, server)?;
    passed("--from-cluster and --cluster-crd are repeated byte for byte without the cluster");

    eprintln!("Running the project's own checks");
    output(scratch.cargo(&project, "fmt --all --check"))?;
    output(scratch.cargo(&project, "clippy --workspace --all-targets -- -D warnings"))?;
    let tests = output(scratch.cargo(&project, "test --workspace"))?;
    let suites = tests.matches("test result:").count();
    ensure!(suites == 1, "tests other than the project's ran:\n{tests}");
    passed("cargo fmt, clippy and test see only the project's own code");
    Ok(())
}

fn from_cluster(scratch: &Scratch, project: &Path, server: Server) -> Result<()> {
    let kubectl = binaries::kubectl()?;
    let mut path = vec![kubectl.parent().context("kubectl has a folder")?.to_owned()];
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let arguments = "--from-cluster --context test --cluster-crd apps.example.com";
    let mut vendor = scratch.vendor(project, arguments);
    vendor.env("KUBECONFIG", server.kubeconfig());
    vendor.env("PATH", env::join_paths(path)?);
    eprintln!("{}", output(vendor)?);
    drop(server);

    let colleague = scratch.project("colleague", project)?;
    fs::copy(project.join("Cargo.lock"), colleague.join("Cargo.lock"))?;
    output(scratch.vendor(&colleague, "--check"))?;
    fs::remove_dir_all(colleague.join("kubesmith"))?;
    output(scratch.vendor(&colleague, ""))?;
    ensure!(
        files(&colleague)? == files(project)?,
        "the repeated run differs"
    );
    Ok(())
}

/// The text of each entry of the lock file.
fn locked_packages(project: &Path) -> Result<BTreeSet<String>> {
    let text = fs::read_to_string(project.join("Cargo.lock"))?;
    let entries = text.split("[[package]]").skip(1);
    Ok(entries.map(|entry| entry.trim().to_owned()).collect())
}
