//! What makes a schema structural: one type for every field, and nothing but constraints in
//! `allOf`, `anyOf`, `oneOf` and `not`.

use alloc::format;

use super::{Checker, Context};
use crate::schema::{EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE};
use crate::schema::{Schema, Step, Type, VALIDATIONS};

#[rustfmt::skip]
const UNSUPPORTED: &[&str] =
    &["$schema", "additionalItems", "definitions", "dependencies", "id", "patternProperties"];
#[rustfmt::skip]
const NOT_BESIDE_STATUS: &[&str] = &[
    "allOf", "anyOf", "oneOf", "not", "default", "enum", "maxProperties", "minProperties",
    EMBEDDED, INT_OR_STRING, MAP_TYPE,
];
/// Beside the status subresource, the server tells these from absent ones even if they are empty.
#[rustfmt::skip]
const NOT_EVEN_EMPTY: &[&str] =
    &["allOf", "anyOf", "oneOf", "enum", "definitions", "patternProperties", LIST_KEYS];
#[rustfmt::skip]
pub(in crate::crd) const NOT_IN_JUNCTORS: &[&str] = &[
    "type", "default", "description", "title", "nullable",
    EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, VALIDATIONS,
];

impl Checker<'_> {
    /// The rules for the top of a version's schema.
    #[inline]
    pub(super) fn root(&mut self, root: &Schema, at: &str, has_status: bool) {
        let hint = "remove it, or move it to a field such as `spec`";
        let keywords = ["nullable", "additionalProperties"];
        self.forbid(root, at, &keywords, "at the root", hint);
        if has_status {
            let place = "at the root of a version with the status subresource";
            self.forbid(root, at, NOT_BESIDE_STATUS, place, hint);
            for keyword in NOT_EVEN_EMPTY {
                if !root.constraints.verbatim(keyword).is_null() && !root.has(keyword) {
                    let cause = format!("`{keyword}` is not allowed {place}");
                    self.refuse(at, keyword, &cause, hint);
                }
            }
        }
        if root.has("type") && !root.is(Type::Object) {
            let hint = "write `type: object`";
            self.refuse(at, "type", "the root is not an object", hint);
        }

        let Some(metadata) = root.properties.get("metadata") else {
            return;
        };
        let at = Step::Property("metadata").after(at);
        let hint = "the server owns it; only `name` and `generateName` may be constrained";
        for keyword in metadata.keywords() {
            if !matches!(keyword, "type" | "properties" | "default") && says_more(metadata, keyword)
            {
                let cause = format!("`{keyword}` is not allowed on the root's `metadata`");
                self.refuse(&at, keyword, &cause, hint);
            }
        }
        for name in metadata.properties.keys() {
            if name != "name" && name != "generateName" {
                let at = Step::Property(name).after(&at);
                self.refuse(&at, "", "the root's `metadata` declares a field", hint);
            }
        }
    }

    /// The rules that hold for every schema, wherever it stands.
    #[inline]
    pub(super) fn keywords(&mut self, schema: &Schema, at: &str) {
        self.forbid(schema, at, UNSUPPORTED, "in a CRD", "remove it");
        let hint = "inline the schema; where a type contains itself, end the recursion with \
                    `x-kubernetes-preserve-unknown-fields: true`";
        self.forbid(schema, at, &["$ref"], "in a CRD", hint);
        let hint = "use `x-kubernetes-list-type: set` (marker: `+listType=set`)";
        self.forbid(schema, at, &["uniqueItems"], "in a CRD", hint);
        if is_tuple(schema) {
            let hint = "give all items one schema";
            self.refuse(at, "", "`items` is a list of schemas", hint);
        }
        if *schema.constraints.verbatim(PRESERVE) == false {
            let cause = format!("`{PRESERVE}` cannot be false");
            self.refuse(at, PRESERVE, &cause, "remove it");
        }
        if schema.has("properties")
            && schema.has("additionalProperties")
            && schema.constraints.allows_additional != Some(true)
        {
            let cause = "`additionalProperties` stands beside `properties`";
            let hint =
                "remove it: unknown fields are dropped anyway, and a map needs its own field";
            self.refuse(at, "additionalProperties", cause, hint);
        }
        if let Some(why) = self.texts.pattern_fault(&schema.constraints.pattern) {
            let hint = "write it in RE2 syntax, or use a rule in `x-kubernetes-validations`";
            let cause = format!("the pattern is not valid: {why}");
            self.refuse(at, "pattern", &cause, hint);
        }
    }

    /// The rules for a schema that describes a value.
    #[inline]
    pub(super) fn shape(&mut self, schema: &Schema, at: &str, context: Context) {
        let limits = &schema.constraints;
        let invalid = limits.verbatim("type").as_str().unwrap_or("");
        match schema.type_ {
            None if !invalid.is_empty() => {
                let hint = "use array, boolean, integer, number, object or string; for null, add \
                            `nullable: true`";
                self.refuse(at, "type", &format!("`{invalid}` is not a type"), hint);
            }
            // A reference is reported by itself, and is the cause of the missing type.
            None if schema.int_or_string
                || limits.preserve_unknown_fields
                || schema.has("$ref") => {}
            None => {
                let hint = "give it a `type`, or `x-kubernetes-preserve-unknown-fields: true` to \
                            admit any value";
                self.refuse(at, "", "the schema has no type", hint);
            }
            Some(Type::Array) if schema.items.is_none() && !is_tuple(schema) => {
                let hint = "give the schema of its items";
                self.refuse(at, "", "the array has no `items`", hint);
            }
            Some(_) => {}
        }
        if schema.int_or_string {
            let place = "beside `x-kubernetes-int-or-string`";
            let hint = "keep one of the two";
            self.forbid(schema, at, &[PRESERVE, EMBEDDED], place, hint);
        }
        if limits.embedded_resource {
            if !schema.is(Type::Object)
                || !(schema.has("properties") || limits.preserve_unknown_fields)
            {
                let cause = "an embedded resource must be an object that keeps some fields";
                let hint = "give it `type: object`, and `properties` or \
                            `x-kubernetes-preserve-unknown-fields: true`";
                self.refuse(at, EMBEDDED, cause, hint);
            }
            let place = "on an embedded resource";
            self.forbid(schema, at, &["additionalProperties"], place, "remove it");
            if context.in_resource_meta {
                let place = "in a resource's metadata";
                self.forbid(schema, at, &[EMBEDDED], place, "remove it");
            }
        }
        if context.is_root || limits.embedded_resource {
            for (name, type_) in [
                ("apiVersion", Type::String),
                ("kind", Type::String),
                ("metadata", Type::Object),
            ] {
                if let Some(property) = schema.properties.get(name)
                    && !property.is(type_)
                {
                    let cause = format!("a resource's `{name}` has the wrong type");
                    let at = Step::Property(name).after(at);
                    let hint = format!("write `type: {}`", type_.name());
                    self.refuse(&at, "type", &cause, &hint);
                }
            }
        }
    }

    /// Checks the `allOf`, `anyOf`, `oneOf` and `not` of a schema that describes a value. For the
    /// root alone, the server also wants what they mention to be `declared` outside them.
    #[inline]
    pub(super) fn junctors(&mut self, schema: &Schema, at: &str, declared: Option<&Schema>) {
        for (step, branch) in schema.children() {
            let skip_any_of = match step {
                Step::Property(_) | Step::Items | Step::Values => continue,
                Step::Branch("anyOf", _) if is_int_or_string(schema) => continue,
                Step::Branch("allOf", 0) => is_int_or_string(branch),
                Step::Branch(..) | Step::Not => false,
            };
            self.branch(branch, &step.after(at), declared, skip_any_of);
        }
    }

    /// Checks a schema that is inside a junctor, at any depth.
    #[inline]
    fn branch(&mut self, schema: &Schema, at: &str, declared: Option<&Schema>, skip_any_of: bool) {
        self.keywords(schema, at);
        let place = "inside `allOf`, `anyOf`, `oneOf` or `not`";
        let hint = "say it outside, on the field";
        self.forbid(schema, at, NOT_IN_JUNCTORS, place, hint);
        if schema.constraints.allows_additional != Some(false) {
            self.forbid(schema, at, &["additionalProperties"], place, hint);
        }
        for (step, inner) in schema.children() {
            let at = step.after(at);
            let declared = match (step, declared) {
                (Step::Values, _) => continue,
                (Step::Branch("anyOf", _), _) if skip_any_of => continue,
                (Step::Property("metadata"), _) => {
                    let cause = format!("`metadata` cannot be constrained {place}");
                    self.refuse(&at, "", &cause, "constrain it outside, on the field");
                    continue;
                }
                (Step::Property(name), Some(outer)) => Some(outer.properties.get(name)),
                (Step::Items, Some(outer)) => Some(outer.items.as_deref()),
                _ => declared.map(Some),
            };
            if let Some(None) = declared {
                let cause = format!("the field is only mentioned {place}");
                self.refuse(&at, "", &cause, "declare it outside too, with its type");
            } else {
                self.branch(inner, &at, declared.flatten(), false);
            }
        }
    }
}

/// Whether `anyOf` is exactly integer, then string: the one place where a branch may have a type.
#[inline]
fn is_int_or_string(schema: &Schema) -> bool {
    match schema.constraints.any_of.as_slice() {
        [first, second] => is_only_type(first, Type::Integer) && is_only_type(second, Type::String),
        _ => false,
    }
}

#[inline]
fn is_only_type(schema: &Schema, type_: Type) -> bool {
    let is_harmless = |keyword: &str| match keyword {
        "type" => true,
        "additionalProperties" => schema.constraints.allows_additional == Some(false),
        _ => !says_more(schema, keyword),
    };
    schema.is(type_) && schema.keywords().into_iter().all(is_harmless)
}

/// Whether `items` is a list of schemas.
#[inline]
fn is_tuple(schema: &Schema) -> bool {
    let items = schema.constraints.verbatim("items").as_array();
    items.is_some_and(|items| !items.is_empty())
}

/// Whether a keyword makes a schema differ from a bare one, where the server compares the two.
#[inline]
fn says_more(schema: &Schema, keyword: &str) -> bool {
    match keyword {
        "example" | "externalDocs" => false,
        "required" | "properties" | LIST_KEYS | PRESERVE => {
            schema.has(keyword) || !schema.constraints.verbatim(keyword).is_null()
        }
        _ => schema.has(keyword),
    }
}
