//! A default must satisfy the CEL rules on and below its field.

use kubesmith_runtime::schema::{Schema, Step};

use crate::{
    Pointer, Problem,
    cel::Rules,
    object::{
        At, Report,
        rules::{self, Pair},
    },
};

/// Runs the rules on each default at or below `schema`. The server skips those in a map's values.
pub(super) fn check(schema: &Schema, rules: &Rules, at: &str, problems: &mut Vec<Problem>) {
    if let Some(new) = &schema.constraints.default {
        // The server tries an update that changes nothing, and then a create.
        let mut report = Report::default();
        for old in [Some(new), None] {
            if report.problems.is_empty() {
                rules::run(
                    rules,
                    Pair { schema, new, old },
                    false,
                    &At::Root.field("default"),
                    &mut report,
                );
            }
        }
        let pointer = Pointer::from_escaped(format!("{at}/default"));
        problems.extend(report.problems.into_iter().map(|it| Problem {
            at: pointer.clone(),
            ..it
        }));
    }
    for (step, inner) in schema.children() {
        let inner_rules = match step {
            Step::Property(name) => rules.properties.get(name),
            Step::Items => rules.items.as_deref(),
            _ => None,
        };
        if let Some(inner_rules) = inner_rules {
            check(inner, inner_rules, &step.after(at), problems);
        }
    }
}
