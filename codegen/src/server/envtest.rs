//! The archives of `kube-apiserver`, `etcd` and `kubectl` that `setup-envtest` uses.

use std::collections::BTreeMap;
use std::env::consts;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use flate2::read::GzDecoder;
use serde::Deserialize;
use sha2::{Digest as _, Sha512};

use super::binaries::{cache, newest_in};
use crate::input::download::{address_in, without_login};
use crate::input::{http, pins};
use crate::version::Release;

/// The variable that replaces [`INDEX`], for a mirror.
const INDEX_VARIABLE: &str = "KUBESMITH_ENVTEST_INDEX";
const INDEX: &str =
    "https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml";

const NEEDED: [&str; 2] = ["kube-apiserver", "etcd"];

#[derive(Deserialize)]
struct Index {
    /// By tag, and then by the name of the archive.
    releases: BTreeMap<String, BTreeMap<String, Entry>>,
}

#[derive(Deserialize)]
struct Entry {
    /// SHA-512, in hexadecimal.
    hash: String,
    #[serde(rename = "selfLink")]
    url: String,
}

/// The archive of one release for this platform.
pub(super) struct Archive {
    release: Release,
    entry: Entry,
}

/// The folder with the programs of a release that `wanted` admits, if one was installed before.
pub(super) fn cached(wanted: Release) -> Result<Option<PathBuf>> {
    let home = home()?;
    Ok(newest_in(&home, "", wanted).map(|release| home.join(release.to_string())))
}

impl Archive {
    /// Asks the index for the newest release that `wanted` admits, alphas and betas aside.
    pub fn find(wanted: Release) -> Result<Self> {
        let url = index_url();
        let shown = without_login(&url);
        let text = http::get(&url).with_context(|| format!("cannot download {shown}"))?;
        let index: Index = serde_saphyr::from_slice(&text)
            .ok()
            .with_context(|| format!("{shown} is no index of envtest archives"))?;
        let platform = platform();
        let archives = index.releases.into_iter().filter_map(|(tag, mut entries)| {
            Some(Self {
                release: tag.parse().ok().filter(|release| wanted.admits(*release))?,
                entry: entries.remove(&format!("envtest-{tag}-{platform}.tar.gz"))?,
            })
        });
        let newest = archives.max_by_key(|archive| archive.release);
        newest.with_context(|| format!("{shown} lists no Kubernetes {wanted} for {platform}"))
    }

    /// Downloads and unpacks it, and returns the folder with the programs.
    pub fn install(&self) -> Result<PathBuf> {
        let url = without_login(&self.entry.url);
        eprintln!("Downloading the server of Kubernetes {}", self.release);
        let bytes = http::get(&self.entry.url).with_context(|| format!("cannot download {url}"))?;
        let (found, listed) = (pins::hexadecimal(&Sha512::digest(&bytes)), &self.entry.hash);
        ensure!(
            found.eq_ignore_ascii_case(listed),
            "{url} has the SHA-512 {found}, and the index says {listed}"
        );

        let home = home()?;
        fs::create_dir_all(&home)?;
        let unpacked = tempfile::tempdir_in(&home)?;
        unpack(&bytes, unpacked.path()).with_context(|| format!("cannot unpack {url}"))?;
        // The folder appears whole or not at all. Another run may have been quicker.
        let folder = home.join(self.release.to_string());
        match fs::rename(&unpacked, &folder) {
            Err(cause) if !folder.is_dir() => Err(cause.into()),
            _ => Ok(folder),
        }
    }
}

/// Takes the programs by their file names, so no path in the archive decides where anything goes.
fn unpack(archive: &[u8], folder: &Path) -> Result<()> {
    for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let mut entry = entry?;
        let path = entry.path()?;
        let mut programs = NEEDED.into_iter().chain(["kubectl"]);
        if let Some(name) = programs.find(|name| path.ends_with(name))
            && entry.header().entry_type().is_file()
        {
            let mut options = File::options();
            options.write(true).create_new(true).mode(0o755);
            io::copy(&mut entry, &mut options.open(folder.join(name))?)?;
        }
    }
    for name in NEEDED {
        ensure!(folder.join(name).is_file(), "it has no {name}");
    }
    Ok(())
}

/// This machine in Go's words, such as `linux-amd64`.
fn platform() -> String {
    let system = match consts::OS {
        "macos" => "darwin",
        other => other,
    };
    let processor = match consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "powerpc64" => "ppc64le",
        other => other,
    };
    format!("{system}-{processor}")
}

fn index_url() -> String {
    address_in(INDEX_VARIABLE).unwrap_or_else(|| INDEX.to_owned())
}

/// One folder to an index: what one mirror served must not pass for another's.
fn home() -> Result<PathBuf> {
    let index = pins::sha256(index_url().as_bytes());
    Ok(cache()?.join(format!("envtest-{}-{index:.12}", platform())))
}
