//! Writes the package `k8s-openapi`. Start at [`kubernetes_crate`].

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::modules::Emitter;
use super::releases::{self, CrateRelease, Version};
use super::scope::{full_path, in_crate};
use super::versions::Features;
use super::words::ident;
use super::{
    Error, add_plain_files, add_rust_file, add_text_file, left_out, lint_allowances, package,
};
use crate::model::{Body, Model, Representation, TypeId};
use crate::quirks;
use crate::tree::Tree;
use crate::version::KubernetesVersion;

/// The types of one Kubernetes release.
#[derive(Clone, Copy, Debug)]
pub struct Release<'a> {
    pub version: KubernetesVersion,
    pub model: &'a Model,
}

/// How to write the package.
#[derive(Clone, Debug)]
pub struct CrateOptions {
    /// The runtime's folder, from the package's.
    pub runtime_path: String,
    /// The release of `k8s-openapi` that the package stands in for. The models must have had its
    /// [field overrides](CrateRelease::override_fields).
    pub release: &'static CrateRelease,
    /// The package's version. Cargo uses a patch only if this is the one in the lock file.
    pub package_version: Version,
    /// The version features that select the newest release although they name another.
    pub stands_in_for: Vec<KubernetesVersion>,
    /// Whether the build fails if `K8S_OPENAPI_ENABLED_VERSION` names another Kubernetes version.
    pub checks_version_variable: bool,
    /// The types to write, if not all. Whatever one of them holds must be among them, and so must
    /// every type that is no plain struct.
    pub kept: Option<BTreeSet<TypeId>>,
    /// Whether the runtime has its tools, such as `finish` and `partial!`.
    pub has_tools: bool,
}

impl Default for CrateOptions {
    fn default() -> Self {
        Self {
            runtime_path: "runtime".to_owned(),
            release: releases::NEWEST,
            package_version: releases::NEWEST.version.clone(),
            stands_in_for: Vec::new(),
            checks_version_variable: false,
            kept: None,
            has_tools: true,
        }
    }
}

/// The package, with a copy of the types for each release, of which its features select one.
///
/// # Errors
/// If a model lacks a type that another of its types holds.
pub fn kubernetes_crate(releases: &[Release<'_>], options: &CrateOptions) -> Result<Tree, Error> {
    let versions = releases.iter().map(|release| release.version);
    let features = Features::new(versions.collect(), options);
    let mut tree = Tree::default();
    let written: Vec<Result<Tree, Error>> = std::thread::scope(|threads| {
        let features = &features;
        let spawn = |release| threads.spawn(move || release_files(release, features, options));
        let handles: Vec<_> = releases.iter().map(spawn).collect();
        let join = |handle: std::thread::ScopedJoinHandle<'_, _>| {
            handle
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        handles.into_iter().map(join).collect()
    });
    for files in written {
        for (path, text) in files?.iter() {
            tree.insert(path, text.to_owned());
        }
    }

    let models = || releases.iter().map(|release| release.model);
    let has_list = models().all(|model| {
        let needed = [TypeId::LIST_META, TypeId::OBJECT_META].map(TypeId::from);
        needed.iter().all(|id| model.structure(id).is_some())
    });
    let has_watch = models().all(|model| {
        let mut types = model.types.values();
        types.any(|found| found.representation == Representation::WatchEvent)
    });
    let mut shared = quote!(
        mod k8s_match;
    );
    let mut copy = |file: &str, text: &str| add_text_file(&mut tree, file, text);
    copy("src/k8s_match.rs", include_str!("templates/k8s_match.rs"));
    if has_list {
        copy("src/list.rs", include_str!("templates/list.rs"));
        shared.extend(quote!(
            mod list;
            pub use list::List;
        ));
    }
    if has_watch {
        copy(
            "src/watch_event.rs",
            include_str!("templates/watch_event.rs"),
        );
        shared.extend(quote!(
            mod watch_event;
        ));
    }
    if options.kept.is_some() {
        add_rust_file(&mut tree, "src/left_out.rs", left_out::module())?;
        shared.extend(quote!(
            #[doc(hidden)]
            pub mod left_out;
        ));
    }
    if let Some(version) = features.only() {
        let script = package::build_script(version, options);
        add_rust_file(&mut tree, "build.rs", script)?;
    }
    let groups = crate_start(options)
        .into_iter()
        .chain([shared])
        .chain(features.selection());
    add_rust_file(&mut tree, "src/lib.rs", groups)?;
    add_plain_files(&mut tree, &package::manifest(&features, options));
    Ok(tree)
}

fn release_files(
    release: &Release<'_>,
    features: &Features,
    options: &CrateOptions,
) -> Result<Tree, Error> {
    let Release { version, model } = *release;
    let folder = format!("src/{}", version.feature());
    let mut tree = Tree::default();
    let mut emitter = Emitter::new(model, Vec::new(), None);
    if let Some(kept) = &options.kept {
        emitter.layout.root.keep_only(kept);
    }
    let modules = emitter.write(&folder, &mut tree)?;

    let about = format!(" The types of Kubernetes {version}.");
    let file = |name: &str| format!("{folder}/{name}.rs");
    add_rust_file(&mut tree, &file("macros"), features.macros(version))?;
    let mut own = quote!(
        mod macros;
    );
    if options.kept.is_none() {
        add_rust_file(&mut tree, &file("index"), [index(&emitter)])?;
        own.extend(quote!(
            mod index;
        ));
        let file = format!("quirks/{}.md", version.feature());
        let report = quirks::report(&format!("Quirks of Kubernetes {version}"), &model.quirks);
        add_text_file(&mut tree, &file, &report);
    }
    let groups = [quote!(#![doc = #about]), own].into_iter().chain(modules);
    add_rust_file(&mut tree, &file("mod"), groups)?;
    Ok(tree)
}

/// A macro that lists every type, for checks that go through them all.
fn index(emitter: &Emitter<'_>) -> TokenStream {
    let path = |id: &TypeId| {
        let path = full_path(&in_crate(emitter.layout.types.get(id)?));
        Some(quote!($#path))
    };
    let entries = emitter.model.types.iter().filter_map(|(id, definition)| {
        let (sort, rust) = match (&definition.representation, &definition.body) {
            (_, Body::Alias(_)) => return None,
            (Representation::ListOf(item), _) => {
                path(item).map(|item| (quote!(list), quote!($crate::List<#item>)))?
            }
            (Representation::WatchEvent, _) => {
                let (event, object) = (path(id)?, path(&TypeId::from(TypeId::RAW_EXTENSION))?);
                (quote!(event), quote!(#event<#object>))
            }
            (Representation::Patch, _) => (quote!(patch), path(id)?),
            (_, Body::Struct(structure)) if structure.resource.is_some() => {
                (quote!(kind), path(id)?)
            }
            _ => (quote!(value), path(id)?),
        };
        let name = &id.0;
        Some(quote!($visit!(#sort, #name, #rust);))
    });
    quote! {
        #[doc = " Calls `$visit!(sort, \"definition name\", Type)` for every definition. The sort is `kind`,"]
        #[doc = " `list`, `event`, `patch` or `value`."]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! for_each_definition { ($visit:ident) => { #(#entries)* }; }
    }
}

fn crate_start(options: &CrateOptions) -> [TokenStream; 4] {
    let pruned = options.kept.is_some().then(|| quote! {
        #![doc = ""]
        #![doc = " Only the types that this project and its dependencies name are here; the others are"]
        #![doc = " placeholders. After naming one of those, run `kubesmith vendor` again."]
    });
    let allowances = lint_allowances();
    let time = ident(options.release.time.name());
    let schemars = options.release.schemars.iter().map(|(feature, _)| {
        let name = ident(feature);
        quote!(#[cfg(feature = #feature)] pub use #name;)
    });
    [
        quote! {
            #![doc = " Kubernetes' types, as kubesmith writes them."]
            #![doc = ""]
            #![doc = " This is not the `k8s-openapi` of crates.io. It is an independent implementation with the"]
            #![doc = " same paths and names, whose types also know their list types, map keys and nullability."]
            #![doc = " What it adds is in [`kubesmith`]. The descriptions are those of the Kubernetes API,"]
            #![doc = " copyright The Kubernetes Authors, under the Apache License 2.0."]
            #pruned
        },
        quote!(#![no_std] #allowances),
        quote!(
            extern crate alloc;
        ),
        quote! {
            #(#schemars)*
            pub use {#time, serde, serde_json};
            pub use kubesmith_runtime as kubesmith;
            pub use kubesmith_runtime::{
                ByteString, ClusterResourceScope, DeepMerge, ListableResource, Metadata,
                NamespaceResourceScope, Resource, ResourceScope, SubResourceScope, api_version,
                group, kind, merge_strategies, version,
            };
        },
    ]
}
