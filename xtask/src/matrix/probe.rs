//! Builds and talks to `checks/src/probe.rs`, the program that holds the types of one release.

use std::{
    fs,
    io::{BufRead as _, BufReader, Write as _},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context as _, Result, bail, ensure};
use cargo_metadata::Message;
use kubesmith::version::KubernetesVersion;
use serde_json::Value;

/// A probe on disk.
pub(super) struct Program {
    version: KubernetesVersion,
    path: PathBuf,
}

/// A running probe.
pub(super) struct Probe {
    version: KubernetesVersion,
    child: Child,
    answers: BufReader<ChildStdout>,
}

/// One line from a probe.
pub(super) struct Answer(String);

impl Program {
    /// Builds the types with the feature of this release, and keeps the probe in `folder`.
    pub(super) fn build(version: KubernetesVersion, folder: &Path) -> Result<Self> {
        let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
            .args([
                "build",
                "--quiet",
                "--message-format=json-render-diagnostics",
            ])
            .args(["--package=kubesmith-checks", "--bin=probe"])
            .arg(format!(
                "--features=probe,k8s-openapi/{}",
                version.feature()
            ))
            // Its cache would take gigabytes, for crates that do not change.
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(crate::root())
            .stderr(Stdio::inherit())
            .output()
            .context("cannot run cargo")?;
        ensure!(
            output.status.success(),
            "the types do not build; was `cargo xtask regen` run?"
        );
        let built =
            Message::parse_stream(output.stdout.as_slice()).find_map(|message| match message {
                Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
                _ => None,
            });
        // Cargo puts the probe of every release at the same path.
        let path = folder.join(format!("probe-{version}"));
        fs::copy(built.context("cargo built no probe")?, &path)?;
        Ok(Self { version, path })
    }

    pub(super) fn start(&self) -> Result<Probe> {
        let child = Command::new(&self.path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.with_context(|| format!("cannot run {}", self.path.display()))?;
        let answers = BufReader::new(child.stdout.take().context("the probe has no output")?);
        Ok(Probe {
            version: self.version,
            child,
            answers,
        })
    }
}

impl Probe {
    pub(super) fn version(&self) -> KubernetesVersion {
        self.version
    }

    /// The CRD of `Holder`, whose `spec.value` has the type of this definition.
    pub(super) fn crd(&mut self, definition: &str, group: &str) -> Result<Answer> {
        self.ask("crd", definition, group)
    }

    /// The value after the type of this definition has decoded and encoded it.
    pub(super) fn recode(&mut self, definition: &str, value: &Value) -> Result<Answer> {
        self.ask("recode", definition, &value.to_string())
    }

    fn ask(&mut self, request: &str, definition: &str, argument: &str) -> Result<Answer> {
        let requests = self
            .child
            .stdin
            .as_mut()
            .context("the probe has no input")?;
        let sent = writeln!(requests, "{request} {definition} {argument}");
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        ensure!(
            sent.is_ok() && !answer.is_empty(),
            "the probe died on `{request} {definition}`"
        );
        Ok(Answer(answer))
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        let _ = self.child.wait();
    }
}

impl Answer {
    pub(super) fn is_unknown_type(&self) -> bool {
        self.0.trim_end() == "unknown"
    }

    /// The JSON that was asked for, or the type's objection.
    pub(super) fn value(self) -> Result<Value> {
        match self.0.split_once(' ') {
            Some(("ok", json)) => Ok(serde_json::from_str(json)?),
            Some((_, error)) => bail!("{}", error.trim_end()),
            None => bail!("there is no compiled type for it"),
        }
    }
}
