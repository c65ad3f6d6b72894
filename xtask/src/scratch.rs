//! A temporary folder outside the checkout, and the projects and commands in it.

use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use toml_edit::DocumentMut;
use walkdir::WalkDir;

pub struct Scratch {
    folder: TempDir,
    target: PathBuf,
    /// The command, as built from this checkout.
    pub kubesmith: PathBuf,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let root = crate::root();
        let folder = tempfile::Builder::new().prefix("kubesmith-").tempdir()?;
        let mut settings: DocumentMut = fs::read_to_string(root.join("Cargo.toml"))?.parse()?;
        settings.retain(|key, _| key == "profile");
        fs::create_dir(folder.path().join(".cargo"))?;
        fs::write(
            folder.path().join(".cargo/config.toml"),
            settings.to_string(),
        )?;

        let mut metadata = cargo_metadata::MetadataCommand::new();
        let target = metadata
            .current_dir(&root)
            .no_deps()
            .exec()?
            .target_directory;
        let mut scratch = Self {
            folder,
            target: target.into(),
            kubesmith: PathBuf::new(),
        };
        eprintln!("Building kubesmith");
        output(scratch.cargo(&root, "build --package kubesmith"))?;
        scratch.kubesmith = scratch.keep_binary("kubesmith", "kubesmith")?;
        Ok(scratch)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Copies a package, and gives it the versions that this workspace has locked.
    pub fn project(&self, name: &str, source: &Path) -> Result<PathBuf> {
        let project = self.path(name);
        for (path, bytes) in files(source)? {
            write(&project.join(path), &bytes)?;
        }
        lock_like_workspace(&project)?;
        Ok(project)
    }

    /// A new package with one source file, in place of any other of this name. `dependencies` ends
    /// its manifest.
    pub fn package(&self, name: &str, dependencies: &str, source: (&str, &str)) -> Result<PathBuf> {
        let project = self.path(name);
        if project.exists() {
            fs::remove_dir_all(&project)?;
        }
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n{dependencies}"
        );
        write(&project.join("Cargo.toml"), manifest.as_bytes())?;
        write(&project.join("src").join(source.0), source.1.as_bytes())?;
        lock_like_workspace(&project)?;
        Ok(project)
    }

    /// Saves a binary that was just built from being replaced by the next build.
    pub fn keep_binary(&self, built: &str, name: &str) -> Result<PathBuf> {
        let kept = self.path(&format!("{name}{EXE_SUFFIX}"));
        fs::copy(
            self.target.join(format!("debug/{built}{EXE_SUFFIX}")),
            &kept,
        )?;
        Ok(kept)
    }

    /// Cargo, with arguments that are separated by spaces.
    pub fn cargo(&self, dir: &Path, arguments: &str) -> Command {
        self.command("cargo".as_ref(), dir, arguments)
    }

    pub fn vendor(&self, dir: &Path, arguments: &str) -> Command {
        self.command(&self.kubesmith, dir, &format!("vendor {arguments}"))
    }

    /// A command that knows no cluster, and nothing of the `cargo run` that started this one.
    pub fn command(&self, program: &Path, dir: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(dir).args(arguments.split_whitespace());
        command.env("CARGO_TARGET_DIR", &self.target);
        command.env("KUBECONFIG", self.path("no-kubeconfig"));
        // Some build scripts watch these, and would make everything above them build again.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                command.env_remove(&name);
            }
        }
        command
    }
}

/// The manifest's table that swaps in this checkout's `generated/`.
pub fn patch_to_generated() -> String {
    let path = crate::root().join("generated");
    let path = toml_edit::Value::from(&*path.to_string_lossy());
    format!("\n[patch.crates-io]\nk8s-openapi = {{ path = {path} }}\n")
}

pub fn lock_like_workspace(project: &Path) -> Result<()> {
    fs::copy(crate::root().join("Cargo.lock"), project.join("Cargo.lock"))?;
    Ok(())
}

/// Runs a command and returns its stdout. If it fails, the error holds all that it printed.
pub fn output(mut command: Command) -> Result<String> {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    let line = Vec::from_iter(words.map(|word| word.to_string_lossy())).join(" ");
    let result = command.stdin(Stdio::null()).output();
    let result = result.with_context(|| format!("cannot run `{line}`"))?;
    let stdout = String::from_utf8_lossy(&result.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&result.stderr);
    ensure!(
        result.status.success(),
        "`{line}` failed:\n{stderr}{stdout}"
    );
    Ok(stdout)
}

/// Every file below a folder, by relative path.
pub fn files(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    let walk = WalkDir::new(folder).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != "target") {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(path.strip_prefix(folder)?.to_owned(), fs::read(&path)?);
        }
    }
    Ok(files)
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(fs::write(path, bytes)?)
}
