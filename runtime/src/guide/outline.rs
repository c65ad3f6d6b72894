//! Finds the generated structs inside any serializable value.
//!
//! Stable Rust cannot ask whether a `T: Serialize` has a descriptor, nor look into a type that a
//! user derived. So [`Outline::of`] serializes the value once with a switch on, under which each
//! generated struct writes a mark in place of its fields.

use alloc::{format, vec::Vec};
use core::cell::Cell;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use crate::descriptor::Descriptor;

/// Holds a list of positions in [`Outline::descriptors`]: one for each struct that is here, which
/// is several only if they are flattened.
pub(super) const RECORD: &str = "\0record";
/// Holds the outline of a value that has lost no field in decoding.
pub(super) const LOSSLESS: &str = "\0lossless";

type Descriptors = Vec<&'static Descriptor<'static>>;

std::thread_local! {
    /// The switch. It has no destructor, so reading it costs ordinary encoding next to nothing.
    static OUTLINING: Cell<bool> = const { Cell::new(false) };
    static MARKED: Cell<Descriptors> = const { Cell::new(Vec::new()) };
}

/// A value's JSON with marks for its generated structs.
pub(crate) struct Outline {
    pub(super) json: Value,
    pub(super) descriptors: Descriptors,
}

impl Outline {
    /// `encode` is `serde_json::to_value` of the value.
    #[inline]
    pub fn of(encode: &dyn Fn() -> serde_json::Result<Value>) -> Self {
        let _restore = Restore(OUTLINING.replace(true), MARKED.take());
        // A hand-written `Serialize` that reads back what a generated struct wrote may fail on a
        // mark. The whole value then counts as hand-written.
        let mut json = encode().unwrap_or_default();
        gather_marks(&mut json);
        Self {
            json,
            descriptors: MARKED.take(),
        }
    }
}

/// Moves the marks of each object under [`RECORD`] or [`LOSSLESS`].
#[inline]
fn gather_marks(outline: &mut Value) {
    match outline {
        Value::Array(items) => items.iter_mut().for_each(gather_marks),
        Value::Object(members) => {
            while let Some(name) = members.keys().find(|name| name.starts_with(LOSSLESS)) {
                match members.remove(&name.clone()) {
                    Some(mut inner) if members.is_empty() => {
                        gather_marks(&mut inner);
                        members.insert(LOSSLESS.into(), inner);
                        return;
                    }
                    // A flattened `Lossless` vouches for nothing inside its siblings.
                    Some(Value::Object(inner)) => members.extend(inner),
                    _ => {}
                }
            }
            let mut marks = Vec::new();
            members.retain(|name, value| {
                let is_mark = name.starts_with(RECORD);
                match is_mark {
                    true => marks.push(value.take()),
                    false => gather_marks(value),
                }
                !is_mark
            });
            if !marks.is_empty() {
                members.insert(RECORD.into(), Value::Array(marks));
            }
        }
        _ => {}
    }
}

/// Puts the switch back, even if a user's `Serialize` panics.
struct Restore(bool, Descriptors);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        OUTLINING.set(self.0);
        MARKED.set(core::mem::take(&mut self.1));
    }
}

#[inline]
pub(crate) fn is_outlining() -> bool {
    OUTLINING.get()
}

/// Writes the mark of a generated struct.
pub(crate) fn mark_record<S: Serializer>(
    descriptor: &'static Descriptor<'static>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    // Under one name, a flattened struct's mark would replace that of the one before.
    let position = remember(descriptor);
    mark(&format!("{RECORD}{position}"), &position, serializer)
}

/// Writes the mark of a `Lossless`, which its address tells from any that is flattened beside it.
pub(crate) fn mark_lossless<T: Serialize, S: Serializer>(
    inner: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    mark(&format!("{LOSSLESS}{inner:p}"), inner, serializer)
}

fn mark<S: Serializer>(
    name: &str,
    value: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut members = serializer.serialize_map(Some(1))?;
    members.serialize_entry(name, value)?;
    members.end()
}

#[inline]
fn remember(descriptor: &'static Descriptor<'static>) -> usize {
    let mut marked = MARKED.take();
    let position = marked.len();
    marked.push(descriptor);
    MARKED.set(marked);
    position
}
