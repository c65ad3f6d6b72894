//! Says in a field's docs what the API server knows of it: list type, keys, default and bounds.

use kubesmith_runtime::schema::Constraints;
use proc_macro2::TokenStream;
use quote::quote;
use serde_json::json;

use crate::model::{Key, ListKind, MapType, Model, Node, Shape};

/// The field's description, and then a paragraph of those facts if it has any.
pub(super) fn docs(node: &Node, model: &Model) -> TokenStream {
    let named = node.named().and_then(|id| model.types.get(id));
    let mut facts = Vec::new();
    facts.extend(match &node.shape {
        Shape::List(_, ListKind::Atomic) => Some("List type: atomic".to_owned()),
        Shape::List(_, ListKind::Set | ListKind::SetOfAtoms) => Some("List type: set".to_owned()),
        Shape::List(_, ListKind::Map(keys)) => {
            let keys = Vec::from_iter(keys.iter().map(key)).join(" and ");
            Some(format!("List type: map, keyed by {keys}"))
        }
        _ => None,
    });
    if node.map_type.or(named.and_then(|named| named.map_type)) == Some(MapType::Atomic) {
        facts.push("Map type: atomic".to_owned());
    }
    if let Some(named) = named {
        add_constraints(&named.constraints, &mut facts);
    }
    add_constraints(&node.constraints, &mut facts);
    let mut docs = super::docs::docs(&node.description);
    if !facts.is_empty() {
        docs.extend((!docs.is_empty()).then(|| quote!(#[doc = ""])));
        docs.extend(super::docs::docs(&format!("{}.", facts.join(". "))));
    }
    docs
}

fn key(key: &Key) -> String {
    match &key.default {
        Some(default) => format!("`{}` (default `{}`)", key.name, json!(default)),
        None => format!("`{}`", key.name),
    }
}

fn add_constraints(all: &Constraints, facts: &mut Vec<String>) {
    facts.extend(all.default.iter().map(|it| format!("Default: `{it}`")));
    for (name, bound, is_exclusive) in [
        ("Minimum", &all.minimum, all.exclusive_minimum),
        ("Maximum", &all.maximum, all.exclusive_maximum),
        ("Multiple of", &all.multiple_of, false),
    ] {
        let exclusive = if is_exclusive { ", exclusive" } else { "" };
        facts.extend(bound.iter().map(|it| format!("{name}: {it}{exclusive}")));
    }
    for (name, min, max) in [
        ("Length", all.min_length, all.max_length),
        ("Items", all.min_items, all.max_items),
        ("Properties", all.min_properties, all.max_properties),
    ] {
        facts.extend(match (min, max) {
            (Some(min), Some(max)) => Some(format!("{name}: {min} to {max}")),
            (Some(min), None) => Some(format!("{name}: at least {min}")),
            (None, Some(max)) => Some(format!("{name}: at most {max}")),
            (None, None) => None,
        });
    }
    if !all.pattern.is_empty() {
        facts.push(format!("Pattern: `{}`", all.pattern));
    }
}
