//! Flattens `allOf`: the keywords of its parts are merged into the schema. Start at [`compose`].

use std::collections::{BTreeMap, BTreeSet};

use super::{DANGLING_HINT, JsonType, MAX_REFERENCE_CHAIN, Schema, Spec};
use kubesmith_validate::Problem;

/// How many schemas may be copied from parts, in all. Each use of a part copies it, so a few lines
/// could otherwise ask for billions.
const MAX_COPIES: usize = 1_000_000;

/// # Errors
/// Past [`MAX_COPIES`].
pub(super) fn compose(spec: &mut Spec, problems: &mut Vec<Problem>) -> Result<(), Problem> {
    let mut composer = Composer {
        pending: std::mem::take(&mut spec.definitions),
        done: BTreeMap::new(),
        open: Vec::new(),
        copies: 0,
        error: None,
        problems,
    };
    while let Some(name) = composer.pending.keys().next().cloned() {
        composer.definition(&name);
    }
    spec.definitions = composer.done;
    composer.error.map_or(Ok(()), Err)
}

struct Composer<'a> {
    pending: BTreeMap<String, Schema>,
    done: BTreeMap<String, Schema>,
    /// The definitions being composed, outermost first.
    open: Vec<String>,
    copies: usize,
    error: Option<Problem>,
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
        let mut shaping = parts.iter_mut().filter(|part| part.has_members());
        if let (Some(only), None) = (shaping.next(), shaping.next())
            && schema.properties.is_empty()
            && !is_definition
        {
            schema.reference = only.reference.take();
        }
        for child in schema.children_mut() {
            self.schema(child, false);
        }
        for mut part in parts.into_iter().rev() {
            self.schema(&mut part, false);
            match self.resolved(part) {
                Some(mut part) => {
                    // A base may be the union of its subtypes, which do not inherit that list.
                    let is_self = |it: &Schema| it.reference.as_ref() == self.open.last();
                    if is_definition && part.variants.iter().any(is_self) {
                        part.variants.clear();
                    }
                    absorb(schema, part);
                }
                None => schema.keep_any_member(),
            }
        }
        if schema.int_or_string {
            schema.variants.clear();
        }
        if !schema.properties.is_empty() && !schema.variants.is_empty() {
            self.absorb_variants(schema);
        }
        // These mean nothing for another type, and later stages follow whichever is there.
        if !schema.is(JsonType::Array) {
            schema.items = None;
        }
        if !schema.is(JsonType::Object) {
            schema.values = None;
        }
    }

    /// Properties beside `oneOf` make one struct, in which those of the variants are optional.
    fn absorb_variants(&mut self, schema: &mut Schema) {
        let own: BTreeSet<String> = schema.properties.keys().cloned().collect();
        for variant in std::mem::take(&mut schema.variants) {
            // Subtypes are composed of their base, so it cannot copy their properties. It keeps
            // them as unknown members.
            let is_subtype = variant.reference.is_some() && schema.discriminator.is_some();
            let written = if is_subtype {
                None
            } else {
                self.resolved(variant)
            };
            let is_closed = |variant: &Schema| {
                !variant.keeps_any_member()
                    && variant.values.is_none()
                    && variant.variants.is_empty()
            };
            if !written.as_ref().is_some_and(is_closed) {
                schema.keep_any_member();
            }
            for (name, property) in written.into_iter().flat_map(|variant| variant.properties) {
                match schema.properties.get_mut(&name) {
                    None => drop(schema.properties.insert(name, property)),
                    Some(kept) if !own.contains(&name) => widen(kept, &property),
                    // What the schema itself says holds for every variant.
                    Some(kept) if adds_members(&property, kept) => kept.admit_anything(),
                    Some(_) => {}
                }
            }
        }
    }

    /// The part itself, or a copy of the definition that it refers to.
    fn resolved(&mut self, mut part: Schema) -> Option<Schema> {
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
                    let hint = "refer to big types from properties instead";
                    self.error = Some(Problem::new(&at, cause, hint));
                    return None;
                }
                None if self.open.contains(&name) => (
                    format!("`{name}` is composed of itself"),
                    "give the inner schema a definition of its own",
                ),
                None => (format!("`{name}` is not defined"), DANGLING_HINT),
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
    if schema.variants.is_empty() && !part.variants.is_empty() {
        schema.variants = part.variants;
        schema.discriminator = schema.discriminator.take().or(part.discriminator);
    }
    schema.required.extend(part.required);
    schema.is_one_way |= part.is_one_way;
    let is_open = part.constraints.allows_additional == Some(true);
    let own = std::mem::replace(&mut schema.constraints, part.constraints);
    schema.constraints.extend(own);
    if is_open {
        schema.keep_any_member();
    }
    for (name, property) in part.properties {
        match schema.properties.get_mut(&name) {
            Some(own) if own.reference.is_some() => {}
            Some(own) if own.json_type.is_none() && property.reference.is_some() => *own = property,
            Some(own) if property.reference.is_some() => own.keep_any_member(),
            Some(own) => absorb(own, property),
            None => drop(schema.properties.insert(name, property)),
        }
    }
    if !schema.properties.is_empty() {
        schema.json_type = Some(JsonType::Object);
    }
}

/// Whether values of `narrower` can have members, at any depth, that `schema` does not list.
fn adds_members(narrower: &Schema, schema: &Schema) -> bool {
    let adds = |inner: &Schema, known: Option<&Schema>| {
        known.is_none_or(|known| adds_members(inner, known))
    };
    let mut properties = narrower.properties.iter();
    (narrower.reference.is_some() && narrower.reference != schema.reference)
        || narrower
            .variants
            .iter()
            .any(|variant| adds_members(variant, schema))
        || properties.any(|(name, inner)| adds(inner, schema.properties.get(name)))
        || (narrower.items.as_deref()).is_some_and(|inner| adds(inner, schema.items.as_deref()))
        || (narrower.values.as_deref()).is_some_and(|inner| adds(inner, schema.values.as_deref()))
}

/// Makes `schema` accept the values of `other` too.
fn widen(schema: &mut Schema, other: &Schema) {
    let is_simple =
        |it: &Schema| it.properties.is_empty() && it.variants.is_empty() && it.values.is_none();
    let is_alike = (schema.json_type, &schema.reference, schema.int_or_string)
        == (other.json_type, &other.reference, other.int_or_string);
    if !(is_alike && is_simple(schema) && is_simple(other)) {
        return schema.admit_anything();
    }
    schema.nullable |= other.nullable;
    schema.is_one_way |= other.is_one_way;
    if schema.constraints != other.constraints {
        schema.constraints = Default::default();
    }
    if let (Some(items), Some(others)) = (&mut schema.items, &other.items) {
        widen(items, others);
    }
}
