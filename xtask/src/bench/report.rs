//! The table of results.

use std::fmt::Write;

/// One piece of work, measured on both sides. Less is better.
pub struct Row {
    pub work: String,
    unit: &'static str,
    original: Option<Spread>,
    ours: Option<Spread>,
    goal: Goal,
}

#[derive(Clone, Copy)]
pub enum Goal {
    None,
    /// The ratio that we must reach, and the one that we aim for.
    Ratio(f64, f64),
    /// A bound on our figure alone.
    Below(f64),
}

#[derive(Clone, Copy)]
struct Spread {
    median: f64,
    half_range: f64,
}

impl Row {
    pub fn new(
        work: String,
        unit: &'static str,
        original: &[f64],
        ours: &[f64],
        goal: Goal,
    ) -> Self {
        let (original, ours) = (Spread::of(original), Spread::of(ours));
        Self {
            work,
            unit,
            original,
            ours,
            goal,
        }
    }

    /// How many times better ours is.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.original?.median / self.ours?.median)
    }

    fn verdict(&self) -> String {
        match (self.goal, self.ratio(), self.ours) {
            (Goal::Ratio(_, aim), Some(ratio), _) if ratio >= aim => format!("aim of {aim} met"),
            (Goal::Ratio(must, aim), Some(ratio), _) if ratio >= must => {
                format!("{must} met, aim {aim}")
            }
            (Goal::Ratio(must, _), ..) => format!("**{must} missed**"),
            (Goal::Below(bound), _, Some(ours)) if ours.median < bound => {
                format!("under {bound} met")
            }
            (Goal::Below(bound), ..) => format!("**under {bound} missed**"),
            (Goal::None, ..) => String::new(),
        }
    }
}

impl Spread {
    fn of(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let middle = sorted.get(sorted.len() / 2)? + sorted.get((sorted.len() - 1) / 2)?;
        Some(Self {
            median: middle / 2.0,
            half_range: (sorted.last()? - sorted.first()?) / 2.0,
        })
    }

    fn print(self, unit: &str) -> String {
        let (median, unit) = match unit {
            "µs" if self.median >= 1000.0 => (self.median / 1000.0, "ms"),
            _ => (self.median, unit),
        };
        let digits = usize::from(median < 100.0) + usize::from(median < 10.0);
        format!(
            "{median:.digits$} {unit} ±{:.0}%",
            100.0 * self.half_range / self.median
        )
    }
}

/// The rows as Markdown.
pub fn table(rows: &[Row]) -> String {
    let mut table =
        "| Work | k8s-openapi | kubesmith | Ratio | Target |\n|---|--:|--:|--:|---|\n".to_owned();
    for row in rows {
        let [original, ours] = [row.original, row.ours]
            .map(|side| side.map(|side| side.print(row.unit)).unwrap_or_default());
        let ratio = row
            .ratio()
            .map(|ratio| format!("{ratio:.2}"))
            .unwrap_or_default();
        let _ = writeln!(
            table,
            "| {} | {original} | {ours} | {ratio} | {} |",
            row.work,
            row.verdict()
        );
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_medians_spreads_and_a_verdict() {
        let row = Row::new(
            "work".into(),
            "s",
            &[9.0, 11.0, 10.0],
            &[2.0, 2.0],
            Goal::Ratio(6.0, 10.0),
        );
        assert!(
            table(&[row]).ends_with("| work | 10.0 s ±10% | 2.00 s ±0% | 5.00 | **6 missed** |\n")
        );
    }
}
