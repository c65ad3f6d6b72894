//! Turns marker lines in descriptions (`+listType=map`) into `x-kubernetes-*` keywords.
//!
//! This runs on a schema as schemars derives it, and on one that kube has rewritten. It judges
//! little: keywords are written as asked, and the rules or the server refuse the wrong ones. A
//! misuse that no keyword can show is written as an invalid list type that spells it out, which
//! outlives the description and every rewrite.

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

use crate::schema::{LIST_TYPE, MAP_TYPE, Schema, Step, Type};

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
        Schema::edit(root, &mut apply_all);
    }
}

/// Applies and removes the markers of `schema` and of every schema inside it.
#[inline]
pub(super) fn apply_all(schema: &mut Schema) {
    apply_inside(schema);
    if let Some(markers) = take_markers(schema) {
        markers.apply(schema);
    }
}

#[inline]
fn apply_inside(schema: &mut Schema) {
    for (step, inner) in schema.children_mut() {
        apply_inside(inner);
        let Some(markers) = take_markers(inner) else {
            continue;
        };
        // The doc comment of an enum variant describes the one property that holds its value.
        if let Step::Branch("oneOf", _) = step
            && let [(Step::Property(_), value)] = inner.children_mut().as_mut_slice()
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
    keys: Vec<String>,
    map_type: Option<String>,
    misuse: Option<String>,
}

/// Cuts the marker lines out of the description, if it has any.
#[inline]
fn take_markers(schema: &mut Schema) -> Option<Markers> {
    let description = &schema.description;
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
    schema.description = prose.trim().into();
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
                let key = String::from(value);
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
    fn apply(mut self, schema: &mut Schema) {
        if let Some(some) = inside_option(schema) {
            return self.apply(some);
        }
        let earlier = schema.constraints.verbatim(LIST_TYPE).as_str();
        if earlier.is_some_and(|earlier| earlier.starts_with(MISUSE)) {
            return;
        }
        if let (Some("set"), Some(items)) = (self.list_type.as_deref(), &mut schema.items) {
            if matches!(type_inside_option(items), Some(Type::Object | Type::Array)) {
                let cause = "a set holds scalars only, not objects or lists";
                let hint = "use `+listType=map` with `+listMapKey=<field>`, or `+listType=atomic`";
                self.misuse = Some(misuse(cause, hint));
            }
            // A time is nullable wherever it stands, but an item of a set may not be.
            items.nullable &= items.constraints.format != "date-time";
        }
        if let Some(list_type) = self.misuse.or(self.list_type) {
            if list_type != "map" {
                schema.list_keys.clear();
            }
            schema.set(LIST_TYPE.into(), list_type.into());
        }
        if let Some(map_type) = self.map_type {
            schema.set(MAP_TYPE.into(), map_type.into());
        }
        if !self.keys.is_empty() {
            if let Some(items) = &mut schema.items {
                forbid_null_keys(items, &self.keys);
            }
            schema.list_keys = self.keys;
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
fn forbid_null_keys(items: &mut Schema, keys: &[String]) {
    for (name, key) in &mut items.properties {
        if !keys.contains(name)
            || (key.constraints.default.is_none() && !items.required.contains(name))
        {
            continue;
        }
        if let Some(Value::Object(some)) = inside_option(key).map(|it| core::mem::take(it).into()) {
            key.constraints.any_of.clear();
            for (keyword, value) in some {
                key.set(keyword, value);
            }
        }
        key.nullable = false;
        key.constraints.enum_.retain(|value| !value.is_null());
        if let Some(type_) = type_inside_option(key) {
            key.set("type".into(), type_.name().into());
        }
    }
}

/// The `T` of an `Option<T>` that schemars wrote as `anyOf: [T, null]`.
#[inline]
fn inside_option(schema: &mut Schema) -> Option<&mut Schema> {
    match schema.constraints.any_of.as_mut_slice() {
        [some, none] if none.constraints.verbatim("type") == "null" => Some(some),
        _ => None,
    }
}

/// Before kube's rewriting, the type of an `Option` is a list: `["object", "null"]`.
#[inline]
fn type_inside_option(schema: &Schema) -> Option<Type> {
    match schema
        .constraints
        .verbatim("type")
        .as_array()
        .map(Vec::as_slice)
    {
        Some([some, none]) if none == "null" => Type::of(some),
        _ => schema.type_,
    }
}
