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
    let mut rules = Vec::new();
    for (index, field) in structure.fields.iter().enumerate() {
        let index = Token::usize_unsuffixed(index);
        rules.extend(rule(model, id, field, runtime).map(|rule| quote!(#index: #rule)));
    }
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
        _ => vec![(field.patch.as_ref()?.merge_key.as_deref()?, None)],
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
