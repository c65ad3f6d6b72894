//! Claims about our types, made from the original's sources. Start at [`Claims::of`].

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use kubesmith::emit::releases::CrateRelease;
use kubesmith::version::KubernetesVersion;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Fields, ImplItem, Item, ItemImpl, UseTree, Visibility};
use walkdir::WalkDir;

/// What the claims about types stand on. The original says `crate::`, which the glob makes true of
/// ours.
const PRELUDE: &str = "
#![allow(unused, deprecated)]
use k8s_openapi::*;
use std::marker::PhantomData;
type T = k8s_openapi::api::core::v1::Pod;

const fn same(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a == *b && same(left, right),
        _ => left.len() == right.len(),
    }
}
";

#[derive(Default)]
pub struct Claims {
    /// Each compiles only if its claims hold.
    items: Vec<TokenStream>,
    pub types: usize,
    pub members: usize,
    pub impls: usize,
}

impl Claims {
    /// `sources` is the `src` folder of the original.
    pub fn of(sources: &Path, version: KubernetesVersion, release: &CrateRelease) -> Result<Self> {
        let parse = |file: &Path| anyhow::Ok(syn::parse_file(&fs::read_to_string(file)?)?);
        let mut claims = Self::default();
        claims.crate_root(&parse(&sources.join("lib.rs"))?);
        claims.macros(version, release);
        let folder = sources.join(version.feature());
        for entry in WalkDir::new(&folder).sort_by_file_name() {
            let file = entry?.into_path();
            if file.is_file() && !file.ends_with("mod.rs") {
                let parent = file.parent().unwrap_or(&folder).strip_prefix(&folder)?;
                let module: Vec<String> = parent
                    .iter()
                    .map(|part| part.to_string_lossy().into())
                    .collect();
                claims.file(&module, &parse(&file)?)?;
            }
        }
        Ok(claims)
    }

    /// The source of a library, with the claims about one type to a line.
    pub fn program(&self) -> String {
        let lines = self.items.iter().map(|item| format!("{item}\n"));
        lines.fold(PRELUDE.to_owned(), |text, line| text + &line)
    }

    /// That the root re-exports the same names.
    fn crate_root(&mut self, root: &syn::File) {
        for item in &root.items {
            if let Item::Use(found) = item
                && matches!(found.vis, Visibility::Public(_))
            {
                let names = imported_names(&found.tree);
                self.items.push(quote!(#(use k8s_openapi::#names as _;)*));
            }
        }
    }

    /// That each `k8s_if_*` macro exists, and keeps its contents when the original's does.
    fn macros(&mut self, selected: KubernetesVersion, release: &CrateRelease) {
        let selected = selected.minor();
        for minor in release.kubernetes.start().minor()..=release.kubernetes.end().minor() {
            for (infix, keeps) in [
                ("", selected == minor),
                ("_ge", selected >= minor),
                ("_le", selected <= minor),
            ] {
                let name = format_ident!("k8s_if{infix}_1_{minor}");
                self.items.push(quote! {
                    const _: () = {
                        let mut kept = false;
                        k8s_openapi::#name! { kept = true; }
                        assert!(kept == #keeps);
                    };
                });
            }
        }
    }

    /// Each file has one public type.
    fn file(&mut self, module: &[String], file: &syn::File) -> Result<()> {
        let public = file.items.iter().find_map(|item| match item {
            Item::Struct(found) if matches!(found.vis, Visibility::Public(_)) => Some((
                &found.ident,
                &found.generics,
                &found.attrs,
                vec![(None, &found.fields)],
            )),
            Item::Enum(found) if matches!(found.vis, Visibility::Public(_)) => {
                let variants = found
                    .variants
                    .iter()
                    .map(|variant| (Some(&variant.ident), &variant.fields));
                Some((
                    &found.ident,
                    &found.generics,
                    &found.attrs,
                    variants.collect(),
                ))
            }
            _ => None,
        });
        let (name, generics, attributes, variants) = public.context("a file has no public type")?;
        let subject = if generics.params.is_empty() {
            quote!(#name)
        } else {
            quote!(#name<T>)
        };

        let arms = variants.iter().map(|(variant, fields)| {
            self.members += fields.len();
            let variant = variant.iter();
            arm(&quote!(#name #(::#variant)*), fields)
        });
        let arms: Vec<TokenStream> = arms.collect();
        let mut bounds = Vec::new();
        for derive in attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident("derive"))
        {
            derive.parse_nested_meta(|derived| {
                let path = derived.path;
                bounds.push(implements(&subject, &quote!(#path), &quote!()));
                Ok(())
            })?;
        }
        for item in &file.items {
            if let Item::Impl(found) = item {
                bounds.extend(trait_claims(found, name, &subject));
            }
        }
        self.impls += bounds.len();

        let path = module.iter().map(|segment| format_ident!("{segment}"));
        let holder = format_ident!("claims_{}", self.types);
        self.items.push(quote! {
            mod #holder {
                use k8s_openapi::#(#path::)*#name;
                use std::fmt::Debug;
                use super::{PhantomData, T, same};
                fn members(value: #subject) { match value { #(#arms)* } }
                #(#bounds)*
            }
        });
        self.types += 1;
        Ok(())
    }
}

fn imported_names(tree: &UseTree) -> Vec<&syn::Ident> {
    match tree {
        UseTree::Path(path) => imported_names(&path.tree),
        UseTree::Name(name) => vec![&name.ident],
        UseTree::Rename(renamed) => vec![&renamed.rename],
        UseTree::Group(group) => group.items.iter().flat_map(imported_names).collect(),
        UseTree::Glob(_) => Vec::new(),
    }
}

/// A match arm that names every field, and holds each to its exact type.
fn arm(constructor: &TokenStream, fields: &Fields) -> TokenStream {
    let members = fields.members();
    let bindings: Vec<_> = (0..fields.len())
        .map(|index| format_ident!("field{index}"))
        .collect();
    let types = fields.iter().map(|field| &field.ty);
    quote!(#constructor { #(#members: #bindings),* } => { #(let _: [#types; 1] = [#bindings];)* })
}

/// That the trait is implemented, with the same constants and types.
fn trait_claims(found: &ItemImpl, name: &syn::Ident, subject: &TokenStream) -> Option<TokenStream> {
    let syn::Type::Path(implementor) = &*found.self_ty else {
        return None;
    };
    implementor
        .path
        .segments
        .last()
        .filter(|last| last.ident == *name)?;
    let (path, _) = found.trait_.as_ref()?;
    let items = found.items.iter().map(|item| match item {
        ImplItem::Const(syn::ImplItemConst { ident, expr, .. }) => {
            quote!(assert!(same(<#subject as #path>::#ident.as_bytes(), (#expr).as_bytes()));)
        }
        ImplItem::Type(syn::ImplItemType { ident, ty, .. }) => {
            quote!(let _: PhantomData<<#subject as #path>::#ident> = PhantomData::<#ty>;)
        }
        _ => TokenStream::new(),
    });
    Some(implements(subject, &quote!(#path), &quote!(#(#items)*)))
}

fn implements(subject: &TokenStream, bound: &TokenStream, more: &TokenStream) -> TokenStream {
    quote!(const _: () = { const fn holds<S: for<'de> #bound>() {} holds::<#subject>(); #more };)
}
