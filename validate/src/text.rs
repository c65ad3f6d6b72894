//! The schema keywords that need a regular expression engine: `pattern` and `format`.

use std::collections::HashMap;

use kubesmith_runtime::{
    crd::{Mismatch, TextRules},
    schema::{Constraints, Schema},
};

use crate::{formats, go_regex::translate, pattern::Pattern};

/// The patterns of one schema, so that each is compiled at most once.
#[derive(Debug, Default)]
pub(crate) struct Texts(HashMap<String, Pattern>);

impl Texts {
    pub fn of(schema: &Schema) -> Self {
        let (mut patterns, mut pending) = (HashMap::new(), vec![schema]);
        while let Some(schema) = pending.pop() {
            let source = &schema.constraints.pattern;
            if !source.is_empty() {
                patterns.insert(source.clone(), Pattern::new(source));
            }
            pending.extend(schema.children().into_iter().map(|(_, inner)| inner));
        }
        Self(patterns)
    }
}

impl TextRules for Texts {
    fn pattern_fault(&self, pattern: &str) -> Option<String> {
        (!pattern.is_empty()).then(|| translate(pattern).err())?
    }

    fn refusal(&self, constraints: &Constraints, text: &str) -> Option<Mismatch> {
        let (pattern, format) = (&constraints.pattern, &constraints.format);
        let (keyword, cause) = if !pattern.is_empty()
            && let Some(Ok(regex)) = self.0.get(pattern).map(Pattern::regex)
            && !regex.is_match(text)
        {
            ("pattern", format!("does not match the pattern `{pattern}`"))
        } else if !format.is_empty() && formats::find(format).is_some_and(|it| !(it.accepts)(text))
        {
            ("format", format!("is not in the format `{format}`"))
        } else {
            return None;
        };
        Some(Mismatch { keyword, cause })
    }
}
