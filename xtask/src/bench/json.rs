//! Builds and runs the programs in `programs/`, which link both crates.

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
        let printed =
            output(bench.cargo(&project, &format!("run --quiet --release --bin {program}")))?;
        for (work, original, ours) in serde_json::from_str::<Samples>(&printed)? {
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
