//! Where the Kubernetes spec comes from: a release, a file or a cluster.

use std::path::{Path, PathBuf};

use super::{Document, cluster, download, pins};
use crate::{
    diagnostic::Diagnostics,
    version::{KubernetesVersion, Release},
};

/// One origin of the Kubernetes API types.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Source {
    /// Built in if it is pinned, else downloaded once.
    Release(Release),
    /// An OpenAPI document.
    File(PathBuf),
    /// The built-in API of a cluster.
    Cluster {
        /// The `kubectl` context; the current one if absent.
        context: Option<String>,
    },
}

/// An OpenAPI document and the release that it describes.
#[derive(Clone, Debug)]
pub struct Spec {
    pub document: Document,
    /// `None` if the document is not Kubernetes' own, or if nothing tells its release.
    pub version: Option<KubernetesVersion>,
}

impl Source {
    /// Reads the spec. It is never that of another release than the one asked for.
    pub fn load(&self) -> Result<Spec, Diagnostics> {
        match self {
            Self::Release(release) => match pins::find(*release)? {
                Some(pin) => pin.load_embedded(),
                None => Ok(Spec {
                    document: download::cached(*release)?,
                    version: Some(release.version),
                }),
            },
            Self::File(path) => Spec::recognise(super::read_one(path)?),
            Self::Cluster { context } => cluster::spec(context.as_deref()),
        }
    }

    /// The newest release that is built in.
    pub fn newest() -> Result<Self, Diagnostics> {
        Ok(pins::newest()?.into())
    }
}

impl From<KubernetesVersion> for Source {
    fn from(version: KubernetesVersion) -> Self {
        Self::Release(version.into())
    }
}

impl Spec {
    /// Finds the release of a document. A server states it; upstream's files say "unversioned", so
    /// those are known by equalling a pinned spec, or else by a name such as `v1.28.json`.
    pub fn recognise(document: Document) -> Result<Self, Diagnostics> {
        let version = if document.text_at("/info/title") != Some("Kubernetes") {
            None
        } else if let Some(stated) = document.stated_release() {
            Some(stated.version)
        } else {
            let fingerprint = pins::fingerprint(&document.value);
            let mut pins = pins::embedded()?.into_iter();
            let pin = pins.find(|pin| pin.definitions_sha256 == fingerprint);
            pin.map(|pin| pin.version())
                .or_else(|| version_in_name(document.name()))
        };
        Ok(Self { document, version })
    }
}

fn version_in_name(path: &str) -> Option<KubernetesVersion> {
    let name = Path::new(path).file_name()?.to_str()?;
    name.split(|character: char| !character.is_ascii_digit() && character != '.')
        .find_map(|word| word.trim_matches('.').parse().ok())
}

// The flags that choose a `Source`. A doc comment would replace the help of the command.
#[derive(Clone, Debug, Default, clap::Args)]
#[allow(missing_docs)]
pub struct SourceArgs {
    /// Use this Kubernetes release; one that is not built in is downloaded once
    #[arg(
        long,
        value_name = "VERSION",
        group = "source",
        help_heading = "Source"
    )]
    pub kubernetes: Option<Release>,

    /// Use this OpenAPI document, such as Kubernetes' swagger.json
    #[arg(long, value_name = "FILE", group = "source", help_heading = "Source")]
    pub spec: Option<PathBuf>,

    /// Use the API of a cluster, read through kubectl
    #[arg(long, group = "source", help_heading = "Source")]
    pub from_cluster: bool,

    /// The kubectl context for --from-cluster [default: the current one]
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    #[arg(requires = "from_cluster", conflicts_with_all = ["kubernetes", "spec"])]
    pub context: Option<String>,
}

impl SourceArgs {
    /// The source that the flags name, if any.
    pub fn source(&self) -> Option<Source> {
        let context = self.context.clone();
        let cluster = self.from_cluster.then_some(Source::Cluster { context });
        let file = self.spec.clone().map(Source::File);
        self.kubernetes.map(Source::Release).or(file).or(cluster)
    }
}
