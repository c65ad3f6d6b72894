//! Paths such as `.spec.labels['a.b']`, by which a CRD names a field of its own schema.

use serde_json::Value;

/// The schema of the field that `path` names below `schema`. A path cannot enter a list.
pub(super) fn resolve<'a>(mut schema: &'a Value, mut path: &str) -> Option<&'a Value> {
    loop {
        let (name, rest) = match path.strip_prefix("['") {
            Some(quoted) => quoted.split_once("']")?,
            None => {
                let bare = path.strip_prefix('.')?;
                bare.split_at(bare.find(['.', '[']).unwrap_or(bare.len()))
            }
        };
        let name = name.replace(r"\'", "'").replace(r"\\", r"\");
        schema = match schema["properties"].as_object() {
            Some(properties) if !properties.is_empty() => properties.get(&name)?,
            _ => schema
                .get("additionalProperties")
                .filter(|_| !name.is_empty())?,
        };
        if rest.is_empty() {
            return Some(schema);
        }
        path = rest;
    }
}
