//! The version features of the package, and the macros that tell which release they selected.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::CrateOptions;
use super::releases::{self, CrateRelease};
use super::words::ident;
use crate::version::KubernetesVersion;

/// The oldest version that has features and macros in every package, since dependencies name them.
const OLDEST_NAMED: KubernetesVersion = KubernetesVersion::new(29);

pub(super) struct Features {
    /// The releases whose types are in the package.
    present: BTreeSet<KubernetesVersion>,
    stand_ins: Vec<KubernetesVersion>,
    crate_release: &'static CrateRelease,
}

impl Features {
    pub fn new(present: BTreeSet<KubernetesVersion>, options: &CrateOptions) -> Self {
        Self {
            present,
            stand_ins: options.stands_in_for.clone(),
            crate_release: options.release,
        }
    }

    /// The Kubernetes version of a package that has just one, as a vendored package does.
    pub fn only(&self) -> Option<KubernetesVersion> {
        self.present
            .first()
            .copied()
            .filter(|_| self.present.len() == 1)
    }

    /// Every version that has a feature and macros, oldest first.
    pub fn named(&self) -> impl Iterator<Item = KubernetesVersion> + use<> {
        let (mut oldest, mut newest) = (OLDEST_NAMED, *releases::NEWEST.kubernetes.end());
        for version in self.present.iter().chain(&self.stand_ins) {
            (oldest, newest) = (oldest.min(*version), newest.max(*version));
        }
        (oldest.minor()..=newest.minor()).map(KubernetesVersion::new)
    }

    /// The items that select one release, and refuse a version that is not there.
    ///
    /// A named version beats `latest` and `earliest`, and of several the newest wins. The newest
    /// release is what remains when no other is selected, so that a refusal is the only error.
    pub fn selection(&self) -> Vec<TokenStream> {
        let (Some(oldest), Some(newest)) = (self.present.first(), self.present.last()) else {
            return Vec::new();
        };
        let mut groups = vec![quote!(
            pub use release::*;
        )];
        let mut others = Vec::new();
        for version in &self.present {
            let mut condition = self.wins(*version);
            if version == newest {
                condition = quote!(not(any(#(#others),*)));
            } else if version == oldest {
                let earliest = self.alias_wins("earliest");
                condition = quote!(any(#condition, #earliest));
            }
            let gate = (self.present.len() > 1).then(|| quote!(#[cfg(#condition)]));
            let file = format!("{}/mod.rs", version.feature());
            groups.push(quote!(#gate #[path = #file] mod release;));
            others.push(condition);
        }
        groups.extend(self.refusals());
        groups
    }

    /// A compile error for each feature that asks for a version which the package lacks.
    fn refusals(&self) -> Vec<TokenStream> {
        let named = self.named().map(|it| (it.feature(), it, self.wins(it)));
        let mut features: Vec<_> = named.collect();
        // Among several versions, the aliases mean the oldest and the newest of those.
        if self.only().is_some() {
            let aliases = self.crate_release.version_aliases();
            features.extend(aliases.map(|(name, it)| (name.to_owned(), it, self.alias_wins(name))));
        }
        features.retain(|(_, it, _)| !self.present.contains(it) && !self.stand_ins.contains(it));
        let present: Vec<String> = self.present.iter().map(ToString::to_string).collect();
        let refusals = features.into_iter().map(|(feature, version, condition)| {
            let message = format!(
                "the feature `{feature}` asks for Kubernetes {version}, and this k8s-openapi has {}: \
                 run `kubesmith vendor`, with `--kubernetes {version}` if kubesmith.toml names another",
                present.join(", "),
            );
            quote!(#[cfg(#condition)] compile_error!(#message);)
        });
        refusals.collect()
    }

    /// Holds when the feature `earliest` or `latest` is on, and none that beats it.
    fn alias_wins(&self, alias: &str) -> TokenStream {
        let latest = (alias == "earliest").then(|| "latest".to_owned());
        let stronger = latest
            .into_iter()
            .chain(self.named().map(KubernetesVersion::feature));
        quote!(all(feature = #alias, not(any(#(feature = #stronger),*))))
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
