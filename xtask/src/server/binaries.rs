//! Finds `kube-apiserver`, `etcd` and `kubectl`: in `KUBEBUILDER_ASSETS`, else from conda-forge.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context as _, Result, ensure};
use kubesmith::{
    input::{
        download::{CACHE_VARIABLE, cache_dir},
        pins,
    },
    version::Release,
};

use crate::fetch::SERVER_ORIGIN;

const ASSETS_VARIABLE: &str = "KUBEBUILDER_ASSETS";

/// The programs of one release.
pub struct Binaries {
    pub api_server: PathBuf,
    pub etcd: PathBuf,
    /// What `api_server` says it is.
    pub release: Release,
}

impl Binaries {
    /// Finds them, installing them into the cache if need be.
    pub fn find(wanted: Release) -> Result<Self> {
        if let Some(assets) = assets()? {
            let found = Self::probe(assets.join("kube-apiserver"), assets.join("etcd"))
                .with_context(|| format!("{ASSETS_VARIABLE} is set, but is of no use"))?;
            if wanted.admits(found.release) {
                return Ok(found);
            }
            eprintln!(
                "{ASSETS_VARIABLE} holds {}, so {wanted} comes from conda-forge",
                found.release
            );
        }
        // Of several patches, the one that the spec was captured from.
        let mut captured = pins::embedded()?
            .into_iter()
            .filter(|pin| pin.origin == SERVER_ORIGIN);
        let pinned = captured.find(|pin| wanted.admits(pin.release));
        let request = pinned.map_or(wanted, |pin| pin.release);
        let api_server = from_conda("kubernetes-server", Some(request), "kube-apiserver")?;
        let found = Self::probe(api_server, from_conda("etcd", None, "etcd")?)?;
        let path = found.api_server.display();
        ensure!(
            wanted.admits(found.release),
            "{path} is {}, not {wanted}",
            found.release
        );
        Ok(found)
    }

    fn probe(api_server: PathBuf, etcd: PathBuf) -> Result<Self> {
        let output = Command::new(&api_server).arg("--version").output();
        let output = output.with_context(|| format!("cannot run {}", api_server.display()))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let release = text.split_whitespace().find_map(Release::from_git_version);
        let release =
            release.with_context(|| format!("{} has no version", api_server.display()))?;
        ensure!(etcd.is_file(), "{} is missing", etcd.display());
        Ok(Self {
            api_server,
            etcd,
            release,
        })
    }
}

/// The path of a `kubectl`.
pub fn kubectl() -> Result<PathBuf> {
    match assets()?
        .map(|assets| assets.join("kubectl"))
        .filter(|path| path.is_file())
    {
        Some(path) => Ok(path),
        None => from_conda("kubernetes-client", None, "kubectl"),
    }
}

fn assets() -> Result<Option<PathBuf>> {
    let folder = env::var_os(ASSETS_VARIABLE).filter(|folder| !folder.is_empty());
    Ok(folder.map(std::path::absolute).transpose()?)
}

fn from_conda(package: &str, release: Option<Release>, program: &str) -> Result<PathBuf> {
    let cache = cache_dir().with_context(|| format!("there is no cache; set {CACHE_VARIABLE}"))?;
    let cache = std::path::absolute(cache.join("servers"))?;
    let request = release.map_or(package.to_owned(), |release| format!("{package}={release}"));
    let prefix = cache.join(request.replace('=', "-"));
    let path = prefix.join("bin").join(program);
    let finished = prefix.join("installed");
    if finished.exists() && path.exists() {
        return Ok(path);
    }

    // Tests start servers side by side, and only one of them may install.
    fs::create_dir_all(&cache)?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    if !(finished.exists() && path.exists()) {
        install(&request, &prefix).with_context(|| {
            format!(
                "cannot get {program} ({request}) from conda-forge; install micromamba, or point \
                 {ASSETS_VARIABLE} at a folder with kube-apiserver, etcd and kubectl"
            )
        })?;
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
        .args([
            "create",
            "--yes",
            "--override-channels",
            "--channel=conda-forge",
        ])
        .arg("--prefix")
        .arg(prefix)
        .arg(request)
        .output()
        .context("cannot run micromamba")?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}
