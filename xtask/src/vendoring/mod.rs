//! `cargo xtask vendoring`: uses `kubesmith vendor` as its users do, outside the checkout.
//!
//! All scratch projects share this workspace's target folder, profile and locked versions, so that
//! little is compiled twice.

mod builds;
mod cluster;
mod ecosystem;
mod install;
mod kube;
mod operator;

use std::time::Instant;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::scratch::Scratch;

/// Checks `kubesmith vendor` on real projects, a real API server, and as installed
#[derive(clap::Args)]
pub struct Args {
    /// Run only these parts
    parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Part {
    /// The example, switched over on a live server
    Operator,
    /// Shared target folders, build scripts, and the compiler's messages
    Builds,
    /// Derived and imported CRDs under each major version of kube
    Kube,
    /// kube with its features, its unit tests, and other users of k8s-openapi
    Ecosystem,
    /// The binaries from `cargo install --git` and `cargo package`
    Install,
}

pub fn run(args: &Args) -> Result<()> {
    let scratch = Scratch::new()?;
    let parts = match args.parts.is_empty() {
        true => Part::value_variants(),
        false => &args.parts,
    };
    for part in parts {
        let start = Instant::now();
        match part {
            Part::Operator => operator::check(&scratch),
            Part::Builds => builds::check(&scratch),
            Part::Kube => kube::check(&scratch),
            Part::Ecosystem => ecosystem::check(&scratch),
            Part::Install => install::check(&scratch),
        }
        .with_context(|| format!("{part:?} failed"))?;
        eprintln!("{part:?} took {} s", start.elapsed().as_secs());
    }
    Ok(())
}

fn passed(what: impl std::fmt::Display) {
    println!("ok  {what}");
}
