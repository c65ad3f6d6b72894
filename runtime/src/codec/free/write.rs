//! Writes free-form JSON. Once that has left the cache, this is mostly waiting for memory.

use alloc::string::String;
use core::hint::black_box;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};

/// Serializes as the value itself does.
pub struct Free<'a>(pub &'a Value);

impl Serialize for Free<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Object(leaf) if leaf.is_empty() => serializer.serialize_map(Some(0))?.end(),
            Value::Object(members) => write_object(serializer, members),
            other => other.serialize(serializer),
        }
    }
}

#[inline(never)]
fn write_object<S: Serializer>(
    serializer: S,
    members: &Map<String, Value>,
) -> Result<S::Ok, S::Error> {
    fetch_ahead(members);
    let mut map = serializer.serialize_map(Some(members.len()))?;
    for (name, value) in members {
        map.serialize_key(name.as_str())?;
        map.serialize_value(&Free(value))?;
    }
    map.end()
}

/// Reads the start of every member, so that the processor fetches them together and not in turn.
#[inline]
fn fetch_ahead(members: &Map<String, Value>) {
    let mut read = 0;
    for (name, value) in members {
        if let [first, ..] = name.as_bytes() {
            read ^= usize::from(*first);
        }
        if let Value::Object(inner) = value
            && let Some((name, value)) = inner.iter().next()
        {
            read ^= name.len() ^ usize::from(value.is_object());
        }
    }
    black_box(read);
}
