//! The server's rules for the entries of `x-kubernetes-validations`, short of compiling CEL.

use kubesmith_runtime::schema::Schema;

use super::field_path;
use crate::{Pointer, Problem};

const REASONS: &[&str] = &[
    "FieldValueInvalid",
    "FieldValueForbidden",
    "FieldValueRequired",
    "FieldValueDuplicate",
];

pub(super) fn check(schema: &Schema, at: &Pointer, problems: &mut Vec<Problem>) {
    for (index, entry) in schema.constraints.rules.iter().enumerate() {
        let at = at.child("x-kubernetes-validations").child(index);
        let mut refuse = |at: &Pointer, cause: &str, hint: &str| {
            problems.push(Problem::new(at, cause, hint));
        };
        let [message, expression, path] =
            [&entry.message, &entry.message_expression, &entry.field_path]
                .map(|text| text.as_deref().unwrap_or_default());
        let has_break = |text: &str| text.trim().contains(['\n', '\r']);
        if entry.rule.trim().is_empty() {
            refuse(&at, "the validation has no rule", "give it a `rule`");
        } else if has_break(message) {
            let at = at.child("message");
            refuse(&at, "the message has a line break", "write it on one line");
        } else if has_break(&entry.rule) && message.is_empty() {
            let hint = "give it a `message`";
            refuse(&at, "a rule of several lines needs a message", hint);
        }
        for (field, text) in [("message", message), ("messageExpression", expression)] {
            if !text.is_empty() && text.trim().is_empty() {
                let hint = "write one, or remove the field";
                refuse(&at.child(field), "the message is blank", hint);
            }
        }
        if let Some(reason) = entry.reason.as_deref().filter(|it| !REASONS.contains(it)) {
            let cause = format!("`{reason}` is not a valid reason");
            let hint = format!("use one of: {}", REASONS.join(", "));
            refuse(&at.child("reason"), &cause, &hint);
        }
        if !path.is_empty() && field_path::resolve(schema, path).is_none() {
            let cause = format!("`{path}` is not a valid field path");
            let hint = "name a field below the rule and outside lists, as in `.limits['a.b']`";
            refuse(&at.child("fieldPath"), &cause, hint);
        }
    }
}
