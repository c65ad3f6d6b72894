//! Writes the descriptors of one file. Start at [`Emitter::descriptors`].

use proc_macro2::{Literal as Token, TokenStream};
use quote::quote;

use super::Error;
use super::layout::{DESCRIPTORS, Module};
use super::modules::Emitter;
use super::scope::{Scope, in_crate, spelt_out};
use super::words::ident;
use crate::model::{
    Body, Holder, Keys, ListKind, Literal, MapType, Node, Origin, Scalar, Shape, Struct, TypeDef,
    TypeId,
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
            let descriptor = self.descriptor(id, definition, &mut scope)?;
            statics.push(quote!(pub static #name: Descriptor = #descriptor;));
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

    fn descriptor(
        &self,
        id: &TypeId,
        definition: &TypeDef,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let mut rust_names = vec![self.type_name(id).to_owned()];
        if definition.holder == Holder::Own {
            rust_names.extend(self.member_names(&definition.body));
        }
        let (name, description) = (&id.0, &definition.description);
        let (rust_names, wire_names) = (rust_names.join(" "), wire_names(&definition.body));
        let rows = self.rows(&definition.body, scope)?;
        let plain = quote! {
            Descriptor::new(#name, #description, #rust_names, &[#(#wire_names),*], &[#(#rows),*])
        };
        let further = self.further_parts(definition, scope)?;
        Ok(match further.is_empty() {
            true => plain,
            false => quote!(Descriptor { #further ..#plain }),
        })
    }

    /// What `Descriptor::new` does not say.
    fn further_parts(&self, definition: &TypeDef, scope: &mut Scope) -> Result<TokenStream, Error> {
        let mut parts = TokenStream::new();
        if self.model.origin != Origin::Kubernetes {
            let origin = ident(&format!("{:?}", self.model.origin));
            parts.extend(quote!(origin: Origin::#origin,));
        }
        let keywords = keywords_text(&definition.keywords);
        if !keywords.is_empty() {
            parts.extend(quote!(keywords: #keywords,));
        }
        if let Some(map_type) = definition.map_type.map(map_type) {
            parts.extend(quote!(map_type: Some(#map_type),));
        }
        if let Some(keys) = definition.usual_keys.as_ref().map(keys) {
            parts.extend(quote!(usual_keys: #keys,));
        }
        parts.extend(match &definition.body {
            Body::Struct(structure) => self.struct_parts(structure, scope)?,
            Body::Enum(_) => quote!(body: Body::Enum,),
            Body::Union(union) => {
                let discriminator = union.discriminator.as_deref().unwrap_or_default();
                quote!(body: Body::Union { discriminator: #discriminator },)
            }
            Body::FreeObject => quote!(body: Body::Plain(Shape::Object),),
            Body::FreeValue | Body::Wire(_) | Body::Alias(_) => {
                quote!(body: Body::Plain(Shape::Any),)
            }
        });
        Ok(parts)
    }

    fn struct_parts(&self, structure: &Struct, scope: &mut Scope) -> Result<TokenStream, Error> {
        let mut parts = TokenStream::new();
        if let Some(resource) = &structure.resource {
            let (api_version, kind) = (resource.type_meta.api_version(), &resource.type_meta.kind);
            parts.extend(
                quote!(type_meta: Some(TypeMeta { api_version: #api_version, kind: #kind }),),
            );
        }
        if let Some(extra) = &structure.extra {
            let extra = self.node(extra, scope)?;
            parts.extend(quote!(extra: Some(&#extra),));
        }
        Ok(parts)
    }

    pub fn node(&self, node: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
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

    /// A reference to the descriptor of `id`.
    pub fn reference(&self, id: &TypeId, scope: &mut Scope) -> Result<TokenStream, Error> {
        let descriptor = scope.name(&self.descriptor_path(id)?);
        Ok(quote!(&#descriptor))
    }

    fn element(&self, node: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        if let Some(id) = only_named(node) {
            let descriptor = self.reference(id, scope)?;
            return Ok(quote!(Element::Named(#descriptor)));
        }
        let node = self.node(node, scope)?;
        Ok(quote!(Element::Node(&#node)))
    }

    pub fn shape(&self, shape: &Shape, scope: &mut Scope) -> Result<TokenStream, Error> {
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
                let (item, list_type) = (self.element(item, scope)?, list_type(kind));
                quote!(Shape::List(#item, #list_type))
            }
            Shape::Map(value) => {
                let value = self.element(value, scope)?;
                quote!(Shape::Map(#value))
            }
            Shape::Named(id) => {
                let descriptor = self.reference(id, scope)?;
                quote!(Shape::Named(#descriptor))
            }
            Shape::BuiltIn(id) => {
                let held = spelt_out(&self.built_in_path(id)?);
                quote!(Shape::Named(#held::DESCRIPTOR))
            }
        })
    }
}

/// The type that a place holds, if that is all there is to say of the place.
pub(super) fn only_named(node: &Node) -> Option<&TypeId> {
    node.named()
        .filter(|_| *node == Node::new(node.shape.clone()))
}

fn wire_names(body: &Body) -> Vec<&str> {
    match body {
        Body::Struct(structure) => {
            let fields = structure.fields.iter().map(|field| field.name.as_str());
            let type_meta = structure
                .resource
                .iter()
                .flat_map(|_| ["apiVersion", "kind"]);
            fields.chain(type_meta).collect()
        }
        Body::Enum(values) => values.iter().map(String::as_str).collect(),
        _ => Vec::new(),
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
