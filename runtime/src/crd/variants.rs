//! Makes the schema of a Rust enum structural. Start at [`lift`].
//!
//! schemars describes each variant in a branch of `oneOf` or `anyOf`, but a CRD's branch may only
//! constrain. So the [`union`] of the variants moves out to the enum, and each branch keeps its
//! [`remainder`]: what the variant demands beyond the union.

use alloc::{boxed::Box, collections::BTreeSet, string::String, vec, vec::Vec};
use core::mem::take;

use serde_json::Value;

use super::repair::{keep_all_values, number_type, repair};
use super::{misuse, rules::NOT_IN_JUNCTORS};
use crate::schema::{Constraints, ListType, Schema, Type, copied};

/// Whether this is schemars' schema of `()`.
#[inline]
pub(super) fn is_null(schema: &Schema) -> bool {
    schema.constraints.verbatim("type") == "null" || schema.constraints.enum_ == [Value::Null]
}

/// Whether this is a repaired `()`, or an enum without variants.
#[inline]
pub(super) fn admits_only_null(schema: &Schema) -> bool {
    schema.constraints.not.as_deref() == Some(&Schema::default())
}

/// Turns `anyOf: [T, null]` into a nullable `T`.
#[inline]
pub(super) fn unwrap_option(schema: &mut Schema) {
    while matches!(&schema.constraints.any_of[..], [_, none] if is_null(none)) {
        let mut some = take(&mut schema.constraints.any_of).swap_remove(0);
        some.nullable = true;
        absorb(schema, some);
    }
}

/// Beside a struct variant, `kube` calls an untagged enum an object, and erases the types of its
/// scalar and map variants. A branch that is left with nothing about objects may be any of those.
#[inline]
pub(super) fn admit_erased_variants(schema: &mut Schema) {
    unwrap_option(schema);
    let is_lifted_by_kube = schema.is(Type::Object) && schema.required.is_empty();
    if is_lifted_by_kube && schema.constraints.any_of.iter().any(may_be_erased) {
        (schema.type_, schema.nullable) = (None, true);
        schema.constraints.preserve_unknown_fields = true;
        schema.constraints.any_of.clear();
    }
}

#[inline]
fn may_be_erased(branch: &Schema) -> bool {
    let limits = &branch.constraints;
    #[rustfmt::skip]
    let telling = ["type", "required", "properties", "enum", "allOf", "oneOf", "not"];
    !(telling.iter().any(|keyword| branch.has(keyword))
        || limits.min_properties.or(limits.max_properties).is_some()
        || number_type(branch).is_some()
        || branch.int_or_string)
        && (limits.any_of.is_empty() || limits.any_of.iter().any(may_be_erased))
}

/// Moves all that describes a value out of the branches of `schema`.
#[inline]
pub(super) fn lift(schema: &mut Schema) {
    if schema.int_or_string {
        return;
    }
    // Each flattened enum is a member of `allOf`.
    for member in take(&mut schema.constraints.all_of) {
        let rest = if describes_a_value(&member) {
            lift_variants(schema, vec![member], false)
        } else {
            vec![member]
        };
        schema.constraints.all_of.extend(rest);
    }
    for is_exclusive in [true, false] {
        if !branches(schema, is_exclusive).iter().any(describes_a_value) {
            continue;
        }
        let variants = take(branches(schema, is_exclusive));
        let mut rest = Schema::default();
        *branches(&mut rest, is_exclusive) = lift_variants(schema, variants, is_exclusive);
        if branches(schema, is_exclusive).is_empty() {
            absorb(schema, rest);
        } else if rest != Schema::default() {
            schema.constraints.all_of.push(rest);
        }
    }
}

#[inline]
fn branches(schema: &mut Schema, is_exclusive: bool) -> &mut Vec<Schema> {
    if is_exclusive {
        &mut schema.constraints.one_of
    } else {
        &mut schema.constraints.any_of
    }
}

/// Whether a branch does more than constrain.
#[inline]
fn describes_a_value(branch: &Schema) -> bool {
    let mut keywords = NOT_IN_JUNCTORS.iter().chain(&["$ref", "const"]);
    keywords.any(|keyword| branch.has(keyword))
        || branch.additional_properties.is_some()
        || number_type(branch).is_some()
        || (branch.children().iter()).any(|(_, inner)| describes_a_value(inner))
}

/// Gives `schema` the union of the variants. Returns the branches that are left, or none if they
/// would add nothing.
#[inline]
fn lift_variants(schema: &mut Schema, mut variants: Vec<Schema>, is_tagged: bool) -> Vec<Schema> {
    let mut field_counts = Vec::new();
    for variant in &mut variants {
        let is_closed = variant.constraints.allows_additional == Some(false);
        field_counts.push(is_closed.then_some(variant.properties.len() as i64));
        // The doc comment of an externally tagged variant describes its one property.
        if is_tagged && is_closed && !copied::has_copied_description(variant) {
            let description = take(&mut variant.description);
            if let [only] = &mut Vec::from_iter(variant.properties.values_mut())[..]
                && !description.is_empty()
            {
                only.description = description;
            }
        }
        if !variant.has("type") && !variant.int_or_string && !is_null(variant) {
            variant.type_ = number_type(variant).or(schema.type_);
        }
        repair(variant);
        variant.description.clear();
        copied::note_fields(variant);
    }
    let mut all = union(&Vec::from_iter(&variants));
    if schema.is(Type::Object) && schema.required.is_empty() {
        // `kube` said `object` if any variant is one.
        schema.type_ = all.type_;
    }
    all.int_or_string &= schema.type_.is_none();
    absorb(schema, all);

    let mut rests = Vec::new();
    let mut adds_to_union = false;
    for (variant, field_count) in variants.into_iter().zip(field_counts) {
        if admits_only_null(&variant) {
            continue;
        }
        let mut rest = remainder(variant, schema);
        if schema.constraints.preserve_unknown_fields && field_count.is_some() {
            // Nothing prunes the fields that this variant cannot read.
            rest.constraints.max_properties = field_count;
        }
        if rest == Schema::default() || (is_tagged && rests.contains(&rest)) {
            return Vec::new();
        }
        let listed = take(&mut rest.constraints.enum_);
        adds_to_union |= rest != Schema::default() || schema.constraints.enum_.is_empty();
        rest.constraints.enum_ = listed;
        rests.push(rest);
    }
    rests.retain(|_| adds_to_union);
    rests.into_iter().map(hide_from_kube).collect()
}

/// `kube` moves `properties` and `enum` out of a branch, but does not look into `allOf`.
#[inline]
fn hide_from_kube(mut branch: Schema) -> Schema {
    if branch.properties.is_empty() && branch.constraints.enum_.is_empty() {
        return branch;
    }
    let mut outer = Schema::default();
    (outer.required, outer.constraints.all_of) = (take(&mut branch.required), vec![branch]);
    outer
}

/// Adds what `other` says of the same value. Where both have a keyword, `schema`'s stands.
#[inline]
fn absorb(schema: &mut Schema, mut other: Schema) {
    misuse::take_over(schema, &other);
    for (name, property) in take(&mut other.properties) {
        schema.properties.entry(name).or_insert(property);
    }
    other.required.retain(|name| !schema.requires(name));
    schema.required.append(&mut other.required);
    schema.items = schema.items.take().or(other.items.take());
    let values = other.additional_properties.take();
    schema.additional_properties = schema.additional_properties.take().or(values);
    let (limits, more) = (&mut schema.constraints, &mut other.constraints);
    limits.rules.append(&mut more.rules);
    limits.all_of.append(&mut more.all_of);
    if let Value::Object(keywords) = Value::from(other) {
        for (keyword, value) in keywords {
            if !schema.has(&keyword) {
                schema.set(keyword, value);
            }
        }
    }
}

/// A schema that admits and keeps the values of all `variants`, which are repaired.
#[inline]
fn union(variants: &[&Schema]) -> Schema {
    let mut with_values = variants.to_vec();
    with_values.retain(|variant| !admits_only_null(variant));
    let mut all = match with_values[..] {
        [] => variants.first().copied().cloned().unwrap_or_default(),
        [first, ref others @ ..] if others.iter().all(|other| *other == first) => first.clone(),
        [first, ..] => {
            let mut all = common_keywords(first, &with_values);
            unite_elements(&mut all, &with_values);
            all
        }
    };
    all.nullable = variants.iter().any(|variant| variant.nullable);
    keep_all_values(&mut all);
    all
}

/// The keywords that hold for each of the variants, of which `first` is one.
#[inline]
fn common_keywords(first: &Schema, variants: &[&Schema]) -> Schema {
    let each = |holds: &dyn Fn(&Schema) -> bool| variants.iter().all(|variant| holds(variant));
    let mut all = Schema::default();
    let mut common = first.constraints.clone().into_json();
    let mut listed = Vec::new();
    for variant in variants {
        let own = variant.constraints.clone().into_json();
        common.retain(|keyword, value| own.get(keyword) == Some(value));
        for value in &variant.constraints.enum_ {
            if !listed.contains(value) {
                listed.push(value.clone());
            }
        }
        if all.description.is_empty() && !copied::has_copied_description(variant) {
            all.description.clone_from(&variant.description);
        }
    }
    for (keyword, value) in common {
        all.set(keyword, value);
    }
    if each(&|it| it.note == first.note) {
        all.note.clone_from(&first.note);
    }
    if each(&|it| !it.constraints.enum_.is_empty()) {
        all.constraints.enum_ = listed;
    }
    if each(&|it| it.type_.is_some() && it.type_ == first.type_) {
        all.type_ = first.type_;
        all.map_type = (first.map_type).filter(|_| each(&|it| it.map_type == first.map_type));
        if each(&|it| (it.list_type, &it.list_keys) == (first.list_type, &first.list_keys)) {
            (all.list_type, all.list_keys) = (first.list_type, first.list_keys.clone());
        }
    } else if each(&|it| it.is(Type::Integer) || it.is(Type::Number)) {
        all.type_ = Some(Type::Number);
    } else {
        all.int_or_string =
            each(&|it| it.int_or_string || it.is(Type::Integer) || it.is(Type::String));
    }
    all.constraints.preserve_unknown_fields = (all.type_.is_none() && !all.int_or_string)
        || !each(&|it| !it.constraints.preserve_unknown_fields);
    for variant in variants {
        misuse::take_over(&mut all, variant);
    }
    if !each(&|it| it.constraints.rules == first.constraints.rules) {
        let cause = "a CEL rule holds for only one of the variants that share this value";
        let hint = "put the rule on the enum, or give the variant's value a field of its own, as \
                    in `Disk { disk: Disk }`";
        misuse::add(&mut all, cause, hint);
    }
    all
}

/// Gives `all` the union of the variants' fields, map values and list items.
#[inline]
fn unite_elements(all: &mut Schema, variants: &[&Schema]) {
    let mut any_value = Schema::default();
    keep_all_values(&mut any_value);
    let unknown = |it: &Schema| it.constraints.preserve_unknown_fields.then_some(&any_value);
    let (mut objects, mut values, mut items) = (Vec::new(), Vec::new(), Vec::new());
    for &variant in variants {
        let is_open = variant.type_.is_none() && !variant.int_or_string;
        if is_open || variant.is(Type::Object) {
            objects.push(variant);
            values.extend((variant.additional_properties.as_deref()).or(unknown(variant)));
        }
        if is_open || variant.is(Type::Array) {
            items.extend(variant.items.as_deref().or(unknown(variant)));
        }
    }
    let names = objects.iter().flat_map(|object| object.properties.keys());
    for name in BTreeSet::<&String>::from_iter(names) {
        let uses = objects.iter();
        let uses = Vec::from_iter(uses.filter_map(|it| it.member(name).or(unknown(it))));
        let mut property = union(&uses);
        if uses.len() < objects.len() {
            // The server would fill it in for the other variants too.
            property.constraints.default = None;
        }
        all.properties.insert(name.clone(), property);
        if objects.iter().all(|object| object.requires(name)) {
            all.required.push(name.clone());
        }
    }
    if objects.iter().any(|it| it.additional_properties.is_some()) {
        all.additional_properties = Some(Box::new(union(&values)));
    }
    if variants.iter().any(|variant| variant.items.is_some()) {
        let items = union(&items);
        if all.list_type == Some(ListType::Set) && items.type_.is_none() {
            all.list_type = None;
        }
        all.items = Some(Box::new(items));
    }
}

/// What `variant` demands beyond `outer`, in the keywords that a branch may have.
#[inline]
fn remainder(mut variant: Schema, outer: &Schema) -> Schema {
    let mut rest = Schema::default();
    let type_check = ((variant.type_, variant.int_or_string) != (outer.type_, outer.int_or_string)
        && variant.constraints.enum_.is_empty()
        && !admits_only_null(&variant))
    .then(|| check_type(&variant));
    if !variant.is(Type::String) {
        // Without a type beside it, a format refuses numbers.
        variant.constraints.format.clear();
    }
    let stated = outer.constraints.clone().into_json();
    for (keyword, value) in variant.constraints.into_json() {
        if Constraints::KEYWORDS.contains(&&*keyword)
            && !NOT_IN_JUNCTORS.contains(&&*keyword)
            && keyword != "additionalProperties"
            && stated.get(&keyword) != Some(&value)
        {
            rest.set(keyword, value);
        }
    }
    rest.constraints.all_of.extend(type_check.flatten());
    variant.required.retain(|name| !outer.requires(name));
    rest.required = variant.required;
    let inner = |variant: Schema, outer: Option<&Schema>| {
        Some(remainder(variant, outer?)).filter(|rest| *rest != Schema::default())
    };
    // The server lets no branch mention `metadata`.
    variant.properties.remove("metadata");
    for (name, property) in variant.properties {
        if let Some(property) = inner(property, outer.properties.get(&name)) {
            rest.properties.insert(name, property);
        }
    }
    if let Some(items) = variant.items {
        rest.items = inner(*items, outer.items.as_deref()).map(Box::new);
    }
    rest
}

/// Demands the type of `variant` without the keyword `type`. Bounds apply to one type only, so
/// exactly the values of that type fail bounds that cannot be met.
#[inline]
fn check_type(variant: &Schema) -> Option<Schema> {
    let (mut check, mut unmet) = (Schema::default(), Box::<Schema>::default());
    let bounds: &[(&str, &str)] = match variant.type_ {
        None if variant.int_or_string => &[("minLength", "maxLength"), ("minimum", "maximum")],
        None => return None,
        Some(Type::String) => &[("minLength", "maxLength")],
        Some(Type::Array) => &[("minItems", "maxItems")],
        Some(Type::Object) => &[("minProperties", "maxProperties")],
        Some(Type::Integer | Type::Number) => &[("minimum", "maximum")],
        Some(Type::Boolean) => {
            check.constraints.enum_ = vec![true.into(), false.into()];
            return Some(check);
        }
    };
    for &(min, max) in bounds {
        unmet.set(min.into(), 1.into());
        unmet.set(max.into(), 0.into());
    }
    if variant.is(Type::Integer) || variant.int_or_string {
        check.constraints.multiple_of = Some(1.into());
    }
    check.constraints.not = Some(unmet);
    Some(check)
}
