//! Builds and runs the programs in `programs/` that link both crates.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::report::{Measured, ORIGINAL, Row, Target, target};
use super::{Bench, objects};
use crate::scratch::{lock_like_workspace, output, write};

const MANIFEST: &str = r#"[package]
name = "both"
edition = "2024"

[workspace]

[dependencies]
k8s-openapi = { version = "=0.29.0", features = ["v1_34", "schemars"] }
ours = { package = "k8s-openapi", path = "../../../generated", features = ["v1_34", "schemars"] }
kube = { version = "5.3", default-features = false, features = ["derive"] }
kube_quantity = "=0.9.0"
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
stats_alloc = "0.1"
"#;

pub const TURNS: &[u8] = include_bytes!("programs/turns.rs");

const PROGRAMS: [(&str, &[u8]); 3] = [
    ("objects", include_bytes!("programs/objects.rs")),
    ("tools", include_bytes!("programs/tools.rs")),
    ("heap", include_bytes!("programs/heap.rs")),
];

const CLEARING: &str = "k8s-openapi, then clearing";
const DECODING: &str = "a plain decode";
const WITHIN_THREE_DECODES: Option<Target> = target(1.0 / 3.0, 1.0 / 3.0);

/// Each piece of work that the programs print, with its peer, unit and target.
const ROWS: &[(&str, &str, &str, Option<Target>)] = &[
    ("decode", ORIGINAL, "µs", target(1.0, 1.5)),
    ("encode", ORIGINAL, "µs", target(1.0, 1.5)),
    ("watch event", ORIGINAL, "µs", target(1.0, 1.0)),
    ("`from_value`", ORIGINAL, "µs", target(1.0, 1.0)),
    ("`to_value`", ORIGINAL, "µs", target(1.0, 1.3)),
    ("`clone`", ORIGINAL, "µs", target(1.0, 1.0)),
    ("`==`", ORIGINAL, "µs", target(1.0, 1.2)),
    ("`merge_from`", ORIGINAL, "µs", target(1.0, 1.5)),
    ("heap of a list of Pods", ORIGINAL, "MB", target(1.0, 1.0)),
    ("`Lean` workload", CLEARING, "µs", target(1.8, 2.5)),
    ("`Lean` Service", CLEARING, "µs", None),
    ("`Lossless` decode", DECODING, "µs", WITHIN_THREE_DECODES),
    (
        "`Lossless` edit and encode",
        DECODING,
        "µs",
        WITHIN_THREE_DECODES,
    ),
    ("`extract`", DECODING, "µs", WITHIN_THREE_DECODES),
    ("`would_change`", DECODING, "µs", WITHIN_THREE_DECODES),
    (
        "`partial!` and encode",
        DECODING,
        "µs",
        WITHIN_THREE_DECODES,
    ),
    ("`App::crd()`", ORIGINAL, "µs", target(1.0, 1.0)),
    ("`finish(App::crd())`", ORIGINAL, "µs", target(1.0, 1.0)),
    (
        "quantity arithmetic",
        "kube_quantity",
        "µs",
        target(1.0, 1.0),
    ),
];

pub fn measure(bench: &Bench) -> Result<Vec<Row>> {
    let project = bench.folder.join("both");
    write(&project.join("Cargo.toml"), MANIFEST.as_bytes())?;
    write(&project.join("src/turns.rs"), TURNS)?;
    for (name, source) in PROGRAMS {
        write(&project.join(format!("src/bin/{name}.rs")), source)?;
    }
    lock_like_workspace(&project)?;
    objects::capture(&project)?;
    eprintln!("Building the programs");
    output(bench.cargo(&project, "build --release"))?;

    let mut results = Vec::new();
    for (name, _) in PROGRAMS {
        eprintln!("Measuring {name}");
        results.extend(best_of_runs(bench.repeats, || run(&project, name))?);
    }
    let row = |&(work, peer, unit, target): &(&str, _, _, _)| {
        let own = results.iter().filter(|(name, _)| name == work);
        let results = Vec::from_iter(own.map(|(_, result)| result.clone()));
        results
            .first()
            .with_context(|| format!("no program measures {work}"))?;
        let work = work.to_owned();
        Ok(Row {
            work,
            peer,
            unit,
            results,
            target,
        })
    };
    ROWS.iter().map(row).collect()
}

/// What a program of the project prints: pieces of work, each with its result on one input.
pub fn run(project: &Path, program: &str) -> Result<Vec<(String, Measured)>> {
    let mut command = Command::new(project.join("target/release").join(program));
    command.current_dir(project);
    Ok(serde_json::from_str(&output(command)?)?)
}

/// Where a process lands in memory favours one side by a few percent, so each runs several times.
pub fn best_of_runs(
    repeats: u32,
    run: impl Fn() -> Result<Vec<(String, Measured)>>,
) -> Result<Vec<(String, Measured)>> {
    let mut best = run()?;
    for _ in 1..repeats {
        for ((_, best), (_, next)) in best.iter_mut().zip(run()?) {
            (best.peer, best.ours) = (best.peer.min(next.peer), best.ours.min(next.ours));
        }
    }
    Ok(best)
}
