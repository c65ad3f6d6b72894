//! The table of results.

use std::fmt::Write;

use serde::Deserialize;

/// One piece of work on one or more inputs, done by a peer and by us.
pub struct Row {
    pub work: String,
    /// What we are measured against.
    pub peer: &'static str,
    pub unit: &'static str,
    pub results: Vec<Measured>,
    pub target: Option<Target>,
}

/// The best sample of each side on one input. Less is better.
#[derive(Clone, Deserialize)]
pub struct Measured {
    pub input: String,
    pub peer: f64,
    pub ours: f64,
}

/// Ratios of the peer's figure to ours.
#[derive(Clone, Copy)]
pub struct Target {
    /// For every input.
    pub must: f64,
    /// For the mean.
    pub aim: f64,
}

/// How far apart two runs of the same code can be, as those of `clone` are.
const NOISE: f64 = 0.03;

pub const ORIGINAL: &str = "k8s-openapi";

pub const fn target(must: f64, aim: f64) -> Option<Target> {
    Some(Target { must, aim })
}

impl Measured {
    /// A busy machine only ever adds to a figure, so the least is the one that repeats.
    pub fn best_of(peer: &[f64], ours: &[f64]) -> Self {
        let [peer, ours] = [peer, ours].map(|all| all.iter().copied().fold(f64::MAX, f64::min));
        let input = String::new();
        Self { input, peer, ours }
    }

    fn ratio(&self) -> f64 {
        self.peer / self.ours
    }
}

impl Row {
    /// How many times better ours is: the geometric mean over the inputs.
    pub fn ratio(&self) -> f64 {
        let logarithms = self.results.iter().map(|result| result.ratio().ln());
        (logarithms.sum::<f64>() / self.results.len() as f64).exp()
    }

    fn worst(&self) -> Option<&Measured> {
        (self.results.iter()).min_by(|left, right| left.ratio().total_cmp(&right.ratio()))
    }

    fn verdict(&self) -> String {
        let Some((Target { must, aim }, worst)) = self.target.zip(self.worst()) else {
            return String::new();
        };
        match (worst.ratio() >= must, self.ratio() >= aim) {
            (false, _) if worst.ratio() >= must * (1.0 - NOISE) => {
                format!("{must:.2} within noise")
            }
            (false, _) => format!("**{must:.2} missed**"),
            (true, false) => format!("{must:.2} met, aim {aim}"),
            (true, true) => format!("{aim:.2} met"),
        }
    }

    /// The two figures of a single input, or else the range of the ratios.
    fn detail(&self) -> String {
        match (self.results.as_slice(), self.worst()) {
            ([only], _) => format!(
                "{} → {} {}",
                figure(only.peer),
                figure(only.ours),
                self.unit
            ),
            (all, Some(worst)) => {
                let best = all.iter().map(Measured::ratio).fold(0.0, f64::max);
                format!("{:.2} ({}) to {best:.2}", worst.ratio(), worst.input)
            }
            (_, None) => String::new(),
        }
    }
}

fn figure(value: f64) -> String {
    let digits = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.digits$}")
}

/// The rows as Markdown.
pub fn table(rows: &[Row]) -> String {
    let mut table = "| Work | Beside | Ratio | Figures, or worst to best | Target |\n".to_owned();
    table.push_str("|---|---|--:|---|---|\n");
    for row in rows {
        let (work, peer, ratio) = (&row.work, row.peer, row.ratio());
        let (detail, verdict) = (row.detail(), row.verdict());
        let _ = writeln!(
            table,
            "| {work} | {peer} | {ratio:.2} | {detail} | {verdict} |"
        );
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(results: Vec<Measured>) -> String {
        let row = Row {
            work: "work".into(),
            peer: "peer",
            unit: "s",
            results,
            target: target(1.0, 1.5),
        };
        table(&[row]).lines().last().unwrap().to_owned()
    }

    #[test]
    fn a_row_compares_the_best_sample_of_each_side() {
        assert_eq!(
            line(vec![Measured::best_of(&[11.0, 10.0], &[2.0, 3.0])]),
            "| work | peer | 5.00 | 10.0 → 2.00 s | 1.50 met |"
        );
    }

    #[test]
    fn one_slow_input_misses_the_target_whatever_the_mean() {
        let on = |input: &str, peer: f64| Measured {
            input: input.into(),
            peer,
            ours: 1.0,
        };
        assert_eq!(
            line(vec![on("big", 8.0), on("small", 0.5)]),
            "| work | peer | 2.00 | 0.50 (small) to 8.00 | **1.00 missed** |"
        );
    }
}
