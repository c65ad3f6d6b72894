//! `cargo xtask parity`: proves that the built-in types behave as those of crates.io's crate do.
//!
//! It builds `program/`, which links both crates. That cannot be a test of this workspace, where
//! `[patch]` replaces the original.

use std::fmt::Write as _;
use std::fs;

use anyhow::{Context, Result, ensure};
use kubesmith::emit;
use kubesmith::model::{Body, Representation};
use kubesmith::version::KubernetesVersion;

use crate::scratch::{lock_like_workspace, write};

/// Compare decoding, encoding and merging of every type with k8s-openapi on crates.io
#[derive(clap::Args)]
pub struct Args {
    /// The release of k8s-openapi
    #[arg(long, default_value = "0.29.0")]
    original: String,
    /// A pinned Kubernetes release that it has; by default the newest
    #[arg(long)]
    kubernetes: Option<KubernetesVersion>,
    /// Selects the random values
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let mut models = crate::regen::pinned_models()?.into_iter();
    let (version, model) = models
        .rfind(|(version, _)| args.kubernetes.is_none_or(|wanted| wanted == *version))
        .context("that Kubernetes release is not pinned")?;
    let mut types = String::from("types! {\n");
    for (id, path) in emit::paths(&model) {
        let is_plain = |definition: &kubesmith::model::TypeDef| {
            definition.representation == Representation::Own
                && !matches!(definition.body, Body::Alias(_))
        };
        if model.types.get(&id).is_some_and(is_plain) {
            writeln!(types, "    {path},")?;
        }
    }

    // The folder stays, so that a second run does not build the original again.
    let project = crate::root().join("target/parity");
    let manifest = manifest(&args.original, &version.feature());
    for (path, text) in [
        ("Cargo.toml", manifest.as_str()),
        ("src/main.rs", include_str!("program/main.rs")),
        ("src/sample.rs", include_str!("program/sample.rs")),
        ("src/types.rs", &(types + "}\n")),
    ] {
        if fs::read_to_string(project.join(path)).ok().as_deref() != Some(text) {
            write(&project.join(path), text.as_bytes())?;
        }
    }
    lock_like_workspace(&project)?;

    let mut cargo = std::process::Command::new("cargo");
    cargo
        .current_dir(&project)
        .env("CARGO_TARGET_DIR", "target");
    let status = cargo
        .args(["run", "--quiet", &args.seed.to_string()])
        .status()?;
    ensure!(
        status.success(),
        "generated/ differs from k8s-openapi {} on {version}",
        args.original
    );
    Ok(())
}

fn manifest(original: &str, feature: &str) -> String {
    let runtime_features = match original < "0.28" {
        true => r#"["replace-claim-templates"]"#,
        false => "[]",
    };
    format!(
        r#"[package]
name = "parity"
edition = "2024"

[workspace]

[profile.dev]
debug = false
incremental = false

[dependencies]
original = {{ package = "k8s-openapi", version = "={original}", features = ["{feature}"] }}
ours = {{ package = "k8s-openapi", path = "../../generated", features = ["{feature}"] }}
kubesmith-runtime = {{ path = "../../runtime", features = {runtime_features} }}
erased-serde = "0.4"
fastrand = "2"
serde = "1"
serde_assert = "0.8"
serde_json = "1"
"#
    )
}
