//! Finds the fields of a stored object that its type does not know. Start at [`unknown_fields`].
//!
//! Here and in `restore`, *stored* is the JSON that was decoded, and *read* is what the decoded
//! value wrote before any edit.

use alloc::{string::String, string::ToString, vec::Vec};

use crate::document::{Json, NodeId, Path, SchemaCursor};
use crate::identity::Positions;

pub(super) struct UnknownField {
    pub path: String,
    pub stored: NodeId,
    /// What the type writes in its place: nothing, unless this is a whole set.
    pub read: NodeId,
}

#[inline]
pub(super) fn unknown_fields(
    stored: Json<'_>,
    read: &SchemaCursor<'_>,
    path: &Path<'_>,
) -> Vec<UnknownField> {
    let mut found = Vec::new();
    search(stored, read, path, &mut found);
    found
}

#[inline]
fn search<'a>(
    stored: Json<'a>,
    read: &SchemaCursor<'a>,
    path: &Path<'_>,
    found: &mut Vec<UnknownField>,
) {
    let report = |path: &Path<'_>, stored: Json<'_>, read: Json<'_>| UnknownField {
        path: path.to_string(),
        stored: stored.id,
        read: read.id,
    };
    if stored.is_object() && read.value.is_object() {
        for stored in stored.parts() {
            let (member, path) = (
                read.member(stored.name()),
                Path::Member(path, stored.name()),
            );
            if !member.value.is_absent() {
                search(stored, &member, &path, found);
            } else if !is_known(stored, read, &member) {
                found.push(report(&path, stored, member.value));
            }
        }
    } else if stored.is_list() && read.value.is_list() {
        if is_in_stored_order(stored, read.value) {
            for (position, (stored, item)) in stored.parts().zip(read.value.parts()).enumerate() {
                search(stored, &read.item(item), &Path::Item(path, position), found);
            }
        } else if !has_every_item(stored, read.value) {
            found.push(report(path, stored, read.value));
        }
    }
}

/// Whether the type has a field for this member, although it did not write it.
#[inline]
fn is_known(stored: Json<'_>, parent: &SchemaCursor<'_>, member: &SchemaCursor<'_>) -> bool {
    match parent.record() {
        Some(record) => member.node.is_some() || record.wire_names.contains(&stored.name()),
        // A struct with a flattened field does not say what it skips, and that is mostly `None`.
        None => member.node.is_some() || member.value.is_skipped() || stored.is_null_or_absent(),
    }
}

/// Whether each item that was read came from the stored item in its position.
#[inline]
pub(super) fn is_in_stored_order(stored: Json<'_>, read: Json<'_>) -> bool {
    !read.rust_type().may_reorder && stored.parts().count() == read.parts().count()
}

/// Whether a set writes each of the stored items as it was.
#[inline]
fn has_every_item(stored: Json<'_>, read: Json<'_>) -> bool {
    let mut items = Positions::default();
    for item in read.parts() {
        items.push(item.identity(&[]), 0);
    }
    stored
        .parts()
        .all(|item| items.peek(&item.identity(&[])).is_some())
}
