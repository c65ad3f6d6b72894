//! `kubesmith validate`.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, IsTerminal as _, Write as _},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use indicatif::ProgressBar;
use kubesmith::{
    diagnostic::{Diagnostic, Diagnostics},
    input::{Document, Source, SourceArgs},
    validate::{self, Judged, Options, Outcome, Verdict},
};
use kubesmith_validate::{Pointer, Problem};
use serde::Serialize;
use serde_json::Value;

use super::counted;

const EXAMPLES: &str = "\
Examples:
  kubesmith validate manifests/ --crd crds/
  helm template --include-crds ./chart | kubesmith validate - --kubernetes 1.31
  kubesmith validate new/ --crd crds/ --old live.yaml

Custom resources get all of the server's checks, CEL rules included. Built-in kinds are
checked for unknown fields, wrong types and API versions that are not served.";

/// Say what an API server would say to manifests, offline
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A YAML or JSON file, a folder of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// CRDs to use besides those among the manifests
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,

    /// Objects that exist already; a manifest of the same kind, namespace and name updates one
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,

    /// The namespace of an object that names none, for pairing with --old
    #[arg(
        short,
        long,
        value_name = "NAME",
        default_value = "default",
        requires = "old"
    )]
    namespace: String,

    /// Count an object whose CRD is not known as skipped, and not as an error
    #[arg(long)]
    skip_unknown_kinds: bool,

    /// The form of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let options = Options {
        paths: &args.paths,
        crds: &args.crd,
        old: &args.old,
        source: args.source.source().map_or_else(Source::newest, Ok)?,
        namespace: &args.namespace,
        skips_unknown_kinds: args.skip_unknown_kinds,
    };
    let mut stdout = BufWriter::new(io::stdout());
    let (mut summary, mut progress) = (Summary::default(), Progress::start());
    let prepare = |judged: Judged| match judged {
        Ok((document, verdict)) => Entry::judged(&document, &verdict, args.output),
        Err(diagnostics) => Entry::unreadable(diagnostics, args.output),
    };
    let ended = validate::run(&options, prepare, |entry: Entry| {
        if !entry.diagnostics.is_empty() {
            progress.bar.suspend(|| {
                entry.diagnostics.print();
                super::eprint("\n");
            });
        }
        if let Some(json) = &entry.json {
            let before = if summary.total() == 0 {
                "{\"objects\": ["
            } else {
                ","
            };
            super::unless_closed(write!(stdout, "{before}\n{json}"))
                .map_err(|error| Diagnostics::error(format!("{error:#}"), ""))?;
        }
        summary.count(entry);
        progress.show(summary.total());
        Ok(())
    });
    progress.bar.finish_and_clear();
    if summary.total() == 0 {
        ended?;
        let hint =
            "give files that end in .yaml, .yml or .json, or check the command that feeds the pipe";
        return Err(Diagnostics::error("there is no manifest in the input", hint).into());
    }
    super::unless_closed(stdout.flush())?;
    if let Err(diagnostics) = &ended {
        diagnostics.print();
    }
    match args.output {
        Format::Text => super::print(summary.line())?,
        Format::Json => {
            super::print("\n]}\n")?;
            super::eprint(summary.line());
        }
    }
    let has_faults = summary.invalid + summary.unreadable > 0;
    Ok(super::exit_code(ended.is_err() || has_faults))
}

/// What is printed for one document, and what it counts as.
struct Entry {
    diagnostics: Diagnostics,
    json: Option<String>,
    status: Status,
    is_update: bool,
}

enum Status {
    Valid,
    Invalid,
    Skipped(String),
    Unreadable,
}

/// An item of `objects` in the JSON output.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonObject<'a> {
    file: &'a str,
    api_version: Option<&'a str>,
    kind: Option<&'a str>,
    name: Option<&'a str>,
    errors: Vec<JsonError>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<&'a Value>,
}

#[derive(Serialize)]
struct JsonError {
    path: String,
    message: String,
    hint: String,
    line: Option<usize>,
}

impl Entry {
    fn unreadable(diagnostics: Diagnostics, format: Format) -> Self {
        let file = diagnostics.iter().find_map(|it| it.file.as_deref());
        let error = |it: &Diagnostic| JsonError::new(&Pointer::root(), it.clone());
        let object = JsonObject {
            file: file.unwrap_or_default(),
            errors: diagnostics.iter().map(error).collect(),
            ..JsonObject::default()
        };
        Self {
            json: match format {
                Format::Text => None,
                Format::Json => serde_json::to_string(&object).ok(),
            },
            diagnostics,
            status: Status::Unreadable,
            is_update: false,
        }
    }

    fn judged(document: &Document, verdict: &Verdict, format: Format) -> Self {
        let (kind, name) = (verdict.kind.as_deref(), verdict.name.as_deref());
        let (status, problems, stored): (_, &[Problem], _) = match &verdict.outcome {
            Outcome::Valid(stored) => (Status::Valid, &[], Some(stored)),
            Outcome::Invalid(problems) => (Status::Invalid, problems, None),
            Outcome::Skipped => (Status::Skipped(kind.unwrap_or_default().into()), &[], None),
        };
        let named = |problem: &Problem| match (kind, name) {
            (Some(kind), Some(name)) => Problem {
                cause: format!("{kind}/{name}: {}", problem.cause),
                ..problem.clone()
            },
            _ => problem.clone(),
        };
        let warning = |problem: &Problem| document.warning(named(problem));
        let error =
            |problem: &Problem| JsonError::new(&problem.at, document.error(problem.clone()));
        let mut diagnostics: Vec<Diagnostic> = verdict.warnings.iter().map(warning).collect();
        let json = match format {
            Format::Text => {
                diagnostics.extend(document.errors(problems.iter().map(named)));
                diagnostics.sort_by_key(|it| it.place.as_ref().map(|place| place.line));
                None
            }
            Format::Json => serde_json::to_string(&JsonObject {
                file: document.name(),
                api_version: verdict.api_version.as_deref(),
                kind,
                name,
                errors: problems.iter().map(error).collect(),
                skipped: matches!(status, Status::Skipped(_)),
                stored,
            })
            .ok(),
        };
        Self {
            diagnostics: diagnostics.into_iter().collect(),
            json,
            status,
            is_update: verdict.is_update,
        }
    }
}

impl JsonError {
    /// The path is written as the server writes it: `spec.ports[0].name`.
    fn new(at: &Pointer, diagnostic: Diagnostic) -> Self {
        let steps = at.steps().map(|step| match step.parse::<usize>() {
            Ok(_) => format!("[{step}]"),
            Err(_) => format!(".{step}"),
        });
        let path: String = steps.collect();
        Self {
            path: path.strip_prefix('.').unwrap_or(&path).to_owned(),
            message: diagnostic.cause,
            hint: diagnostic.hint,
            line: diagnostic.place.map(|place| place.line),
        }
    }
}

#[derive(Default)]
struct Summary {
    valid: usize,
    invalid: usize,
    /// By kind.
    skipped: BTreeMap<String, usize>,
    unreadable: usize,
    updates: usize,
}

impl Summary {
    fn count(&mut self, entry: Entry) {
        self.updates += usize::from(entry.is_update);
        *match entry.status {
            Status::Valid => &mut self.valid,
            Status::Invalid => &mut self.invalid,
            Status::Skipped(kind) => self.skipped.entry(kind).or_default(),
            Status::Unreadable => &mut self.unreadable,
        } += 1;
    }

    fn total(&self) -> usize {
        self.valid + self.invalid + self.skipped.values().sum::<usize>() + self.unreadable
    }

    fn line(&self) -> String {
        let mut line = counted(self.total() - self.unreadable, "object");
        if self.updates > 0 {
            line += &format!(" ({})", counted(self.updates, "update"));
        }
        line += &format!(": {} valid, {} invalid", self.valid, self.invalid);
        if !self.skipped.is_empty() {
            let of_kind = |(kind, count): (&String, _)| format!("{count} {}", kind.escape_debug());
            let kinds = Vec::from_iter(self.skipped.iter().map(of_kind)).join(", ");
            let total: usize = self.skipped.values().sum();
            line += &format!(", {total} skipped ({kinds})");
        }
        if self.unreadable > 0 {
            let documents = counted(self.unreadable, "document");
            line += &format!("; {documents} could not be read");
        }
        line + "\n"
    }
}

/// A counter on a terminal, and elsewhere a line now and then. A short run shows neither.
struct Progress {
    bar: ProgressBar,
    next: Instant,
}

impl Progress {
    fn start() -> Self {
        Self {
            bar: ProgressBar::new_spinner(),
            next: Instant::now() + Duration::from_secs(1),
        }
    }

    fn show(&mut self, count: usize) {
        let now = Instant::now();
        if now < self.next {
            return;
        }
        let message = format!("{} so far", counted(count, "object"));
        if io::stderr().is_terminal() {
            self.bar.set_message(message);
            self.next = now + Duration::from_millis(100);
        } else {
            super::eprint(message + "\n");
            self.next = now + Duration::from_secs(10);
        }
    }
}
