//! Paths such as `.spec.labels['a.b']`, by which a CRD names a field of its own schema.

use std::sync::LazyLock;

use kubesmith_runtime::schema::Schema;

/// What `additionalProperties: true` says of a map's values.
static ANY: LazyLock<Schema> = LazyLock::new(Schema::default);

/// The schema of the field that `path` names below `schema`. A path cannot enter a list.
pub(super) fn resolve<'a>(mut schema: &'a Schema, mut path: &str) -> Option<&'a Schema> {
    loop {
        let (name, rest) = match path.strip_prefix("['") {
            Some(quoted) => quoted.split_once("']")?,
            None => {
                let bare = path.strip_prefix('.')?;
                bare.split_at(bare.find(['.', '[']).unwrap_or(bare.len()))
            }
        };
        let name = name.replace(r"\'", "'").replace(r"\\", r"\");
        schema = match schema.member(&name) {
            _ if name.is_empty() && schema.properties.is_empty() => return None,
            None if schema.properties.is_empty() => {
                schema.constraints.allows_additional?;
                &ANY
            }
            member => member?,
        };
        if rest.is_empty() {
            return Some(schema);
        }
        path = rest;
    }
}
