//! Changes to files: [`apply`] makes all of them or none, and [`drift_report`] shows them.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;

use super::Error;

pub(super) const STAGING_EXTENSION: &str = "kubesmith-new";

/// Makes the changes, or after an error none of them.
///
/// Every new text is first written beside its file. Whatever is slow or likely to fail, such as
/// filling the disk, is thus over before the first file is replaced by a rename.
pub fn apply(changes: &[Change]) -> Result<(), Error> {
    let result = changes
        .iter()
        .try_for_each(|change| change.stage().map_err(Error::at(&change.path)))
        .and_then(|()| commit(changes));
    if result.is_err() {
        for change in changes {
            // The first error is the one to report; these fail for what was never staged.
            let _ = fs::remove_file(change.staging_path());
            remove_empty_parents(&change.path);
        }
    }
    result
}

fn commit(changes: &[Change]) -> Result<(), Error> {
    for (done, change) in changes.iter().enumerate() {
        if let Err(cause) = change.commit() {
            for undo in changes[..done].iter().rev().map(Change::reversed) {
                let _ = undo.stage().and_then(|()| undo.commit());
            }
            return Err(Error::at(&change.path)(cause));
        }
    }
    for change in changes.iter().filter(|change| change.after.is_none()) {
        remove_empty_parents(&change.path);
    }
    Ok(())
}

fn remove_empty_parents(path: &Path) {
    for folder in path.ancestors().skip(1) {
        if fs::remove_dir(folder).is_err() {
            break;
        }
    }
}

/// One file's text before and after. `None` is no file.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Change {
    /// The change that undoes this one.
    pub fn reversed(&self) -> Self {
        Self {
            path: self.path.clone(),
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }

    /// A fixed name, so that the next run replaces what a killed one left.
    fn staging_path(&self) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(format!(".{STAGING_EXTENSION}"));
        name.into()
    }

    fn stage(&self) -> io::Result<()> {
        let Some(text) = &self.after else {
            return Ok(());
        };
        if let Some(parent) = self.path.parent() {
            fs::create_dir_all(parent)?;
        }
        let staged = self.staging_path();
        let _ = fs::remove_file(&staged);
        let mut file = File::create_new(&staged)?;
        file.write_all(text.as_bytes())?;
        match fs::metadata(&self.path) {
            Ok(old) => file.set_permissions(old.permissions()),
            Err(_) => Ok(()),
        }
    }

    fn commit(&self) -> io::Result<()> {
        match self.after {
            Some(_) => fs::rename(self.staging_path(), &self.path),
            // A leftover of a killed run is gone already if this run staged the same file.
            None if !self.path.exists() => Ok(()),
            None => fs::remove_file(&self.path),
        }
    }
}

/// How many changed files get a diff, and how long each may be.
const DIFFS_SHOWN: usize = 5;
const DIFF_LINES: usize = 24;
const DIFF_COLUMNS: usize = 160;

/// Lists the changes as drift, with paths relative to `base`, and the start of the first few diffs.
pub fn drift_report(changes: &[Change], base: &Path) -> String {
    let mut report = String::new();
    let mut diffs = 0;
    for change in changes {
        let path = change.path.strip_prefix(base).unwrap_or(&change.path);
        let state = match (&change.before, &change.after) {
            (None, _) => "missing",
            (_, None) => "stale",
            _ => "differs",
        };
        let _ = writeln!(report, "{state:<7} {}", path.display());
        if let (Some(before), Some(after)) = (&change.before, &change.after)
            && diffs < DIFFS_SHOWN
        {
            diffs += 1;
            report.push_str(&short_diff(before, after));
        }
    }
    report
}

fn short_diff(before: &str, after: &str) -> String {
    let (before, after) = (before.replace("\r\n", "\n"), after.replace("\r\n", "\n"));
    let diff = TextDiff::configure()
        .timeout(Duration::from_millis(500))
        .diff_lines(&before, &after);
    let diff = diff.unified_diff().context_radius(1).to_string();
    let mut shown = String::new();
    for line in diff.lines().take(DIFF_LINES) {
        let line: String = line.chars().take(DIFF_COLUMNS).collect();
        let _ = writeln!(shown, "    {line}");
    }
    let hidden = diff.lines().count().saturating_sub(DIFF_LINES);
    if hidden > 0 {
        let _ = writeln!(shown, "    ... and {hidden} more lines");
    }
    shown
}
