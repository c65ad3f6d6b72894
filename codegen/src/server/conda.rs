//! Installs programs from conda-forge into the cache, with `micromamba`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};

use super::binaries::{cache, newest_in};
use crate::version::Release;

const SERVER_PACKAGE: &str = "kubernetes-server";

pub(super) fn api_server(release: Release) -> Result<PathBuf> {
    program(&format!("{SERVER_PACKAGE}={release}"), "kube-apiserver")
}

pub(super) fn etcd() -> Result<PathBuf> {
    program("etcd", "etcd")
}

pub(super) fn kubectl() -> Result<PathBuf> {
    program("kubernetes-client", "kubectl")
}

/// A release that `wanted` admits and that was installed before.
pub(super) fn installed_server(wanted: Release) -> Result<Option<Release>> {
    let (cache, prefix) = (cache()?, format!("{SERVER_PACKAGE}-"));
    let is_whole = |release: &Release| cache.join(format!("{prefix}{release}/installed")).exists();
    Ok(newest_in(&cache, &prefix, wanted).filter(is_whole))
}

/// The path of a program of the package that `request` names, which is installed if need be.
fn program(request: &str, name: &str) -> Result<PathBuf> {
    let cache = cache()?;
    let prefix = cache.join(request.replace('=', "-"));
    let path = prefix.join("bin").join(name);
    let finished = prefix.join("installed");
    let is_installed = || finished.exists() && path.exists();
    if is_installed() {
        return Ok(path);
    }

    // Tests start servers side by side, and only one of them may install.
    fs::create_dir_all(&cache)?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    if !is_installed() {
        install(request, &prefix).with_context(|| format!("cannot install {request}"))?;
        File::create(finished)?;
    }
    Ok(path)
}

fn install(request: &str, prefix: &Path) -> Result<()> {
    eprintln!(
        "Installing {request} from conda-forge into {}",
        prefix.display()
    );
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    let output = Command::new("micromamba")
        .args(["create", "--yes", "--override-channels"])
        .args(["--channel=conda-forge", "--prefix"])
        .arg(prefix)
        .arg(request)
        .output()
        .context("cannot run micromamba")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", said.trim());
    Ok(())
}
