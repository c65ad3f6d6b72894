//! Turns marker lines in descriptions (`+listType=map`) into `x-kubernetes-*` keywords.
//!
//! This runs on a schema as schemars derives it, and on one that kube has rewritten. It judges
//! little: keywords are written as asked, and the rules or the server refuse the wrong ones. A
//! misuse that no keyword can show is written as an invalid list type that spells it out, which
//! outlives the description and every rewrite.

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

use super::node::{self, LIST_KEYS, LIST_TYPE, MAP_TYPE, Step, list, text};

/// Starts a list type that stands for a misuse. Cause and hint follow, parted by [`MISUSE_HINT`].
pub(super) const MISUSE: &str = "misused marker: ";
pub(super) const MISUSE_HINT: &str = "; hint: ";

/// A schemars transform that applies the markers in the doc comments of a type and its fields.
///
/// A documented field hides the doc comment of its type, so a type with markers of its own needs
/// this. Markers on the field still win. A misuse is kept in the schema, where
/// [`finish`](super::finish()) or the API server reports it.
///
/// ```
/// # use kubesmith_runtime::markers;
/// /// +listType=set
/// #[derive(schemars::JsonSchema)]
/// #[schemars(transform = markers)]
/// struct Tags(Vec<String>);
///
/// let schema = schemars::schema_for!(Tags);
/// assert_eq!(schema.as_value()["x-kubernetes-list-type"], "set");
/// ```
#[cfg(feature = "schemars")]
#[inline]
pub fn markers(schema: &mut schemars::Schema) {
    if let Some(root) = schema.pointer_mut("") {
        apply_all(root);
    }
}

/// Applies and removes the markers of `node` and of every schema inside it.
#[inline]
pub(super) fn apply_all(node: &mut Value) {
    apply_inside(node);
    if let Some(markers) = take_markers(node) {
        markers.apply(node);
    }
}

#[inline]
fn apply_inside(node: &mut Value) {
    for (step, inner) in node::subschemas_mut(node) {
        apply_inside(inner);
        let Some(markers) = take_markers(inner) else {
            continue;
        };
        // The doc comment of an enum variant describes the one property that holds its value.
        if let Step::Branch("oneOf", _) = step
            && let [(Step::Property(_), value)] = node::subschemas_mut(inner).as_mut_slice()
        {
            markers.apply(value);
        } else {
            markers.apply(inner);
        }
    }
}

/// What one doc comment asks for.
#[derive(Default)]
struct Markers {
    list_type: Option<String>,
    keys: Vec<Value>,
    map_type: Option<String>,
    misuse: Option<String>,
}

/// Cuts the marker lines out of the description, if it has any.
#[inline]
fn take_markers(node: &mut Value) -> Option<Markers> {
    let description = text(node, "description");
    if !description.contains('+') {
        return None;
    }
    let (mut markers, mut found) = (Markers::default(), false);
    let mut prose = String::new();
    let (mut in_example, mut after_marker) = (false, false);
    let mut fences_left = description.matches("```").count();
    for line in description.lines() {
        let trimmed = line.trim();
        fences_left -= trimmed.matches("```").count();
        if trimmed.starts_with("```") {
            // A fence that is never closed must not hide the markers after it.
            in_example = !in_example && fences_left > 0;
        }
        if !in_example && markers.read(trimmed) {
            (found, after_marker) = (true, true);
        } else if !(after_marker && trimmed.is_empty() && prose.ends_with("\n\n")) {
            after_marker = false;
            prose.push_str(line);
            prose.push('\n');
        }
    }
    if !found {
        return None;
    }
    match prose.trim() {
        "" => node::remove(node, "description"),
        prose => node::set(node, "description", prose.into()),
    }
    Some(markers)
}

impl Markers {
    /// Takes in one line, and says whether it was a marker of ours.
    #[inline]
    fn read(&mut self, line: &str) -> bool {
        let Some(marker) = line.strip_prefix('+') else {
            return false;
        };
        let marker = marker.strip_prefix("k8s:").unwrap_or(marker);
        let (name, value) = marker.split_once('=').unwrap_or((marker, ""));
        let (name, value) = (name.trim_end(), value.trim().trim_matches('"'));
        let slot = match name {
            "listType" if !value.is_empty() => &mut self.list_type,
            "mapType" | "structType" if !value.is_empty() => &mut self.map_type,
            "listMapKey" if !value.is_empty() => {
                let key = Value::from(value);
                if !self.keys.contains(&key) {
                    self.keys.push(key);
                }
                return true;
            }
            _ => return self.read_near_miss(line, name),
        };
        match slot {
            Some(earlier) if earlier != value => {
                let cause = format!("`{line}` disagrees with an earlier marker, `{earlier}`");
                self.misuse = Some(misuse(&cause, "keep one of the two"));
            }
            _ => *slot = Some(value.into()),
        }
        true
    }

    /// A slip such as `+listMapKeys=name` would otherwise be prose, and change nothing.
    #[inline]
    fn read_near_miss(&mut self, line: &str, name: &str) -> bool {
        for known in ["listType", "listMapKey", "mapType", "structType"] {
            if name
                .get(..known.len())
                .unwrap_or("")
                .eq_ignore_ascii_case(known)
            {
                let hint = format!("write `+{known}=<value>`, one marker to a line");
                self.misuse = Some(misuse(&format!("`{line}` is not a marker"), &hint));
                return true;
            }
        }
        false
    }

    /// Writes the keywords, over any that the field's type brought along.
    #[inline]
    fn apply(mut self, node: &mut Value) {
        if let Some(some) = inside_option(node) {
            return self.apply(some);
        }
        if text(node, LIST_TYPE).starts_with(MISUSE) {
            return;
        }
        let items = &node["items"];
        if self.list_type.as_deref() == Some("set")
            && (has_type(items, "object") || has_type(items, "array"))
        {
            let hint = "use `+listType=map` with `+listMapKey=<field>`, or `+listType=atomic`";
            self.misuse = Some(misuse(
                "a set holds scalars only, not objects or lists",
                hint,
            ));
        }
        // A time is nullable wherever it stands, but an item of a set may not be.
        if self.list_type.as_deref() == Some("set")
            && let Some(items) = node.get_mut("items")
            && items["format"] == "date-time"
        {
            node::remove(items, "nullable");
        }
        if let Some(list_type) = self.misuse.or(self.list_type) {
            if list_type != "map" {
                node::remove(node, LIST_KEYS);
            }
            node::set(node, LIST_TYPE, Value::String(list_type));
        }
        if let Some(map_type) = self.map_type {
            node::set(node, MAP_TYPE, Value::String(map_type));
        }
        if !self.keys.is_empty() {
            if let Some(items) = node.get_mut("items") {
                forbid_null_keys(items, &self.keys);
            }
            node::set(node, LIST_KEYS, Value::Array(self.keys));
        }
    }
}

#[inline]
fn misuse(cause: &str, hint: &str) -> String {
    format!("{MISUSE}{cause}{MISUSE_HINT}{hint}")
}

/// An `Option` that always has a value, by a default or by being required, can be a key. The
/// server demands that it is not nullable.
#[inline]
fn forbid_null_keys(items: &mut Value, keys: &[Value]) {
    let required = list(items, "required").to_vec();
    for (step, key) in node::subschemas_mut(items) {
        let Step::Property(name) = step else { continue };
        let name = Value::from(name);
        if !keys.contains(&name) || (key["default"].is_null() && !required.contains(&name)) {
            continue;
        }
        if let Some(Value::Object(some)) = inside_option(key) {
            let some = core::mem::take(some);
            node::remove(key, "anyOf");
            for (keyword, value) in some {
                node::set(key, &keyword, value);
            }
        }
        node::remove(key, "nullable");
        if let Some(Value::Array(values)) = key.get_mut("enum") {
            values.retain(|value| !value.is_null());
        }
        if let [only, null] = list(key, "type")
            && null == "null"
        {
            let only = only.clone();
            node::set(key, "type", only);
        }
    }
}

/// The `T` of an `Option<T>` that schemars wrote as `anyOf: [T, null]`.
#[inline]
fn inside_option(node: &mut Value) -> Option<&mut Value> {
    match node.get_mut("anyOf")?.as_array_mut()?.as_mut_slice() {
        [some, none] if text(none, "type") == "null" => Some(some),
        _ => None,
    }
}

/// Before kube's rewriting, the type of an `Option` is a list: `["object", "null"]`.
#[inline]
fn has_type(node: &Value, name: &str) -> bool {
    text(node, "type") == name || node["type"][0] == name
}
