//! Writes each field of a descriptor as the `Row` that is quickest to compile. Start at
//! [`Emitter::rows`].

use proc_macro2::TokenStream;
use quote::quote;

use super::Error;
use super::descriptors::only_named;
use super::modules::Emitter;
use super::scope::Scope;
use super::words::ident;
use crate::model::{Body, Field, Keys, ListKind, PatchRule, Presence, Scalar, Shape, TypeId};

/// The ways to be required, held and nullable that have a row, and its name.
#[derive(Clone, Copy, Debug)]
enum Manner {
    Required,
    Optional,
    Omissible,
    Defaulted,
}

impl Emitter<'_> {
    /// One for each field of a struct or variant of a union.
    pub fn rows(&self, body: &Body, scope: &mut Scope) -> Result<Vec<TokenStream>, Error> {
        match body {
            Body::Struct(structure) => (structure.fields.iter())
                .map(|field| self.row(field, scope))
                .collect(),
            Body::Union(union) => (union.variants.iter())
                .map(|variant| {
                    let (name, shape) = (&variant.name, self.shape(&variant.node.shape, scope)?);
                    Ok(quote!(Row::Required(#name, #shape, "")))
                })
                .collect(),
            _ => Ok(Vec::new()),
        }
    }

    fn row(&self, field: &Field, scope: &mut Scope) -> Result<TokenStream, Error> {
        let (name, shape, about) = (&field.name, &field.node.shape, &field.node.description);
        let Some(manner) = manner(field) else {
            return self.whole_row(field, scope);
        };
        if let (Manner::Optional, Some((variant, id))) = (manner, self.row_of_named(field)) {
            let (variant, getter) = (ident(variant), self.getter(id, scope)?);
            return Ok(quote!(Row::#variant(#name, #getter, #about)));
        }
        Ok(match (manner, shape) {
            _ if field.patch.is_some() => self.whole_row(field, scope)?,
            (Manner::Required, Shape::Scalar(Scalar::String)) => {
                quote!(Row::RequiredText(#name, #about))
            }
            (Manner::Optional, Shape::Scalar(Scalar::String)) => quote!(Row::Text(#name, #about)),
            _ => {
                let (variant, shape) = (ident(&format!("{manner:?}")), self.shape(shape, scope)?);
                quote!(Row::#variant(#name, #shape, #about))
            }
        })
    }

    /// The row that needs nothing but a named type to say what this field holds, and that type.
    fn row_of_named<'a>(&self, field: &'a Field) -> Option<(&'static str, &'a TypeId)> {
        match (&field.node.shape, &field.patch) {
            (Shape::Named(id), None) => Some(("Named", id)),
            (Shape::List(item, ListKind::Atomic), None) => Some(("AtomicList", only_named(item)?)),
            (Shape::List(item, ListKind::Map(keys)), Some(patch)) => only_named(item)
                .filter(|id| self.merges_as_usual(id, keys, patch))
                .map(|id| ("KeyedList", id)),
            _ => None,
        }
    }

    fn merges_as_usual(&self, item: &TypeId, keys: &Keys, patch: &PatchRule) -> bool {
        let item = self.model.types.get(item);
        item.and_then(|item| item.usual_keys.as_ref()) == Some(keys)
            && patch.strategy == "merge"
            && patch.merge_key.as_ref() == keys.iter().next().map(|key| &key.name)
    }

    fn whole_row(&self, field: &Field, scope: &mut Scope) -> Result<TokenStream, Error> {
        let (name, node) = (&field.name, self.node(&field.node, scope)?);
        let mut parts = quote!(name: #name, node: #node,);
        parts.extend(field.required.then(|| quote!(required: true,)));
        parts.extend(match field.presence {
            Presence::Optional => quote!(),
            Presence::Always => quote!(storage: Storage::Plain,),
            Presence::Nullable => quote!(storage: Storage::Nullable,),
            Presence::OptionalNullable => quote!(storage: Storage::OptionalNullable,),
        });
        parts.extend(field.confidential.then(|| quote!(confidential: true,)));
        if let Some(patch) = &field.patch {
            let (strategy, key) = (&patch.strategy, patch.merge_key.as_deref().unwrap_or(""));
            parts.extend(quote!(patch_strategy: #strategy, patch_merge_key: #key,));
        }
        Ok(quote!(Row::Whole(&Field { #parts ..Field::BLANK })))
    }
}

/// `None` for a field that has rules which only a whole `Field` can state.
fn manner(field: &Field) -> Option<Manner> {
    let node = &field.node;
    if node.map_type.is_some() || !node.keywords.is_empty() || field.confidential {
        return None;
    }
    match (field.required, field.presence, node.nullable) {
        (true, Presence::Always, false) => Some(Manner::Required),
        (false, Presence::Optional, true) => Some(Manner::Optional),
        (false, Presence::Optional, false) => Some(Manner::Omissible),
        (false, Presence::Always, true) => Some(Manner::Defaulted),
        _ => None,
    }
}
