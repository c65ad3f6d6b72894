//! How large a CRD is to `kubectl apply`, and making it smaller.

use alloc::format;

use serde_json::Value;

use super::VersionSchema;
use crate::schema::Schema;

/// The most that the annotations of one object may hold. Client-side `kubectl apply` copies the
/// whole object into one of them.
pub const APPLY_LIMIT: usize = 262_144;

/// What a server with etcd's default settings is sure to store.
pub const STORAGE_LIMIT: usize = 1_500_000;

/// Room for the labels and annotations that deployment tools add afterwards.
const HEADROOM: usize = 2048;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The bytes of annotations that `crd` has after a client-side `kubectl apply`.
#[inline]
pub fn applied_size(crd: &Value) -> usize {
    // The copy ends in a line break.
    let mut size = LAST_APPLIED.len() + go_json_size(crd) + 1;
    match crd["metadata"].get("annotations") {
        Some(Value::Object(annotations)) => {
            for (key, value) in annotations {
                if key == LAST_APPLIED {
                    size -= member_size(key, value) + usize::from(annotations.len() > 1);
                } else {
                    size += key.len() + value.as_str().unwrap_or("").len();
                }
            }
            size
        }
        // The copy always has the field.
        Some(_) => size + "{}".len() - "null".len(),
        None => size + r#""annotations":{},"#.len(),
    }
}

/// Drops descriptions, deepest first, until `crd` fits `limit`. Returns the size reached.
#[inline]
pub(super) fn shrink(crd: &mut Value, limit: usize) -> usize {
    let size = applied_size(crd);
    let mut excess = size.saturating_sub(limit - HEADROOM);
    if excess == 0 {
        return size;
    }
    let mut versions = VersionSchema::take_all(crd);
    let roots = versions.iter().filter_map(|version| version.root.as_ref());
    for depth in (0..roots.map(count_levels).max().unwrap_or(0)).rev() {
        for root in versions.iter_mut().filter_map(|it| it.root.as_mut()) {
            drop_descriptions(root, depth, &mut excess);
        }
    }
    VersionSchema::put_back(versions, crd);
    applied_size(crd)
}

#[inline]
fn count_levels(schema: &Schema) -> usize {
    let mut below = 0;
    for (_, inner) in schema.children() {
        below = below.max(count_levels(inner));
    }
    1 + below
}

/// Drops descriptions that are exactly `depth` levels down, while there is an excess.
#[inline]
fn drop_descriptions(schema: &mut Schema, depth: usize, excess: &mut usize) {
    if *excess > 0 && depth > 0 {
        for (_, inner) in schema.children_mut() {
            drop_descriptions(inner, depth - 1, excess);
        }
    } else if *excess > 0 && !schema.description.is_empty() {
        let description = Value::String(core::mem::take(&mut schema.description));
        let comma = usize::from(*schema != Schema::default());
        *excess = excess.saturating_sub(member_size("description", &description) + comma);
    }
}

/// The length of compact JSON as Go writes it.
#[inline]
fn go_json_size(value: &Value) -> usize {
    match value {
        Value::Null | Value::Bool(true) => 4,
        Value::Bool(false) => 5,
        Value::Number(number) => match number.as_f64() {
            // Go writes `1` for 1.0, and no exponent between 1e-6 and 1e21.
            Some(float)
                if number.is_f64() && (float == 0.0 || (1e-6..1e21).contains(&float.abs())) =>
            {
                format!("{float}").len()
            }
            _ => format!("{number}").len(),
        },
        Value::String(text) => string_size(text),
        Value::Array(items) => {
            let mut size = 1 + items.len().max(1);
            for item in items {
                size += go_json_size(item);
            }
            size
        }
        Value::Object(members) => {
            let mut size = 1 + members.len().max(1);
            for (key, value) in members {
                size += member_size(key, value);
            }
            size
        }
    }
}

#[inline]
fn member_size(key: &str, value: &Value) -> usize {
    string_size(key) + 1 + go_json_size(value)
}

#[inline]
fn string_size(text: &str) -> usize {
    let mut size = 2;
    for character in text.chars() {
        size += match character {
            '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
            '\0'..='\u{1f}' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => r"\u0000".len(),
            _ => character.len_utf8(),
        };
    }
    size
}
