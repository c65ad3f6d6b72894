//! Writes the Rust type of one definition. Start at [`Emitter::item`].

use kubesmith_runtime::private::TUPLE_SIZE;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Error;
use super::docs::docs;
use super::field_docs;
use super::modules::Emitter;
use super::scope::{Scope, full_path, known};
use super::words::{self, Case, NameRequest, ident};
use crate::model::{
    Body, Field, Node, Origin, Presence, Representation, Scalar, Shape, Struct, TypeDef, TypeId,
    Union,
};

/// What every kind of item starts from.
struct Item {
    name: Ident,
    docs: TokenStream,
    /// The path of the runtime.
    runtime: TokenStream,
    descriptor: TokenStream,
}

impl Emitter<'_> {
    pub fn item(
        &self,
        id: &TypeId,
        definition: &TypeDef,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let mut item = self.definition(id, definition, scope)?;
        if let Some(alias) = self.layout.field_aliases.get(id) {
            let (alias, name) = (ident(alias), ident(self.type_name(id)));
            item.extend(quote!(pub type #alias = #name;));
        }
        Ok(item)
    }

    fn definition(
        &self,
        id: &TypeId,
        definition: &TypeDef,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let name = ident(self.type_name(id));
        let docs = docs(&definition.description);
        let export = |path: &[String]| {
            let target = full_path(path);
            let rename = (path.last() != Some(&name.to_string())).then(|| quote!(as #name));
            Ok(quote!(#[doc(inline)] pub use #target #rename;))
        };
        match (&definition.representation, &definition.body) {
            (Representation::BuiltIn(built_in), _) => {
                let rust_type = scope.name(&self.built_in_path(built_in)?);
                return Ok(quote!(#docs pub type #name = #rust_type;));
            }
            (Representation::WatchEvent, _) => {
                return export(&known("crate::watch_event::WatchEvent"));
            }
            (Representation::Patch, _) => return export(&known("crate::kubesmith::Patch")),
            (_, Body::Wire(scalar)) => {
                return export(&known(&format!("crate::kubesmith::{scalar:?}")));
            }
            (_, Body::Alias(node)) => {
                // The generic list and watch event have no concrete type to alias.
                let is_generic = |id: &TypeId| {
                    let representation = self
                        .model
                        .types
                        .get(id)
                        .map(|target| &target.representation);
                    matches!(
                        representation,
                        Some(Representation::ListOf(_) | Representation::WatchEvent)
                    )
                };
                if node.innermost().named().is_some_and(is_generic) {
                    return Ok(TokenStream::new());
                }
                let target = self.rust_type(node, scope)?;
                return Ok(quote!(#docs pub type #name = #target;));
            }
            _ => {}
        }

        let mut path = self.descriptor_path(id)?;
        let descriptor = path.pop().map(|name| ident(&name));
        let module = scope.name(&path);
        let item = Item {
            name,
            docs,
            runtime: scope.known("crate::kubesmith"),
            descriptor: quote!(#module::#descriptor),
        };
        match &definition.body {
            Body::Struct(structure) => self.structure(id, item, structure, scope),
            Body::Enum(values) => Ok(string_enum(item, values, definition, scope)),
            Body::Union(union) => self.union(item, union, scope),
            _ => Ok(opaque(item, scope)),
        }
    }

    pub fn type_name(&self, id: &TypeId) -> &str {
        let path = self.layout.types.get(id);
        path.and_then(|path| path.last()).map_or("", String::as_str)
    }

    /// The names of a struct's fields or a union's variants, in order.
    pub fn member_names(&self, body: &Body) -> Vec<String> {
        match body {
            Body::Struct(structure) => self.field_names(structure),
            Body::Union(union) => union_names(union),
            _ => Vec::new(),
        }
    }

    fn field_names(&self, structure: &Struct) -> Vec<String> {
        let request = |word: &str| NameRequest::new(word, words::field(word, self.model.origin));
        let fields = structure.fields.iter().map(|field| request(&field.name));
        let requests: Vec<NameRequest> = fields
            .chain(
                structure
                    .extra
                    .iter()
                    .map(|_| request("unknown_fields").low_priority()),
            )
            .collect();
        words::unique(&requests, Case::Snake, &[])
    }

    fn structure(
        &self,
        id: &TypeId,
        item: Item,
        structure: &Struct,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let Item {
            name,
            docs: about,
            runtime,
            descriptor,
        } = item;
        let names: Vec<Ident> = self
            .field_names(structure)
            .iter()
            .map(|name| ident(name))
            .collect();
        let mut fields = Vec::new();
        for (field, name) in structure.fields.iter().zip(&names) {
            let (about, rust_type) = (
                field_docs::docs(&field.node, self.model),
                self.field_type(id, field, scope)?,
            );
            fields.push(quote!(#about pub #name: #rust_type,));
        }
        if let (Some(extra), Some(name)) = (&structure.extra, names.last()) {
            let rust_type = self.map_type(extra, scope)?;
            fields.push(quote!(#[doc = " The members that are none of the fields above."] pub #name: #rust_type,));
        }
        let kind = self.kind_impls(id, structure, &names, scope)?;
        let merge = super::merge_rules::argument(self.model, id, structure, &runtime);
        let groups = in_groups(names.iter().map(|name| quote!(#name)).collect());
        let nullable: Vec<Literal> = (structure.fields.iter().enumerate())
            .filter(|(_, field)| field.presence == Presence::Nullable)
            .map(|(index, _)| Literal::usize_unsuffixed(index))
            .collect();
        // Only the erased encoder writes `null`s and unknown members.
        let is_plain = nullable.is_empty() && structure.extra.is_none();
        let erased =
            (self.model.origin != Origin::Kubernetes || !is_plain).then(|| quote!(, erased = true));
        let nullable = (!nullable.is_empty()).then(|| quote!(, nullable = [#(#nullable),*]));
        Ok(quote! {
            #about
            #[derive(Clone, Default)]
            pub struct #name { #(#fields)* }
            #runtime::record!(#name, #descriptor, #groups #erased #nullable #merge);
            #kind
        })
    }

    fn union(&self, item: Item, union: &Union, scope: &mut Scope) -> Result<TokenStream, Error> {
        let Item {
            name,
            docs: about,
            runtime,
            descriptor,
        } = item;
        let names = union_names(union);
        let names: Vec<Ident> = names.iter().map(|name| ident(name)).collect();
        let mut variants = Vec::new();
        for (variant, name) in union.variants.iter().zip(&names) {
            let mut rust_type = self.rust_type(&variant.node, scope)?;
            if variant
                .node
                .named()
                .is_some_and(|id| self.model.structure(id).is_some())
            {
                let boxed = scope.known("alloc::boxed::Box");
                rust_type = quote!(#boxed<#rust_type>);
            }
            let about = docs(&variant.node.description);
            variants.push(quote!(#about #name(#rust_type),));
        }
        // With serde_json's `arbitrary_precision`, a fraction starts as an object does.
        let takes_fractions = union.variants.iter().any(|variant| {
            matches!(
                variant.node.shape,
                Shape::Scalar(Scalar::Number | Scalar::Quantity)
            )
        });
        let selection = ident(if union.overlapping || takes_fractions {
            "by_value"
        } else {
            "by_first_token"
        });
        let erased = (self.model.origin != Origin::Kubernetes).then(|| quote!(; erased = true));
        let default = names.get(union.default_variant);
        let indices = (0..names.len()).map(Literal::usize_unsuffixed);
        Ok(quote! {
            #about
            #[derive(Clone, Debug, PartialEq)]
            pub enum #name { #(#variants)* }
            #runtime::untagged!(#name, #descriptor, #selection, #default #(, #names = #indices)* #erased);
        })
    }

    fn field_type(
        &self,
        owner: &TypeId,
        field: &Field,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let mut rust_type = self.rust_type(&field.node, scope)?;
        if field
            .node
            .named()
            .is_some_and(|id| self.boxed.contains(&(owner, id)))
        {
            let boxed = scope.known("alloc::boxed::Box");
            rust_type = quote!(#boxed<#rust_type>);
        }
        let option = scope.known("core::option::Option");
        Ok(match field.presence {
            Presence::Always => rust_type,
            Presence::Optional | Presence::Nullable => quote!(#option<#rust_type>),
            Presence::OptionalNullable => quote!(#option<#option<#rust_type>>),
        })
    }

    /// The type of a node's values, `null` aside.
    pub fn rust_type(&self, node: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        Ok(match &node.shape {
            Shape::Scalar(Scalar::Bool) => quote!(bool),
            // A server checks a value's bounds and not its format, and CRDs mark Go's `uint32`
            // as `int32` too.
            Shape::Scalar(Scalar::Int32)
                if self.model.origin == Origin::Crd && !node.is_bounded() =>
            {
                quote!(i64)
            }
            Shape::Scalar(Scalar::Int32) => quote!(i32),
            Shape::Scalar(Scalar::Int64) => quote!(i64),
            Shape::Scalar(Scalar::UInt64) => quote!(u64),
            Shape::Scalar(Scalar::Number) if self.model.origin == Origin::Kubernetes => quote!(f64),
            Shape::Scalar(Scalar::String) => scope.known("alloc::string::String"),
            Shape::Scalar(Scalar::Bytes) => scope.known("crate::kubesmith::ByteString"),
            Shape::Scalar(scalar) => scope.known(&format!("crate::kubesmith::{scalar:?}")),
            Shape::FreeValue => scope.known("crate::serde_json::Value"),
            Shape::FreeObject => self.map_type(&Node::new(Shape::FreeValue), scope)?,
            Shape::List(item, _) => {
                let (vec, item) = (
                    scope.known("alloc::vec::Vec"),
                    self.element_type(item, scope)?,
                );
                quote!(#vec<#item>)
            }
            Shape::Map(value) => self.map_type(value, scope)?,
            Shape::Named(id) => scope.name(&self.type_path(id)?),
            Shape::BuiltIn(id) => scope.name(&self.built_in_path(id)?),
        })
    }

    fn map_type(&self, value: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        let (map, key) = (
            scope.known("alloc::collections::BTreeMap"),
            scope.known("alloc::string::String"),
        );
        let value = self.element_type(value, scope)?;
        Ok(quote!(#map<#key, #value>))
    }

    fn element_type(&self, element: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        let rust_type = self.rust_type(element, scope)?;
        if !element.nullable || element.shape == Shape::FreeValue {
            return Ok(rust_type);
        }
        let option = scope.known("core::option::Option");
        Ok(quote!(#option<#rust_type>))
    }
}

/// Nests the members in brackets, none of which holds more than the runtime's largest tuple.
fn in_groups(members: Vec<TokenStream>) -> TokenStream {
    if members.len() <= TUPLE_SIZE {
        return quote!([#(#members),*]);
    }
    in_groups(
        members
            .chunks(TUPLE_SIZE)
            .map(|group| quote!([#(#group),*]))
            .collect(),
    )
}

fn union_names(union: &Union) -> Vec<String> {
    let words = union.variants.iter().map(|variant| variant.name.as_str());
    variant_names(words, words::type_name, &[])
}

fn variant_names<'a>(
    words: impl Iterator<Item = &'a str>,
    wanted: fn(&str) -> String,
    reserved: &[&str],
) -> Vec<String> {
    let request = |word: &str| NameRequest::new(word, wanted(word));
    words::unique(
        &words.map(request).collect::<Vec<_>>(),
        Case::Camel,
        reserved,
    )
}

fn string_enum(
    item: Item,
    values: &[String],
    definition: &TypeDef,
    scope: &mut Scope,
) -> TokenStream {
    const OTHER: &str = "Unrecognized";
    let Item {
        name,
        docs: about,
        runtime,
        descriptor,
    } = item;
    let names = variant_names(values.iter().map(String::as_str), words::camel, &[OTHER]);
    let names: Vec<Ident> = names.iter().map(|name| ident(name)).collect();
    let default = definition.constraints.default.as_ref();
    let default = values
        .iter()
        .position(|value| default.is_some_and(|default| default == value));
    let variants = names
        .iter()
        .zip(values)
        .enumerate()
        .map(|(index, (name, value))| {
            let about = docs(&format!("`{value:?}`"));
            let mark = (index == default.unwrap_or(0)).then(|| quote!(#[default]));
            quote!(#about #mark #name,)
        });
    let (other, text) = (ident(OTHER), scope.known("alloc::string::String"));
    quote! {
        #about
        #[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
        pub enum #name {
            #(#variants)*
            #[doc = " A value that the schema does not list."]
            #other(#text),
        }
        #runtime::string_enum!(#name, #descriptor, #other #(, #names = #values)*);
    }
}

fn opaque(item: Item, scope: &mut Scope) -> TokenStream {
    let Item {
        name,
        docs,
        runtime,
        descriptor,
    } = item;
    let value = scope.known("crate::serde_json::Value");
    quote! {
        #docs
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct #name(pub #value);
        #runtime::opaque!(#name, #descriptor);
    }
}
