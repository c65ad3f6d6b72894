//! The fields of a descriptor, and the short form in which generated code states them.
//!
//! A [`Row`] becomes a [`Field`] when it is read. Stating just the optional strings as whole fields
//! adds 4% to the instructions of checking the types.

use super::{Constraint, DescriptorRef, Element, Field, Getter, ListType, Node, Shape, Storage};

/// The fields of a struct, or the variants of a union.
#[derive(Clone, Copy)]
pub enum Fields<'a> {
    /// As generated code states them.
    Rows(&'static [Row]),
    /// Written out.
    Whole(&'a [Field<'a>]),
}

/// A field in few words: its name, what it holds and its description.
#[derive(Clone, Copy)]
pub enum Row {
    /// As [`Field::required`].
    Required(Text, Shape<'static>, Text),
    /// As [`Field::optional`].
    Optional(Text, Shape<'static>, Text),
    /// A field that may be absent but not `null`, held as `Option<T>`.
    Omissible(Text, Shape<'static>, Text),
    /// A field that may be absent or `null`, held as `T`.
    Defaulted(Text, Shape<'static>, Text),
    /// A required string.
    RequiredText(Text, Text),
    /// An optional string.
    Text(Text, Text),
    /// An optional value of a named type.
    Named(Text, Getter, Text),
    /// An [omissible](Self::Omissible) string.
    OmissibleText(Text, Text),
    /// An omissible value of a named type.
    OmissibleNamed(Text, Getter, Text),
    /// An optional atomic list of a named type.
    AtomicList(Text, Getter, Text),
    /// An optional map list that has the [usual keys](super::Descriptor::usual_keys) of its items. A patch
    /// merges it by the first of them.
    KeyedList(Text, Getter, Text),
    /// Another row, with constraints.
    Constrained(&'static Row, &'static [Constraint<'static>]),
    /// Any other field.
    Whole(&'static Field<'static>),
}

type Text = &'static str;

impl<'a> Fields<'a> {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        match *self {
            Self::Rows(rows) => rows.len(),
            Self::Whole(fields) => fields.len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The field at this index.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Field<'a>> {
        match *self {
            Self::Rows(rows) => Some(rows.get(index)?.field()),
            Self::Whole(fields) => fields.get(index).copied(),
        }
    }

    /// Each field, in order.
    #[inline]
    pub fn iter(&self) -> Iter<'a> {
        Iter {
            fields: *self,
            next: 0,
        }
    }
}

impl Row {
    #[inline]
    fn field(&self) -> Field<'static> {
        let omissible = |name, shape, about| {
            Field::new(name, Node::new(shape, about), false, Storage::Optional)
        };
        match *self {
            Self::Required(name, shape, about) => Field::required(name, shape, about),
            Self::Optional(name, shape, about) => Field::optional(name, shape, about),
            Self::Omissible(name, shape, about) => omissible(name, shape, about),
            Self::Defaulted(name, shape, about) => Field::new(
                name,
                Node::new(shape, about).or_null(),
                false,
                Storage::Plain,
            ),
            Self::RequiredText(name, about) => Field::required(name, Shape::String, about),
            Self::Text(name, about) => Field::optional(name, Shape::String, about),
            Self::Named(name, held, about) => {
                Field::optional(name, Shape::Named(DescriptorRef::Getter(held)), about)
            }
            Self::OmissibleText(name, about) => omissible(name, Shape::String, about),
            Self::OmissibleNamed(name, held, about) => {
                omissible(name, Shape::Named(DescriptorRef::Getter(held)), about)
            }
            Self::AtomicList(name, item, about) => Field::optional(
                name,
                Shape::List(
                    Element::Named(DescriptorRef::Getter(item)),
                    ListType::Atomic,
                ),
                about,
            ),
            Self::KeyedList(name, item, about) => {
                let keys = item().usual_keys;
                let shape = Shape::List(
                    Element::Named(DescriptorRef::Getter(item)),
                    ListType::Map(keys),
                );
                let merge_key = match keys {
                    [first, ..] => first.name,
                    [] => "",
                };
                Field::optional(name, shape, about).patched("merge", merge_key)
            }
            Self::Constrained(row, constraints) => {
                let mut field = row.field();
                field.node.constraints = constraints;
                field
            }
            Self::Whole(field) => *field,
        }
    }
}

/// What [`Fields::iter`] gives.
pub struct Iter<'a> {
    fields: Fields<'a>,
    next: usize,
}

impl<'a> Iterator for Iter<'a> {
    type Item = Field<'a>;

    #[inline]
    fn next(&mut self) -> Option<Field<'a>> {
        let field = self.fields.get(self.next)?;
        self.next += 1;
        Some(field)
    }
}

impl<'a> IntoIterator for Fields<'a> {
    type Item = Field<'a>;
    type IntoIter = Iter<'a>;

    #[inline]
    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}
