//! The pinned releases: the lock file of `specs/`, and the copy of that folder in this binary.

use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest as _, Sha256};

use super::Spec;
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    version::{KubernetesVersion, Release},
};

/// The name of the lock file in `specs/`.
pub const LOCK_FILE: &str = "lock.toml";

/// The `origin` of a spec that was captured rather than downloaded.
pub const SERVER_ORIGIN: &str = "kube-apiserver /openapi/v2";

const EMBEDDED_LOCK: &str = include_str!("../../specs/lock.toml");
const EMBEDDED_SPECS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/specs.rs"));

/// One entry of the lock file.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pin {
    /// The exact release.
    #[serde(rename = "version")]
    pub release: Release,
    /// The address of the document, or the server that it was captured from.
    pub origin: String,
    /// The hash of the file.
    pub sha256: String,
    /// The [`fingerprint`], by which another copy of this spec is recognised.
    pub definitions_sha256: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lock {
    #[serde(default)]
    release: Vec<Pin>,
}

/// The releases in this binary, oldest first.
pub fn embedded() -> Result<Vec<Pin>, Diagnostics> {
    parse_lock(LOCK_FILE, EMBEDDED_LOCK)
}

/// The newest release in this binary.
pub fn newest() -> Result<KubernetesVersion, Diagnostics> {
    let newest = embedded()?.last().map(Pin::version);
    newest.ok_or_else(|| Diagnostics::error("no release is pinned", "run `cargo xtask fetch`"))
}

/// The release in this binary that `wanted` admits, if there is one.
pub fn find(wanted: Release) -> Result<Option<Pin>, Diagnostics> {
    let mut pins = embedded()?.into_iter();
    Ok(pins.find(|pin| wanted.admits(pin.release)))
}

/// Reads a lock file. The pins come out oldest first.
pub fn parse_lock(name: &str, text: &str) -> Result<Vec<Pin>, Diagnostics> {
    let invalid = |cause: String| {
        let hint = "restore the file; `cargo xtask fetch` and `cargo xtask unpin` edit it";
        Diagnostic::error(cause, hint).in_file(name)
    };
    let lock: Lock = toml_edit::de::from_str(text).map_err(|error| invalid(error.to_string()))?;
    let mut pins = lock.release;
    pins.sort_by_key(Pin::version);
    let mut neighbours = pins.iter().zip(pins.iter().skip(1));
    match neighbours.find(|(a, b)| a.version() == b.version()) {
        Some((pin, _)) => Err(invalid(format!("{} is pinned twice", pin.version())).into()),
        None => Ok(pins),
    }
}

impl Pin {
    /// The minor release.
    pub fn version(&self) -> KubernetesVersion {
        self.release.version
    }

    /// The name of the spec in `specs/`.
    pub fn file_name(&self) -> String {
        format!("v{}.json", self.version())
    }

    /// Reads the content of this pin's file, unless it is not what was pinned.
    pub fn verify(&self, name: &str, bytes: &[u8]) -> Result<Spec, Diagnostics> {
        let (found, pinned) = (sha256(bytes), &self.sha256);
        if found != *pinned {
            let cause = format!("the spec has the SHA-256 {found}, but {LOCK_FILE} pins {pinned}");
            let hint = format!(
                "restore the file, or run `cargo xtask fetch {}`",
                self.release
            );
            return Err(Diagnostic::error(cause, hint).in_file(name).into());
        }
        Ok(Spec {
            document: super::parse_one(name, bytes)?,
            version: Some(self.version()),
        })
    }

    pub(super) fn load_embedded(&self) -> Result<Spec, Diagnostics> {
        let name = format!("<Kubernetes {}>", self.release);
        let file = self.file_name();
        let embedded = EMBEDDED_SPECS.iter().find(|(name, _)| *name == file);
        let (_, packed) = embedded.ok_or_else(|| {
            let cause = format!("this binary was built without specs/{file}");
            Diagnostics::error(cause, "build it from a complete checkout")
        })?;
        self.verify(&name, &super::read_bounded(&name, GzDecoder::new(*packed))?)
    }
}

/// SHA-256 in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A hash of a spec's definitions that depends on neither layout nor key order.
pub fn fingerprint(spec: &Value) -> String {
    let mut definitions = spec.get("definitions").cloned().unwrap_or_default();
    definitions.sort_all_objects();
    sha256(definitions.to_string().as_bytes())
}
