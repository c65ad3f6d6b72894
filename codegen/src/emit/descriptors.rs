//! Prints the descriptors of one module, as `reflect` builds them. Start at [`Emitter::descriptors`].
//!
//! Each is made of literals alone: with a call in it, a function could not return a reference to it.

use bumpalo::Bump;
use kubesmith_runtime::descriptor::{
    Body, Descriptor, Element, Key, ListType, MapType, Node, Origin, Shape, TypeMeta,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::Error;
use super::constraints::{constraints, literal, option, variant};
use super::layout::{DESCRIPTORS, Module};
use super::modules::Emitter;
use super::scope::{Scope, full_path, in_crate};
use crate::model::{self, Representation, TypeDef, TypeId};
use crate::reflect;

impl Emitter<'_> {
    pub fn descriptors(&self, module: &Module<'_>) -> Result<TokenStream, Error> {
        let here = in_crate(&[module.path.as_slice(), &[DESCRIPTORS.to_owned()]].concat());
        let local_name = |id: &TypeId| self.layout.descriptors.get(id)?.last().cloned();
        let local = module.described.iter().filter_map(|(id, _)| local_name(id));
        let mut scope = Scope::new(here, local.collect());
        let mut getters = Vec::new();
        for (id, definition) in &module.described {
            let name = scope.name(&self.descriptor_path(id)?);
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
        let arena = Bump::new();
        let descriptor = reflect::descriptor(&arena, self.model, id, definition);
        let (name, description) = (descriptor.name, descriptor.description);
        let (rust_name, wire_names) = (self.type_name(id), descriptor.wire_names);
        let rust_fields = match definition.representation {
            Representation::Own => self.member_names(&definition.body),
            _ => Vec::new(),
        };
        let rows = descriptor.fields.iter().map(|it| self.row(&it, scope));
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let unusual = self.unusual_parts(&descriptor, scope)?;
        Ok(quote! {
            Descriptor {
                name: #name,
                description: #description,
                rust_name: #rust_name,
                rust_fields: &[#(#rust_fields),*],
                wire_names: &[#(#wire_names),*],
                fields: Fields::Rows(&[#(#rows),*]),
                #unusual
                ..Descriptor::BLANK
            }
        })
    }

    /// The parts that differ from those of a plain built-in struct.
    fn unusual_parts(
        &self,
        descriptor: &Descriptor<'_>,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let mut parts = TokenStream::new();
        if descriptor.origin != Origin::Kubernetes {
            let origin = variant("Origin", &descriptor.origin);
            parts.extend(quote!(origin: #origin,));
        }
        parts.extend(match descriptor.body {
            Body::Struct => quote!(),
            Body::Enum => quote!(body: Body::Enum,),
            Body::Union {
                discriminator,
                tags,
            } => {
                let tags = tags.iter().map(|(tag, index)| {
                    let index = proc_macro2::Literal::usize_unsuffixed(*index);
                    quote!((#tag, #index))
                });
                quote!(body: Body::Union { discriminator: #discriminator, tags: &[#(#tags),*] },)
            }
            Body::Plain(shape) => {
                let shape = self.shape(shape, scope)?;
                quote!(body: Body::Plain(#shape),)
            }
        });
        if let Some(TypeMeta { api_version, kind }) = descriptor.type_meta {
            let type_meta = quote!(TypeMeta { api_version: #api_version, kind: #kind });
            parts.extend(quote!(type_meta: Some(#type_meta),));
        }
        if let Some(extra) = descriptor.extra {
            let extra = self.node(extra, scope)?;
            parts.extend(quote!(extra: Some(&#extra),));
        }
        parts.extend(descriptor.map_type.map(map_type));
        if !descriptor.usual_keys.is_empty() {
            let keys = keys(descriptor.usual_keys);
            parts.extend(quote!(usual_keys: #keys,));
        }
        parts.extend(constraints(descriptor.constraints));
        Ok(parts)
    }

    pub fn node(&self, node: &Node<'_>, scope: &mut Scope) -> Result<TokenStream, Error> {
        let (shape, description) = (self.shape(node.shape, scope)?, node.description);
        let mut parts = quote!(shape: #shape,);
        parts.extend((!description.is_empty()).then(|| quote!(description: #description,)));
        parts.extend(node.nullable.then(|| quote!(nullable: true,)));
        parts.extend(node.map_type.map(map_type));
        parts.extend(constraints(node.constraints));
        Ok(quote!(Node { #parts ..Node::BLANK }))
    }

    /// The function that returns this descriptor.
    pub fn getter(&self, of: &Descriptor<'_>, scope: &mut Scope) -> Result<TokenStream, Error> {
        let id = TypeId::from(of.name);
        if of.origin == Origin::Kubernetes && self.model.origin != model::Origin::Kubernetes {
            let rust_type = full_path(&self.built_in_path(&id)?);
            return Ok(quote!(DescriptorRef::getter::<#rust_type>));
        }
        Ok(scope.name(&self.descriptor_path(&id)?))
    }

    fn element(&self, element: Element<'_>, scope: &mut Scope) -> Result<TokenStream, Error> {
        if let Some(named) = only_named(element) {
            let getter = self.getter(named, scope)?;
            return Ok(quote!(Element::Named(DescriptorRef::Getter(#getter))));
        }
        let node = self.node(&element.node(), scope)?;
        Ok(quote!(Element::Node(&#node)))
    }

    pub fn shape(&self, shape: Shape<'_>, scope: &mut Scope) -> Result<TokenStream, Error> {
        let is_text = |element: Element<'_>| matches!(bare_shape(element), Some(Shape::String));
        Ok(match shape {
            Shape::List(item, ListType::Atomic) if is_text(item) => quote!(Shape::ATOMIC_STRINGS),
            Shape::Map(value) if is_text(value) => quote!(Shape::STRING_MAP),
            Shape::List(item, list_type) => {
                let (item, mut printed) =
                    (self.element(item, scope)?, variant("ListType", &list_type));
                if let ListType::Map(listed) = list_type {
                    let listed = keys(listed);
                    printed.extend(quote!((#listed)));
                }
                quote!(Shape::List(#item, #printed))
            }
            Shape::Map(value) => {
                let value = self.element(value, scope)?;
                quote!(Shape::Map(#value))
            }
            Shape::Named(named) => {
                let getter = self.getter(&named, scope)?;
                quote!(Shape::Named(DescriptorRef::Getter(#getter)))
            }
            scalar => variant("Shape", &scalar),
        })
    }
}

/// The shape of a list's items or a map's values, if there is nothing else to say of them.
fn bare_shape(element: Element<'_>) -> Option<Shape<'_>> {
    let node = element.node();
    let is_bare = node.description.is_empty()
        && !node.nullable
        && node.map_type.is_none()
        && node.constraints.is_empty();
    is_bare.then_some(node.shape)
}

/// The named type of those, if there is nothing else to say of them.
pub(super) fn only_named(element: Element<'_>) -> Option<&Descriptor<'_>> {
    Node::new(bare_shape(element)?, "").descriptor()
}

fn keys(keys: &[Key<'_>]) -> TokenStream {
    let names = keys.iter().map(|key| key.name);
    let defaults = keys.iter().map(|key| option(key.default.map(literal)));
    quote!(&[#(Key { name: #names, default: #defaults }),*])
}

fn map_type(map_type: MapType) -> TokenStream {
    let map_type = variant("MapType", &map_type);
    quote!(map_type: Some(#map_type),)
}
