//! `cargo xtask compat`: proves that what `kubesmith vendor` writes is source-compatible with each
//! supported release of `k8s-openapi`, on every Kubernetes version that there is a spec for.
//!
//! `claims` turns the public declarations of crates.io's crate into a program that compiles only
//! if ours has the same, and rustc checks that. A version that is not pinned, and has no
//! `v1.NN.json` in the folder of `--specs`, is reported as not compared.

mod claims;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use kubesmith::emit::releases::{CrateRelease, RELEASES};
use kubesmith::input::pins;
use kubesmith::version::KubernetesVersion;
use toml_edit::DocumentMut;

use self::claims::Claims;
use crate::scratch::{Scratch, output, write};

/// Compare the vendored types with those of each k8s-openapi on crates.io
#[derive(clap::Args)]
pub struct Args {
    /// Only these releases of k8s-openapi, such as 0.27
    #[arg(value_parser = crate_release)]
    releases: Vec<&'static CrateRelease>,

    /// A folder with a v1.NN.json for Kubernetes versions that are not pinned
    /// [default: ../shared/data/swagger]
    #[arg(long, value_name = "FOLDER")]
    specs: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let specs = match &args.specs {
        Some(folder) => folder.canonicalize().context("cannot open --specs")?,
        None => crate::root().join("../shared/data/swagger"),
    };
    let releases = match args.releases.is_empty() {
        true => RELEASES.iter().collect(),
        false => args.releases.clone(),
    };
    let scratch = Scratch::new()?;
    for release in releases {
        compare(&scratch, release, &specs)
            .with_context(|| format!("k8s-openapi {}", release.version))?;
    }
    Ok(())
}

fn compare(scratch: &Scratch, release: &CrateRelease, specs: &Path) -> Result<()> {
    let features: Vec<&str> = release.schemars.iter().map(|(name, _)| *name).collect();
    let dependency = format!(
        "k8s-openapi = {{ version = \"={}\", features = {features:?} }}\n",
        release.version
    );
    let project = scratch.package("compat", &dependency, ("lib.rs", ""))?;
    let original = original(scratch, &project)?;
    let sources = original.manifest_path.with_file_name("src");

    let pinned = pins::embedded()?;
    let mut compared = 0;
    for version in versions(release, &original)? {
        let title = format!("{} on Kubernetes {version}", release.version);
        let mut vendor = scratch.vendor(&project, "--all");
        let spec = specs.join(format!("v{version}.json"));
        if pinned.iter().any(|pin| pin.version() == version) {
            vendor.arg("--kubernetes").arg(version.to_string());
        } else if spec.is_file() {
            vendor.arg("--spec").arg(spec);
        } else {
            println!("{title}: not compared, as there is no spec");
            continue;
        }
        let summary = output(vendor)?;
        let claims = Claims::of(sources.as_std_path(), version, release)?;
        // Every claimed type exists if the program compiles, so equal counts leave no room for more.
        // The summary does not count the generic `List`.
        let all_kept = format!(" {0} of {0} kept", claims.types - 1);
        ensure!(
            summary.contains(&all_kept),
            "the original has {} types:\n{summary}",
            claims.types
        );
        write(&project.join("src/lib.rs"), claims.program().as_bytes())?;
        output(scratch.cargo(&project, "check --quiet --locked")).context(title.clone())?;
        println!(
            "{title}: {} types, {} fields and variants, and {} trait impls are as in the original",
            claims.types, claims.members, claims.impls,
        );
        compared += 1;
    }
    ensure!(compared > 0, "there is no spec for any of its versions");

    let ours: DocumentMut = fs::read_to_string(project.join("kubesmith/Cargo.toml"))?.parse()?;
    let mut missing = original
        .features
        .keys()
        .filter(|name| ours["features"].get(name).is_none());
    if let Some(name) = missing.next() {
        anyhow::bail!("the vendored crate lacks the feature `{name}`");
    }
    ensure!(
        ours["package"]["links"].as_str() == original.links.as_deref(),
        "`links` differs"
    );
    Ok(())
}

/// The package on crates.io, of a project that has not been vendored yet.
fn original(scratch: &Scratch, project: &Path) -> Result<Package> {
    let graph = output(scratch.cargo(project, "metadata --format-version 1"))?;
    let packages = serde_json::from_str::<cargo_metadata::Metadata>(&graph)?.packages;
    let original = packages.into_iter().find(|it| it.name == "k8s-openapi");
    original.context("cargo did not fetch it")
}

/// The Kubernetes versions of a release's row, once they are known to be the original's.
fn versions(release: &CrateRelease, original: &Package) -> Result<BTreeSet<KubernetesVersion>> {
    for (alias, version) in release.version_aliases() {
        let implied = original.features.get(alias);
        ensure!(
            implied == Some(&vec![version.feature()]),
            "`{alias}` is {implied:?}"
        );
    }
    let minors = release.kubernetes.start().minor()..=release.kubernetes.end().minor();
    Ok(minors.map(KubernetesVersion::new).collect())
}

fn crate_release(series: &str) -> Result<&'static CrateRelease> {
    let found = RELEASES.iter().find(|release| release.series() == series);
    found.context("no row of the release table has this version")
}
