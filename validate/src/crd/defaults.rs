//! A default must satisfy the CEL rules on and below its field.

use kubesmith_runtime::schema::{Schema, Step};

use crate::{
    Pointer, Problem,
    cel::Rules,
    object::{
        At,
        rules::{self, Pair},
    },
};

/// Runs the rules on each default at or below `schema`. The server skips those in a map's values.
pub(super) fn check(schema: &Schema, rules: &Rules, at: &str, problems: &mut Vec<Problem>) {
    if let Some(new) = &schema.constraints.default {
        let default = At::Root.field("default");
        let run = |old| rules::run(rules, Pair { schema, new, old }, false, &default);
        // The server tries an update that changes nothing, and then a create.
        let mut found = run(Some(new));
        if found.is_empty() {
            found = run(None);
        }
        for problem in found {
            let at = Pointer::from_escaped(format!("{at}/default"));
            problems.push(Problem { at, ..problem });
        }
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
