//! The Kubernetes release whose API server is imitated.

use std::fmt;

/// A minor release of Kubernetes. It decides which CEL functions and formats exist, how the cost
/// of a rule is estimated, and whether updates are ratcheted.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Release(u32);

impl Release {
    /// Kubernetes 1.`minor`. A release before 1.29 is judged like 1.29.
    pub const fn v1(minor: u32) -> Self {
        Self(if minor < 29 { 29 } else { minor })
    }
}

/// The newest release that these rules have been compared with.
impl Default for Release {
    fn default() -> Self {
        Self::v1(34)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}
