//! Placeholders for the types that a pruned package leaves out.
//!
//! Each is an alias of an associated type whose trait nothing implements. The compiler checks an
//! alias only where it is used, so these cost next to nothing, and it then reports the trait's own
//! message. A bare import gets the same advice as a deprecation warning. Editors complete the names
//! as they would any other.

use proc_macro2::TokenStream;
use quote::quote;

use super::words::ident;

/// The items of the module `crate::left_out`.
pub(super) fn module() -> [TokenStream; 2] {
    [
        quote!(#![doc = " What stands in the place of a type that this project did not name when it was vendored."]),
        quote! {
            #[diagnostic::on_unimplemented(
                message = "this Kubernetes type is not vendored yet: run `kubesmith vendor`",
                label = "left out of the vendored `k8s-openapi`",
                note = "if a macro or a build script makes up the name, add `--include NAME`"
            )]
            pub trait Vendored { type Type; }
            pub struct NotVendored;
            pub type LeftOut = <NotVendored as Vendored>::Type;
        },
    ]
}

pub(super) fn placeholder(name: &str) -> TokenStream {
    let name = ident(name);
    quote! {
        #[deprecated = "not vendored yet: run `kubesmith vendor`"]
        pub type #name = crate::left_out::LeftOut;
    }
}
