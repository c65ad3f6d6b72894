//! Prints a field of a descriptor as the shortest `Row` that says all of it. Start at
//! [`Emitter::row`].

use kubesmith_runtime::descriptor::{Descriptor, Field, ListType, Shape, Storage};
use proc_macro2::TokenStream;
use quote::quote;

use super::Error;
use super::constraints::{constraint_list, literal, variant};
use super::descriptors::only_named;
use super::modules::Emitter;
use super::scope::Scope;
use super::words::ident;

impl Emitter<'_> {
    pub fn row(&self, field: &Field<'_>, scope: &mut Scope) -> Result<TokenStream, Error> {
        if !field.node.constraints.is_empty() {
            let mut bare = *field;
            let constraints = constraint_list(std::mem::take(&mut bare.node.constraints));
            let row = self.row(&bare, scope)?;
            return Ok(quote!(Row::Constrained(&#row, #constraints)));
        }
        let (name, about) = (field.name, field.node.description);
        let Some(row) = general_row(field) else {
            return self.whole_row(field, scope);
        };
        if let ("Optional", Some((row, named))) = (row, row_of_named(field)) {
            let (row, getter) = (ident(row), self.getter(named, scope)?);
            return Ok(quote!(Row::#row(#name, #getter, #about)));
        }
        Ok(match (row, field.node.shape) {
            _ if !field.patch_strategy.is_empty() => self.whole_row(field, scope)?,
            ("Required", Shape::String) => quote!(Row::RequiredText(#name, #about)),
            ("Optional", Shape::String) => quote!(Row::Text(#name, #about)),
            ("Omissible", Shape::String) => quote!(Row::OmissibleText(#name, #about)),
            ("Omissible", Shape::Named(named)) => {
                let getter = self.getter(named.get(), scope)?;
                quote!(Row::OmissibleNamed(#name, #getter, #about))
            }
            (_, shape) => {
                let (row, shape) = (ident(row), self.shape(shape, scope)?);
                quote!(Row::#row(#name, #shape, #about))
            }
        })
    }

    fn whole_row(&self, field: &Field<'_>, scope: &mut Scope) -> Result<TokenStream, Error> {
        let (name, node) = (field.name, self.node(&field.node, scope)?);
        let mut parts = quote!(name: #name, node: #node,);
        parts.extend(field.required.then(|| quote!(required: true,)));
        if field.storage != Field::BLANK.storage {
            let storage = variant("Storage", &field.storage);
            parts.extend(quote!(storage: #storage,));
        }
        parts.extend(field.confidential.then(|| quote!(confidential: true,)));
        if !field.implied.is_empty() {
            let values = field.implied.iter().map(|value| literal(*value));
            parts.extend(quote!(implied: &[#(#values),*],));
        }
        if !field.patch_strategy.is_empty() {
            let (strategy, key) = (field.patch_strategy, field.patch_merge_key);
            parts.extend(quote!(patch_strategy: #strategy, patch_merge_key: #key,));
        }
        Ok(quote!(Row::Whole(&Field { #parts ..Field::BLANK })))
    }
}

/// The row that takes any shape and suits this field, if one does.
fn general_row(field: &Field<'_>) -> Option<&'static str> {
    let node = &field.node;
    if node.map_type.is_some() || field.confidential || !field.implied.is_empty() {
        return None;
    }
    match (field.required, field.storage, node.nullable) {
        (true, Storage::Plain, false) => Some("Required"),
        (false, Storage::Optional, true) => Some("Optional"),
        (false, Storage::Optional, false) => Some("Omissible"),
        (false, Storage::Plain, true) => Some("Defaulted"),
        _ => None,
    }
}

/// The row that needs only a named type to say what an optional field holds, and that type.
fn row_of_named<'a>(field: &Field<'a>) -> Option<(&'static str, &'a Descriptor<'a>)> {
    match (field.node.shape, field.patch_strategy) {
        (Shape::Named(named), "") => Some(("Named", named.get())),
        (Shape::List(item, ListType::Atomic), "") => Some(("AtomicList", only_named(item)?)),
        (Shape::List(item, ListType::Map(keys)), "merge") => {
            let item = only_named(item)?;
            let is_usual = item.usual_keys == keys && keys.first()?.name == field.patch_merge_key;
            is_usual.then_some(("KeyedList", item))
        }
        _ => None,
    }
}
