//! Runs the CEL rules of a schema on a value.

use kubesmith_runtime::schema::Schema;
use serde_json::Value;

use super::{
    At,
    ratchet::{OldItems, is_unchanged},
};
use crate::{
    Problem,
    cel::{OBJECT_BUDGET, Rules, Verdict},
    crd::field_path,
};

/// A value with its schema and its old value.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub schema: &'a Schema,
    pub new: &'a Value,
    pub old: Option<&'a Value>,
}

/// If `ratchets`, a rule may fail on a value that has not changed.
pub(crate) fn run(rules: &Rules, pair: Pair<'_>, ratchets: bool, at: &At<'_>) -> Vec<Problem> {
    let mut run = Run {
        budget: OBJECT_BUDGET,
        ratchets,
        problems: Vec::new(),
    };
    run.visit(rules, pair, None, at);
    run.problems
}

struct Run {
    budget: u64,
    ratchets: bool,
    problems: Vec<Problem>,
}

impl Run {
    /// `paired` is the nearest value above that has an old one. `None` says that the budget is spent.
    fn visit<'a>(
        &mut self,
        rules: &Rules,
        pair: Pair<'a>,
        paired: Option<Pair<'a>>,
        at: &At<'_>,
    ) -> Option<()> {
        let Pair { schema, new, old } = pair;
        // A whole object never counts as unchanged, because its metadata does not.
        let paired = if old.is_some() && !matches!(at, At::Root) {
            Some(pair)
        } else {
            paired
        };
        for rule in rules.own.iter().filter(|_| !new.is_null()) {
            let text = rule.source.rule.trim();
            match rule.run(new, old.filter(|it| !it.is_null()), &mut self.budget) {
                Verdict::Holds => {}
                Verdict::Fails(_)
                    if self.ratchets
                        && !rule.is_transition()
                        && paired.is_some_and(|it| is_unchanged(it.schema, it.new, it.old)) => {}
                Verdict::Fails(message) => {
                    let path = rule.source.field_path.as_deref().unwrap_or_default();
                    let steps = field_path::steps(path).unwrap_or_default();
                    self.fail(at, &steps, &message, text);
                }
                Verdict::Error(cause) => {
                    let hint =
                        format!("the rule is `{text}`; a field that may be absent needs `has()`");
                    let cause = format!("makes a rule fail with an error: {cause}");
                    self.problems.push(at.problem(cause, hint));
                }
                Verdict::OverBudget(budget) => {
                    let hint = format!(
                        "make it smaller; the rule is `{text}`, and no further rule was run"
                    );
                    let cause = format!("takes the rules over their run-time budget of {budget}");
                    self.problems.push(at.problem(cause, hint));
                    return None;
                }
            }
        }
        match (new, rules.items.as_deref()) {
            // The server accepts rules below a value that has no type, but never runs them.
            _ if schema.type_.is_none() => {}
            (Value::Array(items), Some(inner)) => {
                let (old_items, schema) = (OldItems::of(schema, old), schema.items.as_deref()?);
                for (index, new) in items.iter().enumerate() {
                    let old = old_items.get(new);
                    self.visit(inner, Pair { schema, new, old }, paired, &at.index(index))?;
                }
            }
            (Value::Object(members), values) => {
                for (name, new) in members {
                    if let Some(inner) = rules.properties.get(name).or(values) {
                        let (schema, old) = (schema.member(name)?, old.and_then(|it| it.get(name)));
                        self.visit(inner, Pair { schema, new, old }, paired, &at.field(name))?;
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Blames the field that `steps` lead to from `at`.
    fn fail(&mut self, at: &At<'_>, steps: &[String], message: &str, rule: &str) {
        if let Some((name, rest)) = steps.split_first() {
            return self.fail(&at.field(name), rest, message, rule);
        }
        let (cause, hint) = (format!("{at}: {message}"), format!("the rule is `{rule}`"));
        self.problems.push(Problem::new(&at.pointer(), cause, hint));
    }
}
