//! Builds `examples/operator` on the original, on vendored types, and on all of ours.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};

use super::Bench;
use super::report::{Goal, Row};
use super::wrapper::{Unit, units};
use crate::scratch::{files, lock_like_workspace, output, write};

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
    /// With `CARGO_INCREMENTAL=1`, which overrules the profile that `vendor` writes.
    types_incremental: Vec<f64>,
    peak_memory: Vec<f64>,
    operator: Vec<f64>,
    after_edit: Vec<f64>,
    /// The types, and all that is built after them.
    from_types_on: Vec<f64>,
    binary: Vec<f64>,
}

pub fn measure(bench: &Bench, mode: Mode) -> Result<Vec<Row>> {
    let projects = [
        operator(bench, "original", None)?,
        operator(bench, "vendored", Some(""))?,
        operator(bench, "all", Some("--all"))?,
    ];
    let mut sides: [Side; 3] = Default::default();
    let others = other_dependencies(bench, &projects[0], mode)?;
    for repeat in 1..=bench.repeats {
        eprintln!("{}: repeat {repeat} of {}", mode.name(), bench.repeats);
        for (index, (project, side)) in projects.iter().zip(&mut sides).enumerate() {
            build(bench, project, mode, index == 2, side)?;
        }
    }

    let [original, vendored, all] = sides;
    let name = mode.name();
    let whole = |side: &Side| {
        side.from_types_on
            .iter()
            .map(|seconds| seconds + others)
            .collect::<Vec<_>>()
    };
    let mut rows = vec![
        Row::new(
            format!("{name}: types, vendored"),
            "s",
            &original.types,
            &vendored.types,
            Goal::Ratio(6.0, 10.0),
        ),
        Row::new(
            format!("{name}: types, all"),
            "s",
            &original.types,
            &all.types,
            Goal::Ratio(2.5, 4.0),
        ),
        Row::new(
            format!("{name}: peak memory, vendored"),
            "MB",
            &original.peak_memory,
            &vendored.peak_memory,
            Goal::Ratio(2.0, 4.0),
        ),
    ];
    if mode == Mode::Check {
        for (which, side) in [("vendored", &vendored), ("all", &all)] {
            let work = format!("check: types, {which}, incremental");
            let samples = (&original.types_incremental, &side.types_incremental);
            rows.push(Row::new(work, "s", samples.0, samples.1, Goal::None));
        }
    } else {
        let goal = Goal::Ratio(1.0, 1.5);
        rows.push(Row::new(
            format!("{name}: operator, cold"),
            "s",
            &original.operator,
            &vendored.operator,
            goal,
        ));
        rows.push(Row::new(
            format!("{name}: operator, after an edit"),
            "s",
            &original.after_edit,
            &vendored.after_edit,
            goal,
        ));
    }
    rows.push(Row::new(
        format!("{name}: whole build"),
        "s",
        &whole(&original),
        &whole(&vendored),
        Goal::None,
    ));
    if mode == Mode::Release {
        rows.push(Row::new(
            "release: binary".into(),
            "MB",
            &original.binary,
            &vendored.binary,
            Goal::Ratio(1.0, 1.25),
        ));
    }
    Ok(rows)
}

/// Wall time of `kubesmith vendor`, as installed, when it has nothing to change.
pub fn second_vendor(bench: &Bench) -> Result<Row> {
    eprintln!("Building kubesmith for release");
    let target = bench.folder.join("kubesmith");
    let mut build = bench
        .scratch
        .cargo(&crate::root(), "build --release --package kubesmith");
    build.env("CARGO_TARGET_DIR", &target);
    output(build)?;
    let project = operator(bench, "vendored", Some(""))?;
    let mut seconds = Vec::new();
    for _ in 0..bench.repeats * 3 {
        let start = Instant::now();
        output(
            bench
                .scratch
                .command(&target.join("release/kubesmith"), &project, "vendor"),
        )?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    Ok(Row::new(
        "`kubesmith vendor`, second run".into(),
        "s",
        &[],
        &seconds,
        Goal::Below(1.0),
    ))
}

/// A fresh copy of the example, vendored with these arguments if there are any.
pub fn operator(bench: &Bench, name: &str, vendor: Option<&str>) -> Result<PathBuf> {
    let project = bench.folder.join(name);
    if project.join("kubesmith").exists() {
        fs::remove_dir_all(project.join("kubesmith"))?;
        fs::remove_file(project.join("kubesmith.toml"))?;
    }
    for (path, mut bytes) in files(&crate::root().join("examples/operator"))? {
        if path == Path::new("Cargo.toml") {
            bytes.extend(b"\n[workspace]\n");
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
    output(bench.cargo(project, &format!("clean {}", mode.profile())))?;
    let all = compile(bench, project, mode, "")?;
    output(bench.cargo(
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
    if mode == Mode::Check {
        output(bench.cargo(project, &clean))?;
        let mut cargo = bench.cargo(project, "check --package k8s-openapi");
        cargo.env("CARGO_INCREMENTAL", "1");
        let forced = units(cargo, &project.join("units.log"))?;
        side.types_incremental.push(seconds(&forced, is_types));
    }
    output(bench.cargo(project, &clean))?;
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
        types.clone().count() == 2,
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
    side.from_types_on.push(seconds(&cold, |package| {
        is_types(package) || uses_types.contains(&package)
    }));
    if mode == Mode::Check {
        return Ok(());
    }
    if mode == Mode::Release {
        side.binary
            .push(fs::metadata(project.join("target/release/operator"))?.len() as f64 / 1e6);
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
    let cargo = bench.cargo(project, &format!("{verb} {} {selection}", mode.profile()));
    units(cargo, &project.join("units.log"))
}

fn seconds(units: &[Unit], counts: impl Fn(&str) -> bool) -> f64 {
    units
        .iter()
        .filter(|unit| counts(&unit.package))
        .map(|unit| unit.cpu_seconds)
        .sum()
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
