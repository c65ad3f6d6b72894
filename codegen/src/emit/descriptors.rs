//! Writes the descriptors of one file. Start at [`Emitter::descriptors`].

use proc_macro2::{Literal as Token, TokenStream};
use quote::quote;

use super::Error;
use super::layout::{DESCRIPTORS, Module};
use super::modules::Emitter;
use super::scope::{Scope, in_crate, spelt_out};
use super::words::ident;
use crate::model::{
    Body, Field, Holder, Keys, ListKind, Literal, MapType, Node, Origin, Presence, Scalar, Shape,
    Struct, TypeDef, TypeId, Union,
};
use crate::reflect::keywords_text;

impl Emitter<'_> {
    pub fn descriptors(&self, module: &Module<'_>) -> Result<TokenStream, Error> {
        let here = in_crate(&[module.path.as_slice(), &[DESCRIPTORS.to_owned()]].concat());
        let paths = module
            .described
            .iter()
            .filter_map(|(id, _)| self.layout.descriptors.get(id));
        let mut scope = Scope::new(
            here,
            paths.filter_map(|path| path.last().cloned()).collect(),
        );
        let mut statics = Vec::new();
        for (id, definition) in &module.described {
            let name = scope.name(&self.descriptor_path(id)?);
            let parts = self.descriptor(id, definition, &mut scope)?;
            statics.push(
                quote!(pub static #name: Descriptor = Descriptor { #parts ..Descriptor::BLANK };),
            );
        }
        let (name, imports) = (ident(DESCRIPTORS), scope.imports());
        Ok(quote! {
            #[allow(dead_code)]
            pub(crate) mod #name {
                use crate::kubesmith::descriptor::*;
                #imports
                #(#statics)*
            }
        })
    }

    /// The fields of a descriptor that differ from a blank one's.
    fn descriptor(
        &self,
        id: &TypeId,
        definition: &TypeDef,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let name = &id.0;
        let mut parts = quote!(name: #name,);
        if self.model.origin != Origin::Kubernetes {
            let origin = ident(&format!("{:?}", self.model.origin));
            parts.extend(quote!(origin: Origin::#origin,));
        }
        let mut rust_names = vec![self.type_name(id).to_owned()];
        if definition.holder == Holder::Own {
            rust_names.extend(self.member_names(&definition.body));
        }
        let texts = [
            ("description", definition.description.clone()),
            ("rust_names", rust_names.join(" ")),
            ("keywords", keywords_text(&definition.keywords)),
        ];
        for (field, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            let field = ident(field);
            parts.extend(quote!(#field: #text,));
        }
        if let Some(map_type) = definition.map_type.map(map_type) {
            parts.extend(quote!(map_type: Some(#map_type),));
        }
        if let Some(keys) = definition.usual_keys.as_ref().map(keys) {
            parts.extend(quote!(usual_keys: #keys,));
        }
        parts.extend(match &definition.body {
            Body::Struct(structure) => self.struct_parts(structure, scope)?,
            Body::Enum(values) => quote!(body: Body::Enum, wire_names: &[#(#values),*],),
            Body::Union(union) => self.union_parts(union, scope)?,
            Body::FreeObject => quote!(body: Body::Plain(Shape::Object),),
            Body::FreeValue | Body::Wire(_) | Body::Alias(_) => {
                quote!(body: Body::Plain(Shape::Any),)
            }
        });
        Ok(parts)
    }

    fn struct_parts(&self, structure: &Struct, scope: &mut Scope) -> Result<TokenStream, Error> {
        let mut parts = TokenStream::new();
        let mut names: Vec<&str> = structure
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .collect();
        if let Some(resource) = &structure.resource {
            let (api_version, kind) = (resource.type_meta.api_version(), &resource.type_meta.kind);
            parts.extend(
                quote!(type_meta: Some(TypeMeta { api_version: #api_version, kind: #kind }),),
            );
            names.extend(["apiVersion", "kind"]);
        }
        if let Some(extra) = &structure.extra {
            let extra = self.node(extra, scope)?;
            parts.extend(quote!(extra: Some(&#extra),));
        }
        let fields = structure
            .fields
            .iter()
            .map(|field| self.field(field, scope));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        Ok(quote!(#parts wire_names: &[#(#names),*], fields: &[#(#fields),*],))
    }

    fn union_parts(&self, union: &Union, scope: &mut Scope) -> Result<TokenStream, Error> {
        let discriminator = union.discriminator.as_deref().unwrap_or_default();
        let mut variants = Vec::new();
        for variant in &union.variants {
            let (name, shape) = (&variant.name, self.shape(&variant.node.shape, scope)?);
            variants.push(quote!(Field::required(#name, #shape, "")));
        }
        Ok(quote!(body: Body::Union { discriminator: #discriminator }, fields: &[#(#variants),*],))
    }

    fn field(&self, field: &Field, scope: &mut Scope) -> Result<TokenStream, Error> {
        let Field {
            name,
            node,
            required,
            ..
        } = field;
        let is_plain = node.map_type.is_none() && node.keywords.is_empty();
        let short = match (required, field.presence, node.nullable) {
            (true, Presence::Always, false) if is_plain => Some(quote!(required)),
            (false, Presence::Optional, true) if is_plain => Some(quote!(optional)),
            _ => None,
        };
        let mut tokens = match short {
            Some(constructor) => {
                let (shape, description) = (self.shape(&node.shape, scope)?, &node.description);
                quote!(Field::#constructor(#name, #shape, #description))
            }
            None => {
                let storage = ident(match field.presence {
                    Presence::Always => "Plain",
                    Presence::Optional => "Optional",
                    Presence::Nullable => "Nullable",
                    Presence::OptionalNullable => "OptionalNullable",
                });
                let node = self.node(node, scope)?;
                quote!(Field::new(#name, #node, #required, Storage::#storage))
            }
        };
        if let Some(patch) = &field.patch {
            let (strategy, key) = (
                &patch.strategy,
                patch.merge_key.as_deref().unwrap_or_default(),
            );
            tokens.extend(quote!(.patched(#strategy, #key)));
        }
        tokens.extend(field.confidential.then(|| quote!(.hidden())));
        Ok(tokens)
    }

    fn node(&self, node: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        let (shape, description) = (self.shape(&node.shape, scope)?, &node.description);
        let nullable = node.nullable.then(|| quote!(.or_null()));
        let merged = node
            .map_type
            .map(map_type)
            .map(|map_type| quote!(.merged(#map_type)));
        let keywords = Some(keywords_text(&node.keywords)).filter(|text| !text.is_empty());
        let keywords = keywords.map(|text| quote!(.with(#text)));
        Ok(quote!(Node::new(#shape, #description) #nullable #merged #keywords))
    }

    fn shape(&self, shape: &Shape, scope: &mut Scope) -> Result<TokenStream, Error> {
        let is_text = |node: &Node| *node == Node::new(Shape::Scalar(Scalar::String));
        Ok(match shape {
            Shape::Scalar(scalar) => {
                let variant = ident(&format!("{scalar:?}"));
                quote!(Shape::#variant)
            }
            Shape::FreeObject => quote!(Shape::Object),
            Shape::FreeValue => quote!(Shape::Any),
            Shape::List(item, ListKind::Atomic) if is_text(item) => quote!(Shape::ATOMIC_STRINGS),
            Shape::Map(value) if is_text(value) => quote!(Shape::STRING_MAP),
            Shape::List(item, kind) => {
                let (item, list_type) = (self.node(item, scope)?, list_type(kind));
                quote!(Shape::List(&#item, #list_type))
            }
            Shape::Map(value) => {
                let value = self.node(value, scope)?;
                quote!(Shape::Map(&#value))
            }
            Shape::Named(id) => {
                let descriptor = scope.name(&self.descriptor_path(id)?);
                quote!(Shape::Named(&#descriptor))
            }
            Shape::BuiltIn(id) => {
                let held = spelt_out(&self.built_in_path(id)?);
                quote!(Shape::Named(#held::DESCRIPTOR))
            }
        })
    }
}

fn list_type(kind: &ListKind) -> TokenStream {
    match kind {
        ListKind::Unmarked => quote!(ListType::Unmarked),
        ListKind::Atomic => quote!(ListType::Atomic),
        ListKind::Set | ListKind::SetOfAtoms => quote!(ListType::Set),
        ListKind::Map(listed) => {
            let listed = keys(listed);
            quote!(ListType::Map(#listed))
        }
    }
}

fn keys(keys: &Keys) -> TokenStream {
    let keys = keys.iter().map(|key| {
        let name = &key.name;
        let default = match &key.default {
            None => return quote!(Key::required(#name)),
            Some(Literal::Bool(value)) => quote!(Literal::Bool(#value)),
            Some(Literal::Str(value)) => quote!(Literal::Str(#value)),
            Some(Literal::Int(value)) => {
                let value = Token::i64_unsuffixed(*value);
                quote!(Literal::Int(#value))
            }
        };
        quote!(Key::defaulted(#name, #default))
    });
    quote!(&[#(#keys),*])
}

fn map_type(map_type: MapType) -> TokenStream {
    match map_type {
        MapType::Atomic => quote!(MapType::Atomic),
        MapType::Granular => quote!(MapType::Granular),
    }
}
