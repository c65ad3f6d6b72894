//! The releases of the `k8s-openapi` crate that the generated package can stand in for.
//!
//! Everything that differs between them is in [`RELEASES`]. To support another, add its row, and
//! a landmark of its newest Kubernetes version to `input/landmarks.rs`. `cargo xtask compat`
//! compares each row's package with the one on crates.io.

use std::ops::RangeInclusive;

pub use cargo_metadata::semver::Version;

use crate::model::{Body, Model, Presence, TypeId};
use crate::version::KubernetesVersion;

/// One minor release of `k8s-openapi`, such as 0.27. Its patch releases share one API.
#[derive(Debug)]
pub struct CrateRelease {
    /// Its newest known patch release.
    pub version: Version,
    /// The major version of `kube` that is built on it.
    pub kube: u32,
    /// The Kubernetes versions that it has, from the feature `earliest` to `latest`.
    pub kubernetes: RangeInclusive<KubernetesVersion>,
    /// The library whose timestamp `Time` and `MicroTime` hold.
    pub time: TimeLibrary,
    /// Each feature that implements a `JsonSchema`. The crate re-exports schemars under that name.
    pub schemars: &'static [(&'static str, Schemars)],
    /// Whether `DeepMerge` replaces a StatefulSet's claim templates instead of merging them by name.
    pub replaces_claim_templates: bool,
    /// Fields that it does not wrap in an `Option`, although our specs call them optional.
    pub plain_fields: &'static [FieldName],
}

/// A definition's name, and the name of one of its fields in JSON.
pub type FieldName = (&'static str, &'static str);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum TimeLibrary {
    Chrono,
    Jiff,
}

/// A major version of schemars.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Schemars {
    V0_8,
    V1,
}

// Later patches of Kubernetes 1.30 than the pinned one require these two.
const POD_IP: FieldName = ("io.k8s.api.core.v1.PodIP", "ip");
const HOST_IP: FieldName = ("io.k8s.api.core.v1.HostIP", "ip");
const POD_SELECTOR: FieldName = ("io.k8s.api.networking.v1.NetworkPolicySpec", "podSelector");

/// Oldest first.
pub static RELEASES: [CrateRelease; 5] = [
    CrateRelease {
        version: Version::new(0, 25, 0),
        kube: 1,
        kubernetes: minors(30, 33),
        time: TimeLibrary::Chrono,
        schemars: &[("schemars", Schemars::V0_8)],
        replaces_claim_templates: true,
        plain_fields: &[POD_IP, HOST_IP, POD_SELECTOR],
    },
    CrateRelease {
        version: Version::new(0, 26, 1),
        kube: 2,
        kubernetes: minors(30, 34),
        time: TimeLibrary::Chrono,
        schemars: &[("schemars", Schemars::V1)],
        replaces_claim_templates: true,
        plain_fields: &[POD_IP, HOST_IP],
    },
    CrateRelease {
        version: Version::new(0, 27, 1),
        kube: 3,
        kubernetes: minors(31, 35),
        time: TimeLibrary::Jiff,
        schemars: &[("schemars", Schemars::V1)],
        replaces_claim_templates: true,
        plain_fields: &[],
    },
    CrateRelease {
        version: Version::new(0, 28, 0),
        kube: 4,
        kubernetes: minors(32, 36),
        time: TimeLibrary::Jiff,
        schemars: &[("schemars", Schemars::V1), ("schemars08", Schemars::V0_8)],
        replaces_claim_templates: false,
        plain_fields: &[],
    },
    CrateRelease {
        version: Version::new(0, 29, 0),
        kube: 5,
        kubernetes: minors(33, 37),
        time: TimeLibrary::Jiff,
        schemars: &[("schemars", Schemars::V1)],
        replaces_claim_templates: false,
        plain_fields: &[],
    },
];

pub static OLDEST: &CrateRelease = &RELEASES[0];
pub static NEWEST: &CrateRelease = &RELEASES[RELEASES.len() - 1];

const fn minors(earliest: u32, latest: u32) -> RangeInclusive<KubernetesVersion> {
    KubernetesVersion::new(earliest)..=KubernetesVersion::new(latest)
}

impl CrateRelease {
    /// The row of a version of `k8s-openapi`, if it has one.
    pub fn of(version: &Version) -> Option<&'static Self> {
        RELEASES.iter().find(|release| release.includes(version))
    }

    /// Whether `version` is a patch release of this one.
    pub fn includes(&self, version: &Version) -> bool {
        (version.major, version.minor) == (self.version.major, self.version.minor)
    }

    /// The version without its patch, such as `0.27`.
    pub fn series(&self) -> String {
        format!("{}.{}", self.version.major, self.version.minor)
    }

    /// The features `earliest` and `latest`, each with the Kubernetes version that it stands for.
    pub fn version_aliases(&self) -> [(&'static str, KubernetesVersion); 2] {
        let (earliest, latest) = self.kubernetes.clone().into_inner();
        [("earliest", earliest), ("latest", latest)]
    }

    /// Gives the fields of a Kubernetes model the types that they have in this release.
    pub fn override_fields(&self, model: &mut Model) {
        for (definition, name) in self.plain_fields {
            let found = model.types.get_mut(&TypeId::from(*definition));
            if let Some(Body::Struct(structure)) = found.map(|found| &mut found.body)
                && let Some(field) = structure.fields.iter_mut().find(|it| it.name == *name)
            {
                field.presence = Presence::Always;
            }
        }
    }
}

impl TimeLibrary {
    /// The name of its crate, and of the runtime's feature for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chrono => "chrono",
            Self::Jiff => "jiff",
        }
    }

    /// The version requirement for its crate.
    pub fn requirement(self) -> &'static str {
        match self {
            Self::Chrono => "0.4",
            Self::Jiff => "0.2",
        }
    }
}

impl Schemars {
    /// The runtime's feature that implements this version's `JsonSchema`.
    pub fn runtime_feature(self) -> &'static str {
        match self {
            Self::V0_8 => "schemars08",
            Self::V1 => "schemars",
        }
    }

    /// The version requirement for its crate.
    pub fn requirement(self) -> &'static str {
        match self {
            Self::V0_8 => "0.8",
            Self::V1 => "1",
        }
    }
}
