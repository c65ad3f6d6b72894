//! Models in, the files of a crate out.
//!
//! Start at [`kubernetes_crate`], [`crds_crate`] or [`openapi_crate`]. Small functions return
//! tokens, and `add_rust_file` parses and prints them; a document's text only ever becomes a string
//! literal, an escaped doc comment or an identifier made by `words`.

mod boxes;
mod constraints;
mod descriptors;
mod docs;
mod field_docs;
mod imported;
mod items;
mod kinds;
mod kubernetes;
mod layout;
mod left_out;
mod merge_rules;
mod modules;
mod package;
pub(crate) mod precompiled;
pub mod releases;
mod rows;
mod scope;
mod versions;
mod words;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::imported::{ImportOptions, crds_crate, openapi_crate};
pub use self::kubernetes::{CrateOptions, Release, kubernetes_crate};
pub use self::package::VERSION_VARIABLE;
use crate::model::{Model, TypeId};
use crate::tree::{self, Tree};

/// A fault in the model or in the emitter. No document that lowers leads to one.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the type `{0}` is needed, and the Kubernetes types lack it")]
    Missing(TypeId),
    #[error("the code for {file} does not parse: {cause}")]
    Syntax { file: String, cause: String },
}

/// The Rust path of each type below its crate's root, such as `api::core::v1::Pod`. Lists, which
/// `List<T>` holds, have none.
pub fn paths(model: &Model) -> BTreeMap<TypeId, String> {
    let types = layout::Layout::new(model, Vec::new()).types.into_iter();
    types
        .map(|(id, path)| (id.clone(), path.join("::")))
        .collect()
}

/// Adds a Rust file, with a blank line between the groups of items.
fn add_rust_file(
    tree: &mut Tree,
    file: &str,
    groups: impl IntoIterator<Item = TokenStream>,
) -> Result<(), Error> {
    let mut text = tree::header(file);
    for group in groups.into_iter().filter(|group| !group.is_empty()) {
        let parsed = syn::parse2(group).map_err(|cause| Error::Syntax {
            file: file.to_owned(),
            cause: cause.to_string(),
        })?;
        text.push('\n');
        text.push_str(&prettyplease::unparse(&parsed));
    }
    tree.insert(file, text);
    Ok(())
}

/// Adds a file that has `text` below its header.
fn add_text_file(tree: &mut Tree, file: &str, text: &str) {
    tree.insert(file, format!("{}\n{text}", tree::header(file)));
}

/// The lints that a document's own names and shapes can set off.
fn lint_allowances() -> TokenStream {
    quote! {
        #![allow(
            clippy::enum_variant_names,
            clippy::large_enum_variant,
            clippy::module_inception,
            clippy::needless_update,
            clippy::type_complexity,
            clippy::upper_case_acronyms
        )]
    }
}

/// Adds the files that every generated crate has. `manifest` is its `Cargo.toml`.
fn add_plain_files(tree: &mut Tree, manifest: &str) {
    add_text_file(tree, "Cargo.toml", manifest);
    add_text_file(tree, "rustfmt.toml", "disable_all_formatting = true\n");
}

/// Text as a TOML string.
fn toml_string(text: &str) -> toml_edit::Value {
    toml_edit::Value::from(text)
}
