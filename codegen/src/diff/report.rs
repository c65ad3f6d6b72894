//! Changes come in; text, JSON or Markdown goes out, with the summary first.

use serde::Serialize;

use super::{Aspect, Change, Impact};

/// The changes between two named sides.
pub struct Report<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub changes: &'a [Change],
}

/// The marks that a change can have. `None` is harmless.
const MARKS: [Option<Impact>; 4] = [
    Some(Impact::Source),
    Some(Impact::Merge),
    Some(Impact::Stored),
    None,
];

fn label(mark: Option<Impact>) -> &'static str {
    match mark {
        Some(Impact::Source) => "source",
        Some(Impact::Merge) => "merge",
        Some(Impact::Stored) => "stored",
        None => "harmless",
    }
}

fn meaning(mark: Option<Impact>) -> &'static str {
    match mark {
        Some(Impact::Source) => "Breaks Rust source",
        Some(Impact::Merge) => "Changes merge behaviour",
        Some(Impact::Stored) => "Refuses stored objects",
        None => "Harmless",
    }
}

impl Report<'_> {
    /// One line for each change.
    pub fn text(&self) -> String {
        let mut out = format!("{}\n", self.headline(visible));
        if self.changes.is_empty() {
            return out;
        }
        for mark in MARKS {
            let tag = format!("[{}]", label(mark));
            out += &format!("{:>6}  {tag:<10}  {}\n", self.count(mark), meaning(mark));
        }
        for group in self.groups() {
            out.push('\n');
            for change in group {
                let [subject, sentence, marks] = cells(change, visible);
                out += &format!("[{marks}] {subject}: {sentence}\n");
            }
        }
        out
    }

    /// Fit for the body of a pull request.
    pub fn markdown(&self) -> String {
        let mut out = format!("## {}\n", self.headline(code));
        if self.changes.is_empty() {
            return out;
        }
        out += "\n| Mark | Meaning | Changes |\n|---|---|---:|\n";
        for mark in MARKS {
            let (label, meaning) = (label(mark), meaning(mark));
            out += &format!("| {label} | {meaning} | {} |\n", self.count(mark));
        }
        for group in self.groups() {
            let heading = meaning(group.first().and_then(Change::gravest));
            out += &format!("\n### {heading}\n\n| Where | Change | Marks |\n|---|---|---|\n");
            for change in group {
                out += &format!("| {} |\n", cells(change, code).join(" | "));
            }
        }
        out
    }

    /// # Errors
    /// Never in practice: all of it is strings and numbers.
    pub fn json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Document<'a> {
            from: &'a str,
            to: &'a str,
            summary: indexmap::IndexMap<&'static str, usize>,
            changes: Vec<Entry<'a>>,
        }
        #[derive(Serialize)]
        struct Entry<'a> {
            #[serde(flatten)]
            change: &'a Change,
            marks: Vec<&'static str>,
        }
        let counts = MARKS.map(|mark| (label(mark), self.count(mark)));
        let total = [("changes", self.changes.len())];
        let entries = self.changes.iter().map(|change| Entry {
            change,
            marks: labels(change),
        });
        let document = Document {
            from: self.from,
            to: self.to,
            summary: total.into_iter().chain(counts).collect(),
            changes: entries.collect(),
        };
        Ok(serde_json::to_string_pretty(&document)? + "\n")
    }

    fn headline(&self, quote: fn(&str) -> String) -> String {
        let count = match self.changes.len() {
            0 => "no changes".to_owned(),
            1 => "1 change".to_owned(),
            count => format!("{count} changes"),
        };
        format!("From {} to {}: {count}", quote(self.from), quote(self.to))
    }

    fn count(&self, mark: Option<Impact>) -> usize {
        let has_mark = |change: &&Change| has_mark(change, mark);
        self.changes.iter().filter(has_mark).count()
    }

    /// The changes by their gravest mark.
    fn groups(&self) -> impl Iterator<Item = &[Change]> {
        self.changes
            .chunk_by(|left, right| left.gravest() == right.gravest())
    }
}

fn has_mark(change: &Change, mark: Option<Impact>) -> bool {
    match mark {
        Some(impact) => change.impacts.contains(&impact),
        None => change.is_harmless(),
    }
}

fn labels(change: &Change) -> Vec<&'static str> {
    let marks = MARKS.into_iter().filter(|mark| has_mark(change, *mark));
    marks.map(label).collect()
}

/// Where a change is, what it is, and its marks.
fn cells(change: &Change, quote: fn(&str) -> String) -> [String; 3] {
    let marks = labels(change).join(", ");
    [quote(&change.subject), sentence(change, quote), marks]
}

/// `quote` makes text from the input safe for the output.
fn sentence(change: &Change, quote: fn(&str) -> String) -> String {
    let aspect = match &change.aspect {
        Aspect::Keyword(keyword) => quote(keyword),
        aspect => aspect.words().to_owned(),
    };
    let detail = |value: &str| {
        if value == change.subject {
            String::new()
        } else {
            format!(": {}", quote(value))
        }
    };
    match (&change.from, &change.to) {
        (Some(from), Some(to)) => format!("{aspect} changed from {} to {}", quote(from), quote(to)),
        (Some(from), None) => format!("{aspect} removed{}", detail(from)),
        (None, Some(to)) => format!("{aspect} added{}", detail(to)),
        (None, None) => format!("{aspect} added"),
    }
}

/// On one line, and with nothing that steers a terminal.
fn visible(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(escape).collect()
}

/// A Markdown code span that stays inside its table cell.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let space = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!(
        "{fence}{space}{}{space}{fence}",
        visible(text).replace('|', r"\|")
    )
}
