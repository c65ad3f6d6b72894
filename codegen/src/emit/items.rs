//! Writes the Rust type of one definition. Start at [`Emitter::item`].

use kubesmith_runtime::private::TUPLE_SIZE;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Error;
use super::docs::docs;
use super::field_docs;
use super::modules::Emitter;
use super::scope::{OPTION, Scope, full_path, known};
use super::words::{self, Case, NameRequest, ident, idents};
use crate::model::{
    Body, Field, Node, Origin, Presence, Representation, Scalar, Shape, Struct, TypeDef, TypeId,
    Union,
};

/// What every kind of item starts from.
struct Item {
    name: Ident,
    /// The path of the runtime.
    runtime: TokenStream,
    descriptor: TokenStream,
}

impl Item {
    /// A call of the runtime's macro that implements its traits. `more` are the arguments after the
    /// name and the descriptor, with a comma in front.
    fn impls(&self, macro_name: &str, more: TokenStream) -> TokenStream {
        let (name, runtime, descriptor) = (&self.name, &self.runtime, &self.descriptor);
        let macro_name = ident(macro_name);
        quote!(#runtime::#macro_name!(#name, #descriptor #more);)
    }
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
        let export = |path: &str| {
            let path = known(path);
            let target = full_path(&path);
            let rename = (path.last() != Some(&name.to_string())).then(|| quote!(as #name));
            Ok(quote!(#[doc(inline)] pub use #target #rename;))
        };
        match (&definition.representation, &definition.body) {
            (Representation::BuiltIn(built_in), _) => {
                let rust_type = scope.name(&self.built_in_path(built_in)?);
                return Ok(quote!(#docs pub type #name = #rust_type;));
            }
            (Representation::WatchEvent, _) => return export("crate::watch_event::WatchEvent"),
            (Representation::Patch, _) => return export("crate::kubesmith::Patch"),
            (_, Body::Wire(scalar)) => return export(&format!("crate::kubesmith::{scalar:?}")),
            (_, Body::Alias(node)) => {
                // The generic list and watch event have no concrete type to alias.
                let target =
                    (node.innermost().named()).and_then(|id| self.model.representation(id));
                if let Some(Representation::ListOf(_) | Representation::WatchEvent) = target {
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
            runtime: scope.known("crate::kubesmith"),
            descriptor: quote!(#module::#descriptor),
        };
        let code = match &definition.body {
            Body::Struct(structure) => self.structure(id, &item, structure, scope)?,
            Body::Enum(values) => string_enum(&item, values, definition, scope),
            Body::Union(union) => self.union(&item, union, scope)?,
            _ => opaque(&item, scope),
        };
        Ok(quote!(#docs #code))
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
        let extra = structure.extra.iter();
        let extra = extra.map(|_| request("unknown_fields").low_priority());
        words::unique(fields.chain(extra), Case::Snake, &[])
    }

    fn structure(
        &self,
        id: &TypeId,
        item: &Item,
        structure: &Struct,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let names = idents(&self.field_names(structure));
        let mut fields = Vec::new();
        for (field, name) in structure.fields.iter().zip(&names) {
            let about = field_docs::docs(&field.node, self.model);
            let rust_type = self.field_type(id, field, scope)?;
            fields.push(quote!(#about pub #name: #rust_type,));
        }
        if let (Some(extra), Some(name)) = (&structure.extra, names.last()) {
            let rust_type = self.map_type(extra, scope)?;
            fields.push(quote!(#[doc = " The members that are none of the fields above."] pub #name: #rust_type,));
        }
        let kind = self.kind_impls(id, structure, &names, scope)?;
        let merge = super::merge_rules::argument(self.model, id, structure, &item.runtime);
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
        let impls = item.impls("record", quote!(, #groups #erased #nullable #merge));
        let name = &item.name;
        Ok(quote! {
            #[derive(Clone, Default)]
            pub struct #name { #(#fields)* }
            #impls
            #kind
        })
    }

    fn union(&self, item: &Item, union: &Union, scope: &mut Scope) -> Result<TokenStream, Error> {
        let names = idents(&union_names(union));
        let mut variants = Vec::new();
        for (variant, name) in union.variants.iter().zip(&names) {
            let is_struct = |id: &TypeId| self.model.structure(id).is_some();
            let rust_type = self.boxed_if(is_struct, &variant.node, scope)?;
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
        let more = quote!(, #selection, #default #(, #names = #indices)* #erased);
        let (name, impls) = (&item.name, item.impls("untagged", more));
        Ok(quote! {
            #[derive(Clone, Debug, PartialEq)]
            pub enum #name { #(#variants)* }
            #impls
        })
    }

    fn field_type(
        &self,
        owner: &TypeId,
        field: &Field,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let is_on_cycle = |id: &TypeId| self.boxed.contains(&(owner, id));
        let rust_type = self.boxed_if(is_on_cycle, &field.node, scope)?;
        let option = scope.known(OPTION);
        Ok(match field.presence {
            Presence::Always => rust_type,
            Presence::Optional | Presence::Nullable => quote!(#option<#rust_type>),
            Presence::OptionalNullable => quote!(#option<#option<#rust_type>>),
        })
    }

    /// The type of a node's values, in a `Box` if it is a named type that needs one.
    fn boxed_if(
        &self,
        needs_box: impl Fn(&TypeId) -> bool,
        node: &Node,
        scope: &mut Scope,
    ) -> Result<TokenStream, Error> {
        let rust_type = self.rust_type(node, scope)?;
        if !node.named().is_some_and(needs_box) {
            return Ok(rust_type);
        }
        let boxed = scope.known("alloc::boxed::Box");
        Ok(quote!(#boxed<#rust_type>))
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
                let vec = scope.known("alloc::vec::Vec");
                let item = self.element_type(item, scope)?;
                quote!(#vec<#item>)
            }
            Shape::Map(value) => self.map_type(value, scope)?,
            Shape::Named(id) => scope.name(&self.type_path(id)?),
            Shape::BuiltIn(id) => scope.name(&self.built_in_path(id)?),
        })
    }

    fn map_type(&self, value: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        let map = scope.known("alloc::collections::BTreeMap");
        let key = scope.known("alloc::string::String");
        let value = self.element_type(value, scope)?;
        Ok(quote!(#map<#key, #value>))
    }

    fn element_type(&self, element: &Node, scope: &mut Scope) -> Result<TokenStream, Error> {
        let rust_type = self.rust_type(element, scope)?;
        if !element.nullable || element.shape == Shape::FreeValue {
            return Ok(rust_type);
        }
        let option = scope.known(OPTION);
        Ok(quote!(#option<#rust_type>))
    }
}

/// Nests the members in brackets, none of which holds more than the runtime's largest tuple.
fn in_groups(members: Vec<TokenStream>) -> TokenStream {
    if members.len() <= TUPLE_SIZE {
        return quote!([#(#members),*]);
    }
    let groups = members.chunks(TUPLE_SIZE);
    in_groups(groups.map(|group| quote!([#(#group),*])).collect())
}

fn union_names(union: &Union) -> Vec<String> {
    let request = |word: &str| NameRequest::new(word, words::type_name(word));
    let requests = union.variants.iter().map(|variant| request(&variant.name));
    words::unique(requests, Case::Camel, &[])
}

fn string_enum(
    item: &Item,
    values: &[String],
    definition: &TypeDef,
    scope: &mut Scope,
) -> TokenStream {
    const OTHER: &str = "Unrecognized";
    let request = |value: &String| NameRequest::new(value, words::camel(value));
    let names = words::unique(values.iter().map(request), Case::Camel, &[OTHER]);
    let names = idents(&names);
    let stated = definition.constraints.default.as_ref();
    let default = stated.and_then(|stated| values.iter().position(|value| stated == value));
    let variants = names.iter().zip(values).enumerate();
    let variants = variants.map(|(index, (name, value))| {
        let about = docs(&format!("`{value:?}`"));
        let mark = (index == default.unwrap_or(0)).then(|| quote!(#[default]));
        quote!(#about #mark #name,)
    });
    let (other, text) = (ident(OTHER), scope.known("alloc::string::String"));
    let impls = item.impls("string_enum", quote!(, #other #(, #names = #values)*));
    let name = &item.name;
    quote! {
        #[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
        pub enum #name {
            #(#variants)*
            #[doc = " A value that the schema does not list."]
            #other(#text),
        }
        #impls
    }
}

fn opaque(item: &Item, scope: &mut Scope) -> TokenStream {
    let (name, impls) = (&item.name, item.impls("opaque", quote!()));
    let value = scope.known("crate::serde_json::Value");
    quote! {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct #name(pub #value);
        #impls
    }
}
