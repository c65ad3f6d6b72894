//! Compares the list and map types of a schema that a server gave back with upstream's.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::anyhow;
use serde_json::Value;

use super::{
    definitions::{Definitions, properties},
    report::Tally,
};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

/// How a list, map or struct merges.
#[derive(Clone, Debug, Eq, PartialEq)]
enum Merging {
    Map(Vec<String>),
    Set,
    Atomic,
    Granular,
}

/// What became of each place that upstream marks, in all the schemas that hold it.
#[derive(Default)]
pub(super) struct Metadata(BTreeMap<String, Fate>);

struct Fate {
    upstream: Merging,
    /// What each schema that differs has instead.
    instead: Vec<Option<Merging>>,
}

impl Metadata {
    /// Notes what `stored`, the schema of this definition, has at every depth.
    pub(super) fn observe(&mut self, definitions: &Definitions<'_>, name: &str, stored: &Value) {
        if let Some(definition) = definitions.get(name) {
            self.walk(definitions, &mut vec![name], name, definition, stored);
        }
    }

    /// The counts of map lists and sets, and of the other markers. A loss passes only if the list
    /// became atomic and is among `fallbacks`, as `definition.field`.
    pub(super) fn tally(&self, fallbacks: &BTreeSet<String>) -> (Tally, Tally) {
        let (mut keyed, mut others) = (Tally::default(), Tally::default());
        for (place, Fate { upstream, instead }) in &self.0 {
            let is_keyed = matches!(upstream, Merging::Map(_) | Merging::Set);
            let tally = if is_keyed { &mut keyed } else { &mut others };
            // A list without a marker is atomic too.
            let became_atomic = instead.iter().flatten().all(|it| *it == Merging::Atomic);
            match instead.first() {
                None => tally.count(place, Ok(())),
                Some(_) if became_atomic && fallbacks.contains(place) => tally.excuse(place),
                Some(found) => tally.count(place, Err(anyhow!("is {found:?}, not {upstream:?}"))),
            }
        }
        (keyed, others)
    }

    fn walk<'a>(
        &mut self,
        definitions: &Definitions<'a>,
        open: &mut Vec<&'a str>,
        place: &str,
        upstream: &'a Value,
        stored: &Value,
    ) {
        let target = definitions.target(upstream);
        let own = Merging::of(
            upstream,
            target.map_or(upstream, |(_, definition)| definition),
        );
        if let Some(own) = &own {
            self.note(place, own, Merging::of(stored, stored));
        }
        let depth = open.len();
        let (place, upstream) = match target {
            // A CRD cannot recur, so its schema stops here.
            Some((name, _)) if open.contains(&name) => return,
            Some((name, definition)) => {
                open.push(name);
                // The marker of a field wins over that of its type.
                if let (None, Some(inherited)) = (own, Merging::of(definition, definition)) {
                    self.note(name, &inherited, Merging::of(stored, stored));
                }
                (name, definition)
            }
            None => (place, upstream),
        };
        for (key, field) in properties(upstream) {
            let place = format!("{place}.{key}");
            self.walk(definitions, open, &place, field, &stored["properties"][key]);
        }
        for keyword in ["items", "additionalProperties"] {
            if let Some(element) = upstream.get(keyword) {
                self.walk(
                    definitions,
                    open,
                    &format!("{place}[]"),
                    element,
                    &stored[keyword],
                );
            }
        }
        open.truncate(depth);
    }

    fn note(&mut self, place: &str, upstream: &Merging, found: Option<Merging>) {
        let fresh = || Fate {
            upstream: upstream.clone(),
            instead: Vec::new(),
        };
        let fate = self.0.entry(place.to_owned()).or_insert_with(fresh);
        if found.as_ref() != Some(upstream) {
            fate.instead.push(found);
        }
    }
}

impl Merging {
    /// What the markers of `schema` say, given the schema that has its `type`.
    fn of(schema: &Value, typed: &Value) -> Option<Self> {
        if typed["type"] != "array" {
            return match schema[MAP_TYPE].as_str()? {
                "atomic" => Some(Self::Atomic),
                _ => Some(Self::Granular),
            };
        }
        let strategy = schema["x-kubernetes-patch-strategy"]
            .as_str()
            .unwrap_or_default();
        let merges = strategy.split(',').any(|strategy| strategy == "merge");
        match (
            schema[LIST_TYPE].as_str(),
            schema["x-kubernetes-patch-merge-key"].as_str(),
        ) {
            (Some("map"), _) => {
                let keys = schema[LIST_KEYS].as_array().into_iter().flatten();
                Some(Self::Map(
                    keys.filter_map(Value::as_str).map(str::to_owned).collect(),
                ))
            }
            (Some("set"), _) => Some(Self::Set),
            (Some(_), _) => Some(Self::Atomic),
            // Before 1.30 many lists have only a patch strategy, which the server then follows.
            (None, Some(key)) if merges => Some(Self::Map(vec![key.to_owned()])),
            (None, _) => merges.then_some(Self::Set),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tally(stored_ports: Value, fallbacks: &[&str]) -> Tally {
        let ports = json!({ "type": "array", LIST_TYPE: "map", LIST_KEYS: ["port", "protocol"] });
        let spec = json!({ "definitions": {
            "Outer": { "properties": { "inner": { "$ref": "#/definitions/Inner" } } },
            "Inner": { "properties": { "ports": ports } },
        } });
        let (definitions, mut metadata) = (Definitions::of(&spec).unwrap(), Metadata::default());
        metadata.observe(&definitions, "Inner", &spec["definitions"]["Inner"]);
        let stored =
            json!({ "properties": { "inner": { "properties": { "ports": stored_ports } } } });
        metadata.observe(&definitions, "Outer", &stored);
        metadata
            .tally(&fallbacks.iter().map(|it| it.to_string()).collect())
            .0
    }

    #[test]
    fn a_loss_at_any_depth_fails_unless_it_is_a_known_fallback_to_atomic() {
        let keyed = |keys: Value| json!({ "type": "array", LIST_TYPE: "map", LIST_KEYS: keys });
        let atomic = json!({ "type": "array", LIST_TYPE: "atomic" });
        assert_eq!(tally(keyed(json!(["port", "protocol"])), &[]).passed, 1);
        assert_eq!(
            tally(keyed(json!(["port"])), &["Inner.ports"])
                .failures
                .len(),
            1
        );
        assert_eq!(tally(atomic.clone(), &[]).failures.len(), 1);
        assert_eq!(tally(atomic, &["Inner.ports"]).excused, ["Inner.ports"]);
    }
}
