//! A program that cannot outlive this process.
//!
//! Destructors do not run for a `static`, on a signal or on an abort. So a small shell stands
//! guard: it holds a pipe from us, which the system closes however we end, and then kills the
//! program and removes its folder.

use std::{
    fs::File,
    os::unix::{fs::FileExt as _, process::CommandExt as _},
    path::Path,
    process::{Child, Command, Stdio},
};

use anyhow::{Context as _, Result, bail};

/// `$0` is the folder, and the arguments are the command.
const GUARD: &str = r#"
trap '' HUP INT TERM
exec 3<&0
"$@" 3<&- &
program=$!
{ read -r _ <&3; kill -KILL "$program"; } &
watcher=$!
wait "$program"
status=$?
kill -KILL "$watcher" 2>/dev/null
rm -rf -- "$0"
exit "$status"
"#;

pub(super) struct Process {
    name: String,
    guard: Child,
    /// It has no name in the file system, so it needs no cleaning up.
    log: File,
}

impl Process {
    /// Runs a program in `folder`, which is removed when the program ends.
    pub(super) fn spawn(program: &Path, flags: &[String], folder: &Path) -> Result<Self> {
        let name = program.display().to_string();
        let log = tempfile::tempfile()?;
        let guard = Command::new("sh")
            .args(["-c", GUARD])
            .args([folder, program])
            .args(flags)
            .current_dir(folder)
            // `etcd` takes settings from the environment, and neither should use a proxy.
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(Stdio::piped())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?)
            // A signal to our group must leave the guard alive to clean up.
            .process_group(0)
            .spawn()
            .with_context(|| format!("cannot start {name}"))?;
        Ok(Self { name, guard, log })
    }

    /// Fails, with its last words, if the program has ended.
    pub(super) fn ensure_running(&mut self) -> Result<()> {
        let Some(status) = self.guard.try_wait()? else {
            return Ok(());
        };
        let log = self.log()?;
        let last_line = log.lines().last().unwrap_or_default();
        bail!("{} ended with {status}: {last_line}", self.name)
    }

    /// What the program has written so far.
    pub(super) fn log(&self) -> Result<String> {
        let mut bytes = vec![0; usize::try_from(self.log.metadata()?.len())?];
        self.log.read_exact_at(&mut bytes, 0)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the pipe first. It fails only if the guard is gone already.
        let _ = self.guard.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::{super::wait_for, *};

    fn shell(script: &str, folder: &Path) -> Process {
        Process::spawn(Path::new("sh"), &["-c".into(), script.into()], folder).unwrap()
    }

    #[test]
    fn closing_the_pipe_ends_the_program_and_removes_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        let mut process = shell("echo $$; exec sleep 1000", folder.path());
        let pid = wait_for("the pid", || Ok(process.log()?.trim().parse::<u32>().ok())).unwrap();
        let is_alive = || {
            let probe = Command::new("sh")
                .args(["-c", &format!("kill -0 {pid}")])
                .output();
            probe.unwrap().status.success()
        };
        assert!(is_alive());

        // All that happens when the owner is killed.
        drop(process.guard.stdin.take());
        wait_for("the guard", || Ok(process.guard.try_wait()?)).unwrap();
        assert!(!is_alive());
        assert!(!folder.path().exists());
    }

    #[test]
    fn a_program_that_ends_early_is_reported_with_its_last_words() {
        let folder = tempfile::tempdir().unwrap();
        let mut process = shell("echo unknown flag >&2; exit 3", folder.path());
        let error = wait_for("the end", || Ok(process.ensure_running().err())).unwrap();
        assert_eq!(
            error.to_string(),
            "sh ended with exit status: 3: unknown flag"
        );
    }
}
