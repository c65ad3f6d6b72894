//! Regular expressions in Go's syntax, compiled when they are first used.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use crate::go_regex::translate;

/// Go's limit on the memory of one compiled pattern.
const MAX_COMPILED_BYTES: usize = 128 << 20;

#[derive(Debug)]
pub(crate) struct Pattern {
    source: String,
    compiled: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            compiled: OnceLock::new(),
        }
    }

    /// The compiled pattern, or why Go would not compile it.
    pub fn regex(&self) -> Result<&Regex, &str> {
        let compile = || {
            let mut builder = RegexBuilder::new(&translate(&self.source)?);
            let built = builder
                .size_limit(MAX_COMPILED_BYTES)
                .nest_limit(1000)
                .build();
            built.map_err(|error| error.to_string())
        };
        self.compiled
            .get_or_init(compile)
            .as_ref()
            .map_err(String::as_str)
    }
}
