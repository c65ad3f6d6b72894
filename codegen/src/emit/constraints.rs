//! Prints the constraints of a descriptor as Rust literals.

use kubesmith_runtime::Number;
use kubesmith_runtime::descriptor::{Constraint, Literal, Rule};
use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote};

use super::words::ident;

/// The field `constraints` of a struct literal, or nothing if there are none.
pub(super) fn constraints(all: &[Constraint<'_>]) -> Option<TokenStream> {
    let list = constraint_list(all);
    (!all.is_empty()).then(|| quote!(constraints: #list,))
}

pub(super) fn constraint_list(all: &[Constraint<'_>]) -> TokenStream {
    let printed = all.iter().map(constraint);
    quote!(&[#(#printed),*])
}

fn constraint(constraint: &Constraint<'_>) -> TokenStream {
    use Constraint as C;

    let arguments = match *constraint {
        C::Default(value) => literal(value),
        C::Enum(values) => literals(values),
        C::Format(text) | C::Pattern(text) => quote!(#text),
        C::Minimum(bound) | C::Maximum(bound) | C::MultipleOf(bound) => match bound {
            Number::Int(bound) => wrap(quote!(Number::Int), Token::i64_unsuffixed(bound)),
            bound => wrap(quote!(Number::Float), float(bound.as_f64())),
        },
        C::MinLength(count)
        | C::MaxLength(count)
        | C::MinItems(count)
        | C::MaxItems(count)
        | C::MinProperties(count)
        | C::MaxProperties(count) => Token::i64_unsuffixed(count).into_token_stream(),
        C::Rule(found) => rule(found),
        C::Verbatim(keyword, value) => {
            let value = literal(value);
            quote!(#keyword, #value)
        }
        C::ExclusiveMinimum
        | C::ExclusiveMaximum
        | C::PreserveUnknownFields
        | C::EmbeddedResource => {
            return variant("Constraint", constraint);
        }
    };
    wrap(variant("Constraint", constraint), arguments)
}

fn rule(rule: &Rule<'_>) -> TokenStream {
    let text = rule.rule;
    let [message, expression, reason, path] = [
        rule.message,
        rule.message_expression,
        rule.reason,
        rule.field_path,
    ]
    .map(option);
    let optional_old_self = option(rule.optional_old_self);
    quote!(&Rule {
        rule: #text,
        message: #message,
        message_expression: #expression,
        reason: #reason,
        field_path: #path,
        optional_old_self: #optional_old_self,
    })
}

pub(super) fn literal(value: Literal<'_>) -> TokenStream {
    match value {
        Literal::Null => quote!(Literal::Null),
        Literal::Bool(value) => quote!(Literal::Bool(#value)),
        Literal::Int(value) => wrap(quote!(Literal::Int), Token::i64_unsuffixed(value)),
        Literal::Float(value) => wrap(quote!(Literal::Float), float(value)),
        Literal::Str(value) => quote!(Literal::Str(#value)),
        Literal::List(items) => wrap(quote!(Literal::List), literals(items)),
        Literal::Object(members) => {
            let names = members.iter().map(|(name, _)| name);
            let values = members.iter().map(|(_, value)| literal(*value));
            quote!(Literal::Object(&[#((#names, #values)),*]))
        }
    }
}

fn literals(items: &[Literal<'_>]) -> TokenStream {
    let items = items.iter().copied().map(literal);
    quote!(&[#(#items),*])
}

/// `Debug` uses an exponent where `Display` would write hundreds of digits.
fn float(number: f64) -> TokenStream {
    format!("{number:?}").parse().unwrap_or_default()
}

pub(super) fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

/// The path of the variant that `value` is, in the enum `name`.
pub(super) fn variant(name: &str, value: &impl std::fmt::Debug) -> TokenStream {
    let printed = format!("{value:?}");
    let (name, variant) = (ident(name), printed.split('(').next().map(ident));
    quote!(#name::#variant)
}

fn wrap(constructor: TokenStream, arguments: impl ToTokens) -> TokenStream {
    quote!(#constructor(#arguments))
}
