//! Writes the descriptors of one file. Start at [`Emitter::descriptors`].
//!
//! Each is made of literals alone: with a call in it, a function could not return a reference to it.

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
        let mut getters = Vec::new();
        for (id, definition) in &module.described {
            let name = self.getter(id, &mut scope)?;
            let descriptor = self.descriptor(id, definition, &mut scope)?;
            // Inlined, it would be copied into each crate that uses it.
            getters.push(quote! {
                #[inline(never)]
                pub fn #name() -> &'static Descriptor<'static> { &#descriptor }
            });
        }
        let imports = scope.imports();
        Ok(quote! {
            use crate::kubesmith::descriptor::*;
            #imports
            #(#getters)*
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
        let rules = match self.rules(definition, scope)? {
            parts if parts.is_empty() => quote!(Rules::PLAIN),
            parts => quote!(&Rules { #parts ..Rules::BLANK }),
        };
        Ok(quote! {
            Descriptor {
                name: #name,
                description: #description,
                rust_names: #rust_names,
                wire_names: &[#(#wire_names),*],
                fields: Fields::Rows(&[#(#rows),*]),
                rules: #rules,
            }
        })
    }

    /// The rules that differ from blank ones.
    fn rules(&self, definition: &TypeDef, scope: &mut Scope) -> Result<TokenStream, Error> {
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
        let mut parts = quote!(shape: #shape,);
        parts.extend((!description.is_empty()).then(|| quote!(description: #description,)));
        parts.extend(node.nullable.then(|| quote!(nullable: true,)));
        if let Some(map_type) = node.map_type.map(map_type) {
            parts.extend(quote!(map_type: Some(#map_type),));
        }
        let keywords = keywords_text(&node.keywords);
        parts.extend((!keywords.is_empty()).then(|| quote!(keywords: #keywords,)));
        Ok(quote!(Node { #parts ..Node::BLANK }))
    }

    /// The function that returns the descriptor of `id`.
    pub fn getter(&self, id: &TypeId, scope: &mut Scope) -> Result<TokenStream, Error> {
        Ok(scope.name(&self.descriptor_path(id)?))
    }

    fn element(&self, node: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        if let Some(id) = only_named(node) {
            let getter = self.getter(id, scope)?;
            return Ok(quote!(Element::Named(Link::Getter(#getter))));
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
                let getter = self.getter(id, scope)?;
                quote!(Shape::Named(Link::Getter(#getter)))
            }
            Shape::BuiltIn(id) => {
                let held = spelt_out(&self.built_in_path(id)?);
                quote!(Shape::Named(Link::Getter(Link::getter::<#held>)))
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
            None => return quote!(Key { name: #name, default: None }),
            Some(Literal::Bool(value)) => quote!(Literal::Bool(#value)),
            Some(Literal::Str(value)) => quote!(Literal::Str(#value)),
            Some(Literal::Int(value)) => {
                let value = Token::i64_unsuffixed(*value);
                quote!(Literal::Int(#value))
            }
        };
        quote!(Key { name: #name, default: Some(#default) })
    });
    quote!(&[#(#keys),*])
}

fn map_type(map_type: MapType) -> TokenStream {
    match map_type {
        MapType::Atomic => quote!(MapType::Atomic),
        MapType::Granular => quote!(MapType::Granular),
    }
}
