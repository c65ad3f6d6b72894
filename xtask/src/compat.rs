//! `cargo xtask compat`: proves that `generated/` is source-compatible with crates.io's crate.
//!
//! It reads the public declarations of the original, turns each into a claim that only compiles
//! if ours has the same, and has rustc check them all.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use kubesmith::emit;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Fields, ImplItem, Item, ItemImpl, Visibility};
use walkdir::WalkDir;

use crate::scratch::{self, Scratch, output};

/// Compare the public types of generated/ with those of k8s-openapi on crates.io
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<()> {
    let scratch = Scratch::new()?;
    let original = original(&scratch)?;
    let source = original
        .manifest_path
        .with_file_name("src")
        .into_std_path_buf();
    let mut compared = 0;
    for (version, model) in crate::regen::pinned_models()? {
        let folder = source.join(version.feature());
        if !folder.is_dir() {
            continue;
        }
        let claims = Claims::of(&folder)?;
        let ours: BTreeSet<String> = emit::paths(&model).into_values().collect();
        let extra: Vec<&String> = ours.difference(&claims.types).collect();
        ensure!(
            extra.is_empty(),
            "{version} has types that the original lacks: {extra:?}"
        );
        compile(&scratch, &version.feature(), &claims)?;
        println!(
            "{version}: {} types, {} fields and variants, and {} trait impls are as in the original",
            claims.types.len(),
            claims.members,
            claims.impls,
        );
        compared += 1;
    }
    ensure!(compared > 0, "the original has none of the pinned releases");

    let manifest: toml_edit::DocumentMut =
        fs::read_to_string(crate::root().join("generated/Cargo.toml"))?.parse()?;
    let missing: Vec<&String> = (original.features.keys())
        .filter(|name| manifest["features"].get(name).is_none())
        .collect();
    ensure!(
        missing.is_empty(),
        "generated/ lacks the features {missing:?}"
    );
    println!(
        "all {} features of the original exist",
        original.features.len()
    );
    Ok(())
}

/// The package on crates.io, downloaded by a project that does not patch it.
fn original(scratch: &Scratch) -> Result<cargo_metadata::Package> {
    let project = scratch.package("original", "k8s-openapi = \"=0.29.0\"\n", ("lib.rs", ""))?;
    let metadata = cargo_metadata::MetadataCommand::new()
        .current_dir(project)
        .exec()?;
    let mut packages = metadata.packages.into_iter();
    packages
        .find(|package| package.name == "k8s-openapi")
        .context("cargo did not fetch k8s-openapi")
}

fn compile(scratch: &Scratch, feature: &str, claims: &Claims) -> Result<()> {
    let modules = &claims.modules;
    // The original says `crate::`, which the glob makes true of ours.
    let program = quote! {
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
        #(#modules)*
    };
    let dependencies = format!(
        "k8s-openapi = {{ version = \"0.29\", features = [\"{feature}\", \"schemars\"] }}\n{}",
        scratch::patch_to_generated(),
    );
    let text = prettyplease::unparse(&syn::parse2(program)?);
    let project = scratch.package("compat", &dependencies, ("lib.rs", &text))?;
    output(scratch.cargo(&project, "check --quiet"))?;
    Ok(())
}

#[derive(Default)]
struct Claims {
    /// One for each of the original's files.
    modules: Vec<TokenStream>,
    /// Rust paths below the crate's root.
    types: BTreeSet<String>,
    members: usize,
    impls: usize,
}

impl Claims {
    fn of(folder: &Path) -> Result<Self> {
        let mut claims = Self::default();
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let file: PathBuf = entry?.into_path();
            if file.is_file() && !file.ends_with("mod.rs") {
                let parent = file.parent().unwrap_or(folder).strip_prefix(folder)?;
                let module: Vec<String> = parent
                    .iter()
                    .map(|part| part.to_string_lossy().into())
                    .collect();
                claims.file(&module, &syn::parse_file(&fs::read_to_string(&file)?)?)?;
            }
        }
        Ok(claims)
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
        let holder = format_ident!("claims_{}", self.modules.len());
        self.modules.push(quote! {
            mod #holder {
                use k8s_openapi::#(#path::)*#name;
                use std::fmt::Debug;
                use super::{PhantomData, T, same};
                fn members(value: #subject) { match value { #(#arms)* } }
                #(#bounds)*
            }
        });
        self.types
            .insert([module, &[name.to_string()]].concat().join("::"));
        Ok(())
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
