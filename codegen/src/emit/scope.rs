//! The names that one module sees, so that code reads `Option<ObjectMeta>` and still compiles beside
//! a kind called `Option`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::words::{ident, idents};

pub(super) const OPTION: &str = "core::option::Option";

/// An absolute path. It starts with `crate` or with the name of a crate.
pub(super) type Absolute = Vec<String>;

pub(super) struct Scope {
    here: Absolute,
    /// What the module itself defines.
    local: BTreeSet<String>,
    imports: BTreeMap<String, Absolute>,
}

/// A path below the root of the crate being written.
pub(super) fn in_crate(path: &[String]) -> Absolute {
    [&["crate".to_owned()], path].concat()
}

/// A path that is written in the generator itself, with `::`.
pub(super) fn known(path: &str) -> Absolute {
    path.split("::").map(str::to_owned).collect()
}

/// The tokens of a path, with no import to shorten it.
pub(super) fn full_path(path: &[String]) -> TokenStream {
    let root = path
        .first()
        .filter(|first| *first != "crate")
        .map(|_| quote!(::));
    let segments = path.iter().map(|segment| ident(segment));
    quote!(#root #(#segments)::*)
}

impl Scope {
    pub fn new(here: Absolute, local: BTreeSet<String>) -> Self {
        // `Option` is the prelude's, and no import may shadow it.
        let imports = BTreeMap::from([("Option".to_owned(), known(OPTION))]);
        Self {
            here,
            local,
            imports,
        }
    }

    /// The shortest way to write `path` here, importing it if its name is free.
    pub fn name(&mut self, path: &[String]) -> TokenStream {
        if let Some(below @ [_, ..]) = path.strip_prefix(self.here.as_slice()) {
            let segments = idents(below);
            return quote!(#(#segments)::*);
        }
        if let Some(name) = path.last().filter(|name| !self.local.contains(*name))
            && self
                .imports
                .entry(name.clone())
                .or_insert_with(|| path.to_vec())
                == path
        {
            let name = ident(name);
            return quote!(#name);
        }
        // An alias has the name of the shared type that it stands for, so that is never imported.
        if let Some((module, below @ [_, ..])) = path.split_at_checked(3)
            && module.last().is_some_and(|name| name == "shared")
        {
            let (module, below) = (self.name(module), idents(below));
            return quote!(#module #(::#below)*);
        }
        full_path(path)
    }

    /// As [`Self::name`], for a path that is written in the generator itself.
    pub fn known(&mut self, path: &str) -> TokenStream {
        self.name(&known(path))
    }

    /// The `use` lines for what was named.
    pub fn imports(&self) -> TokenStream {
        let mut by_module: BTreeMap<&[String], Vec<&String>> = BTreeMap::new();
        let option = known(OPTION);
        for path in self.imports.values().filter(|path| **path != option) {
            if let Some((name, module)) = path.split_last() {
                by_module.entry(module).or_default().push(name);
            }
        }
        let lines = by_module.into_iter().map(|(module, names)| {
            let (module, names) = (full_path(module), names.into_iter().map(|name| ident(name)));
            quote!(use #module::{#(#names),*};)
        });
        lines.collect()
    }
}
