//! Times the installed command, on an input and on ten times as much.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::report::{Measured, Row, target};
use super::{Bench, objects};
use crate::scratch::{output, write};
use crate::server::Server;

/// The smaller input: CRDs of 337 kB each, and objects of each.
const CRDS: usize = 5;
const OBJECTS_PER_CRD: usize = 400;

const COMMANDS: [(&str, &str); 4] = [
    ("check", "check crds"),
    ("validate", "validate objects --crd crds"),
    ("diff", "diff crds crds"),
    ("vendor --crd", "vendor --crd crds"),
];

pub fn measure(bench: &Bench) -> Result<Vec<Row>> {
    eprintln!("Building kubesmith for release");
    let folder = bench.folder.join("kubesmith");
    let mut build = bench
        .scratch
        .cargo(&crate::root(), "build --release --package kubesmith");
    build.env("CARGO_TARGET_DIR", &folder);
    output(build)?;
    let kubesmith = folder.join("release/kubesmith");

    let mut samples = COMMANDS.map(|_| [Vec::new(), Vec::new()]);
    for _ in 0..bench.repeats {
        for (side, (count, scale)) in [(CRDS, 10.0), (CRDS * 10, 1.0)].into_iter().enumerate() {
            let project = inputs(bench, count)?;
            for ((_, arguments), samples) in COMMANDS.iter().zip(&mut samples) {
                samples[side]
                    .push(scale * seconds(bench.scratch.command(&kubesmith, &project, arguments))?);
            }
        }
    }
    let row = |((name, _), [small, large]): (&(&str, _), &[Vec<f64>; 2])| Row {
        work: format!("`kubesmith {name}`, ten times the input"),
        peer: "ten small runs",
        unit: "s",
        results: vec![Measured::best_of(small, large)],
        // Linear, with a tenth for the noise.
        target: target(0.9, 0.9),
    };
    let mut rows = Vec::from_iter(COMMANDS.iter().zip(&samples).map(row));
    rows.push(beside_a_server(bench, &kubesmith)?);
    Ok(rows)
}

/// A project with `count` CRDs and their objects.
fn inputs(bench: &Bench, count: usize) -> Result<std::path::PathBuf> {
    let dependency = "k8s-openapi = { version = \"0.29\", features = [\"v1_34\"] }\n";
    let project = bench
        .scratch
        .package("commands", dependency, ("lib.rs", ""))?;
    let mut crd = objects::crd()?;
    for index in 0..count {
        let group = format!("group{index}.example.com");
        (crd["metadata"]["name"], crd["spec"]["group"]) =
            (json!(format!("apps.{group}")), json!(group));
        write(
            &project.join(format!("crds/{index}.json")),
            crd.to_string().as_bytes(),
        )?;
        let apps =
            (0..OBJECTS_PER_CRD).map(|number| format!("---\n{:#}\n", objects::app(&group, number)));
        write(
            &project.join(format!("objects/{index}.yaml")),
            String::from_iter(apps).as_bytes(),
        )?;
    }
    Ok(project)
}

/// The time for one object, in a run on many and as a dry run on a server of this machine.
fn beside_a_server(bench: &Bench, kubesmith: &Path) -> Result<Row> {
    let server = Server::start_newest()?;
    server.install_crd(&objects::crd()?)?;
    let project = inputs(bench, CRDS)?;
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..bench.repeats {
        let start = Instant::now();
        for number in 0..OBJECTS_PER_CRD {
            let app = objects::app("example.com", number);
            server
                .dry_run("/apis/example.com/v1/namespaces/default/apps", &app)?
                .success()?;
        }
        theirs.push(start.elapsed().as_secs_f64() * 1e6 / OBJECTS_PER_CRD as f64);
        let validate = bench
            .scratch
            .command(kubesmith, &project, "validate objects --crd crds");
        ours.push(seconds(validate)? * 1e6 / (CRDS * OBJECTS_PER_CRD) as f64);
    }
    Ok(Row {
        work: "`kubesmith validate`, per object".into(),
        peer: "a server's dry run",
        unit: "µs",
        results: vec![Measured::best_of(&theirs, &ours)],
        target: target(20.0, 20.0),
    })
}

fn seconds(command: Command) -> Result<f64> {
    let start = Instant::now();
    output(command)?;
    Ok(start.elapsed().as_secs_f64())
}
