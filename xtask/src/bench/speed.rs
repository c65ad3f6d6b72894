//! Builds and runs the programs in `programs/`, which link both crates.

use std::path::Path;

use anyhow::Result;

use super::report::{Goal, Row};
use super::{Bench, objects};
use crate::scratch::{lock_like_workspace, output, write};

const MANIFEST: &str = r#"[package]
name = "both"
edition = "2024"

[workspace]

[dependencies]
original = { package = "k8s-openapi", version = "=0.29.0", features = ["v1_34"] }
ours = { package = "k8s-openapi", path = "../../../generated", features = ["v1_34"] }
serde = "1"
serde_json = "1"
stats_alloc = "0.1"
"#;

/// What a program prints: for each piece of work, the samples of the original and ours.
type Samples = Vec<(String, Vec<f64>, Vec<f64>)>;

pub fn measure(bench: &Bench) -> Result<Vec<Row>> {
    let project = bench.folder.join("both");
    write(&project.join("Cargo.toml"), MANIFEST.as_bytes())?;
    write(
        &project.join("src/bin/speed.rs"),
        include_bytes!("programs/speed.rs"),
    )?;
    write(
        &project.join("src/bin/heap.rs"),
        include_bytes!("programs/heap.rs"),
    )?;
    lock_like_workspace(&project)?;
    objects::capture(&project)?;

    let mut rows = Vec::new();
    for (program, unit, goal) in [
        ("speed", "µs", Goal::Ratio(1.0, 1.5)),
        ("heap", "MB", Goal::Ratio(1.0, 1.0)),
    ] {
        eprintln!("Measuring {program}");
        for (work, original, ours) in samples(bench, &project, program)? {
            // `==` has no target. It is shown because it goes through a driver too.
            let goal = if work.starts_with("compare") {
                Goal::None
            } else {
                goal
            };
            rows.push(Row::new(work, unit, &original, &ours, goal));
        }
    }
    Ok(rows)
}

/// Pools several runs, as the place of a process in memory favours one side by a few percent.
fn samples(bench: &Bench, project: &Path, program: &str) -> Result<Samples> {
    let run = || -> Result<Samples> {
        let arguments = format!("run --quiet --release --bin {program}");
        let printed = output(bench.cargo(project, &arguments))?;
        Ok(serde_json::from_str(&printed)?)
    };
    let mut pooled = run()?;
    for _ in 1..bench.repeats {
        for ((_, original, ours), more) in pooled.iter_mut().zip(run()?) {
            original.extend(more.1);
            ours.extend(more.2);
        }
    }
    Ok(pooled)
}
