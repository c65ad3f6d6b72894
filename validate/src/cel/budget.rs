//! Holds estimated costs against the server's budgets, and finds limits under which they would fit.

use std::{collections::BTreeSet, ops::Range};

use super::{
    Error,
    estimate::{Estimator, scan},
    program::Program,
    shape::{Limit, MAX_REQUEST_BYTES, Shape},
};
use crate::{Pointer, Problem, Release};

const RULE_BUDGET: u64 = 10_000_000;
const SCHEMA_BUDGET: u64 = 100_000_000;

/// A rule or message expression, with all that its cost depends on.
pub(super) struct Priced<'a> {
    pub program: &'a Program,
    pub shape: &'a Shape,
    /// The limits of the lists and maps around it. A message has none, as it is counted once.
    pub enclosing: &'a [Limit],
}

/// Gives the value to assume for a limit.
type Limits<'a, 'b> = &'b mut dyn FnMut(&'a Limit) -> Option<u64>;

impl<'a> Priced<'a> {
    /// The cost of all its runs on one object, and the value of unknown size that it reads, if any.
    fn cost(&self, release: Release, limits: Limits<'a, '_>) -> (u64, Option<Range<usize>>) {
        let counts: Vec<Option<u64>> = self.enclosing.iter().map(&mut *limits).collect();
        let product = counts.into_iter().try_fold(1, |product: u64, count| {
            Some(product.saturating_mul(count?))
        });
        // With one limit missing, the value occurs as often as it fits in a request.
        let runs = product.unwrap_or(MAX_REQUEST_BYTES / (self.shape.min_bytes + 1));
        let mut estimator = Estimator::new(self.shape, release, limits);
        let cost = estimator.cost(&self.program.expr).saturating_mul(runs);
        (cost, estimator.unknown_size)
    }
}

/// `at` is the pointer of the schema.
pub(super) fn check(all: &[Priced<'_>], at: &Pointer, release: Release) -> Vec<Problem> {
    let (mut problems, mut costs) = (Vec::new(), Vec::new());
    for priced in all {
        let (cost, unknown_size) = priced.cost(release, &mut |limit| limit.value);
        costs.push((cost, priced));
        if cost <= RULE_BUDGET {
            continue;
        }
        let Program { source, at, .. } = priced.program;
        let cause = format!("the estimated cost is {}", excess(cost, RULE_BUDGET));
        problems.push(match (advise(&[priced], RULE_BUDGET, release), unknown_size) {
            (Some(hint), _) => Problem::new(at, cause, hint),
            (None, Some(span)) => {
                let hint = "no limit helps, as the server cannot tell how large the marked value is: \
                            read fields directly, and build messages with `'%d'.format([x])`";
                Error::new(&span, cause, hint).into_problem(source, at)
            }
            (None, None) => Problem::new(at, cause, "no limit helps; simplify the rule"),
        });
    }
    let total = costs
        .iter()
        .fold(0, |sum, (cost, _)| cost.saturating_add(sum));
    if total > SCHEMA_BUDGET && problems.is_empty() {
        // Only the costliest rules are looked at, which keeps the search short and the hint readable.
        costs.sort_by_key(|(cost, _)| std::cmp::Reverse(*cost));
        let (mut costliest, mut rest) = (Vec::new(), total);
        for (cost, priced) in costs {
            if rest > SCHEMA_BUDGET / 2 {
                costliest.push(priced);
                rest -= cost;
            }
        }
        let cause = format!(
            "the estimated cost of all rules together is {}",
            excess(total, SCHEMA_BUDGET)
        );
        let hint = advise(&costliest, SCHEMA_BUDGET - rest, release);
        problems.push(Problem::new(
            at,
            cause,
            hint.unwrap_or("simplify or remove rules".to_owned()),
        ));
    }
    problems
}

fn excess(cost: u64, budget: u64) -> String {
    match cost as f64 / budget as f64 {
        factor if factor < 1.5 => format!("{factor:.6} times the budget ({cost} of {budget})"),
        factor if cost < scan(u64::MAX) => {
            format!("{factor:.1} times the budget ({cost} of {budget})")
        }
        _ => "unlimited, and so over the budget".to_owned(),
    }
}

/// Says which limits to set, all to one number that is as large as the budget allows.
fn advise<'a>(expressions: &[&Priced<'a>], budget: u64, release: Release) -> Option<String> {
    let total = |limits: Limits<'a, '_>| {
        (expressions.iter()).fold(0, |sum, it| it.cost(release, limits).0.saturating_add(sum))
    };
    let fits = |lowered: &BTreeSet<&Limit>, cap: u64| {
        total(&mut |limit| match lowered.contains(limit) {
            true => Some(limit.value.map_or(cap, |own| own.min(cap))),
            false => limit.value,
        }) <= budget
    };
    let mut read = BTreeSet::new();
    total(&mut |limit| {
        read.insert(limit);
        limit.value
    });
    // Adding a missing limit is preferred to lowering one that the author chose.
    let missing = read
        .iter()
        .copied()
        .filter(|limit| limit.value.is_none())
        .collect();
    let mut lowered = [missing, read].into_iter().find(|limits| fits(limits, 1))?;
    let (mut cap, mut too_large) = (1, MAX_REQUEST_BYTES);
    while too_large - cap > 1 {
        let middle = cap.midpoint(too_large);
        if fits(&lowered, middle) {
            cap = middle;
        } else {
            too_large = middle;
        }
    }
    for limit in lowered.clone() {
        lowered.remove(limit);
        if !fits(&lowered, cap) {
            lowered.insert(limit);
        }
    }
    let settings = lowered
        .iter()
        .map(|it| format!("`{}: {cap}` on `{}`", it.keyword, it.path));
    let settings = settings.collect::<Vec<_>>().join(" and ");
    let trade = if lowered.len() > 1 {
        "; lower one to raise another"
    } else {
        ""
    };
    Some(format!("it fits with {settings}{trade}"))
}
