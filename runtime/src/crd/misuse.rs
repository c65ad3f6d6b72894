//! Keeps a mistake of the author's inside the schema, for `finish` or the server to report.
//!
//! A schemars transform cannot fail. So the mistake is written as an invalid list type that spells
//! it out, one to a line. That outlives every rewrite, and no server takes it.

use alloc::{format, string::String, vec::Vec};

use crate::schema::{LIST_TYPE, Schema};

const PREFIX: &str = "kubesmith: ";
const HINT: &str = "; hint: ";

#[inline]
pub(super) fn add(schema: &mut Schema, cause: &str, hint: &str) {
    let mut text = String::new();
    for (earlier, hint) in all(schema) {
        if earlier != cause {
            text += &format!("{PREFIX}{earlier}{HINT}{hint}\n");
        }
    }
    text += &format!("{PREFIX}{cause}{HINT}{hint}");
    schema.set(LIST_TYPE.into(), text.into());
}

/// Copies the mistakes of a schema that is merged into another.
#[inline]
pub(super) fn take_over(schema: &mut Schema, from: &Schema) {
    for (cause, hint) in all(from) {
        add(schema, cause, hint);
    }
}

/// The cause and the hint of each mistake.
#[inline]
pub(super) fn all(schema: &Schema) -> Vec<(&str, &str)> {
    let (text, mut found) = (schema.constraints.verbatim(LIST_TYPE), Vec::new());
    for line in text.as_str().unwrap_or("").lines() {
        found.extend(line.strip_prefix(PREFIX).unwrap_or("").rsplit_once(HINT));
    }
    found
}
