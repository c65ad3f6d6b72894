//! The schema rules that need regular expressions: patterns, and defaults against them.

use kubesmith_runtime::crd::TextRules;
use kubesmith_runtime::schema::Constraints;
use regex::Regex;

use crate::go_regex::translate;

/// What a string must at least look like in a format. The server knows more formats.
const FORMATS: &[(&str, &str)] = &[
    (
        "byte",
        "^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/][A-Za-z0-9+/=])$",
    ),
    ("date", r"^\d{4}-\d\d-\d\d$"),
    (
        "date-time",
        r"^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(.\d+)?([Zz]|[+-]\d\d:\d\d)",
    ),
    ("ipv4", r"\d\.\d+\.\d+\.\d+$"),
    ("ipv6", ":"),
    ("uuid", "^(-?[[:xdigit:]]){32}$"),
];

pub(super) struct GoText;

impl TextRules for GoText {
    fn pattern_fault(&self, pattern: &str) -> Option<String> {
        if pattern.is_empty() {
            None
        } else {
            translate(pattern).err()
        }
    }

    fn refusal(&self, constraints: &Constraints, text: &str) -> Option<String> {
        let refuses = |pattern: &str| Regex::new(pattern).is_ok_and(|regex| !regex.is_match(text));
        let pattern = &constraints.pattern;
        if !pattern.is_empty() && translate(pattern).is_ok_and(|translated| refuses(&translated)) {
            return Some(format!("does not match the pattern `{pattern}`"));
        }
        let (format, pattern) = FORMATS
            .iter()
            .find(|(format, _)| constraints.format == *format)?;
        refuses(pattern).then(|| format!("is not in the format `{format}`"))
    }
}
