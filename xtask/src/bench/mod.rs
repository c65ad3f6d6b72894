//! `cargo xtask bench`: measures kubesmith beside crates.io's `k8s-openapi`, in one run.
//!
//! Both sides take turns within each repeat, so that a busy machine slows them alike. Projects and
//! their builds stay in `target/bench/`, and use cargo's default profiles.

mod builds;
mod chart;
mod json;
mod objects;
mod report;
mod wrapper;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;

pub use self::wrapper::wrap_rustc;
use crate::scratch::{Scratch, output};

/// Measure build time and JSON speed beside k8s-openapi from crates.io
#[derive(clap::Args)]
pub struct Args {
    /// Run only these parts
    parts: Vec<Part>,
    /// How many times to make each build and run each program
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Also draw the ratios into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Check,
    Debug,
    Release,
    /// Decoding, encoding and heap
    Json,
    /// A second `kubesmith vendor`
    Vendor,
}

/// What every part works with.
struct Bench {
    scratch: Scratch,
    folder: PathBuf,
    repeats: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let bench = Bench {
        scratch: Scratch::new()?,
        folder: crate::root().join("target/bench"),
        repeats: args.repeats,
    };
    let parts = if args.parts.is_empty() {
        Part::value_variants()
    } else {
        &args.parts
    };
    let mut rows = Vec::new();
    for part in parts {
        rows.extend(match part {
            Part::Check => builds::measure(&bench, builds::Mode::Check)?,
            Part::Debug => builds::measure(&bench, builds::Mode::Debug)?,
            Part::Release => builds::measure(&bench, builds::Mode::Release)?,
            Part::Json => json::measure(&bench)?,
            Part::Vendor => vec![builds::second_vendor(&bench)?],
        });
    }
    let mut rustc = Command::new("rustc");
    rustc.arg("--version");
    let cores = std::thread::available_parallelism()?;
    println!(
        "{} on {cores} cores. Medians, ± half the range.\n",
        output(rustc)?.trim()
    );
    print!("{}", report::table(&rows));
    if let Some(file) = &args.chart {
        fs::write(file, chart::draw(&rows))?;
    }
    Ok(())
}

impl Bench {
    /// Cargo in a project, with a target folder of that project's own.
    fn cargo(&self, project: &Path, arguments: &str) -> Command {
        let mut cargo = self.scratch.cargo(project, arguments);
        cargo.env("CARGO_TARGET_DIR", project.join("target"));
        cargo.env_remove("CARGO_INCREMENTAL");
        cargo
    }
}
