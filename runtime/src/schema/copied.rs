//! Tells which parts of a schema were copied from a spec or an imported CRD, so that `finish` reads
//! no markers in them and makes no repairs.

use alloc::vec::Vec;

use super::{Schema, Step};

/// Whether its keywords and all inside it were copied.
#[inline]
pub(crate) fn has_copied_keywords(schema: &Schema) -> bool {
    matches!(&schema.note, Some(note) if note.is_copied)
}

#[inline]
pub(crate) fn has_copied_description(schema: &Schema) -> bool {
    let text = &schema.description;
    matches!(&schema.note, Some(note) if !text.is_empty() && note.description == *text)
}

/// The schemas directly inside this one that are not part of an imported type.
#[inline]
pub(crate) fn authors_children(schema: &mut Schema) -> Vec<(Step<'_>, &mut Schema)> {
    let Some(note) = schema.note.clone() else {
        return schema.children_mut();
    };
    let mut children = schema.children_mut();
    children.retain(|(step, _)| match step {
        _ if note.is_copied => false,
        Step::Property(name) => !note.imported.iter().any(|field| field == name),
        _ => true,
    });
    children
}

/// Notes each field of an imported type as copied, for when the fields are moved out of the type.
#[inline]
pub(crate) fn note_fields(schema: &mut Schema) {
    let Some(note) = &schema.note else { return };
    for name in &note.imported {
        if let Some(field) = schema.properties.get_mut(name) {
            field.note.get_or_insert_default().is_copied = true;
        }
    }
}
