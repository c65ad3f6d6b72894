//! `cargo xtask bench`: measures kubesmith beside its peers, in one run.
//!
//! Both sides take turns within each repeat, so that a busy machine slows them alike. Projects and
//! their builds stay in `target/bench/`, and use cargo's default profiles.

mod builds;
mod chart;
mod commands;
mod imports;
mod objects;
mod report;
mod speed;
mod wrapper;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;

pub use self::wrapper::wrap_rustc;
use crate::scratch::{Scratch, output};

/// Measure build time and speed beside k8s-openapi, kopium and others from crates.io
#[derive(clap::Args)]
pub struct Args {
    /// Run only these parts
    parts: Vec<Part>,
    /// How many times to make each build and run each program
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// A folder with CRDs and objects of them, for the part `imports`
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Also draw the ratios into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Check,
    Debug,
    Release,
    /// What a program does with objects at run time
    Speed,
    /// Building and running on imported CRDs
    Imports,
    /// The command on large inputs
    Commands,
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
    fs::create_dir_all(&bench.folder)?;
    let mut rows = Vec::new();
    for part in parts {
        rows.extend(match part {
            Part::Check => builds::measure(&bench, builds::Mode::Check)?,
            Part::Debug => builds::measure(&bench, builds::Mode::Debug)?,
            Part::Release => builds::measure(&bench, builds::Mode::Release)?,
            Part::Speed => speed::measure(&bench)?,
            Part::Imports => match &args.corpus {
                Some(corpus) => imports::measure(&bench, corpus)?,
                None => {
                    eprintln!("Skipping the part `imports`, which needs --corpus");
                    continue;
                }
            },
            Part::Commands => commands::measure(&bench)?,
        });
    }
    let mut rustc = Command::new("rustc");
    rustc.arg("--version");
    let cores = std::thread::available_parallelism()?;
    println!("{} on {cores} cores.\n", output(rustc)?.trim());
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
