//! Two models come in; the changes between them go out, each with what it breaks.
//!
//! Start at [`compare`]. [`Report`] prints the result.

mod change;
mod constraints;
mod kinds;
mod lists;
mod report;
mod shapes;
mod types;

use std::collections::{BTreeSet, HashMap};

use self::change::Site;
pub use self::change::{Aspect, Change, Impact};
pub use self::report::Report;
use crate::model::{Body, Effect, Model, Origin, Representation, TypeDef, TypeId};

/// Every change from `old` to `new`, the gravest first. With `only`, those of these types alone.
///
/// Types are paired by name. The parts of a CRD have none, so they are paired by their path.
pub fn compare(old: &Model, new: &Model, only: Option<&BTreeSet<TypeId>>) -> Vec<Change> {
    let mut comparison = Comparison {
        old: Side::new(old),
        new: Side::new(new),
        changes: Vec::new(),
    };
    let mut ids: BTreeSet<&TypeId> = old.types.keys().chain(new.types.keys()).collect();
    ids.retain(|id| only.is_none_or(|only| only.contains(id)));
    comparison.group_versions(&ids);
    for id in ids {
        let site = Site::of(&id.0);
        match (comparison.old.definition(id), comparison.new.definition(id)) {
            (Some(old), Some(new)) => comparison.definitions(&site, old, new),
            (Some(old), None) => comparison.removed(&site, old),
            (None, Some(new)) => comparison.added(&site, new),
            (None, None) => {}
        }
    }
    let mut changes = comparison.changes;
    changes.sort_by_key(|change| (change.is_harmless(), change.gravest()));
    changes
}

struct Comparison<'a> {
    old: Side<'a>,
    new: Side<'a>,
    changes: Vec<Change>,
}

struct Side<'a> {
    model: &'a Model,
    /// What quirks did to each `definition.field`.
    quirks: HashMap<String, Vec<Effect>>,
}

impl<'a> Side<'a> {
    fn new(model: &'a Model) -> Self {
        let mut quirks: HashMap<String, Vec<Effect>> = HashMap::new();
        for quirk in &model.quirks {
            quirks
                .entry(quirk.to_string())
                .or_default()
                .push(quirk.effect);
        }
        Self { model, quirks }
    }

    /// The type with this id, if it is one that users know by name.
    fn definition(&self, id: &TypeId) -> Option<&'a TypeDef> {
        let found = self.model.types.get(id)?;
        let is_known = match self.model.origin {
            Origin::Crd => found.name.steps.is_empty(),
            // A list is the generic one, and comes and goes with its kind.
            Origin::Kubernetes => {
                !matches!(found.representation, Representation::ListOf(_))
                    && !matches!(found.body, Body::Alias(_))
            }
            Origin::OpenApi => true,
        };
        is_known.then_some(found)
    }

    fn has_quirk(&self, site: &Site, effect: Effect) -> bool {
        let effects = self.quirks.get(&site.path);
        effects.is_some_and(|effects| effects.contains(&effect))
    }

    /// Whether the API has this field, and not only the Rust type.
    fn serves(&self, field: &Site) -> bool {
        !self.has_quirk(field, Effect::PlaceholderField)
    }

    fn is_crd(&self) -> bool {
        self.model.origin == Origin::Crd
    }
}
