//! Writes the modules of one model: a file for each namespace that has types. Start at [`Emitter`].

use std::collections::{BTreeSet, HashMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::layout::{DESCRIPTORS, Layout, Module, Path};
use super::scope::{Absolute, Scope, in_crate};
use super::words::ident;
use super::{Error, add_rust_file, boxes, left_out};
use crate::model::{Crd, Model, Representation, TypeId};
use crate::tree::Tree;

/// A model, and all that is decided about it before any code is written.
pub(super) struct Emitter<'a> {
    pub model: &'a Model,
    pub layout: Layout<'a>,
    /// Where the types of the built-in model are, for an imported one.
    pub built_in: Option<&'a Layout<'a>>,
    pub boxed: HashSet<(&'a TypeId, &'a TypeId)>,
    /// Whether the crate depends on `kube-core`.
    pub has_kube: bool,
    /// For the root type of a CRD's version: that CRD, and the function that gives it.
    pub crd_of: HashMap<&'a TypeId, (&'a Crd, Ident)>,
}

impl<'a> Emitter<'a> {
    pub fn new(model: &'a Model, base: Path, built_in: Option<&'a Layout<'a>>) -> Self {
        Self {
            model,
            layout: Layout::new(model, base),
            built_in,
            boxed: boxes::boxed_edges(model),
            has_kube: false,
            crd_of: HashMap::new(),
        }
    }

    /// Adds the files of all modules below the root to `tree`, under `folder`. Returns the root's
    /// items, in groups that a blank line goes between.
    pub fn write(&self, folder: &str, tree: &mut Tree) -> Result<Vec<TokenStream>, Error> {
        self.module(&self.layout.root, folder, tree)
    }

    fn module(
        &self,
        module: &Module<'a>,
        folder: &str,
        tree: &mut Tree,
    ) -> Result<Vec<TokenStream>, Error> {
        let types = module.types.iter().chain(&module.left_out);
        let types = types.filter_map(|(id, _)| self.layout.types.get(id));
        let paths = types.chain(module.children.values().map(|child| &child.path));
        let mut local: BTreeSet<String> = paths.filter_map(|path| path.last().cloned()).collect();
        for (id, _) in &module.types {
            local.extend(self.layout.field_aliases.get(id).cloned());
        }
        if !module.described.is_empty() {
            local.insert(DESCRIPTORS.to_owned());
        }
        let mut scope = Scope::new(in_crate(&module.path), local);

        let mut groups = Vec::new();
        for (id, definition) in &module.types {
            groups.push(self.item(id, definition, &mut scope)?);
        }
        let left_out = module.left_out.iter().map(|(id, _)| self.type_name(id));
        groups.push(left_out.map(left_out::placeholder).collect());
        for (word, child) in &module.children {
            let name = child.path.last().map_or("", String::as_str);
            let inner = self.module(child, &format!("{folder}/{name}"), tree)?;
            let (file, name) = (format!("{folder}/{name}.rs"), ident(name));
            if child.has_file {
                let about = self.file_docs(child);
                add_rust_file(tree, &file, [about].into_iter().chain(inner))?;
                groups.push(quote!(pub mod #name;));
            } else {
                let is_owner = !child.types.is_empty() || module.has_file;
                let about =
                    is_owner.then(|| super::docs::docs(&format!("The types inside `{word}`.")));
                groups.push(quote!(#about pub mod #name { #(#inner)* }));
            }
        }
        if !module.described.is_empty() {
            let (file, name) = (format!("{folder}/{DESCRIPTORS}.rs"), ident(DESCRIPTORS));
            let about = quote!(#![doc = " The descriptors of the types in the parent module."]);
            add_rust_file(tree, &file, [about, self.descriptors(module)?])?;
            groups.push(quote!(#[allow(dead_code)] pub(crate) mod #name;));
        }
        groups.insert(0, scope.imports());
        Ok(groups)
    }

    fn file_docs(&self, module: &Module<'a>) -> TokenStream {
        let served = module.types.iter().find_map(|(id, _)| {
            let resource = self.model.structure(id)?.resource.as_ref()?;
            Some(resource.type_meta.api_version())
        });
        let about =
            match served.filter(|text| text.chars().all(|c| c.is_ascii_graphic() && c != '`')) {
                Some(api_version) => format!(" The types of `{api_version}`."),
                None => format!(" The types of `{}`.", module.path.join("::")),
            };
        quote!(#![doc = #about])
    }

    /// Where the Rust type that holds `id` is.
    pub fn type_path(&self, id: &TypeId) -> Result<Absolute, Error> {
        match self.model.representation(id) {
            Some(Representation::BuiltIn(built_in)) => self.built_in_path(built_in),
            _ => Ok(in_crate(needed(self.layout.types.get(id), id)?)),
        }
    }

    pub fn built_in_path(&self, id: &TypeId) -> Result<Absolute, Error> {
        let path = self.built_in.and_then(|layout| layout.types.get(id));
        Ok([&["k8s_openapi".to_owned()], needed(path, id)?].concat())
    }

    pub fn descriptor_path(&self, id: &TypeId) -> Result<Absolute, Error> {
        Ok(in_crate(needed(self.layout.descriptors.get(id), id)?))
    }
}

/// The path that was found for `id`, which the code being written cannot do without.
fn needed<'a>(path: Option<&'a Path>, id: &TypeId) -> Result<&'a [String], Error> {
    Ok(path.ok_or_else(|| Error::Missing(id.clone()))?)
}
