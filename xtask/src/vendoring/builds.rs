//! That cargo builds what was vendored, and says what to do where it cannot.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::passed;
use crate::scratch::{Scratch, output, write};

const TYPES: &str = "k8s-openapi = { version = \"0.29\", features = [\"v1_34\", \"schemars\"] }\n";
const RUN_AGAIN: &str = "run `kubesmith vendor`";

const WIDGET: &str = include_str!("../../../codegen/tests/vendor/fixtures/widget.yaml");

pub fn check(scratch: &Scratch) -> Result<()> {
    shared_target_folder(scratch)?;
    passed("two projects that share a target folder each get their own types");

    let project = scratch.package("builds", TYPES, ("lib.rs", ""))?;
    output(scratch.vendor(&project, ""))?;
    build_script(scratch, &project)?;
    passed("a build script reads DEP_K8S_OPENAPI_*_VERSION");
    left_out_types(scratch, &project)?;
    passed("naming a type that was left out is an error that says to vendor again");
    left_out_tools(scratch, &project)?;
    passed("naming a tool says the same, and builds after that");
    other_versions(scratch, &project)?;
    passed("so does asking for another Kubernetes version, by `latest` or by the variable");
    precompiled_kinds(scratch)?;
    passed(
        "an imported kind's codec moves into `crds` once it is named, and `--check` passes before",
    );
    Ok(())
}

/// Both are vendored before either is built, so that no source is newer than the first build.
fn shared_target_folder(scratch: &Scratch) -> Result<()> {
    let mut projects = Vec::new();
    for (name, kind) in [("first", "Secret"), ("second", "ConfigMap")] {
        let program = format!(
            "pub type Both = (k8s_openapi::api::core::v1::{kind}, crds::example_com::v1::{kind});\n\
             pub fn both() -> Both {{ Default::default() }}"
        );
        let project = scratch.package(name, TYPES, ("lib.rs", &program))?;
        write(
            &project.join("crd.yaml"),
            WIDGET.replace("Widget", kind).as_bytes(),
        )?;
        output(scratch.vendor(&project, "--crd crd.yaml"))?;
        projects.push(project);
    }
    for project in projects {
        output(scratch.cargo(&project, "check --locked"))?;
    }
    Ok(())
}

/// This rests on rustc sharing generic code between crates, so it reads what is compiled.
fn precompiled_kinds(scratch: &Scratch) -> Result<()> {
    let project = scratch.package("precompiled", TYPES, ("lib.rs", ""))?;
    write(&project.join("crd.yaml"), WIDGET.as_bytes())?;
    output(scratch.vendor(&project, "--crd crd.yaml"))?;
    let program = "use {crds::example_com::v1::Widget, k8s_openapi::serde_json as json};\n\
        pub fn copy(text: &str) -> json::Result<String> { json::to_string(&json::from_str::<Widget>(text)?) }";
    write(&project.join("src/lib.rs"), program.as_bytes())?;
    let compiled_here = |profile: &str| -> Result<[bool; 2]> {
        let flags = "-Csymbol-mangling-version=v0 -Cno-prepopulate-passes --emit=llvm-ir=own.ll";
        let build = format!("rustc --locked --profile {profile} -- {flags}");
        output(scratch.cargo(&project, &build))?;
        let code = fs::read_to_string(project.join("own.ll"))?;
        let own =
            || (code.lines()).filter(|it| it.starts_with("define") && it.contains("WidgetSpec"));
        Ok(["field_mut", "send_contents"].map(|name| own().any(|it| it.contains(name))))
    };
    output(scratch.vendor(&project, "--check"))?;
    for is_precompiled in [false, true] {
        for profile in ["dev", "release"] {
            ensure!(
                compiled_here(profile)? == [!is_precompiled; 2],
                "in {profile}, expected the kind to be precompiled: {is_precompiled}"
            );
        }
        output(scratch.vendor(&project, ""))?;
    }
    Ok(())
}

fn build_script(scratch: &Scratch, project: &Path) -> Result<()> {
    let script = r#"fn main() {
        let is_it = |name: &str| name.starts_with("DEP_K8S_OPENAPI_") && name.ends_with("_VERSION");
        let (_, version) = std::env::vars().find(|(name, _)| is_it(name)).unwrap();
        assert_eq!(version.parse(), Ok(0x00_01_22_00));
    }"#;
    write(&project.join("build.rs"), script.as_bytes())?;
    output(scratch.cargo(project, "check --locked"))?;
    Ok(fs::remove_file(project.join("build.rs"))?)
}

fn left_out_types(scratch: &Scratch, project: &Path) -> Result<()> {
    let source = project.join("src/lib.rs");
    for program in [
        "use k8s_openapi::api::batch::v1::Job; pub struct Jobs(pub Vec<Job>);",
        "use k8s_openapi::api::core::v1::*; pub fn pod() { let _ = Pod::default(); }",
        "pub fn job() { let _ = k8s_openapi::api::batch::v1::Job { ..Default::default() }; }",
        "pub fn job(_: k8s_openapi::List<k8s_openapi::api::batch::v1::CronJob>) {}",
    ] {
        write(&source, program.as_bytes())?;
        fails_with_advice(scratch.cargo(project, "check --locked"))?;
    }
    output(scratch.vendor(project, ""))?;
    output(scratch.cargo(project, "check --locked"))?;
    // Documentation and editors see the placeholders as ordinary names.
    output(scratch.cargo(project, "doc --locked --no-deps --package k8s-openapi"))?;
    Ok(())
}

fn left_out_tools(scratch: &Scratch, project: &Path) -> Result<()> {
    for program in [
        "pub use k8s_openapi::kubesmith::finish;",
        "pub use k8s_openapi::kubesmith::structural;",
        "pub type Kept<T> = k8s_openapi::kubesmith::Lossless<T>;",
        "pub use k8s_openapi::kubesmith::selector::query;",
        "use k8s_openapi::{api::core::v1::Pod, kubesmith::partial}; pub fn pod() { partial!(Pod {}); }",
    ] {
        write(&project.join("src/lib.rs"), program.as_bytes())?;
        let said = failure_of(scratch.cargo(project, "check --locked"))?;
        ensure!(said.contains(RUN_AGAIN), "{said}");
    }
    output(scratch.vendor(project, ""))?;
    output(scratch.cargo(project, "check --locked")).map(drop)
}

fn other_versions(scratch: &Scratch, project: &Path) -> Result<()> {
    let mut check = scratch.cargo(project, "check --locked");
    check.env(kubesmith::emit::VERSION_VARIABLE, "1.33");
    fails_with_advice(check)?;
    let manifest = project.join("Cargo.toml");
    fs::write(
        &manifest,
        fs::read_to_string(&manifest)?.replace("v1_34", "latest"),
    )?;
    fails_with_advice(scratch.cargo(project, "check --locked"))
}

/// The advice has to be the message of an error, and not just a note or a warning.
fn fails_with_advice(build: Command) -> Result<()> {
    let said = failure_of(build)?;
    let mut errors = said.lines().filter(|line| line.starts_with("error"));
    ensure!(errors.any(|line| line.contains(RUN_AGAIN)), "{said}");
    Ok(())
}

fn failure_of(build: Command) -> Result<String> {
    match output(build) {
        Ok(_) => bail!("a build that had to fail succeeded"),
        Err(failure) => Ok(failure.to_string()),
    }
}
