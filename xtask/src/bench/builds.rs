//! Builds `examples/operator` on the original and on our types.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::Bench;
use super::report::{Measured, ORIGINAL, Row, target};
use super::wrapper::{Unit, seconds, units};
use crate::scratch::{files, lock_like_workspace, output, write};

/// The copies share a target folder, so that their other dependencies are built once.
const TARGET: &str = "operator-target";

/// The line of the control loop that an edit changes.
const EDITED: (&str, &str) = ("src/reconcile.rs", "Duration::from_secs(5)");

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Check,
    Debug,
    Release,
}

/// The samples of one side.
#[derive(Default)]
struct Side {
    types: Vec<f64>,
    peak_memory: Vec<f64>,
    operator: Vec<f64>,
    after_edit: Vec<f64>,
    whole: Vec<f64>,
    binary: Vec<f64>,
}

pub fn measure(bench: &Bench, mode: Mode) -> Result<Vec<Row>> {
    let projects = [
        operator(bench, "original", None)?,
        operator(bench, "vendored", Some(""))?,
        // Any `--include` keeps the tools, and the example has this type anyway.
        operator(bench, "tools", Some("--include Deployment"))?,
        operator(bench, "all", Some("--all"))?,
    ];
    let mut sides: [Side; 4] = Default::default();
    let others = other_dependencies(bench, &projects[0], mode)?;
    for repeat in 1..=bench.repeats {
        eprintln!("{}: repeat {repeat} of {}", mode.name(), bench.repeats);
        for (index, (project, side)) in projects.iter().zip(&mut sides).enumerate() {
            build(bench, project, mode, index >= 2, others, side)?;
        }
    }

    let [original, vendored, tools, all] = sides;
    let mut rows = Vec::new();
    let mut add = |work: &str, unit, samples: fn(&Side) -> &[f64], ours: &Side, target| {
        let results = vec![Measured::best_of(samples(&original), samples(ours))];
        let (work, peer) = (format!("{}: {work}", mode.name()), ORIGINAL);
        rows.push(Row {
            work,
            peer,
            unit,
            results,
            target,
        });
    };
    let for_types = match mode {
        Mode::Check => target(5.0, 10.0),
        Mode::Debug => target(8.0, 10.0),
        Mode::Release => target(15.0, 25.0),
    };
    add(
        "the types, vendored",
        "s",
        |side| &side.types,
        &vendored,
        for_types,
    );
    add("the types and tools", "s", |side| &side.types, &tools, None);
    add("the types, all", "s", |side| &side.types, &all, None);
    add(
        "peak memory",
        "MB",
        |side| &side.peak_memory,
        &vendored,
        None,
    );
    if mode != Mode::Check {
        add(
            "operator, cold",
            "s",
            |side| &side.operator,
            &vendored,
            target(1.0, 1.5),
        );
        add(
            "operator, after an edit",
            "s",
            |side| &side.after_edit,
            &vendored,
            target(1.0, 1.5),
        );
    }
    add("whole build", "s", |side| &side.whole, &vendored, None);
    if mode == Mode::Release {
        add("binary", "MB", |side| &side.binary, &vendored, None);
    }
    Ok(rows)
}

/// A fresh copy of the example without its feature's files, vendored with these arguments if there
/// are any.
fn operator(bench: &Bench, name: &str, vendor: Option<&str>) -> Result<PathBuf> {
    let project = bench.folder.join(name);
    if project.join("kubesmith").exists() {
        fs::remove_dir_all(project.join("kubesmith"))?;
        fs::remove_file(project.join("kubesmith.toml"))?;
    }
    for (path, mut bytes) in files(&crate::root().join("examples/operator"))? {
        if path == Path::new("Cargo.toml") {
            bytes.extend(b"\n[workspace]\n");
        }
        if path.ends_with("kubesmith.rs") {
            bytes.clear();
        }
        write(&project.join(path), &bytes)?;
    }
    lock_like_workspace(&project)?;
    if let Some(arguments) = vendor {
        output(bench.scratch.vendor(&project, arguments))?;
    }
    Ok(project)
}

/// The CPU seconds of the crates that do not depend on the types, and so cost both sides the same.
fn other_dependencies(bench: &Bench, project: &Path, mode: Mode) -> Result<f64> {
    eprintln!("{}: building everything once", mode.name());
    output(cargo(bench, project, &format!("clean {}", mode.profile())))?;
    let all = compile(bench, project, mode, "")?;
    output(cargo(
        bench,
        project,
        &format!("clean {} --package k8s-openapi", mode.profile()),
    ))?;
    let again = compile(bench, project, mode, "")?;
    Ok(seconds(&all, |package| {
        again.iter().all(|unit| unit.package != package)
    }))
}

fn build(
    bench: &Bench,
    project: &Path,
    mode: Mode,
    only_types: bool,
    others: f64,
    side: &mut Side,
) -> Result<()> {
    let is_types = |package: &str| package == "k8s-openapi" || package == "kubesmith-runtime";
    let is_ours = project.join("kubesmith").exists();
    let runtime = if is_ours {
        "--package kubesmith-runtime"
    } else {
        ""
    };
    // The first build of a project also makes its other dependencies, which are left out below.
    let clean = format!(
        "clean {} --package k8s-openapi --package operator {runtime}",
        mode.profile()
    );
    output(cargo(bench, project, &clean))?;
    let cold = compile(
        bench,
        project,
        mode,
        if only_types {
            "--package k8s-openapi"
        } else {
            ""
        },
    )?;
    let types = cold.iter().filter(|unit| is_types(&unit.package));
    ensure!(
        types.clone().count() >= 2,
        "{} did not build its types anew",
        project.display()
    );
    side.types.push(seconds(&cold, is_types));
    side.peak_memory
        .push(types.map(|unit| unit.peak_megabytes).fold(0.0, f64::max));
    if only_types {
        return Ok(());
    }
    let uses_types = [
        "kube",
        "kube-client",
        "kube-core",
        "kube-runtime",
        "operator",
    ];
    side.operator
        .push(seconds(&cold, |package| package == "operator"));
    side.whole.push(
        others
            + seconds(&cold, |package| {
                is_types(package) || uses_types.contains(&package)
            }),
    );
    if mode == Mode::Check {
        return Ok(());
    }
    if mode == Mode::Release {
        side.binary.push(
            fs::metadata(bench.folder.join(TARGET).join("release/operator"))?.len() as f64 / 1e6,
        );
    }

    let (file, line) = (project.join(EDITED.0), EDITED.1);
    let source = fs::read_to_string(&file)?;
    ensure!(
        source.contains(line),
        "the example no longer has `{line}` to edit"
    );
    fs::write(&file, source.replace(line, &line.replace('5', "6")))?;
    side.after_edit
        .push(seconds(&compile(bench, project, mode, "")?, |_| true));
    Ok(fs::write(&file, source)?)
}

/// Without its default feature, the example is the same source on either side.
fn compile(bench: &Bench, project: &Path, mode: Mode, selection: &str) -> Result<Vec<Unit>> {
    let verb = if mode == Mode::Check {
        "check"
    } else {
        "build"
    };
    let selection = if selection.is_empty() {
        "--no-default-features"
    } else {
        selection
    };
    let cargo = cargo(
        bench,
        project,
        &format!("{verb} {} {selection}", mode.profile()),
    );
    units(cargo, &project.join("units.log"))
}

fn cargo(bench: &Bench, project: &Path, arguments: &str) -> Command {
    let mut cargo = bench.cargo(project, arguments);
    cargo.env("CARGO_TARGET_DIR", bench.folder.join(TARGET));
    cargo
}

impl Mode {
    fn name(self) -> &'static str {
        match self {
            Self::Check => "check",
            Self::Debug => "debug",
            Self::Release => "release",
        }
    }

    fn profile(self) -> &'static str {
        if self == Self::Release {
            "--profile release"
        } else {
            "--profile dev"
        }
    }
}
