//! Installs the command both ways, deletes the sources, and vendors with what was installed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::passed;
use crate::scratch::{Scratch, files, output};

/// The packages that the command depends on.
const LIBRARIES: [&str; 2] = ["kubesmith-runtime", "kubesmith-validate"];

pub fn check(scratch: &Scratch) -> Result<()> {
    // Cargo names its own clone after this, and the random part lets us find that again.
    let unique = format!("kubesmith-checkout-{}", fastrand::u64(..));
    let checkout = scratch.path(&unique);
    commit_working_tree(scratch, &checkout)?;

    eprintln!("Installing from git");
    let from_git = install(
        scratch,
        "from-git",
        &[
            "--git",
            &format!("file://{}", checkout.display()),
            "kubesmith",
        ],
    );
    remove_cargos_clone(&unique)?;
    let from_git = from_git?;

    eprintln!("Installing from packages");
    let packages = unpacked_packages(scratch, &checkout)?;
    fs::remove_dir_all(&checkout)?;
    // Our libraries stand where the registry would have them.
    let patches = packages.join("patches.toml");
    let patch = |name: &str| {
        let path = toml_edit::Value::from(packages.join(name).display().to_string());
        format!("patch.crates-io.{name}.path = {path}\n")
    };
    fs::write(&patches, LIBRARIES.map(patch).concat())?;
    let command = packages.join("kubesmith");
    let mut relock = scratch.cargo(&command, "update");
    relock.args(LIBRARIES).arg("--config").arg(&patches);
    output(relock)?;
    let from_packages = install(
        scratch,
        "from-packages",
        &[
            "--path",
            &command.to_string_lossy(),
            "--config",
            &patches.to_string_lossy(),
        ],
    )?;
    fs::remove_dir_all(&packages)?;

    let vendored = |name: &str, binary: &Path| -> Result<_> {
        let project = scratch.project(name, &crate::root().join("examples/operator"))?;
        output(scratch.command(binary, &project, "vendor"))?;
        files(&project)
    };
    let expected = vendored("by-checkout", &scratch.kubesmith)?;
    for (way, binary) in [("install", from_git), ("package", from_packages)] {
        ensure!(
            vendored(way, &binary)? == expected,
            "the binary of `cargo {way}` writes other files"
        );
        let script = output(scratch.command(&binary, &scratch.path(""), "completions bash"))?;
        ensure!(
            script.contains("--from-cluster"),
            "the completions lack the options"
        );
        passed(format_args!(
            "with its sources deleted, the binary of `cargo {way}` writes the same {} files",
            expected.len()
        ));
    }
    Ok(())
}

/// Makes a repository of the checkout as it is now, uncommitted work included.
fn commit_working_tree(scratch: &Scratch, repository: &Path) -> Result<()> {
    fs::create_dir(repository)?;
    let git = |arguments: &str| scratch.command("git".as_ref(), repository, arguments);
    output(git("init --quiet"))?;
    let mut add = git("--work-tree");
    add.arg(crate::root()).args(["add", "--all"]);
    output(add)?;
    let settings = "-c user.name=check -c user.email=check@example.com -c commit.gpgsign=false";
    output(git(&format!(
        "{settings} commit --quiet --no-verify --message snapshot"
    )))?;
    output(git("reset --quiet --hard"))?;
    Ok(())
}

fn install(scratch: &Scratch, name: &str, source: &[&str]) -> Result<PathBuf> {
    let root = scratch.path(name);
    let mut install = scratch.cargo(&scratch.path(""), "install --debug --locked");
    install.args(source).arg("--root").arg(&root);
    // `cargo install` does not look for settings in the working directory.
    install
        .arg("--config")
        .arg(scratch.path(".cargo/config.toml"));
    output(install)?;
    Ok(root.join("bin/kubesmith"))
}

/// A folder with the contents of each `.crate` file.
fn unpacked_packages(scratch: &Scratch, checkout: &Path) -> Result<PathBuf> {
    let built = scratch.path("crates");
    let mut package = scratch.cargo(checkout, "package --no-verify -p kubesmith");
    package.args(LIBRARIES.map(|name| format!("--package={name}")));
    package.env("CARGO_TARGET_DIR", &built);
    output(package)?;
    let unpacked = scratch.path("packages");
    for name in LIBRARIES.into_iter().chain(["kubesmith"]) {
        fs::create_dir_all(unpacked.join(name))?;
        let mut tar = scratch.command(
            "tar".as_ref(),
            &unpacked.join(name),
            "--strip-components=1 -xmzf",
        );
        tar.arg(built.join(format!(
            "package/{name}-{}.crate",
            env!("CARGO_PKG_VERSION")
        )));
        output(tar)?;
    }
    Ok(unpacked)
}

fn remove_cargos_clone(name: &str) -> Result<()> {
    let home = env::var_os("CARGO_HOME").context("cargo sets CARGO_HOME")?;
    for store in ["git/db", "git/checkouts"] {
        for entry in fs::read_dir(Path::new(&home).join(store))
            .into_iter()
            .flatten()
        {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(name) {
                fs::remove_dir_all(entry.path())?;
            }
        }
    }
    Ok(())
}
