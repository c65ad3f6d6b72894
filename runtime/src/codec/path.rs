//! Where the decoder is, kept on the stack and printed only for an error.

use core::fmt;

#[derive(Clone, Copy)]
pub(super) enum Path<'a> {
    Root,
    Field(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl Path<'_> {
    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Field(Self::Root, name) => f.write_str(name),
            Self::Field(parent, name) => {
                parent.write_steps(f)?;
                write!(f, ".{name}")
            }
            Self::Item(parent, index) => {
                parent.write_steps(f)?;
                write!(f, "[{index}]")
            }
        }
    }
}

/// The end of a sentence: ` for spec.containers[0].name`, or nothing at the root.
impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !matches!(self, Self::Root) {
            f.write_str(" for ")?;
        }
        self.write_steps(f)
    }
}
