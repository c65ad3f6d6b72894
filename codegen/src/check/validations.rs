//! The server's rules for the entries of `x-kubernetes-validations`, short of compiling CEL.

use super::{field_path, place::Place};
use crate::problem::Problem;

const REASONS: &[&str] = &[
    "FieldValueInvalid",
    "FieldValueForbidden",
    "FieldValueRequired",
    "FieldValueDuplicate",
];

pub(super) fn check(schema: &Place, problems: &mut Vec<Problem>) {
    for entry in schema.get("x-kubernetes-validations").items() {
        let (rule, message) = (entry.get("rule").text().trim(), entry.get("message"));
        let has_break = |text: &str| text.trim().contains(['\n', '\r']);
        if rule.is_empty() {
            problems.push(entry.problem("the validation has no rule", "give it a `rule`"));
        } else if has_break(message.text()) {
            problems.push(message.problem("the message has a line break", "write it on one line"));
        } else if has_break(rule) && message.text().is_empty() {
            problems.push(entry.problem(
                "a rule of several lines needs a message",
                "give it a `message`",
            ));
        }
        for blank in [message, entry.get("messageExpression")] {
            if !blank.text().is_empty() && blank.text().trim().is_empty() {
                problems
                    .push(blank.problem("the message is blank", "write one, or remove the field"));
            }
        }
        if entry.get("reason").is_present() {
            problems.extend(entry.get("reason").one_of("reason", REASONS));
        }
        let path = entry.get("fieldPath");
        if !path.text().is_empty() && field_path::resolve(schema.value, path.text()).is_none() {
            let hint = "name a field below the rule and outside lists, as in `.limits['a.b']`";
            problems.push(path.invalid("field path", hint));
        }
        if entry.get("optionalOldSelf").is_present() && !rule.contains("oldSelf") {
            let cause = "the rule does not use `oldSelf`";
            problems.push(
                entry
                    .get("optionalOldSelf")
                    .problem(cause, "remove `optionalOldSelf`"),
            );
        }
    }
}
