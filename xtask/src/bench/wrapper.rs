//! Stands between cargo and rustc, to note what each crate costs.

use std::env;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde::{Deserialize, Serialize};

use crate::scratch::output;

/// Names the log, and tells this program that cargo started it in rustc's place.
const LOG: &str = "KUBESMITH_BENCH_LOG";

/// One run of rustc, with the linker.
#[derive(Clone, Deserialize, Serialize)]
pub struct Unit {
    pub package: String,
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
}

/// Runs cargo, and returns what it had to compile.
pub fn units(mut cargo: Command, log: &Path) -> Result<Vec<Unit>> {
    fs::write(log, "")?;
    cargo
        .env("RUSTC_WRAPPER", env::current_exe()?)
        .env(LOG, log);
    output(cargo)?;
    fs::read_to_string(log)?
        .lines()
        .map(|line| Ok(serde_json::from_str(line)?))
        .collect()
}

/// The CPU time of the packages that count.
pub fn seconds(units: &[Unit], counts: impl Fn(&str) -> bool) -> f64 {
    units
        .iter()
        .filter(|unit| counts(&unit.package))
        .map(|unit| unit.cpu_seconds)
        .sum()
}

/// If cargo started this program in rustc's place: runs rustc, and gives its exit code.
pub fn wrap_rustc() -> Option<ExitCode> {
    let log = env::var_os(LOG)?;
    Some(run_rustc(log.as_ref()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    }))
}

fn run_rustc(log: &Path) -> Result<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let status = Command::new(arguments.next().context("no rustc")?)
        .args(arguments)
        .status()?;
    // Cargo also asks rustc about itself, for no package.
    if let Ok(package) = env::var("CARGO_PKG_NAME") {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let bytes_per_unit = if cfg!(target_os = "macos") {
            1.0
        } else {
            1024.0
        };
        let unit = Unit {
            package,
            cpu_seconds: (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6,
            peak_megabytes: usage.max_rss() as f64 * bytes_per_unit / 1e6,
        };
        let line = format!("{}\n", serde_json::to_string(&unit)?);
        OpenOptions::new()
            .append(true)
            .open(log)?
            .write_all(line.as_bytes())?;
    }
    Ok(if status.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
