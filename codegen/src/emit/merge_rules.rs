//! States how the lists and maps of a built-in struct merge: as in the original `k8s-openapi`.
//!
//! The rules are constants of the struct, which saves a fifth of the instructions of a merge against
//! looking them up in its descriptor. Imported types have none, and merge by their schema.

use proc_macro2::{Literal as Token, TokenStream};
use quote::quote;

use crate::model::{Field, ListKind, Literal, MapType, Model, Origin, Shape, Struct, TypeId};

/// `shareID` has no default, so a CRD cannot have these keys and the model calls the list atomic.
const DEVICE_KEYS: [&str; 4] = ["driver", "device", "pool", "shareID"];

/// The `merge` argument of `record!`, or nothing if every list is replaced and every map merges.
pub(super) fn argument(
    model: &Model,
    id: &TypeId,
    structure: &Struct,
    runtime: &TokenStream,
) -> Option<TokenStream> {
    let rules = structure
        .fields
        .iter()
        .enumerate()
        .filter_map(|(index, field)| {
            let (index, rule) = (
                Token::usize_unsuffixed(index),
                rule(model, id, field, runtime)?,
            );
            Some(quote!(#index: #rule))
        });
    let rules: Vec<TokenStream> = rules.collect();
    (model.origin == Origin::Kubernetes && !rules.is_empty())
        .then(|| quote!(, merge = [#(#rules),*]))
}

fn rule(
    model: &Model,
    owner: &TypeId,
    field: &Field,
    runtime: &TokenStream,
) -> Option<TokenStream> {
    let (item, list_kind) = match &field.node.shape {
        Shape::List(item, list_kind) => (item, list_kind),
        Shape::Map(_) if field.node.map_type == Some(MapType::Atomic) => {
            return Some(quote!(AtomicMap));
        }
        _ => return None,
    };
    let owner = owner.0.rsplit('.').next()?;
    let merge_key = field
        .patch
        .as_ref()
        .and_then(|patch| patch.merge_key.as_deref());
    // The original prefers the patch merge key to the list's keys. The two differ only where that
    // key would make 53/UDP overwrite 53/TCP, so here the list's keys come first.
    let keys: Vec<(&str, Option<&Literal>)> = match (list_kind, owner, field.name.as_str()) {
        (ListKind::Set | ListKind::SetOfAtoms, ..) => return Some(quote!(Set)),
        (ListKind::Map(keys), ..) => keys
            .iter()
            .map(|key| (key.name.as_str(), key.default.as_ref()))
            .collect(),
        (_, "StatefulSetSpec", "volumeClaimTemplates") => return Some(quote!(ClaimTemplates)),
        (_, "ResourceClaimStatus", "devices") => DEVICE_KEYS.map(|name| (name, None)).to_vec(),
        _ => vec![(merge_key?, None)],
    };
    let fields = &model.structure(item.named()?)?.fields;
    let keys = keys.into_iter().filter_map(|(name, default)| {
        let index = Token::usize_unsuffixed(fields.iter().position(|field| field.name == name)?);
        Some(match default {
            // An empty default is only there for CRDs, which demand one.
            Some(Literal::Str(text)) if !text.is_empty() => {
                quote!((#index, Some(#runtime::descriptor::Literal::Str(#text))))
            }
            _ => quote!((#index, None)),
        })
    });
    Some(quote!(Keys(&[#(#keys),*])))
}
