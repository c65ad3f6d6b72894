//! The version features of the package, and the macros that tell which release they selected.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::words::ident;
use crate::version::KubernetesVersion;

/// Features and macros reach at least from the oldest release that kubesmith has supported to the
/// newest that `k8s-openapi` 0.29 knows, since dependencies name them.
const ALWAYS_NAMED: [KubernetesVersion; 2] =
    [KubernetesVersion::new(29), KubernetesVersion::new(37)];

pub(super) struct Features {
    /// The releases whose types are in the package.
    present: BTreeSet<KubernetesVersion>,
    stand_ins: Vec<KubernetesVersion>,
}

impl Features {
    pub fn new(present: BTreeSet<KubernetesVersion>, stand_ins: &[KubernetesVersion]) -> Self {
        let stand_ins = stand_ins.to_vec();
        Self { present, stand_ins }
    }

    /// Every version that has a feature and macros, oldest first.
    pub fn named(&self) -> impl Iterator<Item = KubernetesVersion> + use<> {
        let minors = || {
            self.present
                .iter()
                .chain(&self.stand_ins)
                .chain(&ALWAYS_NAMED)
                .map(|v| v.minor())
        };
        (minors().min().unwrap_or(0)..=minors().max().unwrap_or(0)).map(KubernetesVersion::new)
    }

    /// The items that select one release, and refuse a version that is not there.
    ///
    /// A named version beats `latest` and `earliest`, and of several the newest wins. The newest
    /// release is what remains when no other is selected, so that a refusal is the only error.
    pub fn selection(&self) -> Vec<TokenStream> {
        let (Some(oldest), Some(newest)) = (self.present.first(), self.present.last()) else {
            return Vec::new();
        };
        let mut groups = Vec::new();
        let mut others = Vec::new();
        for version in &self.present {
            let mut condition = self.wins(*version);
            if version == newest {
                condition = quote!(not(any(#(#others),*)));
            } else if version == oldest {
                let named = self.named().map(KubernetesVersion::feature);
                let earliest = quote!(all(feature = "earliest", not(any(feature = "latest" #(, feature = #named)*))));
                condition = quote!(any(#condition, #earliest));
            }
            let gate = (self.present.len() > 1).then(|| quote!(#[cfg(#condition)]));
            let file = format!("{}/mod.rs", version.feature());
            groups.push(quote!(#gate #[path = #file] mod release;));
            others.push(condition);
        }
        groups.insert(
            0,
            quote!(
                pub use release::*;
            ),
        );

        let present: Vec<String> = self.present.iter().map(ToString::to_string).collect();
        for version in self.named() {
            if !self.present.contains(&version) && !self.stand_ins.contains(&version) {
                let message = format!(
                    "the feature `{}` asks for Kubernetes {version}, and this k8s-openapi has {}: \
                     run `kubesmith vendor`, with `--kubernetes {version}` if kubesmith.toml names another",
                    version.feature(),
                    present.join(", "),
                );
                let condition = self.wins(version);
                groups.push(quote!(#[cfg(#condition)] compile_error!(#message);));
            }
        }
        groups
    }

    /// Holds when `version` is the newest that a feature names.
    fn wins(&self, version: KubernetesVersion) -> TokenStream {
        let feature = version.feature();
        let newer: Vec<String> = self
            .named()
            .filter(|named| *named > version)
            .map(|named| named.feature())
            .collect();
        match newer.as_slice() {
            [] => quote!(feature = #feature),
            [only] => quote!(all(feature = #feature, not(feature = #only))),
            _ => quote!(all(feature = #feature, not(any(#(feature = #newer),*)))),
        }
    }

    /// The `k8s_if_*` macros as they are when `selected` is the release.
    pub fn macros(&self, selected: KubernetesVersion) -> Vec<TokenStream> {
        let mut groups = vec![quote! {
            #![doc = " The macros that keep or drop code by release. `k8s_match!` uses their `@pick` rule."]
        }];
        for version in self.named() {
            let tests = [
                ("", "", selected == version),
                ("_ge", " or newer", selected >= version),
                ("_le", " or older", selected <= version),
            ];
            for (infix, range, holds) in tests {
                let name = ident(&format!("k8s_if{infix}_1_{}", version.minor()));
                let about = format!(
                    " Keeps its contents if the types are those of Kubernetes {version}{range}."
                );
                let (picked, kept) = match holds {
                    true => (quote!($($then)*), quote!($($contents)*)),
                    false => (quote!($($otherwise)*), quote!()),
                };
                groups.push(quote! {
                    #[doc = #about]
                    #[macro_export]
                    macro_rules! #name {
                        (@pick { $($then:tt)* } { $($otherwise:tt)* }) => { #picked };
                        ($($contents:tt)*) => { #kept };
                    }
                });
            }
        }
        groups
    }
}
