//! Builds and runs one program on imported CRDs, and the same on what kopium makes of them.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use heck::ToUpperCamelCase;
use kubesmith::input::{self, Document};
use kubesmith::{emit, models};
use walkdir::WalkDir;

use super::report::{Measured, Row, target};
use super::speed::{TURNS, best_of_runs, run};
use super::{Bench, wrapper};
use crate::scratch::{lock_like_workspace, output, write};

const KOPIUM: &str = "kopium@0.24.1";
const CRD_COUNT: usize = 6;

const MANIFEST: &str = r#"[package]
name = "program"
edition = "2024"

[workspace]

[dependencies]
k8s-openapi = { version = "0.29", features = ["v1_34"] }
kube = { version = "5.3", default-features = false, features = ["derive"] }
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"#;

/// Each program times itself as both sides.
const MAIN: &str = r#"
mod turns;
use turns::{decode, encode};

fn time<T: serde::de::DeserializeOwned + serde::Serialize>(input: &str, results: &mut turns::Results) {
    let text = turns::read(input);
    let object: T = decode(&text);
    results.race("decode", input, || (), || decode::<T>(&text));
    results.race("encode", input, || (), || encode(&object));
}
"#;

/// A CRD, and the largest example of it.
struct Import {
    kind: String,
    version: String,
    crd: Document,
    example: String,
}

/// `corpus` is searched for CRDs and objects of them.
pub fn measure(bench: &Bench, corpus: &Path) -> Result<Vec<Row>> {
    let imports = largest(corpus)?;
    ensure!(
        !imports.is_empty(),
        "{} has no CRD with an example",
        corpus.display()
    );
    let projects = [on_kopium(bench, &imports)?, on_ours(bench, &imports)?];
    let mut rows = Vec::new();
    let mut add = |work: &str, unit, results, target| {
        let (work, peer) = (format!("imported CRDs: {work}"), "kopium");
        rows.push(Row {
            work,
            peer,
            unit,
            results,
            target,
        });
    };

    for (name, profile) in [("debug build", "dev"), ("release build", "release")] {
        eprintln!("imported CRDs: {name}");
        let (mut cold, mut edited) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        // kopium's release build takes minutes, so it is made once.
        for _ in 0..if profile == "dev" { bench.repeats } else { 1 } {
            for (side, project) in projects.iter().enumerate() {
                clean(bench, project, profile)?;
                cold[side].push(build(bench, project, profile)?);
                if profile == "dev" {
                    edit(project)?;
                    edited[side].push(build(bench, project, profile)?);
                }
            }
        }
        let best = |[peer, ours]: [Vec<f64>; 2]| vec![Measured::best_of(&peer, &ours)];
        add(name, "s", best(cold), target(10.0, 20.0));
        if profile == "dev" {
            add("debug build after an edit", "s", best(edited), None);
        }
    }

    let timed = best_of_runs(bench.repeats, || {
        let (theirs, mut ours) = (run(&projects[0], "program")?, run(&projects[1], "program")?);
        for ((_, ours), (_, theirs)) in ours.iter_mut().zip(theirs) {
            ours.peer = theirs.ours;
        }
        Ok(ours)
    })?;
    for work in ["decode", "encode"] {
        let own = timed.iter().filter(|(name, _)| name == work);
        add(
            work,
            "µs",
            own.map(|(_, result)| result.clone()).collect(),
            target(1.0, 1.0),
        );
    }
    Ok(rows)
}

fn largest(corpus: &Path) -> Result<Vec<Import>> {
    let mut documents = Vec::new();
    for entry in WalkDir::new(corpus).sort_by_file_name() {
        let path = entry?.into_path();
        if path
            .extension()
            .is_some_and(|extension| extension == "yaml")
        {
            documents.extend(input::read(&path)?);
        }
    }
    let (crds, objects): (Vec<_>, Vec<_>) = documents.into_iter().partition(input::is_crd);
    let import = |crd: Document| {
        let (group, kind) = (
            crd.text_at("/spec/group")?,
            crd.text_at("/spec/names/kind")?,
        );
        let examples = objects.iter().filter_map(|object| {
            let version = object
                .text_at("/apiVersion")?
                .strip_prefix(group)?
                .strip_prefix('/')?;
            (object.text_at("/kind")? == kind)
                .then(|| (version.to_owned(), object.value.to_string()))
        });
        let (version, example) = examples.max_by_key(|(_, text)| text.len())?;
        let kind = kind.to_owned();
        Some(Import {
            kind,
            version,
            crd,
            example,
        })
    };
    let mut imports = Vec::from_iter(crds.into_iter().filter_map(import));
    imports.sort_by_cached_key(|import| std::cmp::Reverse(import.crd.value.to_string().len()));
    imports.truncate(CRD_COUNT);
    Ok(imports)
}

fn on_kopium(bench: &Bench, imports: &[Import]) -> Result<PathBuf> {
    eprintln!("Installing {KOPIUM}");
    let tools = bench.folder.join("tools");
    let mut install = bench.scratch.cargo(
        &bench.folder,
        &format!("install --debug --locked {KOPIUM} --root"),
    );
    install
        .arg(&tools)
        .env("CARGO_TARGET_DIR", tools.join("target"));
    output(install)?;

    let (mut modules, mut paths) = (String::new(), Vec::new());
    for (index, import) in imports.iter().enumerate() {
        writeln!(modules, "mod import{index};")?;
        // kopium calls an HTTPRoute `HttpRoute`.
        paths.push(format!(
            "import{index}::{}",
            import.kind.to_upper_camel_case()
        ));
    }
    let project = project(bench, "on-kopium", imports, &modules, &paths)?;
    for (index, import) in imports.iter().enumerate() {
        let arguments = format!(
            "--filename crds/{index}.json --api-version {}",
            import.version
        );
        let kopium = bench
            .scratch
            .command(&tools.join("bin/kopium"), &project, &arguments);
        write(
            &project.join(format!("src/import{index}.rs")),
            output(kopium)?.as_bytes(),
        )?;
    }
    Ok(project)
}

fn on_ours(bench: &Bench, imports: &[Import]) -> Result<PathBuf> {
    let mut paths = Vec::new();
    for import in imports {
        let model = models::of_crds(std::slice::from_ref(&import.crd))?;
        let is_root = |id: &_| {
            let resource = model
                .structure(id)
                .and_then(|found| found.resource.as_ref());
            resource.is_some_and(|resource| resource.type_meta.version == import.version)
        };
        let roots = emit::paths(&model)
            .into_iter()
            .filter(|(id, _)| is_root(id));
        paths.extend(roots.map(|(_, path)| format!("crds::{path}")));
    }
    let project = project(bench, "on-imports", imports, "", &paths)?;
    output(bench.scratch.vendor(&project, "--crd crds"))?;
    Ok(project)
}

/// A program that decodes and encodes each example as the type at its path.
fn project(
    bench: &Bench,
    name: &str,
    imports: &[Import],
    modules: &str,
    paths: &[String],
) -> Result<PathBuf> {
    let project = bench.folder.join(name);
    let mut calls = String::new();
    for (index, (import, path)) in imports.iter().zip(paths).enumerate() {
        let (kind, crd) = (&import.kind, import.crd.value.to_string());
        write(&project.join(format!("crds/{index}.json")), crd.as_bytes())?;
        write(
            &project.join(format!("inputs/{kind}.json")),
            import.example.as_bytes(),
        )?;
        writeln!(calls, "time::<{path}>({kind:?}, &mut results);")?;
    }
    let main = format!(
        "{modules}{MAIN}\nfn main() {{\nlet mut results = turns::Results::default();\n{calls}results.print();\n}}\n"
    );
    write(&project.join("Cargo.toml"), MANIFEST.as_bytes())?;
    write(&project.join("src/main.rs"), main.as_bytes())?;
    write(&project.join("src/turns.rs"), TURNS)?;
    lock_like_workspace(&project)?;
    Ok(project)
}

fn clean(bench: &Bench, project: &Path, profile: &str) -> Result<()> {
    let crds = match project.join("kubesmith").exists() {
        true => "--package crds",
        false => "",
    };
    let arguments = format!("clean --profile {profile} --package program {crds}");
    output(bench.cargo(project, &arguments)).map(drop)
}

/// Adds a statement to `main`.
fn edit(project: &Path) -> Result<()> {
    let file = project.join("src/main.rs");
    let source = std::fs::read_to_string(&file)?;
    let edited = source.replace("results.print();", "eprint!(\"\"); results.print();");
    write(&file, edited.as_bytes())
}

/// The CPU seconds of the imported types and the program. The built-in types have their own rows.
fn build(bench: &Bench, project: &Path, profile: &str) -> Result<f64> {
    let cargo = bench.cargo(project, &format!("build --profile {profile}"));
    let units = wrapper::units(cargo, &project.join("units.log"))?;
    Ok(wrapper::seconds(&units, |package| {
        ["crds", "program"].contains(&package)
    }))
}
