//! Finds the type that a person means.

use crate::diagnostic::Diagnostics;
use crate::emit;
use crate::model::{Body, Model, TypeId};

/// How many near names a message lists.
const SHOWN: usize = 8;

/// The type with this definition name, or the only one whose Rust path or definition name ends so:
/// `PodSpec`, `apps::v1::Deployment` and `core.v1.Event` all work.
///
/// # Errors
/// If none or several fit. The message lists the near ones.
pub fn find(model: &Model, name: &str) -> Result<TypeId, Diagnostics> {
    let id = TypeId::from(name);
    if model.types.contains_key(&id) {
        return Ok(id);
    }
    let paths = emit::paths(model);
    let wanted = name
        .trim_start_matches("::")
        .trim_start_matches("k8s_openapi::");
    let (as_path, as_name) = (format!("::{wanted}"), format!(".{wanted}"));
    let fits = |id: &&TypeId| {
        let path = paths.get(*id).map(|path| format!("::{path}"));
        id.0.ends_with(&as_name)
            || path.is_some_and(|path| {
                path.ends_with(&as_path)
                    || as_path.ends_with(&path) && wanted.starts_with("openapi::")
            })
    };
    let mut found: Vec<&TypeId> = model.types.keys().filter(fits).collect();
    // Old specs have every type under a second name too.
    let is_alias = |id: &&TypeId| matches!(model.types[*id].body, Body::Alias(_));
    if !found.iter().all(is_alias) {
        found.retain(|id| !is_alias(id));
    }
    match found.as_slice() {
        [only] => Ok((*only).clone()),
        [] => Err(Diagnostics::error(
            format!("there is no type `{name}`"),
            listed("the nearest are", nearest(model, wanted)),
        )),
        _ => Err(Diagnostics::error(
            format!("`{name}` is ambiguous"),
            listed("name one of", found),
        )),
    }
}

fn nearest<'a>(model: &'a Model, wanted: &str) -> Vec<&'a TypeId> {
    let stem = wanted
        .rsplit([':', '.'])
        .next()
        .unwrap_or(wanted)
        .to_lowercase();
    let mut ids: Vec<&TypeId> = model.types.keys().collect();
    ids.sort_by_cached_key(|id| {
        let own = id.0.rsplit('.').next().unwrap_or_default().to_lowercase();
        strsim::damerau_levenshtein(&own, &stem)
    });
    ids.truncate(SHOWN / 2);
    ids
}

fn listed(lead: &str, ids: Vec<&TypeId>) -> String {
    ids.iter()
        .take(SHOWN)
        .fold(format!("{lead}:"), |text, id| format!("{text}\n{id}"))
}
