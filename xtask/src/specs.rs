//! The folder `specs/`: one document per pinned release, and the lock file that vouches for them.

use std::{fs, io, path::PathBuf};

use anyhow::{Context as _, Result, bail};
use kubesmith::{
    input::{
        Spec,
        download::store,
        pins::{self, LOCK_FILE, Pin},
    },
    version::KubernetesVersion,
};

const LOCK_HEADER: &str = "# Written by `cargo xtask fetch` and `cargo xtask unpin`.\n";

/// A folder of pinned specs.
pub struct Specs(PathBuf);

impl Specs {
    /// The folder of this checkout.
    pub fn of_checkout() -> Self {
        Self::at(crate::root().join("specs"))
    }

    /// Any other folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// What the lock file pins, oldest first.
    pub fn pins(&self) -> Result<Vec<Pin>> {
        let path = self.0.join(LOCK_FILE);
        let name = path.display().to_string();
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {name}"))?;
        Ok(pins::parse_lock(&name, &text)?)
    }

    /// Reads one spec. It is an error if the file does not match its hash.
    pub fn load(&self, pin: &Pin) -> Result<Spec> {
        let path = self.0.join(pin.file_name());
        let name = path.display().to_string();
        let bytes = fs::read(&path).with_context(|| format!("cannot read the pinned {name}"))?;
        Ok(pin.verify(&name, &bytes)?)
    }

    /// Adds a release, or replaces the pin of its minor.
    pub fn pin(&self, pin: Pin, bytes: &[u8]) -> Result<()> {
        let mut pins = self.pins()?;
        self.write(&pin.file_name(), bytes)?;
        pins.retain(|other| other.version() != pin.version());
        pins.push(pin);
        pins.sort_by_key(Pin::version);
        self.write_lock(&pins)
    }

    /// Removes a release.
    pub fn unpin(&self, version: KubernetesVersion) -> Result<()> {
        let (dropped, kept): (Vec<Pin>, Vec<Pin>) = self
            .pins()?
            .into_iter()
            .partition(|pin| pin.version() == version);
        let Some(pin) = dropped.first() else {
            bail!("{version} is not pinned")
        };
        if kept.is_empty() {
            bail!("{version} is the only pinned release; fetch another first");
        }
        self.write_lock(&kept)?;
        match fs::remove_file(self.0.join(pin.file_name())) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn write_lock(&self, pins: &[Pin]) -> Result<()> {
        let mut text = LOCK_HEADER.to_owned();
        for pin in pins {
            text += "\n[[release]]\n";
            text += &toml_edit::ser::to_string(pin)?;
        }
        self.write(LOCK_FILE, text.as_bytes())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.0.join(name);
        store(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }
}
