//! Compares what only a server acts on: enum values, defaults, bounds, patterns and rules.

use std::collections::BTreeSet;
use std::mem::take;

use indexmap::{IndexMap, IndexSet};
use kubesmith_runtime::schema::{Constraints, Rule, Schema};
use serde_json::{Number, Value, json};

use super::Impact::{Source, Stored};
use super::change::{Site, added, removed};
use super::{Aspect, Comparison};
use crate::model::{Body, Origin};

/// The formats that the Rust type already stands for.
const TYPED_FORMATS: [&str; 6] = ["byte", "date-time", "double", "float", "int32", "int64"];

impl Comparison<'_> {
    /// `bodies` are those of the types that the constraints stand on, where they stand on one.
    pub(super) fn constraints(
        &mut self,
        site: &Site,
        old: &Constraints,
        new: &Constraints,
        [old_body, new_body]: [Option<&Body>; 2],
    ) {
        // Whether Kubernetes' spec has any depends on where it was captured.
        if [self.old.model.origin, self.new.model.origin].contains(&Origin::Kubernetes) {
            return;
        }
        let (mut old, mut new) = (significant(old, old_body), significant(new, new_body));
        let rules = [&mut old, &mut new].map(|side| take(&mut side.rules));
        let [old_root, new_root] = [&mut old, &mut new].map(take_root_metadata);
        let (was, is) = (old.clone().into_json(), new.clone().into_json());
        for keyword in BTreeSet::from_iter(was.keys().chain(is.keys())) {
            if keyword == "enum" && !old.enum_.is_empty() && !new.enum_.is_empty() {
                let is_rust_enum = matches!(old_body, Some(Body::Enum(_)));
                self.enum_values(site, [&old.enum_, &new.enum_], is_rust_enum);
                continue;
            }
            let values = [&was, &is].map(|side| side.get(keyword).map(text));
            let is_stated = is.contains_key(keyword);
            // An object that left the field to its default is now refused.
            let must_be_given = keyword == "default" && site.is_required && !is_stated;
            let refuses = must_be_given || is_stricter(keyword, &old, &new, is_stated);
            let impacts = [(Stored, refuses)];
            self.note(site, Aspect::Keyword(keyword.clone()), values, &impacts);
        }
        for name in ["generateName", "name"] {
            if let [None, None] = [&old_root, &new_root].map(|it| it.properties.get(name)) {
                continue;
            }
            let [old, new] = [&old_root, &new_root].map(|metadata| {
                let field = metadata.properties.get(name).cloned();
                field.unwrap_or_default().constraints
            });
            let site = site.then(&format!(".metadata.{name}"));
            self.constraints(&site, &old, &new, [None, None]);
        }
        self.rules(site, &rules);
    }

    fn enum_values(&mut self, site: &Site, values: [&[Value]; 2], is_rust_enum: bool) {
        let [old, new] = values.map(|side| side.iter().map(text).collect::<IndexSet<_>>());
        for value in old.difference(&new) {
            let impacts = [(Source, is_rust_enum), (Stored, true)];
            self.note(site, Aspect::EnumValue, removed(value), &impacts);
        }
        for value in new.difference(&old) {
            self.note(site, Aspect::EnumValue, added(value), &[]);
        }
    }

    /// A rule is its expression. Rewording its message changes nothing for objects.
    fn rules(&mut self, site: &Site, rules: &[Vec<Rule>; 2]) {
        let identity = |rule: &Rule| match rule.optional_old_self {
            Some(true) => format!("{} (also on create)", rule.rule.trim()),
            _ => rule.rule.trim().to_owned(),
        };
        let [old, new] = rules.each_ref().map(|side| {
            IndexMap::<_, _>::from_iter(side.iter().map(|rule| (identity(rule), rule)))
        });
        for (rule, was) in &old {
            let values = match new.get(rule) {
                Some(is) => [was, is].map(|it| Some(text(&(*it).clone().into()))),
                None => removed(rule),
            };
            self.note(site, Aspect::Rule, values, &[]);
        }
        for rule in new.keys().filter(|rule| !old.contains_key(*rule)) {
            self.note(site, Aspect::Rule, added(rule), &[(Stored, true)]);
        }
    }
}

/// The constraints without those that mean nothing, or that the rest of the model says too.
fn significant(constraints: &Constraints, body: Option<&Body>) -> Constraints {
    let mut kept = constraints.clone();
    if TYPED_FORMATS.contains(&kept.format.as_str()) {
        kept.format.clear();
    }
    let int_or_string = [json!({"type": "integer"}), json!({"type": "string"})];
    if kept.any_of == int_or_string.map(Schema::from) {
        kept.any_of.clear();
    }
    // `finish` lists the values of a nullable enum under `allOf`, with the longest one's length.
    if let [only] = &kept.all_of[..]
        && kept.enum_.is_empty()
        && Value::from(only.clone()) == json!({"enum": only.constraints.enum_})
    {
        kept.enum_ = kept.all_of.remove(0).constraints.enum_;
    }
    let texts = kept.enum_.iter().filter_map(Value::as_str);
    if let Some(longest) = texts.map(|text| text.chars().count() as i64).max() {
        kept.max_length = kept.max_length.filter(|length| *length < longest);
    }
    // The server refuses null against `enum`, whether that lists it or not.
    kept.enum_.retain(|value| !value.is_null());
    kept.allows_additional = kept.allows_additional.filter(|allows| *allows);
    let mut required: BTreeSet<&str> = required(constraints).collect();
    if let Some(Body::Struct(structure)) = body {
        (kept.allows_additional, kept.preserve_unknown_fields) = (None, false);
        required.retain(|name| structure.field(name).is_none());
    }
    kept.set("required".to_owned(), Value::from_iter(required));
    kept.verbatim.retain(|keyword, value| {
        let is_prose = ["description", "example", "externalDocs", "title"].contains(&&**keyword);
        let is_empty = [json!(null), json!(false), json!(""), json!([])].contains(value);
        !is_prose && !is_empty && keyword != "type"
    });
    kept
}

/// What a CRD's root says of `metadata`, which the model keeps verbatim.
fn take_root_metadata(constraints: &mut Constraints) -> Schema {
    let properties = constraints.verbatim.remove("properties");
    Schema::from(properties.unwrap_or_default()["metadata"].clone())
}

/// The names that `required` lists, where the model's fields cannot say it.
fn required(constraints: &Constraints) -> impl Iterator<Item = &str> {
    let names = constraints.verbatim("required").as_array();
    names.into_iter().flatten().filter_map(Value::as_str)
}

/// Whether the change of this keyword may refuse or prune a value that was fine.
fn is_stricter(keyword: &str, old: &Constraints, new: &Constraints, is_stated: bool) -> bool {
    let float = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_f64);
    let rises = |old: Option<i64>, new: Option<i64>| new > old.or(Some(0));
    let falls = |old: Option<i64>, new: Option<i64>| old.is_none() || new < old;
    let has_more = |these: &[Schema], those: &[Schema]| these.iter().any(|it| !those.contains(it));
    match keyword {
        "default" => false,
        "additionalProperties"
        | "x-kubernetes-int-or-string"
        | "x-kubernetes-preserve-unknown-fields" => !is_stated,
        _ if !is_stated => false,
        "minimum" => float(&new.minimum) > float(&old.minimum),
        "maximum" => old.maximum.is_none() || float(&new.maximum) < float(&old.maximum),
        "multipleOf" => (float(&old.multiple_of).zip(float(&new.multiple_of)))
            .is_none_or(|(was, is)| was % is != 0.0),
        "minLength" => rises(old.min_length, new.min_length),
        "maxLength" => falls(old.max_length, new.max_length),
        "minItems" => rises(old.min_items, new.min_items),
        "maxItems" => falls(old.max_items, new.max_items),
        "minProperties" => rises(old.min_properties, new.min_properties),
        "maxProperties" => falls(old.max_properties, new.max_properties),
        "required" => required(new).any(|name| required(old).all(|known| known != name)),
        "allOf" => has_more(&new.all_of, &old.all_of),
        "anyOf" => old.any_of.is_empty() || has_more(&old.any_of, &new.any_of),
        _ => true,
    }
}

/// JSON, in which `1.0` and `1` are the same, and the order of members does not count.
fn text(value: &Value) -> String {
    match value.as_f64() {
        Some(number) if value.is_f64() => number.to_string(),
        _ => {
            let mut sorted = value.clone();
            sorted.sort_all_objects();
            sorted.to_string()
        }
    }
}
