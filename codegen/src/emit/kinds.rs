//! Writes what a struct needs to be a kind that clients can work with.
//!
//! The functions are `#[inline]`, so that only those that a program calls become machine code.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use serde_json::Value;

use super::Error;
use super::modules::Emitter;
use super::scope::{OPTION, Scope};
use super::words::ident;
use crate::model::{self, Field, Presence, Resource, Struct, TypeId};

impl Emitter<'_> {
    /// The impls of a struct that is a kind, whose fields are called `names`.
    pub fn kind_impls(
        &self,
        id: &TypeId,
        structure: &Struct,
        names: &[Ident],
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let Some(resource) = &structure.resource else {
            return Ok(TokenStream::new());
        };
        let name = ident(self.type_name(id));
        let runtime = scope.known("crate::kubesmith");
        let named = |wanted: &str| {
            let mut fields = structure.fields.iter().zip(names);
            fields.find(|(field, _)| field.name == wanted)
        };
        let field = |wanted: &str, presence: Presence| {
            named(wanted).filter(|(field, _)| field.presence == presence)
        };

        let mut impls = resource_impls(&name, &runtime, resource);
        if let Some((metadata, field)) = field("metadata", Presence::Always) {
            let rust_type = self.rust_type(&metadata.node, scope)?;
            impls.extend(quote! {
                impl #runtime::Metadata for #name {
                    type Ty = #rust_type;
                    #[inline]
                    fn metadata(&self) -> &Self::Ty { &self.#field }
                    #[inline]
                    fn metadata_mut(&mut self) -> &mut Self::Ty { &mut self.#field }
                }
            });
        }
        let Some((crd, function)) = self.crd_of.get(id) else {
            return Ok(impls);
        };

        let definition = scope.name(&self.built_in_path(&TypeId::from(TypeId::CRD))?);
        let new = self.constructor(named("metadata"), named("spec"), scope)?;
        impls.extend(quote! {
            impl #name {
                #new
                #[doc = " The CRD of this kind, with all its versions."]
                #[inline]
                pub fn crd() -> #definition { crate::definitions::#function() }
            }
        });
        if !self.has_kube {
            return Ok(impls);
        }
        let crd_name = &crd.name;
        let short_names = crd.without_schemas["spec"]["names"]["shortNames"].as_array();
        let short_names = short_names.into_iter().flatten().filter_map(Value::as_str);
        impls.extend(quote! {
            impl ::kube_core::CustomResourceExt for #name {
                #[inline]
                fn crd() -> #definition { Self::crd() }
                #[inline]
                fn crd_name() -> &'static str { #crd_name }
                #[inline]
                fn api_resource() -> ::kube_core::ApiResource { ::kube_core::ApiResource::erase::<Self>(&()) }
                #[inline]
                fn shortnames() -> &'static [&'static str] { &[#(#short_names),*] }
            }
        });
        if let Some((spec, field)) = field("spec", Presence::Always) {
            let rust_type = self.rust_type(&spec.node, scope)?;
            impls.extend(quote! {
                impl ::kube_core::object::HasSpec for #name {
                    type Spec = #rust_type;
                    #[inline]
                    fn spec(&self) -> &Self::Spec { &self.#field }
                    #[inline]
                    fn spec_mut(&mut self) -> &mut Self::Spec { &mut self.#field }
                }
            });
        }
        if let Some((status, field)) = field("status", Presence::Optional) {
            let rust_type = self.rust_type(&status.node, scope)?;
            let option = scope.known(OPTION);
            impls.extend(quote! {
                impl ::kube_core::object::HasStatus for #name {
                    type Status = #rust_type;
                    #[inline]
                    fn status(&self) -> #option<&Self::Status> { self.#field.as_ref() }
                    #[inline]
                    fn status_mut(&mut self) -> &mut #option<Self::Status> { &mut self.#field }
                }
            });
        }
        Ok(impls)
    }

    /// `new`, as `kube`'s derive gives it. A kind without a `spec` takes only the name.
    fn constructor(
        &self,
        metadata: Option<(&Field, &Ident)>,
        spec: Option<(&Field, &Ident)>,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let (mut parameter, mut value) = (None, None);
        if let Some((spec, name)) = spec {
            let spec_type = self.rust_type(&spec.node, scope)?;
            parameter = Some(quote!(, #name: #spec_type));
            value = Some(match spec.presence {
                Presence::Always => quote!(#name,),
                Presence::Optional | Presence::Nullable => quote!(#name: Some(#name),),
                Presence::OptionalNullable => quote!(#name: Some(Some(#name)),),
            });
        }
        let metadata = metadata.map(|(_, name)| name);
        let object_meta = scope.name(&self.built_in_path(&TypeId::from(TypeId::OBJECT_META))?);
        Ok(quote! {
            #[doc = " An object of this name, with no namespace and no status."]
            #[inline]
            pub fn new(name: &str #parameter) -> Self {
                let #metadata = #object_meta { name: Some(name.into()), ..#object_meta::default() };
                Self { #metadata, #value ..Self::default() }
            }
        })
    }
}

fn resource_impls(name: &Ident, runtime: &TokenStream, resource: &Resource) -> TokenStream {
    let model::TypeMeta {
        group,
        version,
        kind,
    } = &resource.type_meta;
    let (api_version, plural) = (resource.type_meta.api_version(), &resource.plural);
    let scope = ident(match resource.scope {
        model::Scope::Namespace => "NamespaceResourceScope",
        model::Scope::Cluster => "ClusterResourceScope",
        model::Scope::Subresource => "SubResourceScope",
    });
    let listable = (resource.list_kind.as_ref())
        .map(|list_kind| quote!(#runtime::listable!(#name, #list_kind);));
    quote! {
        impl #runtime::Resource for #name {
            const API_VERSION: &'static str = #api_version;
            const GROUP: &'static str = #group;
            const KIND: &'static str = #kind;
            const VERSION: &'static str = #version;
            const URL_PATH_SEGMENT: &'static str = #plural;
            type Scope = #runtime::#scope;
        }
        #listable
    }
}
