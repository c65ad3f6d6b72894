//! The results of the matrix: counts per release and check, as text, Markdown or JSON.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use kubesmith::version::Release;
use serde::Serialize;

/// How many failures of one check are printed. The JSON has them all.
const FAILURES_SHOWN: usize = 10;

/// A column of the table.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Check {
    /// Definitions whose filled value the compiled type decodes and encodes unchanged.
    Types,
    /// Definitions that are served as pinned.
    Spec,
    /// Answers of the server that decode and encode without loss: the list of every resource, ten
    /// objects stored for the purpose, watch events and errors. A `null` may go or become an empty
    /// list, a list may gain its empty `items`, its items and claim templates may gain `apiVersion`
    /// and `kind`, and a schema's `minimum: 1` may become `1.0`.
    Objects,
    /// The same, read by the types of the oldest and the newest release.
    Skew,
    /// Definitions that the server accepts as a field of a derived CRD, with strict validation.
    Crds,
    /// Map lists and sets that come back as upstream has them. A loss passes only if it is a
    /// row of the quirk table.
    Keys,
    /// Lists, maps and structs marked atomic or granular that come back so.
    Atomic,
    /// Kinds whose filled value survives create and server-side apply.
    Filled,
    /// Lists of a pod template in which two managers each keep their own items.
    Managers,
}

impl Check {
    const ALL: [Self; 9] = [
        Self::Types,
        Self::Spec,
        Self::Objects,
        Self::Skew,
        Self::Crds,
        Self::Keys,
        Self::Atomic,
        Self::Filled,
        Self::Managers,
    ];
}

/// The outcome of one check.
#[derive(Debug, Default, Serialize)]
pub(super) struct Tally {
    pub(super) passed: usize,
    pub(super) total: usize,
    pub(super) failures: Vec<String>,
    /// Cases that did not pass and are known not to: the fallbacks of the quirk table.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) excused: Vec<String>,
}

impl Tally {
    /// Counts one case.
    pub(super) fn count(&mut self, case: &str, outcome: Result<()>) {
        self.total += 1;
        match outcome {
            Ok(()) => self.passed += 1,
            Err(error) => self.failures.push(format!("{case}: {error:#}")),
        }
    }

    /// Counts a case that falls short without failing the check.
    pub(super) fn excuse(&mut self, case: &str) {
        self.total += 1;
        self.excused.push(case.to_owned());
    }

    /// A check that found nothing to look at has not passed.
    fn is_ok(&self) -> bool {
        self.passed > 0 && self.failures.is_empty()
    }

    fn cell(&self) -> String {
        format!(
            "{}/{}{}",
            self.passed,
            self.total,
            if self.is_ok() { "" } else { " FAILED" }
        )
    }
}

/// The outcome for one release.
#[derive(Serialize)]
pub(super) struct Row {
    #[serde(rename = "version")]
    pub(super) release: Release,
    checks: BTreeMap<Check, Tally>,
    /// Why some checks did not run.
    pub(super) error: Option<String>,
    /// The server's log, which is kept if anything failed.
    pub(super) log: Option<PathBuf>,
}

impl Row {
    pub(super) fn new(release: Release) -> Self {
        Self {
            release,
            checks: BTreeMap::new(),
            error: None,
            log: None,
        }
    }

    /// Enters a result, and shows it as progress.
    pub(super) fn record(&mut self, check: Check, tally: Tally) {
        eprintln!("{}: {check:?} {}", self.release.version, tally.cell());
        self.checks.insert(check, tally);
    }

    pub(super) fn passed(&self) -> bool {
        let ran_well = |check: &Check| self.checks.get(check).is_some_and(Tally::is_ok);
        self.error.is_none() && Check::ALL.iter().all(ran_well)
    }

    /// What went wrong, a line each.
    pub(super) fn problems(&self) -> String {
        let mut lines = Vec::new();
        for (check, Tally { failures, .. }) in &self.checks {
            lines.extend(
                failures
                    .iter()
                    .take(FAILURES_SHOWN)
                    .map(|it| format!("{check:?}: {it}")),
            );
            if failures.len() > FAILURES_SHOWN {
                lines.push(format!(
                    "{check:?}: and {} more",
                    failures.len() - FAILURES_SHOWN
                ));
            }
        }
        lines.extend(self.error.clone());
        lines.extend(
            self.log
                .iter()
                .map(|log| format!("the server's log is in {}", log.display())),
        );
        lines
            .iter()
            .map(|line| format!("error: {}: {line}\n", self.release.version))
            .collect()
    }

    fn cells(&self) -> Vec<String> {
        let cell = |check: Check| {
            self.checks
                .get(&check)
                .map_or("NOT RUN".into(), Tally::cell)
        };
        [self.release.to_string()]
            .into_iter()
            .chain(Check::ALL.map(cell))
            .collect()
    }
}

/// A form of the table.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Markdown,
    Json,
}

impl Format {
    pub(super) const ALL: [Self; 3] = [Self::Text, Self::Markdown, Self::Json];

    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Text => "matrix.txt",
            Self::Markdown => "matrix.md",
            Self::Json => "matrix.json",
        }
    }

    pub(super) fn render(self, rows: &[Row]) -> Result<String> {
        let titles = Check::ALL.map(|check| format!("{check:?}"));
        let header: Vec<String> = ["Release".to_owned()].into_iter().chain(titles).collect();
        let rule = vec!["---".to_owned(); header.len()];
        let body = rows.iter().map(Row::cells);
        Ok(match self {
            Self::Text => aligned(&[header].into_iter().chain(body).collect::<Vec<_>>()),
            Self::Markdown => {
                let lines = [header, rule].into_iter().chain(body);
                lines
                    .map(|cells| format!("| {} |\n", cells.join(" | ")))
                    .collect()
            }
            Self::Json => {
                let passed = rows.iter().all(Row::passed);
                serde_json::to_string_pretty(&JsonReport {
                    passed,
                    releases: rows,
                })? + "\n"
            }
        })
    }
}

#[derive(Serialize)]
struct JsonReport<'a> {
    passed: bool,
    releases: &'a [Row],
}

fn aligned(lines: &[Vec<String>]) -> String {
    let width = |column: usize| {
        lines
            .iter()
            .filter_map(|cells| cells.get(column))
            .map(String::len)
            .max()
            .unwrap_or(0)
    };
    let line = |cells: &Vec<String>| {
        let padded = cells
            .iter()
            .enumerate()
            .map(|(at, cell)| format!("{cell:0$}", width(at) + 2));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    lines.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row_with(tally: impl Fn(Check) -> Option<Tally>) -> Row {
        let checks = Check::ALL
            .into_iter()
            .filter_map(|check| Some((check, tally(check)?)));
        Row {
            checks: checks.collect(),
            ..Row::new("1.34.3".parse().unwrap())
        }
    }

    fn one_pass() -> Tally {
        let mut tally = Tally::default();
        tally.count("a", Ok(()));
        tally
    }

    #[test]
    fn a_check_that_failed_or_saw_nothing_or_did_not_run_fails_the_release() {
        assert!(row_with(|_| Some(one_pass())).passed());
        let mut failed = one_pass();
        failed.count("b", Err(anyhow::anyhow!("wrong")));
        let cases = [
            (Some(failed), "1/2 FAILED"),
            (Some(Tally::default()), "0/0 FAILED"),
            (None, "NOT RUN"),
        ];
        for (tally, cell) in cases {
            let mut row = row_with(|check| (check != Check::Skew).then(one_pass));
            row.checks.extend(tally.map(|tally| (Check::Skew, tally)));
            assert!(!row.passed());
            assert!(
                Format::Markdown
                    .render(&[row])
                    .unwrap()
                    .contains(&format!("| {cell} |"))
            );
        }
    }
}
