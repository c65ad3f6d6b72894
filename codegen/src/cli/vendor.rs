//! `kubesmith vendor`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgGroup;
use clap::builder::Resettable;
use kubesmith::input::SourceArgs;
use kubesmith::vendor::{self, Options};

const EXAMPLES: &str = "\
Examples:
  kubesmith vendor                       The release that k8s-openapi's feature names
  kubesmith vendor --kubernetes 1.31     Another release
  kubesmith vendor --from-cluster        Exactly what the current kubectl context serves
  kubesmith vendor --crd crds/           Also types for these CRDs, in the crate `crds`
  kubesmith vendor --cluster-crd certificates.cert-manager.io
  kubesmith vendor --check               In CI: exit 1 if anything is out of date

Choices are recorded in kubesmith.toml. To drop one, edit that file and run this again.";

/// Write Kubernetes types into a cargo project, and make it use them
///
/// Run it anywhere in the project. It generates a crate that stands in for k8s-openapi, with the
/// types that the project and its dependencies name, and patches it in. No source file is edited.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, verbatim_doc_comment)]
#[command(group = ArgGroup::new("cluster").args(["from_cluster", "cluster_crd"]).multiple(true))]
#[command(mut_arg("context", context_for_any_cluster_read))]
pub struct Args {
    /// Change nothing; print what is out of date and exit 1 if anything is
    #[arg(long)]
    check: bool,

    /// Generate into this folder of the workspace root [default: kubesmith]
    #[arg(long, value_name = "PATH")]
    folder: Option<String>,

    #[command(flatten)]
    source: SourceArgs,

    /// Keep every built-in type, named or not
    #[arg(long, help_heading = "Selection")]
    all: bool,

    /// Keep only the types that are named, after an earlier --all
    #[arg(long, conflicts_with = "all", help_heading = "Selection")]
    used: bool,

    /// Also keep this type or module, such as Job or batch::v1
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        help_heading = "Selection"
    )]
    include: Vec<String>,

    /// Import the CRDs in a file, a folder or - (stdin) into the crate `crds`
    #[arg(long, value_name = "PATH", num_args = 1.., help_heading = "Imports")]
    crd: Vec<PathBuf>,

    /// Import only these kinds from --crd: Certificate, or certificates.cert-manager.io
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    #[arg(requires = "crd", help_heading = "Imports")]
    kind: Vec<String>,

    /// Import a CRD from the cluster into the crate `crds`
    #[arg(long, value_name = "PLURAL.GROUP", num_args = 1.., help_heading = "Imports")]
    cluster_crd: Vec<String>,

    /// Import the Swagger 2.0 or OpenAPI 3 documents in a file or folder into the crate `openapi`
    #[arg(long, value_name = "PATH", num_args = 1.., help_heading = "Imports")]
    openapi: Vec<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let plan = vendor::plan(Path::new("."), &args.options())?;
    if !args.check {
        // From here on an interruption must not cut the writing short. It still ends cargo, and
        // the run is then undone.
        ctrlc::set_handler(|| ())?;
        super::print(format_args!("{}\n", plan.apply()?))?;
    } else if let Some(drift) = plan.drift() {
        super::print(drift)?;
        anyhow::bail!("the vendored types are out of date; run `kubesmith vendor`");
    } else {
        super::print(format_args!("{}\n", plan.summary()))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.source = self.source.source();
        options.context = self.source.context.clone();
        options.crds = self.crd.clone();
        options.kinds = self.kind.clone();
        options.cluster_crds = self.cluster_crd.clone();
        options.openapi = self.openapi.clone();
        options.all = (self.all || self.used).then_some(self.all);
        options.include = self.include.clone();
        options.folder = self.folder.clone();
        options
    }
}

fn context_for_any_cluster_read(context: clap::Arg) -> clap::Arg {
    context
        .help("The kubectl context for --from-cluster and --cluster-crd [default: the current one]")
        .conflicts_with(Resettable::Reset)
        .requires(Resettable::Reset)
        .requires("cluster")
}
