//! Spares `kube`'s rewrite the parts of a schema in which it has nothing to do.
//!
//! That pass copies and parses the whole subschema again at each level, which is nearly all the
//! time of a derived `crd()`.

use alloc::{boxed::Box, vec::Vec};

use schemars::transform::{Transform, transform_subschemas};
use schemars::{Schema, generate::GenTransform};
use serde_json::Value;

use super::v1::has_branches;

/// Stands for a schema's `properties` during the rewrite, and holds their index.
const HIDDEN: &str = "x-kubesmith-hidden-properties";

/// Runs `kube`'s rewrite, with the same result.
#[derive(Clone)]
pub(super) struct Shortcut(pub Box<dyn GenTransform>);

impl Transform for Shortcut {
    #[inline]
    fn transform(&mut self, schema: &mut Schema) {
        let mut hidden = Vec::new();
        hide(schema, false, &mut hidden);
        self.0.transform(schema);
        restore(schema, &hidden);
    }
}

/// `kube` moves the properties out of a branch, so it has to see those.
#[inline]
fn hide(schema: &mut Schema, may_be_branch: bool, hidden: &mut Vec<Value>) {
    if !may_be_branch
        && is_plain(schema.as_value())
        && let Some(properties) = schema.remove("properties")
    {
        // What was equal stays equal, as `kube` compares the fields that variants share.
        let known = hidden.iter().position(|other| *other == properties);
        schema.insert(HIDDEN.into(), known.unwrap_or(hidden.len()).into());
        return hidden.extend(known.is_none().then_some(properties));
    }
    let is_enum = has_branches(schema);
    transform_subschemas(&mut |it: &mut Schema| hide(it, is_enum, hidden), schema);
}

#[inline]
fn restore(schema: &mut Schema, hidden: &[Value]) {
    if let Some(index) = schema.remove(HIDDEN)
        && let Some(properties) = hidden.get(index.as_u64().unwrap_or(0) as usize)
    {
        schema.insert("properties".into(), properties.clone());
    } else {
        transform_subschemas(&mut |it: &mut Schema| restore(it, hidden), schema);
    }
}

/// Whether the rewrite is known to leave a schema as it is.
#[inline]
fn is_plain(schema: &Value) -> bool {
    let Value::Object(keywords) = schema else {
        return false;
    };
    keywords
        .iter()
        .all(|(keyword, value)| match (&**keyword, value) {
            ("properties", Value::Object(all)) => !all.is_empty() && all.values().all(is_plain),
            ("items" | "additionalProperties", _) => is_plain(value),
            ("required", Value::Array(names)) => {
                !names.is_empty() && names.is_sorted_by(|a, b| a.as_str() < b.as_str())
            }
            ("$comment" | "default" | "description" | "enum" | "format" | "nullable", _) => true,
            ("pattern" | "title" | "type", _) => true,
            _ => ["x-", "min", "max"]
                .iter()
                .any(|it| keyword.starts_with(it)),
        })
}
