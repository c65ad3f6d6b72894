//! Writes out `allOf`: a schema takes over what its parts say. Start at [`compose`].

use std::collections::BTreeMap;

use super::{JsonType, MAX_REFERENCE_CHAIN, Schema, Spec};
use crate::problem::Problem;

/// How many schemas may be copied from parts, in all. Each use of a part copies it, so a few lines
/// could otherwise ask for billions.
const MAX_COPIES: usize = 1_000_000;

pub(super) fn compose(spec: &mut Spec, problems: &mut Vec<Problem>) {
    let mut composer = Composer {
        pending: std::mem::take(&mut spec.definitions),
        done: BTreeMap::new(),
        open: Vec::new(),
        copies: 0,
        problems,
    };
    while let Some(name) = composer.pending.keys().next().cloned() {
        composer.definition(&name);
    }
    spec.definitions = composer.done;
}

struct Composer<'a> {
    pending: BTreeMap<String, Schema>,
    done: BTreeMap<String, Schema>,
    /// The definitions being composed, outermost first.
    open: Vec<String>,
    copies: usize,
    problems: &'a mut Vec<Problem>,
}

impl Composer<'_> {
    fn definition(&mut self, name: &str) {
        if let Some(mut schema) = self.pending.remove(name) {
            self.open.push(name.to_owned());
            self.schema(&mut schema, true);
            self.open.pop();
            self.done.insert(name.to_owned(), schema);
        }
    }

    fn schema(&mut self, schema: &mut Schema, is_definition: bool) {
        let mut parts = std::mem::take(&mut schema.all_of);
        // A reference beside parts that only describe it stays a reference, and may be recursive.
        let shapes = |part: &Schema| part.reference.is_some() || !part.properties.is_empty();
        let mut shaping = parts.iter_mut().filter(|part| shapes(part));
        if let (Some(only), None) = (shaping.next(), shaping.next())
            && schema.properties.is_empty()
            && !is_definition
        {
            schema.reference = only.reference.take();
        }
        for (_, child) in schema.children_mut() {
            self.schema(child, false);
        }
        for mut part in parts.into_iter().rev() {
            self.schema(&mut part, false);
            if let Some(part) = self.written_out(part) {
                absorb(schema, part);
            }
        }
        if !schema.properties.is_empty() && !schema.variants.is_empty() {
            self.absorb_variants(schema);
        }
    }

    /// Properties beside `oneOf` make one struct, in which those of the variants are optional.
    fn absorb_variants(&mut self, schema: &mut Schema) {
        for variant in std::mem::take(&mut schema.variants) {
            // A base that lists its own heirs cannot wait for them, and keeps their members.
            let is_heir = variant.reference.is_some() && schema.discriminator.is_some();
            let written = if is_heir {
                None
            } else {
                self.written_out(variant)
            };
            let mut is_whole = written.is_some();
            for (name, property) in written.into_iter().flat_map(|variant| variant.properties) {
                let kept = schema
                    .properties
                    .entry(name)
                    .or_insert_with(|| property.clone());
                if (kept.json_type, &kept.reference) != (property.json_type, &property.reference) {
                    *kept = Schema {
                        at: property.at,
                        ..Schema::default()
                    };
                } else if kept.keywords != property.keywords {
                    kept.keywords.clear();
                } else {
                    is_whole &= kept.properties.keys().eq(property.properties.keys());
                }
            }
            if !is_whole {
                schema
                    .keywords
                    .insert("additionalProperties".to_owned(), true.into());
            }
        }
    }

    /// The part itself, or a copy of the definition that it refers to.
    fn written_out(&mut self, mut part: Schema) -> Option<Schema> {
        let at = part.at.clone();
        for _ in 0..MAX_REFERENCE_CHAIN {
            let Some(name) = part.reference.take() else {
                return Some(part);
            };
            if self.open.len() > MAX_REFERENCE_CHAIN {
                break;
            }
            self.definition(&name);
            let (cause, hint) = match self.done.get(&name) {
                Some(_) if self.copies > MAX_COPIES => return None,
                Some(target) => {
                    part = target.clone();
                    part.visit_mut(&mut |_| self.copies += 1);
                    if self.copies <= MAX_COPIES {
                        continue;
                    }
                    let cause = format!("`allOf` copies more than {MAX_COPIES} schemas");
                    (cause, "refer to big types from properties instead")
                }
                None if self.open.contains(&name) => (
                    format!("`{name}` is composed of itself"),
                    "give the inner schema a definition of its own",
                ),
                None => (
                    format!("`{name}` is not defined"),
                    "define it, or mend the `$ref`",
                ),
            };
            self.problems.push(Problem::new(&at, cause, hint));
            return None;
        }
        let cause = format!("more than {MAX_REFERENCE_CHAIN} references lead from one to the next");
        self.problems
            .push(Problem::new(&at, cause, "shorten the chain"));
        None
    }
}

/// What `schema` says itself wins, so parts are absorbed last to first.
fn absorb(schema: &mut Schema, part: Schema) {
    schema.json_type = schema.json_type.or(part.json_type);
    schema.nullable |= part.nullable;
    schema.int_or_string |= part.int_or_string;
    schema.map_type = schema.map_type.or(part.map_type);
    schema.items = schema.items.take().or(part.items);
    schema.values = schema.values.take().or(part.values);
    if schema.description.is_empty() {
        schema.description = part.description;
    }
    if schema.list_type.is_none() {
        (schema.list_type, schema.list_keys) = (part.list_type, part.list_keys);
    }
    if schema.variants.is_empty() {
        schema.variants = part.variants;
    }
    for name in part.required {
        if !schema.requires(&name) {
            schema.required.push(name);
        }
    }
    for (keyword, value) in part.keywords {
        schema.keywords.entry(keyword).or_insert(value);
    }
    for (name, property) in part.properties {
        match schema.properties.get_mut(&name) {
            Some(own) if own.reference.is_some() => {}
            Some(own) if own.json_type.is_none() && property.reference.is_some() => *own = property,
            Some(own) => absorb(own, property),
            None => drop(schema.properties.insert(name, property)),
        }
    }
    if !schema.properties.is_empty() {
        schema.json_type = Some(JsonType::Object);
    }
}
