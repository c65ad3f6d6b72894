//! Records which parts of a CRD were copied from a spec or an imported CRD, so that `finish` reads
//! no markers in them and makes no repairs.
//!
//! While schemars builds a schema, the fact is in the [`note`]s. A typed CRD cannot hold those, so
//! completion lists the parts in the root's `externalDocs`, which the server does not act on.
//! [`read_records`] turns that list into notes again.

use alloc::{string::String, vec::Vec};

use super::{Schema, Step, note};

/// The first line of a record. Each further line is a JSON pointer.
const HEADING: &str = "Copied from other schemas, and left as it is by kubesmith:";

/// Ends a pointer to a schema of which the description was copied.
pub(super) const DESCRIPTION: &str = "#description";

/// Whether its keywords and all inside it were copied. Its description and `nullable` may be those
/// of the author's field.
#[inline]
pub(crate) fn has_copied_keywords(schema: &Schema) -> bool {
    note::read(schema)["copied"] == true
}

#[inline]
pub(crate) fn has_copied_description(schema: &Schema) -> bool {
    note::read(schema)["description"] == *schema.description
}

/// Whether completion has yet to add keywords, among which may be what stands for a type.
#[inline]
pub(crate) fn has_deferred_keywords(schema: &Schema) -> bool {
    note::read(schema)["deferred"].is_object()
}

/// The schemas directly inside this one that are not part of an imported type.
#[inline]
pub(crate) fn authors_children(schema: &mut Schema) -> Vec<(Step<'_>, &mut Schema)> {
    let note = note::read(schema);
    let imported = note["type"]["imported"].as_array();
    let mut children = schema.children_mut();
    children.retain(|(step, _)| match (step, imported) {
        _ if note["copied"] == true => false,
        (Step::Property(name), Some(fields)) => !fields.iter().any(|field| field == name),
        _ => true,
    });
    children
}

/// Notes each field of an imported type as copied, for when the fields are moved out of the type.
#[inline]
pub(crate) fn note_fields(schema: &mut Schema) {
    let note = note::read(schema);
    for name in note["type"]["imported"].as_array().into_iter().flatten() {
        if let Some(field) = schema.properties.get_mut(name.as_str().unwrap_or("")) {
            note_part(field, "");
        }
    }
}

/// Lists the copied parts of `root` in it.
#[cfg(any(feature = "schemars", feature = "schemars08"))]
#[inline]
pub(super) fn write_record(root: &mut Schema, pointers: &[String]) {
    if !pointers.is_empty() {
        let docs = root.constraints.verbatim.entry("externalDocs");
        if let Some(docs) = docs.or_insert(serde_json::json!({})).as_object_mut() {
            let record = alloc::format!("{HEADING}\n{}", pointers.join("\n"));
            docs.insert("description".into(), record.into());
        }
    }
}

/// Notes the copied parts that the records in `schema` list. Returns whether there are any.
#[inline]
pub(crate) fn read_records(schema: &mut Schema) -> bool {
    let docs = schema.constraints.verbatim("externalDocs")["description"].as_str();
    let record = String::from(docs.and_then(|it| it.strip_prefix(HEADING)).unwrap_or(""));
    for pointer in record.lines().skip(1) {
        note_part(schema, pointer);
    }
    let children = schema.children_mut().into_iter();
    children.fold(!record.is_empty(), |found, (_, inner)| {
        read_records(inner) | found
    })
}

/// Notes that the part at `pointer` was copied.
#[inline]
fn note_part(schema: &mut Schema, pointer: &str) {
    match pointer {
        "" => note::set(schema, "copied", true.into()),
        DESCRIPTION => note::set(schema, "description", schema.description.as_str().into()),
        _ => {
            for (step, inner) in schema.children_mut() {
                if let Some(rest) = pointer.strip_prefix(&step.after(""))
                    && (rest.is_empty() || rest.starts_with(['/', '#']))
                {
                    note_part(inner, rest);
                }
            }
        }
    }
}

/// Removes the notes that [`read_records`] made.
#[inline]
pub(crate) fn remove_notes(schema: &mut Schema) {
    note::remove(schema);
    for (_, inner) in schema.children_mut() {
        remove_notes(inner);
    }
}
