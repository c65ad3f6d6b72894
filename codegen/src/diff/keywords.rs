//! Compares what only a server acts on: enum values, defaults, bounds, patterns and rules.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::Impact::{Source, Stored};
use super::change::{Site, added, removed};
use super::shapes::PRESERVE;
use super::{Aspect, Comparison};
use crate::model::{Body, Keywords, Origin};

impl Comparison<'_> {
    /// `bodies` are those of the types that the keywords stand on, where they stand on one.
    pub(super) fn keywords(
        &mut self,
        site: &Site,
        old: &Keywords,
        new: &Keywords,
        bodies: [Option<&Body>; 2],
    ) {
        // Whether Kubernetes' spec has any depends on where it was captured.
        if [&self.old, &self.new]
            .iter()
            .any(|side| side.model.origin == Origin::Kubernetes)
        {
            return;
        }
        let [old_body, new_body] = bodies;
        for keyword in old
            .keys()
            .chain(new.keys())
            .map(String::as_str)
            .collect::<BTreeSet<_>>()
        {
            let (was, is) = (
                meaning(keyword, old, old_body),
                meaning(keyword, new, new_body),
            );
            match keyword {
                "enum" if was.is_array() && is.is_array() => {
                    self.enum_values(site, &was, &is, matches!(old_body, Some(Body::Enum(_))));
                }
                "x-kubernetes-validations" => self.rules(site, &was, &is),
                // What a CRD's root says of `metadata`.
                "properties" => {
                    for name in ["generateName", "name"] {
                        let [was, is] = [&was, &is].map(|said| {
                            let schema = said["metadata"]["properties"][name].as_object().cloned();
                            Keywords::from_iter(schema.unwrap_or_default())
                        });
                        self.keywords(
                            &site.then(&format!(".metadata.{name}")),
                            &was,
                            &is,
                            [None, None],
                        );
                    }
                }
                _ => {
                    let values = [&was, &is].map(|value| (!value.is_null()).then(|| text(value)));
                    let impacts = [(Stored, is_stricter(keyword, &was, &is))];
                    self.note(site, Aspect::Keyword(keyword.to_owned()), values, &impacts);
                }
            }
        }
    }

    fn enum_values(&mut self, site: &Site, old: &Value, new: &Value, is_rust_enum: bool) {
        let [old, new] = [old, new].map(|values| items(values).map(text).collect::<IndexSet<_>>());
        for value in old.difference(&new) {
            let impacts = [(Source, is_rust_enum && value != "null"), (Stored, true)];
            self.note(site, Aspect::EnumValue, removed(value), &impacts);
        }
        for value in new.difference(&old) {
            self.note(site, Aspect::EnumValue, added(value), &[]);
        }
    }

    /// A rule is its expression. Rewording its message changes nothing for objects.
    fn rules(&mut self, site: &Site, old: &Value, new: &Value) {
        let [old, new] = [old, new].map(|rules| {
            let keyed = items(rules).map(|entry| {
                let rule = entry["rule"].as_str().unwrap_or_default().trim();
                let on_create = if entry["optionalOldSelf"] == true {
                    " (also on create)"
                } else {
                    ""
                };
                (format!("{rule}{on_create}"), entry)
            });
            keyed.collect::<IndexMap<_, _>>()
        });
        for (rule, was) in &old {
            match new.get(rule) {
                Some(is) => self.note(site, Aspect::Rule, [Some(text(was)), Some(text(is))], &[]),
                None => self.note(site, Aspect::Rule, removed(rule), &[]),
            }
        }
        for rule in new.keys().filter(|rule| !old.contains_key(*rule)) {
            self.note(site, Aspect::Rule, added(rule), &[(Stored, true)]);
        }
    }
}

/// The value of a keyword, or null if it says nothing that the rest of the model does not.
fn meaning(keyword: &str, keywords: &Keywords, body: Option<&Body>) -> Value {
    let value = keywords.get(keyword).cloned().unwrap_or_default();
    let structure = match body {
        Some(Body::Struct(structure)) => Some(structure),
        _ => None,
    };
    let is_idle = match keyword {
        "default" => false,
        "description" | "example" | "externalDocs" | "title" | "type" => true,
        "format" => ["byte", "date-time", "double", "float", "int32", "int64"]
            .iter()
            .any(|it| value == *it),
        "anyOf" if value == json!([{"type": "integer"}, {"type": "string"}]) => true,
        "additionalProperties" | PRESERVE if structure.is_some() => true,
        "required" => {
            let names = items(&value).filter_map(Value::as_str);
            let others = names.filter(|name| structure.is_none_or(|it| it.field(name).is_none()));
            let others: BTreeSet<&str> = others.collect();
            return if others.is_empty() {
                Value::Null
            } else {
                Value::from_iter(others)
            };
        }
        _ => value == false || value == "" || value.as_array().is_some_and(Vec::is_empty),
    };
    if is_idle { Value::Null } else { value }
}

/// Whether going from `old` to `new` may refuse or prune a value. Null is "not stated".
fn is_stricter(keyword: &str, old: &Value, new: &Value) -> bool {
    let (was, is) = (old.as_f64(), new.as_f64());
    match keyword {
        "default" => false,
        "additionalProperties" | "x-kubernetes-int-or-string" | PRESERVE => new.is_null(),
        _ if new.is_null() => false,
        "minimum" => was.is_none() || is > was,
        "minLength" | "minItems" | "minProperties" => is > was.or(Some(0.0)),
        "maximum" | "maxLength" | "maxItems" | "maxProperties" => was.is_none() || is < was,
        "multipleOf" => was.zip(is).is_none_or(|(was, is)| was % is != 0.0),
        "required" | "allOf" => items(new).any(|demand| !items(old).any(|known| known == demand)),
        "anyOf" => old.is_null() || items(old).any(|choice| !items(new).any(|kept| kept == choice)),
        _ => true,
    }
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// JSON, in which `1.0` and `1` are the same.
fn text(value: &Value) -> String {
    match value.as_f64() {
        Some(number) if value.is_f64() => number.to_string(),
        _ => value.to_string(),
    }
}
