//! Corrects a spec where upstream is wrong or silent. Start at `apply`; the rows are in [`TABLE`].
//!
//! A row applies wherever it matches and changes something, whatever the document's version. Its
//! `minors` only say where it must: a row that no longer matches a pinned spec fails a test.

mod fix;
mod implied;
mod lists;
mod table;

use std::ops::RangeInclusive;

use self::fix::Fix;
pub(crate) use self::implied::implied_values;
pub use self::table::TABLE;
use crate::model::{AppliedQuirk, Effect, TypeId};
use crate::spec::Spec;

/// One thing that upstream gets wrong or leaves out.
#[derive(Debug)]
pub struct Quirk {
    pub name: &'static str,
    /// The minor releases whose `swagger.json` needs it, if any does.
    pub minors: Option<RangeInclusive<u32>>,
    pub why: &'static str,
    /// Each is `definition` or `definition#field`, without `io.k8s.`. A `*` stands for one part of
    /// a name. With none, the row looks everywhere.
    targets: &'static [&'static str],
    fix: Fix,
}

impl Quirk {
    fn effect(&self) -> Effect {
        match self.fix {
            Fix::Placeholder => Effect::PlaceholderField,
            Fix::ListTypeFromPatchStrategy => Effect::InferredListType,
            Fix::Atomic | Fix::AtomicIfSetOfObjects | Fix::AtomicIfKeysUnfit => {
                Effect::AtomicFallback
            }
            _ => Effect::Other,
        }
    }
}

/// Applies every row, in order, and says which changed what.
pub(crate) fn apply(spec: &mut Spec) -> Vec<AppliedQuirk> {
    let mut applied = Vec::new();
    for quirk in TABLE {
        for (definition, field) in places(quirk, spec) {
            if quirk.fix.change(spec, &definition, field.as_deref()) {
                applied.push(AppliedQuirk {
                    name: quirk.name,
                    why: quirk.why,
                    effect: quirk.effect(),
                    definition: TypeId(definition),
                    field,
                });
            }
        }
    }
    applied
}

fn places(quirk: &Quirk, spec: &Spec) -> Vec<(String, Option<String>)> {
    let mut places = Vec::new();
    for (name, schema) in &spec.definitions {
        if quirk.targets.is_empty() {
            places.push((name.clone(), None));
            let fields = schema
                .properties
                .iter()
                .filter(|(_, field)| quirk.fix.may_change(field));
            places.extend(fields.map(|(field, _)| (name.clone(), Some(field.clone()))));
        }
        let Some(short) = name.strip_prefix("io.k8s.") else {
            continue;
        };
        for target in quirk.targets {
            let (pattern, field) = match target.split_once('#') {
                Some((pattern, field)) => (pattern, Some(field)),
                None => (*target, None),
            };
            let matches = match pattern.split_once('*') {
                Some((start, end)) => short.starts_with(start) && short.ends_with(end),
                None => short == pattern,
            };
            if matches {
                places.push((name.clone(), field.map(str::to_owned)));
            }
        }
    }
    places
}

/// A short Markdown report of which rows applied where.
pub fn report(title: &str, applied: &[AppliedQuirk]) -> String {
    const SHOWN: usize = 10;
    let mut report = format!("# {title}\n\n| Quirk | Why | Where |\n|---|---|---|\n");
    for group in applied.chunk_by(|left, right| left.name == right.name) {
        let Some(quirk) = group.first() else {
            continue;
        };
        // Every list that loses its merging is named.
        let shown = if quirk.effect == Effect::AtomicFallback {
            group.len()
        } else {
            SHOWN
        };
        let cell = |applied: &AppliedQuirk| {
            let place = applied.to_string().escape_debug().to_string();
            let place = place.replace(['`', '|'], "_");
            format!("`{}`", place.trim_start_matches("io.k8s."))
        };
        let mut places: Vec<String> = group.iter().take(shown).map(cell).collect();
        if group.len() > shown {
            places.push(format!("and {} more", group.len() - shown));
        }
        let places = places.join(", ");
        report += &format!("| {} | {} | {places} |\n", quirk.name, quirk.why);
    }
    report
}
