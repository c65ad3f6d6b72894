//! Gives every generated struct [`DeepMerge`] with no method of its own to compile.
//!
//! An impl for every [`Record`] would overlap with the one for every `Box`. So there is a single
//! impl for both, and each type names the way in which it merges.

use alloc::boxed::Box;

use super::{DeepMerge, walk};
use crate::slot::Record;

/// A type that names the way in which it merges.
pub trait Merged {
    type Way;
}

pub trait Way<T> {
    fn merge(current: &mut T, new: T);
}

#[diagnostic::do_not_recommend]
impl<T: Merged<Way: Way<T>>> DeepMerge for T {
    #[inline]
    fn merge_from(&mut self, other: Self) {
        T::Way::merge(self, other);
    }
}

pub struct ByFields;

impl<T: Record> Way<T> for ByFields {
    fn merge(current: &mut T, mut new: T) {
        walk::merge_records(current, &mut new);
    }
}

pub struct ByContent;

impl<T> Merged for Box<T> {
    type Way = ByContent;
}

impl<T: DeepMerge> Way<Box<T>> for ByContent {
    #[inline]
    fn merge(current: &mut Box<T>, new: Box<T>) {
        T::merge_from(current, *new);
    }
}
