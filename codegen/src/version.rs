//! Kubernetes versions: a minor release, and a release that may also name its patch.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A minor release of Kubernetes, such as 1.34. API types change between these.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(into = "String", try_from = "String")]
pub struct KubernetesVersion(u32);

impl KubernetesVersion {
    /// The release `1.minor`.
    pub const fn new(minor: u32) -> Self {
        Self(minor)
    }

    /// The 34 of 1.34.
    pub const fn minor(self) -> u32 {
        self.0
    }

    /// The cargo feature that selects this release, such as `v1_34`.
    pub fn feature(self) -> String {
        format!("v1_{}", self.0)
    }
}

/// A version as somebody asked for it: `1.34` stands for any patch, `1.34.3` for that one alone.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(into = "String", try_from = "String")]
pub struct Release {
    /// The minor release.
    pub version: KubernetesVersion,
    /// The 3 of 1.34.3.
    pub patch: Option<u32>,
}

impl Release {
    /// Reads what a server says of itself, such as `v1.34.3-gke.1200` or `v1.31.4+k3s1`.
    pub fn from_git_version(text: &str) -> Option<Self> {
        text.split(['-', '+']).next()?.parse().ok()
    }

    /// Whether `exact` is a release that was asked for by `self`.
    pub fn admits(self, exact: Self) -> bool {
        self.version == exact.version && (self.patch.is_none() || self.patch == exact.patch)
    }

    /// This release, or the first of its minor if it names no patch.
    pub fn or_first_patch(self) -> Self {
        let patch = self.patch.or(Some(0));
        Self { patch, ..self }
    }
}

/// Text that names no Kubernetes release.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{0:?} is not a Kubernetes version; write it as 1.34 or 1.34.3")]
pub struct InvalidVersion(String);

impl FromStr for Release {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, InvalidVersion> {
        let number = |digits: &str| match digits.parse::<u32>() {
            Ok(number) if number.to_string() == digits => Ok(number),
            _ => Err(InvalidVersion(text.to_owned())),
        };
        let parts: Vec<&str> = text.strip_prefix('v').unwrap_or(text).split('.').collect();
        let (minor, patch) = match parts[..] {
            ["1", minor] => (number(minor)?, None),
            ["1", minor, patch] => (number(minor)?, Some(number(patch)?)),
            _ => return Err(InvalidVersion(text.to_owned())),
        };
        let version = KubernetesVersion(minor);
        Ok(Self { version, patch })
    }
}

impl FromStr for KubernetesVersion {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, InvalidVersion> {
        Ok(text.parse::<Release>()?.version)
    }
}

impl fmt::Display for KubernetesVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.patch {
            Some(patch) => write!(f, "{}.{patch}", self.version),
            None => self.version.fmt(f),
        }
    }
}

impl From<KubernetesVersion> for Release {
    fn from(version: KubernetesVersion) -> Self {
        let patch = None;
        Self { version, patch }
    }
}

impl From<KubernetesVersion> for String {
    fn from(version: KubernetesVersion) -> Self {
        version.to_string()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}

impl TryFrom<String> for KubernetesVersion {
    type Error = InvalidVersion;

    fn try_from(text: String) -> Result<Self, InvalidVersion> {
        text.parse()
    }
}

impl TryFrom<String> for Release {
    type Error = InvalidVersion;

    fn try_from(text: String) -> Result<Self, InvalidVersion> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_release_names_its_minor() {
        for text in ["1.34", "v1.34", "1.34.3", "v1.34.0"] {
            assert_eq!(text.parse(), Ok(KubernetesVersion::new(34)), "{text}");
        }
        for text in [
            "", "1", "2.1", "1.x", "1.+3", "1.034", "1.34.3.1", "1.34/..",
        ] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_named_patch_admits_no_other() {
        let release = |text: &str| Release::from_git_version(text).unwrap();
        assert!(release("1.34").admits(release("v1.34.3-gke.1200")));
        assert!(release("1.34.3").admits(release("v1.34.3+k3s1")));
        assert!(!release("1.34.1").admits(release("1.34.3")));
        assert!(!release("1.3").admits(release("1.34.3")));
    }
}
