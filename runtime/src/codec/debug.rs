//! Prints a view as `#[derive(Debug)]` would, but for secrets. Start at [`debug`].

use core::fmt::{self, Debug, Formatter};

use crate::descriptor::{Body, Descriptor, Shape, Storage};
use crate::slot::{AnyRecord, View};

/// `kubectl apply` copies the whole object here, a secret's values included.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const SECRET_KIND: &str = r#""kind":"Secret""#;

/// Prints a struct. The values of confidential fields, and their copy in the last-applied
/// annotation, are hidden.
#[inline]
pub fn debug(record: &dyn AnyRecord, f: &mut Formatter<'_>) -> fmt::Result {
    print_record(record, Secrecy::Open, f)
}

#[derive(Clone, Copy, PartialEq)]
enum Secrecy {
    Open,
    /// Beside a confidential field.
    Near,
    /// Keys may show, and values may not.
    Hidden,
}

#[derive(Clone, Copy)]
struct Shown<'a> {
    view: View<'a>,
    shape: Option<Shape<'a>>,
    /// How many `Option`s the view has seen through.
    options: u8,
    secrecy: Secrecy,
}

#[inline]
fn print_record(record: &dyn AnyRecord, secrecy: Secrecy, f: &mut Formatter<'_>) -> fmt::Result {
    let descriptor = record.descriptor();
    let guarded = descriptor.fields.iter().any(|field| field.confidential);
    let mut names = descriptor.rust_fields.iter().copied();
    let mut out = f.debug_struct(descriptor.rust_name);
    record.fields(&mut |views| {
        for (index, &view) in views.iter().enumerate() {
            let field = descriptor.fields.get(index);
            let shown = Shown {
                view,
                shape: field.map(|field| field.node.shape),
                options: match field.map(|field| field.storage) {
                    None | Some(Storage::Plain) => 0,
                    Some(Storage::Optional | Storage::Nullable) => 1,
                    Some(Storage::OptionalNullable) => 2,
                },
                secrecy: match field {
                    Some(field) if field.confidential => Secrecy::Hidden,
                    _ if guarded => Secrecy::Near,
                    _ => secrecy,
                },
            };
            out.field(names.next().unwrap_or_default(), &shown);
        }
    });
    out.finish()
}

impl<'a> Shown<'a> {
    #[inline]
    fn element(&self, view: View<'a>, secrecy: Secrecy) -> Self {
        Self {
            view,
            shape: match self.shape {
                Some(Shape::List(element, _) | Shape::Map(element)) => Some(element.node().shape),
                _ => None,
            },
            options: 0,
            secrecy,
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

impl Debug for Shown<'_> {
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
            View::Record(record) => print_record(record, self.secrecy, f),
            View::List(list) => {
                let mut out = f.debug_list();
                for index in 0..list.count() {
                    out.entry(&self.element(list.item(index), self.secrecy));
                }
                out.finish()
            }
            View::Map(map) => {
                let mut out = f.debug_map();
                map.members(&mut |name, view| {
                    // Metadata also travels by itself, and then only the copy tells its kind.
                    let copy = name == LAST_APPLIED
                        && (self.secrecy == Secrecy::Near
                            || matches!(view, View::Str(text) if text.contains(SECRET_KIND)));
                    let secrecy = if copy { Secrecy::Hidden } else { self.secrecy };
                    out.entry(&name, &self.element(view, secrecy));
                });
                out.finish()
            }
            _ if self.secrecy == Secrecy::Hidden => f.write_str("<hidden>"),
            View::Bool(value) => value.fmt(f),
            View::Int(value) => value.fmt(f),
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
