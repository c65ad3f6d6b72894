//! Paths such as `.spec.labels['a.b']`, by which a CRD names a field of its own schema.

use std::sync::LazyLock;

use kubesmith_runtime::schema::Schema;

/// What `additionalProperties: true` says of a map's values.
static ANY: LazyLock<Schema> = LazyLock::new(Schema::default);

/// The schema of the field that `path` names below `schema`. A path cannot enter a list.
pub(super) fn resolve<'a>(schema: &'a Schema, path: &str) -> Option<&'a Schema> {
    let steps = steps(path).filter(|steps| !steps.is_empty())?;
    steps
        .iter()
        .try_fold(schema, |schema, name| match schema.member(name) {
            _ if name.is_empty() && schema.properties.is_empty() => None,
            None if schema.properties.is_empty() => {
                schema.constraints.allows_additional.map(|_| &*ANY)
            }
            member => member,
        })
}

/// The names in a path, or `None` if it is malformed.
pub(crate) fn steps(mut path: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    while !path.is_empty() {
        let (name, rest) = match path.strip_prefix("['") {
            Some(quoted) => quoted.split_once("']")?,
            None => {
                let bare = path.strip_prefix('.')?;
                bare.split_at(bare.find(['.', '[']).unwrap_or(bare.len()))
            }
        };
        names.push(name.replace(r"\'", "'").replace(r"\\", r"\"));
        path = rest;
    }
    Some(names)
}
