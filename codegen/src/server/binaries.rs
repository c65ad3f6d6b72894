//! Finds `kube-apiserver`, `etcd` and `kubectl`. Start at [`Binaries::find`].

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};

use super::{conda, envtest};
use crate::input::download::{CACHE_VARIABLE, cache_dir, folder_in};
use crate::input::pins;
use crate::version::Release;

const ASSETS_VARIABLE: &str = "KUBEBUILDER_ASSETS";

/// The programs of one release.
#[derive(Clone)]
pub struct Binaries {
    pub api_server: PathBuf,
    pub etcd: PathBuf,
    /// What `api_server` says it is.
    pub release: Release,
}

impl Binaries {
    /// Takes them from `KUBEBUILDER_ASSETS`, the cache, the archives of `setup-envtest` or
    /// conda-forge, whichever has the release first.
    pub fn find(wanted: Release) -> Result<Self> {
        if let Some(found) = Self::in_assets(wanted)? {
            return Ok(found);
        }
        let found = if let Some(folder) = envtest::cached(wanted)? {
            Self::in_folder(&folder)
        } else if let Some(installed) = conda::installed_server(wanted)? {
            Self::from_conda(installed)
        } else {
            match envtest::Archive::find(wanted) {
                Ok(archive) => Self::in_folder(&archive.install()?),
                Err(no_archive) => {
                    eprintln!("Trying conda-forge: {no_archive:#}");
                    Self::from_conda(wanted)
                }
            }
        };
        found?.checked(wanted)
    }

    /// As [`find`](Self::find), but a spec that was captured from a server gets that very server.
    pub fn matching_the_pin(wanted: Release) -> Result<Self> {
        let Some(pin) = pins::find(wanted)?.filter(|pin| pin.origin == pins::SERVER_ORIGIN) else {
            return Self::find(wanted);
        };
        match Self::in_assets(wanted)? {
            Some(found) => Ok(found),
            None => Self::from_conda(pin.release)?.checked(wanted),
        }
    }

    fn in_assets(wanted: Release) -> Result<Option<Self>> {
        let Some(folder) = assets()? else {
            return Ok(None);
        };
        let found = Self::in_folder(&folder)
            .with_context(|| format!("{ASSETS_VARIABLE} is set, but is of no use"))?;
        if !wanted.admits(found.release) {
            eprintln!(
                "Ignoring {ASSETS_VARIABLE}, which holds {} and not {wanted}",
                found.release
            );
            return Ok(None);
        }
        Ok(Some(found))
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        Self::probe(folder.join("kube-apiserver"), folder.join("etcd"))
    }

    fn from_conda(release: Release) -> Result<Self> {
        let found =
            conda::api_server(release).and_then(|server| Self::probe(server, conda::etcd()?));
        found.with_context(|| {
            format!(
                "cannot get Kubernetes {release} from conda-forge; install micromamba, or point \
                 {ASSETS_VARIABLE} at a folder with kube-apiserver and etcd"
            )
        })
    }

    fn probe(api_server: PathBuf, etcd: PathBuf) -> Result<Self> {
        let output = Command::new(&api_server).arg("--version").output();
        let output = output.with_context(|| format!("cannot run {}", api_server.display()))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let release = text.split_whitespace().find_map(Release::from_git_version);
        ensure!(etcd.is_file(), "{} is missing", etcd.display());
        Ok(Self {
            release: release.with_context(|| format!("{} has no version", api_server.display()))?,
            api_server,
            etcd,
        })
    }

    fn checked(self, wanted: Release) -> Result<Self> {
        let (path, release) = (self.api_server.display(), self.release);
        ensure!(wanted.admits(release), "{path} is {release}, not {wanted}");
        Ok(self)
    }
}

/// The path of a `kubectl`.
pub fn kubectl() -> Result<PathBuf> {
    let in_assets = assets()?.map(|assets| assets.join("kubectl"));
    in_assets
        .filter(|path| path.is_file())
        .map_or_else(conda::kubectl, Ok)
}

fn assets() -> Result<Option<PathBuf>> {
    let folder = folder_in(ASSETS_VARIABLE);
    Ok(folder.map(std::path::absolute).transpose()?)
}

/// The folder that servers are installed into.
pub(super) fn cache() -> Result<PathBuf> {
    let cache = cache_dir().with_context(|| format!("there is no cache; set {CACHE_VARIABLE}"))?;
    Ok(std::path::absolute(cache.join("servers"))?)
}

/// The newest release that `wanted` admits, of those for which `folder` has `<prefix><release>`.
pub(super) fn newest_in(folder: &Path, prefix: &str, wanted: Release) -> Option<Release> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let names = entries.map(|it| it.file_name());
    let releases = names.filter_map(|name| name.to_str()?.strip_prefix(prefix)?.parse().ok());
    releases.filter(|release| wanted.admits(*release)).max()
}
