//! Writes the crates `crds` and `openapi`, which stand on the vendored Kubernetes types.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::layout::{Layout, ROOT_MODULES};
use super::modules::Emitter;
use super::releases::{self, CrateRelease};
use super::scope::full_path;
use super::words::{idents, unique_snake};
use super::{Error, add_plain_files, add_rust_file, lint_allowances, precompiled, toml_string};
use crate::model::{Model, TypeId};
use crate::tree::Tree;

/// How to write a crate of imported types.
#[derive(Clone, Debug)]
pub struct ImportOptions {
    /// The release of `k8s-openapi` that the crate depends on.
    pub release: &'static CrateRelease,
    /// The version requirement for `kube-core`, if the project uses `kube`. The kinds then
    /// implement `CustomResourceExt`, `HasSpec` and `HasStatus`.
    pub kube_core: Option<String>,
    /// The name of the package, if not `crds` or `openapi`.
    pub package: Option<&'static str>,
    /// The kinds whose codec is compiled in `crds`, and not in each crate that uses them.
    pub precompiled: BTreeSet<TypeId>,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            release: releases::NEWEST,
            kube_core: None,
            package: None,
            precompiled: BTreeSet::new(),
        }
    }
}

/// The crate `crds`, for a model of CRDs that was lowered against `built_in`.
///
/// # Errors
/// If `built_in` lacks a type that `model` uses.
pub fn crds_crate(model: &Model, built_in: &Model, options: &ImportOptions) -> Result<Tree, Error> {
    let built_in = Layout::new(built_in, Vec::new());
    let mut emitter = Emitter::new(model, Vec::new(), Some(&built_in));
    emitter.has_kube = options.kube_core.is_some();
    let crd_names = model.crds.iter().map(|crd| crd.name.as_str());
    let functions = idents(&unique_snake(crd_names, &["rebuild"]));
    for (crd, function) in model.crds.iter().zip(&functions) {
        emitter
            .crd_of
            .extend(crd.versions.iter().map(|id| (id, (crd, function.clone()))));
    }

    let mut tree = Tree::default();
    let modules = emitter.write("src", &mut tree)?;
    let definition = full_path(&emitter.built_in_path(&TypeId::from(TypeId::CRD))?);
    let groups = definitions(&emitter, &functions, &definition)?;
    add_rust_file(&mut tree, "src/definitions.rs", groups)?;
    precompiled::write(&emitter, &options.precompiled, &mut tree)?;
    let all = quote! {
        #[doc = " The CRD of every kind in this crate."]
        #[inline]
        pub fn all() -> ::alloc::vec::Vec<#definition> {
            ::alloc::vec::Vec::from([#(definitions::#functions()),*])
        }
    };
    let about = " The kinds of imported CRDs, as `<group>::<version>::<Kind>`.";
    let groups = crate_start(about)
        .into_iter()
        .chain([quote!(
            mod definitions;
        )])
        .chain(modules);
    add_rust_file(&mut tree, "src/lib.rs", groups.chain([all]))?;
    let manifest = manifest("crds", options, options.kube_core.as_deref());
    add_plain_files(&mut tree, &manifest);
    Ok(tree)
}

/// The crate `openapi`, with a module for each pair of a file's stem and its model.
///
/// # Errors
/// If `built_in` lacks a type that a model uses.
pub fn openapi_crate(
    documents: &[(&str, &Model)],
    built_in: &Model,
    options: &ImportOptions,
) -> Result<Tree, Error> {
    let built_in = Layout::new(built_in, Vec::new());
    let stems = documents.iter().map(|(stem, _)| *stem);
    let names = idents(&unique_snake(stems, ROOT_MODULES));
    let mut tree = Tree::default();
    for ((_, model), name) in documents.iter().zip(&names) {
        let emitter = Emitter::new(model, vec![name.to_string()], Some(&built_in));
        let groups = emitter.write(&format!("src/{name}"), &mut tree)?;
        let about = quote!(#![doc = " The types of one document."]);
        let file = format!("src/{name}/mod.rs");
        add_rust_file(&mut tree, &file, [about].into_iter().chain(groups))?;
    }
    let start = crate_start(" The types of imported OpenAPI documents, a module for each.");
    let groups = start.into_iter().chain([quote!(#(pub mod #names;)*)]);
    add_rust_file(&mut tree, "src/lib.rs", groups)?;
    add_plain_files(&mut tree, &manifest("openapi", options, None));
    Ok(tree)
}

fn crate_start(about: &str) -> [TokenStream; 3] {
    let allowances = lint_allowances();
    [
        quote!(#![doc = #about]),
        quote!(#![no_std] #![recursion_limit = "2048"] #allowances),
        quote! {
            extern crate alloc;
            #[allow(unused_imports)]
            use k8s_openapi::{kubesmith, serde_json};
        },
    ]
}

/// A function for each CRD, which puts it together from the descriptors of its versions.
fn definitions(
    emitter: &Emitter<'_>,
    functions: &[Ident],
    definition: &TokenStream,
) -> Result<Vec<TokenStream>, Error> {
    let mut groups = vec![
        quote!(#![doc = " Each CRD, put together from the descriptors of its versions."]),
        quote!(
            mod precompiled;
        ),
        quote!(use #definition; use crate::kubesmith::{Descriptor, schema};),
        quote! {
            #[inline]
            fn rebuild(frame: &str, versions: &[&Descriptor<'_>]) -> CustomResourceDefinition {
                schema::imported_crd(frame, versions).expect("kubesmith checked this CRD on import")
            }
        },
    ];
    for (crd, function) in emitter.model.crds.iter().zip(functions) {
        let frame = crd.without_schemas.to_string();
        let versions = crd
            .versions
            .iter()
            .map(|id| Ok(full_path(&emitter.descriptor_path(id)?)));
        let versions = versions.collect::<Result<Vec<_>, Error>>()?;
        groups.push(quote! {
            #[inline]
            pub fn #function() -> CustomResourceDefinition { rebuild(#frame, &[#(#versions()),*]) }
        });
    }
    Ok(groups)
}

fn manifest(default_name: &str, options: &ImportOptions, kube_core: Option<&str>) -> String {
    let name = options.package.unwrap_or(default_name);
    let series = options.release.series();
    let kube_core = kube_core.map_or_else(String::new, |version| {
        let version = toml_string(version);
        format!("kube-core = {{ version = {version}, default-features = false }}\n")
    });
    format!(
        r#"[package]
name = "{name}"
version = "0.0.0"
description = "Types that `kubesmith vendor` imported"
edition = "2024"
publish = false

[lib]
test = false
doctest = false

[dependencies]
k8s-openapi = {{ version = "{series}", default-features = false }}
{kube_core}"#
    )
}
