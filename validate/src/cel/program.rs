//! One rule: from its text to a checked expression, and from a value to the rule's verdict.

use std::{ops::Range, sync::Arc};

use kubesmith_runtime::schema::Rule;
use serde_json::Value as Json;

use super::{
    Error,
    check::Checker,
    eval::{CALL_BUDGET, Evaluator},
    expr::Expr,
    literals,
    shape::Shape,
    types::{Inference, Type},
    value::{Failure, Outcome, Value},
};
use crate::{Pointer, Release};

/// The most that all runs of rules on one object may cost.
pub(crate) const OBJECT_BUDGET: u64 = 10_000_000;

/// The server's limits on an expression.
const MAX_CHARACTERS: usize = 100_000;
const MAX_DEPTH: u16 = 250;
const MAX_MESSAGE_BYTES: usize = 5 << 10;

/// The parser takes tens of kilobytes of stack for each level in a debug build, and a test's
/// thread has 2 MiB. Pages that are not touched cost nothing.
const STACK_BYTES: usize = 64 << 20;

/// A checked expression.
#[derive(Debug)]
pub(super) struct Program {
    pub source: String,
    /// The JSON pointer of `source` in the CRD.
    pub at: Pointer,
    pub expr: Expr,
    /// Where `oldSelf` is first used.
    pub old_self: Option<Range<usize>>,
}

impl Program {
    /// `variables` are the types of `self` and `oldSelf`.
    pub fn compile(
        source: &str,
        at: &Pointer,
        variables: &[Type; 2],
        result: &Type,
        release: Release,
    ) -> Result<Self, Error> {
        if source.chars().count() > MAX_CHARACTERS {
            let cause = format!("the expression has more than {MAX_CHARACTERS} characters");
            return Err(Error::new(&(0..1), cause, "split it into several rules"));
        }
        let parser = cel::Env::default().parser().max_recursion_depth(MAX_DEPTH);
        let (tree, info) = parser
            .parse_with_source_info(source)
            .map_err(|errors| syntax_error(source, &errors))?;
        let mut checker = Checker {
            source: &info,
            release,
            variables: ["self", "oldSelf"]
                .into_iter()
                .zip(variables.clone())
                .collect(),
            inference: Inference::default(),
            old_self: None,
        };
        let mut expr = checker.check(&tree)?;
        literals::check(&mut expr, &checker.inference, false)?;
        if expr.type_ != *result {
            return Err(Error::mismatch(&expr, result));
        }
        Ok(Self {
            source: source.to_owned(),
            at: at.clone(),
            expr,
            old_self: checker.old_self,
        })
    }
}

/// Calls `work`, which compiles expressions, with enough stack for the deepest one.
pub(super) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

fn syntax_error(source: &str, errors: &cel::ParseErrors) -> Error {
    let Some(first) = errors.errors.first() else {
        return Error::new(&(0..1), "the expression is not valid CEL", "");
    };
    let [line, column] = [first.pos.0, first.pos.1].map(|it| (it - 1).max(0) as usize);
    let line_start: usize = source.split_inclusive('\n').take(line).map(str::len).sum();
    let in_line = source[line_start..].char_indices().nth(column);
    let at = in_line.map_or(source.len(), |(at, _)| line_start + at);
    // The list of every token that could follow helps nobody.
    let cause = first.msg.split(" expecting {").next().unwrap_or_default();
    let cause = format!(
        "the expression is not valid CEL: {}",
        cause.trim_start_matches("Syntax error: ")
    );
    Error::new(
        &(at..at + 1),
        cause,
        "check its brackets, quotes and operators (`==`, `&&`, `||`, `!`)",
    )
}

/// A rule that can run.
#[derive(Debug)]
pub(crate) struct CompiledRule {
    pub source: Rule,
    pub(super) shape: Arc<Shape>,
    pub(super) condition: Program,
    pub(super) message: Option<Program>,
    pub(super) has_optional_old_self: bool,
}

/// What a rule says to a value.
pub(crate) enum Verdict {
    Holds,
    /// It is false. This is its message.
    Fails(String),
    /// It could not be computed, for this reason.
    Error(String),
    /// It ran over this budget. The server then runs no further rule.
    OverBudget(u64),
}

impl CompiledRule {
    /// Whether it compares with the old value.
    pub fn is_transition(&self) -> bool {
        self.condition.old_self.is_some()
    }

    /// Runs the rule, and takes its cost from `budget`.
    pub fn run(&self, value: &Json, old: Option<&Json>, budget: &mut u64) -> Verdict {
        if self.is_transition() && old.is_none() && !self.has_optional_old_self {
            return Verdict::Holds;
        }
        let mut cost = 0;
        let verdict = match self.evaluate(&self.condition, value, old, &mut cost) {
            Ok(Value::Bool(true)) => Verdict::Holds,
            Ok(_) => self.failure(value, old, &mut cost),
            Err(Failure::Error(cause)) => Verdict::Error(cause),
            Err(Failure::OverBudget) => Verdict::OverBudget(CALL_BUDGET),
        };
        match budget.checked_sub(cost) {
            Some(rest) => *budget = rest,
            None => return Verdict::OverBudget(OBJECT_BUDGET),
        }
        verdict
    }

    /// The verdict of a rule that is false, with the first of its messages that is usable.
    fn failure(&self, value: &Json, old: Option<&Json>, cost: &mut u64) -> Verdict {
        let computed = (self.message.as_ref()).map(|it| self.evaluate(it, value, old, cost));
        let fixed = self.source.message.as_deref().unwrap_or_default().trim();
        Verdict::Fails(match computed {
            Some(Err(Failure::OverBudget)) => return Verdict::OverBudget(CALL_BUDGET),
            Some(Ok(Value::String(text))) if is_usable_message(text.trim()) => {
                text.trim().to_owned()
            }
            _ if fixed.is_empty() => format!("failed rule: {}", self.source.rule.trim()),
            _ => fixed.to_owned(),
        })
    }

    fn evaluate<'a>(
        &'a self,
        program: &'a Program,
        value: &'a Json,
        old: Option<&'a Json>,
        cost: &mut u64,
    ) -> Outcome<Value<'a>> {
        let old = old.filter(|_| program.old_self.is_some());
        let old = match old.map(|it| Value::from_json(it, &self.shape)).transpose() {
            old if self.has_optional_old_self => old.map(Value::optional),
            Ok(None) if program.old_self.is_some() => Err("`oldSelf` has no value".into()),
            old => old.map(|it| it.unwrap_or(Value::Null)),
        };
        let mut evaluator = Evaluator::new(vec![Value::from_json(value, &self.shape), old]);
        let result = evaluator.evaluate(&program.expr);
        *cost += evaluator.cost.min(CALL_BUDGET);
        result
    }
}

fn is_usable_message(text: &str) -> bool {
    (1..=MAX_MESSAGE_BYTES).contains(&text.len()) && !text.contains('\n')
}
