//! Finds list items by a text that identifies them, so that matching two lists is not quadratic.

use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Map, Value};

/// A stack of positions for each identity. It reuses JSON's map, as one more instance of
/// `BTreeMap` would be felt in every user's build.
#[derive(Default)]
pub(crate) struct Index(Map<String, Value>);

impl Index {
    #[inline]
    pub fn push(&mut self, identity: String, position: usize) {
        if let Value::Array(stack) = self.0.entry(identity).or_insert(Value::Array(Vec::new())) {
            stack.push(position.into());
        }
    }

    /// The position last pushed with this identity.
    #[inline]
    pub fn peek(&self, identity: &str) -> Option<usize> {
        Some(self.0.get(identity)?.as_array()?.last()?.as_u64()? as usize)
    }

    /// As [`peek`](Self::peek), and forgets it.
    #[cfg(feature = "std")]
    #[inline]
    pub fn pop(&mut self, identity: &str) -> Option<usize> {
        Some(self.0.get_mut(identity)?.as_array_mut()?.pop()?.as_u64()? as usize)
    }
}
