//! Writes an edited value with all that was not edited as it was stored. This is a three-way
//! merge: see [`Restored`].

use alloc::{format, string::String, vec, vec::Vec};
use core::mem::take;

use serde::ser::{Error, Serialize, SerializeMap, Serializer};

use super::unknown::{is_in_stored_order, unknown_fields};
use crate::descriptor::Key;
use crate::document::{Json, Path, SchemaCursor};
use crate::identity::Positions;

/// Serializes as `stored`, with the changes that lead from `read` to `edited`.
pub(super) struct Restored<'a> {
    pub stored: Json<'a>,
    pub read: SchemaCursor<'a>,
    pub edited: Json<'a>,
    pub path: Path<'a>,
}

impl Serialize for Restored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (stored, read, edited) = (self.stored, self.read.value, self.edited);
        if edited == read {
            stored.serialize(serializer)
        } else if stored.is_object() && read.is_object() && edited.is_object() {
            let names = self.member_names();
            let mut object = serializer.serialize_map(Some(names.len()))?;
            for name in names {
                let member = Restored {
                    stored: stored.get(name),
                    read: self.read.member(name),
                    edited: edited.get(name),
                    path: Path::Member(&self.path, name),
                };
                object.serialize_entry(name, &member)?;
            }
            object.end()
        } else if stored.is_list() && read.is_list() && edited.is_list() {
            serializer.collect_seq(self.items().map_err(Error::custom)?)
        } else {
            edited.serialize(serializer)
        }
    }
}

impl<'a> Restored<'a> {
    /// The members to write: those that were stored and not removed, and those that were added.
    #[inline]
    fn member_names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for name in self.stored.parts().map(Json::name) {
            if !self.edited.get(name).is_absent() || self.read.value.get(name).is_absent() {
                names.push(name);
            }
        }
        for member in self.edited.parts() {
            let name = member.name();
            if self.stored.get(name).is_absent() && member != self.read.value.get(name) {
                names.push(name);
            }
        }
        names.sort_unstable();
        names
    }

    /// Each edited item with the stored one that it came from, if any.
    #[inline]
    fn items(&self) -> Result<Vec<Restored<'_>>, String> {
        let [stored, read, edited] =
            [self.stored, self.read.value, self.edited].map(|list| Vec::from_iter(list.parts()));
        let mut origins = vec![None; edited.len()];
        if is_in_stored_order(self.stored, self.read.value) {
            let mut unpaired = (
                Vec::from_iter(0..read.len()),
                Vec::from_iter(0..edited.len()),
            );
            // Items are paired by their keys, and the rest by being unchanged.
            for keys in [&self.read.keys()[..], &[]] {
                for (mut reads, mut edits) in split(take(&mut unpaired), &read, &edited, keys) {
                    let is_certain = if keys.is_empty() {
                        reads.len() <= edits.len()
                            || reads.iter().all(|at| stored[*at] == stored[reads[0]])
                    } else {
                        reads.len() == 1 && edits.len() == 1
                    };
                    let count = usize::from(is_certain) * reads.len().min(edits.len());
                    for (origin, edit) in reads.drain(..count).zip(edits.drain(..count)) {
                        origins[edit] = Some(origin);
                    }
                    unpaired.0.append(&mut reads);
                    unpaired.1.append(&mut edits);
                }
            }
            // If no edited item is left, the others were removed. Otherwise any of them may have
            // become a new one. It may pass on its spelling, which changes no meaning, but must not
            // pass on or lose an unknown field.
            let (mut reads, mut edits) = unpaired;
            if !edits.is_empty() {
                reads.sort_unstable();
                edits.sort_unstable();
                for origin in &reads {
                    let path = Path::Item(&self.path, *origin);
                    refuse_unknown(stored[*origin], &self.read.item(read[*origin]), &path)?;
                }
                for (origin, edit) in reads.into_iter().zip(edits) {
                    origins[edit] = Some(origin);
                }
            }
        } else if !edited.is_empty() {
            refuse_unknown(self.stored, &self.read, &self.path)?;
        }

        let mut items = Vec::with_capacity(edited.len());
        for (edited, origin) in edited.into_iter().zip(origins) {
            items.push(Restored {
                stored: origin.map_or(edited, |origin| stored[origin]),
                read: self.read.item(origin.map_or(edited, |origin| read[origin])),
                edited,
                path: Path::Item(&self.path, origin.unwrap_or_default()),
            });
        }
        Ok(items)
    }
}

/// Positions in the list as it was read, and positions in the edited list.
type Group = (Vec<usize>, Vec<usize>);

/// Divides a group by the identity of its items.
#[inline]
fn split<'a>(group: Group, read: &[Json<'a>], edited: &[Json<'a>], keys: &[Key<'a>]) -> Vec<Group> {
    let mut index = Positions::default();
    let mut groups = Vec::<Group>::new();
    for (is_edited, positions, items) in [(false, group.0, read), (true, group.1, edited)] {
        for position in positions {
            let identity = items[position].identity(keys);
            let found = index.peek(&identity).unwrap_or_else(|| {
                index.push(identity, groups.len());
                groups.push(Group::default());
                groups.len() - 1
            });
            let (reads, edits) = &mut groups[found];
            if is_edited { edits } else { reads }.push(position);
        }
    }
    groups
}

#[inline]
fn refuse_unknown(
    stored: Json<'_>,
    read: &SchemaCursor<'_>,
    path: &Path<'_>,
) -> Result<(), String> {
    match unknown_fields(stored, read, path).first() {
        None => Ok(()),
        Some(field) => Err(format!(
            "cannot tell which item of the edited list the unknown field {0} belongs to; \
             to give it up, call drop_unknown_fields({0:?})",
            field.path
        )),
    }
}
