//! Reading and walking a schema that is plain JSON.
//!
//! `node["keyword"]` is null where the keyword is absent, which is also how the server reads null.

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

pub(crate) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(crate) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
pub(crate) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(crate) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(crate) const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub(crate) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(crate) const VALIDATIONS: &str = "x-kubernetes-validations";

/// The way from a schema to one directly inside it.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Property(&'a str),
    Items,
    /// The values of a map: `additionalProperties`.
    Values,
    /// A member of `allOf`, `anyOf` or `oneOf`.
    Branch(&'a str, usize),
    Not,
}

impl Step<'_> {
    /// The JSON pointer of the inner schema, given that of the outer one.
    #[inline]
    pub fn after(self, pointer: &str) -> String {
        match self {
            Step::Property(name) => {
                let name = name.replace('~', "~0").replace('/', "~1");
                format!("{pointer}/properties/{name}")
            }
            Step::Items => format!("{pointer}/items"),
            Step::Values => format!("{pointer}/additionalProperties"),
            Step::Branch(keyword, index) => format!("{pointer}/{keyword}/{index}"),
            Step::Not => format!("{pointer}/not"),
        }
    }

    /// Whether the inner schema only constrains the value that the outer one describes.
    #[inline]
    pub fn is_junctor(self) -> bool {
        matches!(self, Step::Branch(..) | Step::Not)
    }
}

/// Defines a function that lists the schemas directly inside one, shared or mutable.
macro_rules! define_subschemas {
    ($(#[$doc:meta])* $vis:vis $name:ident $($mutable:tt)?) => {
        $(#[$doc])*
        $vis fn $name(node: &$($mutable)? Value) -> Vec<(Step<'_>, &$($mutable)? Value)> {
            let mut found = Vec::new();
            let Value::Object(keywords) = node else { return found };
            for (keyword, value) in keywords {
                match (keyword.as_str(), value) {
                    ("properties", Value::Object(properties)) => {
                        for (name, property) in properties {
                            found.push((Step::Property(name), property));
                        }
                    }
                    ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => {
                        for (index, branch) in IntoIterator::into_iter(branches).enumerate() {
                            found.push((Step::Branch(keyword, index), branch));
                        }
                    }
                    ("items", inner @ Value::Object(_)) => found.push((Step::Items, inner)),
                    ("not", inner @ Value::Object(_)) => found.push((Step::Not, inner)),
                    ("additionalProperties", inner @ Value::Object(_)) => {
                        found.push((Step::Values, inner));
                    }
                    _ => {}
                }
            }
            found
        }
    };
}

define_subschemas! {
    /// The schemas directly inside `node`.
    pub subschemas
}
define_subschemas!(pub(crate) subschemas_mut mut);

/// The root schema of every version of a CRD.
#[inline]
pub(crate) fn roots_mut(crd: &mut Value) -> Vec<&mut Value> {
    let mut roots = Vec::new();
    if let Some(Value::Array(versions)) = crd.pointer_mut("/spec/versions") {
        for version in versions {
            if let Some(root) = version.pointer_mut("/schema/openAPIV3Schema") {
                roots.push(root);
            }
        }
    }
    roots
}

/// The string under `keyword`, or an empty one.
#[inline]
pub(crate) fn text<'a>(node: &'a Value, keyword: &str) -> &'a str {
    node[keyword].as_str().unwrap_or("")
}

/// The array under `keyword`, or an empty one.
#[inline]
pub(crate) fn list<'a>(node: &'a Value, keyword: &str) -> &'a [Value] {
    match &node[keyword] {
        Value::Array(items) => items,
        _ => &[],
    }
}

#[inline]
pub(crate) fn is_true(node: &Value, keyword: &str) -> bool {
    matches!(node[keyword], Value::Bool(true))
}

/// Whether the server sees the keyword. For most, an empty value is as good as none.
#[inline]
pub(crate) fn is_set(node: &Value, keyword: &str) -> bool {
    let empty_counts = matches!(
        keyword,
        "default" | "not" | "$ref" | "dependencies" | LIST_TYPE | MAP_TYPE
    ) || keyword.starts_with("additional");
    match &node[keyword] {
        Value::Null => false,
        _ if empty_counts => true,
        Value::Bool(flag) => *flag,
        Value::Number(_) => true,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
    }
}

#[inline]
pub(crate) fn set(node: &mut Value, keyword: &str, value: Value) {
    if let Value::Object(keywords) = node {
        keywords.insert(keyword.into(), value);
    }
}

#[inline]
pub(crate) fn remove(node: &mut Value, keyword: &str) {
    if let Value::Object(keywords) = node {
        keywords.remove(keyword);
    }
}
