//! What cargo reads of the package `k8s-openapi`: its manifest and its build script.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::versions::Features;
use super::{CrateOptions, toml_string};
use crate::version::KubernetesVersion;

/// The variable from which the original's build script takes a Kubernetes version.
pub const VERSION_VARIABLE: &str = "K8S_OPENAPI_ENABLED_VERSION";

/// It has the features and dependencies of the original, so a lock file gains only the runtime.
pub(super) fn manifest(features: &Features, options: &CrateOptions) -> String {
    let release = options.release;
    let version = &options.package_version;
    let links = match features.only() {
        Some(_) => format!("links = \"k8s-openapi-{version}\"\n"),
        None => String::new(),
    };
    let (mut schemars_features, mut schemars_dependencies) = (String::new(), String::new());
    for (name, schemars) in release.schemars {
        let (feature, requirement) = (schemars.runtime_feature(), schemars.requirement());
        schemars_features +=
            &format!("{name} = [\"dep:{name}\", \"kubesmith-runtime/{feature}\"]\n");
        schemars_dependencies += &format!(
            "{name} = {{ package = \"schemars\", version = \"{requirement}\", default-features = false, optional = true }}\n"
        );
    }
    let version_features: String = (features.named())
        .map(|named| format!("{} = []\n", named.feature()))
        .collect();
    let (time, time_requirement) = (release.time.name(), release.time.requirement());
    let runtime_path = toml_string(&options.runtime_path);
    let mut runtime_features = toml_edit::Array::from_iter([time]);
    if options.has_tools {
        runtime_features.push("tools");
    }
    if release.replaces_claim_templates {
        runtime_features.push("replace-claim-templates");
    }
    format!(
        r#"[package]
name = "k8s-openapi"
version = "{version}"
description = "Kubernetes types by kubesmith: source-compatible with the k8s-openapi crate, but not that crate"
edition = "2024"
license = "Apache-2.0"
{links}publish = false

[lib]
test = false
doctest = false

[features]
default = ["std"]
std = ["kubesmith-runtime/std"]
{schemars_features}earliest = []
latest = []
{version_features}
[dependencies]
{time} = {{ version = "{time_requirement}", default-features = false, features = ["alloc", "serde"] }}
kubesmith-runtime = {{ path = {runtime_path}, default-features = false, features = {runtime_features} }}
{schemars_dependencies}serde = {{ version = "1", default-features = false }}
serde_json = {{ version = "1", default-features = false, features = ["alloc"] }}
"#
    )
}

/// The build script of a package that has the types of this Kubernetes version alone.
pub(super) fn build_script(version: KubernetesVersion, options: &CrateOptions) -> [TokenStream; 2] {
    // One byte each for the major, minor and patch version.
    let published = format!("cargo::metadata=version={}", 1 << 16 | version.minor() << 8);
    let variable_check = options.checks_version_variable.then(|| {
        let watch = format!("cargo::rerun-if-env-changed={VERSION_VARIABLE}");
        let minor = Literal::u32_suffixed(version.minor());
        let refusal = format!(
            "cargo::error={VERSION_VARIABLE} asks for Kubernetes {{asked}}, and this k8s-openapi has {version}: run `kubesmith vendor`, or unset it if a feature names the version"
        );
        quote! {
            println!(#watch);
            let asked = std::env::var(#VERSION_VARIABLE).unwrap_or_default();
            let minor = asked.strip_prefix("1.").and_then(|minor| minor.parse().ok());
            if minor.unwrap_or(#minor) != #minor {
                println!(#refusal);
            }
        }
    });
    [
        quote!(#![doc = " Gives dependents' build scripts the Kubernetes version, as `DEP_K8S_OPENAPI_*_VERSION`."]),
        quote! {
            fn main() {
                println!("cargo::rerun-if-changed=build.rs");
                println!(#published);
                #variable_check
            }
        },
    ]
}
