//! Other people's crates on the vendored types, pruned by what their own sources name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Metadata;

use super::passed;
use crate::scratch::{Scratch, lock_like_workspace, output, write};

const MANIFEST: &str = r#"
[package]
name = "ecosystem"
edition = "2024"

[dependencies]
k8s-openapi = { version = "0.29", features = ["v1_34", "schemars"] }
kube = { version = "5.3", features = ["client", "runtime", "derive", "ws", "admission", "jsonpatch"] }
kube-lease-manager = "=0.13.1"
kube_quantity = "=0.9.0"
"#;

pub fn check(scratch: &Scratch) -> Result<()> {
    let project = scratch.path("ecosystem");
    write(&project.join("Cargo.toml"), MANIFEST.as_bytes())?;
    write(&project.join("src/lib.rs"), b"")?;
    lock_like_workspace(&project)?;
    eprintln!("{}", output(scratch.vendor(&project, ""))?);
    let kube_core = kube_core_sources(scratch, &project)?;
    eprintln!("Building kube, kube-lease-manager and kube_quantity");
    output(scratch.cargo(&project, "build --locked"))?;
    passed(
        "kube (client, runtime, derive, ws, admission, jsonpatch), kube-lease-manager and kube_quantity build",
    );

    let project = scratch.project("kube-core", &kube_core)?;
    eprintln!("{}", output(scratch.vendor(&project, "--kubernetes 1.34"))?);
    eprintln!("Running the unit tests of kube-core");
    let arguments = "test --locked --lib --features ws,admission,jsonpatch,schema";
    let report = output(scratch.cargo(&project, arguments))?;
    let result = report
        .lines()
        .find_map(|line| line.strip_prefix("test result: ok. "));
    let result = result
        .filter(|it| !it.starts_with("0 "))
        .context("no test ran")?;
    passed(format_args!("kube-core's unit tests: {result}"));
    Ok(())
}

/// The registry's copy of `kube-core`. Also makes sure that nothing uses another `k8s-openapi`.
fn kube_core_sources(scratch: &Scratch, project: &Path) -> Result<PathBuf> {
    let graph = output(scratch.cargo(project, "metadata --format-version 1"))?;
    let packages = serde_json::from_str::<Metadata>(&graph)?.packages;
    for package in packages.iter().filter(|it| it.name == "k8s-openapi") {
        ensure!(package.source.is_none(), "{} is in use", package.id);
    }
    let package = packages.iter().find(|it| it.name == "kube-core");
    let folder = package.and_then(|it| it.manifest_path.parent());
    Ok(folder.context("kube has no kube-core")?.into())
}
