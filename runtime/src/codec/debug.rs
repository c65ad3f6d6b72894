//! Prints a struct as `#[derive(Debug)]` would, but hides confidential values. Start at [`debug`].

use core::fmt::{self, Debug, Formatter};

use crate::descriptor::{Body, Constraint, Descriptor, Node, Shape, Storage};
use crate::view::{AnyRecord, View};

#[inline]
pub(crate) fn debug(record: &dyn AnyRecord, f: &mut Formatter<'_>) -> fmt::Result {
    print_record(record, Redaction::Nothing, f)
}

/// What is hidden in a value. The keys of a map always show.
#[derive(Clone, Copy, PartialEq)]
enum Redaction {
    Nothing,
    /// For the metadata of an object with confidential fields. Tools such as kubectl and kapp copy
    /// the whole object into an annotation, under names and in encodings of their own.
    Annotations,
    /// For other annotations. Metadata also travels by itself, and then only a copy tells its kind.
    CopiesOfSecrets,
    Everything,
}

#[derive(Clone, Copy)]
struct Printed<'a> {
    view: View<'a>,
    shape: Option<Shape<'a>>,
    /// How many `Option`s the view has seen through.
    options: u8,
    redaction: Redaction,
}

#[inline]
fn print_record(
    record: &dyn AnyRecord,
    redaction: Redaction,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let descriptor = record.descriptor();
    let mut out = f.debug_struct(descriptor.rust_name);
    for (index, name) in descriptor.rust_fields.iter().enumerate() {
        let field = descriptor.fields.get(index);
        let redaction = match (field, redaction) {
            (_, Redaction::Everything) => Redaction::Everything,
            (Some(field), _) if field.confidential => Redaction::Everything,
            (None, _) if descriptor.extra.is_some_and(holds_passwords) => Redaction::Everything,
            (_, Redaction::Annotations) if *name == "annotations" => Redaction::Everything,
            _ if *name == "annotations" => Redaction::CopiesOfSecrets,
            _ if *name == "metadata" && is_confidential(View::Record(record)) => {
                Redaction::Annotations
            }
            _ => Redaction::Nothing,
        };
        let printed = Printed {
            view: record.field(index),
            shape: field.map(|field| field.node.shape),
            options: match field.map(|field| field.storage) {
                None | Some(Storage::Plain) => 0,
                Some(Storage::Optional | Storage::Nullable) => 1,
                Some(Storage::OptionalNullable) => 2,
            },
            redaction,
        };
        out.field(name, &printed);
    }
    out.finish()
}

/// For the members that a struct does not list, which have no field to be marked confidential.
#[inline]
fn holds_passwords(node: &Node<'_>) -> bool {
    node.constraints.contains(&Constraint::Format("password"))
        || node.element().is_some_and(|inner| holds_passwords(&inner))
}

/// Whether this is or holds a struct that has a confidential field.
#[inline]
fn is_confidential(view: View<'_>) -> bool {
    match view {
        View::Record(record) => {
            record
                .descriptor()
                .fields
                .iter()
                .any(|field| field.confidential)
                || record.views().any(is_confidential)
        }
        View::List(list) => (0..list.count()).any(|index| is_confidential(list.item(index))),
        View::Map(map) => {
            let mut found = false;
            map.members(&mut |_, member| found = found || is_confidential(member));
            found
        }
        _ => false,
    }
}

/// Whether the text has `kind` and then `Secret`, with only JSON's or YAML's punctuation between.
#[inline]
fn embeds_a_secret(text: &str) -> bool {
    let is_punctuation = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\' | ':');
    let mut values = text.split("kind").skip(1);
    values.any(|value| {
        value
            .trim_start_matches(is_punctuation)
            .starts_with("Secret")
    })
}

impl<'a> Printed<'a> {
    #[inline]
    fn element(&self, view: View<'a>) -> Self {
        Self {
            view,
            shape: match self.shape {
                Some(Shape::List(element, _) | Shape::Map(element)) => Some(element.node().shape),
                _ => None,
            },
            options: 0,
            redaction: self.redaction,
        }
    }

    /// The newtype or variant that the view has seen through.
    #[inline]
    fn wrapper(&self, named: &Descriptor<'a>) -> Option<&'a str> {
        match named.body {
            Body::Plain(Shape::Object | Shape::Any) => Some(named.rust_name),
            Body::Union { .. } => {
                let variants = named.fields.iter().zip(named.rust_fields);
                for (variant, name) in variants {
                    match (variant.node.shape, self.view) {
                        (Shape::Bool, View::Bool(_)) | (Shape::List(..), View::List(_)) => {}
                        (Shape::Named(held), View::Record(record))
                            if held.name == record.descriptor().name => {}
                        _ => continue,
                    }
                    return Some(name);
                }
                None
            }
            _ => None,
        }
    }
}

impl Debug for Printed<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut inner = *self;
        if self.options > 0 && !matches!(self.view, View::Absent) {
            inner.options -= 1;
            if let View::Null = self.view {
                inner.view = View::Absent;
            }
            return f.debug_tuple("Some").field(&inner).finish();
        }
        if !matches!(self.view, View::Absent)
            && let Some(Shape::Named(named)) = self.shape
            && let Some(wrapper) = self.wrapper(&named)
        {
            inner.shape = None;
            return f.debug_tuple(wrapper).field(&inner).finish();
        }
        match self.view {
            View::Absent | View::Null => f.write_str("None"),
            View::Record(record) => print_record(record, self.redaction, f),
            View::List(list) => {
                let mut out = f.debug_list();
                for index in 0..list.count() {
                    out.entry(&self.element(list.item(index)));
                }
                out.finish()
            }
            View::Map(map) => {
                let mut out = f.debug_map();
                map.members(&mut |name, view| {
                    out.entry(&name, &self.element(view));
                });
                out.finish()
            }
            _ if self.redaction == Redaction::Everything => f.write_str("<hidden>"),
            View::Str(text)
                if self.redaction == Redaction::CopiesOfSecrets && embeds_a_secret(text) =>
            {
                f.write_str("<hidden>")
            }
            View::Bool(value) => value.fmt(f),
            View::Int(value) => value.fmt(f),
            View::BigInt(value) => value.fmt(f),
            View::Float(value) => value.fmt(f),
            View::Str(value) => value.fmt(f),
            View::Bytes(value) => value.fmt(f),
            View::Time(value) => value.fmt(f),
            View::MicroTime(value) => value.fmt(f),
            View::Quantity(value) => value.fmt(f),
            View::IntOrString(value) => value.fmt(f),
            View::Json(value) => value.fmt(f),
        }
    }
}
