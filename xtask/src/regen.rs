//! `cargo xtask regen`: the pinned specs in, `generated/` out.

use anyhow::bail;
use kubesmith::emit::{self, CrateOptions, Release};
use kubesmith::model::Model;
use kubesmith::tree::{self, Mode};
use kubesmith::version::KubernetesVersion;

use crate::specs::Specs;

/// Rewrite generated/ from specs/, offline
#[derive(clap::Args)]
pub struct Args {
    /// Write nothing; show the drift and exit 1 if there is any
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let models = pinned_models()?;
    let releases = models.iter().map(|(version, model)| Release {
        version: *version,
        model,
    });
    let options = CrateOptions {
        runtime_path: "../runtime".to_owned(),
        ..CrateOptions::default()
    };
    let files = emit::kubernetes_crate(&releases.collect::<Vec<_>>(), &options)?;

    let mode = if args.check { Mode::Check } else { Mode::Write };
    let changes = tree::sync(&files, &crate::root().join("generated"), mode)?;
    if args.check && !changes.is_empty() {
        print!("{}", tree::drift_report(&changes, crate::root().as_ref()));
        bail!("generated/ is out of date: run `cargo xtask regen`");
    }
    for (version, model) in &models {
        println!(
            "{version}: {} definitions, {} places corrected",
            model.types.len(),
            model.quirks.len()
        );
    }
    println!(
        "generated/: {} files, {} changed",
        files.iter().count(),
        changes.len()
    );
    Ok(())
}

/// The model of each pinned release, oldest first.
pub fn pinned_models() -> anyhow::Result<Vec<(KubernetesVersion, Model)>> {
    let specs = Specs::of_checkout();
    let mut models = Vec::new();
    for pin in specs.pins()? {
        let document = specs.load(&pin)?.document;
        let model = kubesmith::models::kubernetes(&document)?;
        models.push((pin.version(), model));
    }
    Ok(models)
}
