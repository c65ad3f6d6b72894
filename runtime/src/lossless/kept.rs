//! What decoding dropped from a JSON value ([`Kept::between`]), and how it gets back in
//! ([`Kept::restore`]).

use alloc::{format, string::String, vec::Vec};

use serde_json::{Map, Value};

use super::pairing::{is_aligned, pair};
use crate::guide::{Guide, is_zero};

#[derive(Clone, Default, PartialEq)]
pub(super) enum Kept {
    #[default]
    Nothing,
    /// A member that the type does not know.
    Unknown(Value),
    /// A member that the type read and does not write, such as a `null`.
    Unwritten(Value),
    /// A member that was absent, and that a hand-written type writes as `null`.
    Absent,
    Members(Vec<(String, Kept)>),
    Items {
        keys: Map<String, Value>,
        /// Every item as the type wrote it before any edit, to know it again by.
        known: Vec<Value>,
        kept: Vec<Kept>,
    },
}

impl Kept {
    /// What `sent` has and `known`, the same after a round trip through the type, lacks.
    #[inline]
    pub fn between(sent: &Value, known: &Value, guide: &Guide<'_>) -> Self {
        match (sent, known) {
            _ if sent == known => Self::Nothing,
            (Value::Object(sent), Value::Object(known)) => {
                let mut members = Vec::new();
                for (name, sent) in sent {
                    let kept = match known.get(name) {
                        Some(known) => Self::between(sent, known, &guide.member(name)),
                        None => Self::dropped(guide, name, sent),
                    };
                    if !matches!(kept, Self::Nothing) {
                        members.push((name.clone(), kept));
                    }
                }
                for (name, known) in known {
                    if known.is_null() && guide.is_hand_written(name) && !sent.contains_key(name) {
                        members.push((name.clone(), Self::Absent));
                    }
                }
                if members.is_empty() {
                    Self::Nothing
                } else {
                    Self::Members(members)
                }
            }
            (Value::Array(sent), Value::Array(known)) => Self::between_lists(sent, known, guide),
            _ => Self::Nothing,
        }
    }

    #[inline]
    fn dropped(parent: &Guide<'_>, name: &str, value: &Value) -> Self {
        let is_known = match parent.record_with(name) {
            Some(record) => record.wire_names.contains(&name),
            // Hand-written types often skip what is empty.
            None => is_zero(value),
        };
        match is_known {
            true if parent.is_built_in() && parent.record().is_some() => Self::Nothing,
            true => Self::Unwritten(value.clone()),
            false => Self::Unknown(value.clone()),
        }
    }

    #[inline]
    fn between_lists(sent: &[Value], known: &[Value], guide: &Guide<'_>) -> Self {
        let keys = guide.keys();
        let mut kept = alloc::vec![Self::Nothing; known.len()];
        // A hand-written type may hold its list as a set, which sorts it and drops repeats.
        let in_order = guide.shape.is_some() || is_aligned(sent, known);
        let origins = if in_order {
            Vec::new()
        } else {
            pair(known, sent, &keys)
        };
        let mut keeps_any = false;
        for (position, sent) in sent.iter().enumerate() {
            let position = origins.get(position).copied().unwrap_or(Some(position));
            if let Some(position) = position
                && let (Some(known), Some(kept)) = (known.get(position), kept.get_mut(position))
            {
                *kept = Self::between(sent, known, &guide.item(position));
                keeps_any |= !matches!(kept, Self::Nothing);
            }
        }
        if keeps_any {
            Self::Items {
                keys,
                known: known.to_vec(),
                kept,
            }
        } else {
            Self::Nothing
        }
    }

    /// Puts what was kept into the edited value, wherever its holder is still there.
    #[inline]
    pub fn restore(&self, edited: &mut Value) {
        match (self, edited) {
            (Self::Members(members), Value::Object(edited)) => {
                for (name, kept) in members {
                    match (edited.get_mut(name), kept) {
                        (Some(Value::Null), Self::Absent) => drop(edited.remove(name)),
                        (Some(edited), _) => kept.restore(edited),
                        (None, Self::Unknown(value) | Self::Unwritten(value)) => {
                            edited.insert(name.clone(), value.clone());
                        }
                        (None, _) => {}
                    }
                }
            }
            (Self::Items { keys, known, kept }, Value::Array(edited)) => {
                for (origin, edited) in pair(known, edited, keys).into_iter().zip(edited) {
                    if let Some(kept) = origin.and_then(|origin| kept.get(origin)) {
                        kept.restore(edited);
                    }
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub fn list_paths(&self, path: &str, paths: &mut Vec<String>) {
        match self {
            Self::Nothing | Self::Unwritten(_) | Self::Absent => {}
            Self::Unknown(_) => paths.push(path.into()),
            Self::Members(members) => {
                let dot = if path.is_empty() { "" } else { "." };
                for (name, kept) in members {
                    kept.list_paths(&format!("{path}{dot}{name}"), paths);
                }
            }
            Self::Items { kept, .. } => {
                for (position, kept) in kept.iter().enumerate() {
                    kept.list_paths(&format!("{path}[{position}]"), paths);
                }
            }
        }
    }
}
