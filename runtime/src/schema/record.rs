//! Carries to `finish` what it cannot see in a derived CRD: which parts were copied, and which
//! lists are Rust sets.
//!
//! While schemars builds a schema, these facts are in its notes. A typed CRD cannot hold notes, so
//! completion lists the parts in the root's `externalDocs`, which the server does not act on.

use alloc::{format, string::String};

use serde_json::Value;

use super::Schema;

/// The first line of a record. Each further line is the JSON pointer of a part, which was copied
/// whole unless the line ends in [`DESCRIPTION`] or [`SET`].
const HEADING: &str = "For kubesmith::finish, the copied schemas and the Rust sets:";

/// Only the part's description was copied.
pub(super) const DESCRIPTION: &str = "#description";

/// The part is a Rust set.
pub(super) const SET: &str = "#set";

/// Lists these parts of `root` in it.
#[inline]
pub(super) fn write(root: &mut Schema, parts: &[String]) {
    if !parts.is_empty() {
        let docs = root.constraints.verbatim.entry("externalDocs");
        if let Some(docs) = docs.or_insert(serde_json::json!({})).as_object_mut() {
            let record = format!("{HEADING}\n{}", parts.join("\n"));
            docs.insert("description".into(), record.into());
        }
    }
}

/// Turns the records in `schema` into notes and `uniqueItems` again. The copied parts stay listed,
/// for a second `finish`.
#[inline]
pub(crate) fn read(schema: &mut Schema) {
    let verbatim = &mut schema.constraints.verbatim;
    if let Some(Value::Object(docs)) = verbatim.get_mut("externalDocs")
        && let Some(Value::String(text)) = docs.get("description")
        && let Some(record) = text.strip_prefix(HEADING).map(String::from)
    {
        docs.remove("description");
        if docs.is_empty() {
            verbatim.remove("externalDocs");
        }
        let mut copied = alloc::vec::Vec::new();
        for part in record.split('\n').skip(1) {
            restore(schema, part);
            if !part.ends_with(SET) {
                copied.push(part.into());
            }
        }
        write(schema, &copied);
    }
    for (_, inner) in schema.children_mut() {
        read(inner);
    }
}

#[inline]
fn restore(schema: &mut Schema, part: &str) {
    match part {
        "" => schema.note.get_or_insert_default().is_copied = true,
        DESCRIPTION => schema.note.get_or_insert_default().description = schema.description.clone(),
        SET => schema.set("uniqueItems".into(), true.into()),
        _ => {
            for (step, inner) in schema.children_mut() {
                if let Some(rest) = part.strip_prefix(&step.after(""))
                    && (rest.is_empty() || rest.starts_with(['/', '#']))
                {
                    restore(inner, rest);
                }
            }
        }
    }
}

/// Removes the notes that [`read`] made.
#[inline]
pub(crate) fn remove_notes(schema: &mut Schema) {
    schema.note = None;
    for (_, inner) in schema.children_mut() {
        remove_notes(inner);
    }
}
