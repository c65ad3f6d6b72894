//! What makes a schema structural: one type for every field, and nothing but constraints in
//! `allOf`, `anyOf`, `oneOf` and `not`.

use alloc::format;

use serde_json::Value;

use super::{Checker, Place};
use crate::crd::node::{self, Step, is_set, is_true, list, text};
use crate::crd::node::{
    EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, VALIDATIONS,
};

const UNSUPPORTED: &[&str] = &[
    "$schema",
    "additionalItems",
    "definitions",
    "dependencies",
    "id",
    "patternProperties",
];
const NOT_BESIDE_STATUS: &[&str] = &[
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "default",
    "enum",
    "maxProperties",
    "minProperties",
    EMBEDDED,
    INT_OR_STRING,
    MAP_TYPE,
];
const NOT_IN_JUNCTORS: &[&str] = &[
    "type",
    "default",
    "description",
    "title",
    "nullable",
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE,
    VALIDATIONS,
];

impl Checker<'_> {
    /// The rules for the top of a version's schema.
    #[inline]
    pub(super) fn root(&mut self, root: &Value, at: &str, has_status: bool) {
        let hint = "remove it, or move it to a field such as `spec`";
        self.forbid(
            root,
            at,
            &["nullable", "additionalProperties"],
            "at the root",
            hint,
        );
        if has_status {
            let place = "at the root of a version with the status subresource";
            self.forbid(root, at, NOT_BESIDE_STATUS, place, hint);
            // Here alone, the server tells an empty collection from an absent one.
            for keyword in [
                "allOf",
                "anyOf",
                "oneOf",
                "enum",
                "definitions",
                "patternProperties",
                LIST_KEYS,
            ] {
                if !root[keyword].is_null() && !is_set(root, keyword) {
                    self.refuse(
                        at,
                        keyword,
                        &format!("`{keyword}` is not allowed {place}"),
                        hint,
                    );
                }
            }
        }
        if !matches!(text(root, "type"), "" | "object") {
            self.refuse(
                at,
                "type",
                "the root is not an object",
                "write `type: object`",
            );
        }

        let (metadata, at) = (
            &root["properties"]["metadata"],
            Step::Property("metadata").after(at),
        );
        let Value::Object(keywords) = metadata else {
            return;
        };
        let hint = "the server owns it; only `name` and `generateName` may be constrained";
        for keyword in keywords.keys() {
            if !matches!(&**keyword, "type" | "properties" | "default")
                && says_more(metadata, keyword)
            {
                let cause = format!("`{keyword}` is not allowed on the root's `metadata`");
                self.refuse(&at, keyword, &cause, hint);
            }
        }
        for (step, _) in node::subschemas(metadata) {
            if matches!(step, Step::Property(name) if name != "name" && name != "generateName") {
                self.refuse(
                    &step.after(&at),
                    "",
                    "the root's `metadata` declares a field",
                    hint,
                );
            }
        }
    }

    /// The rules that hold for every schema, wherever it stands.
    #[inline]
    pub(super) fn keywords(&mut self, node: &Value, at: &str) {
        self.forbid(node, at, UNSUPPORTED, "in a CRD", "remove it");
        let hint = "inline the schema; where a type contains itself, end the recursion with \
                    `x-kubernetes-preserve-unknown-fields: true`";
        self.forbid(node, at, &["$ref"], "in a CRD", hint);
        let hint = "use `x-kubernetes-list-type: set` (marker: `+listType=set`)";
        self.forbid(node, at, &["uniqueItems"], "in a CRD", hint);
        if !list(node, "items").is_empty() {
            let hint = "give all items one schema; in Rust, use a struct in place of a tuple";
            self.refuse(at, "", "`items` is a list of schemas", hint);
        }
        if matches!(node[PRESERVE], Value::Bool(false)) {
            self.refuse(
                at,
                PRESERVE,
                &format!("`{PRESERVE}` cannot be false"),
                "remove it",
            );
        }
        if is_set(node, "properties")
            && is_set(node, "additionalProperties")
            && !is_true(node, "additionalProperties")
        {
            let cause = "`additionalProperties` stands beside `properties`";
            let hint =
                "remove it: unknown fields are dropped anyway, and a map needs its own field";
            self.refuse(at, "additionalProperties", cause, hint);
        }
        if let Some(why) = self.texts.pattern_fault(text(node, "pattern")) {
            let hint = "write it in RE2 syntax, or use a rule in `x-kubernetes-validations`";
            self.refuse(
                at,
                "pattern",
                &format!("the pattern is not valid: {why}"),
                hint,
            );
        }
    }

    /// The rules for a schema that describes a value.
    #[inline]
    pub(super) fn shape(&mut self, node: &Value, at: &str, place: Place) {
        let kind = text(node, "type");
        match kind {
            "" if is_true(node, INT_OR_STRING) || is_true(node, PRESERVE) => {}
            // The reference is reported, and is the cause.
            "" if is_set(node, "$ref") => {}
            "" => {
                let hint = "give it a `type`, or `x-kubernetes-preserve-unknown-fields: true` to \
                            admit any value (as a `serde_json::Value` needs)";
                self.refuse(at, "", "the schema has no type", hint);
            }
            "array" if !node["items"].is_object() && list(node, "items").is_empty() => {
                self.refuse(
                    at,
                    "",
                    "the array has no `items`",
                    "give the schema of its items",
                );
            }
            "array" | "boolean" | "integer" | "number" | "object" | "string" => {}
            _ => {
                let hint = "use array, boolean, integer, number, object or string; for null, add \
                            `nullable: true`";
                self.refuse(at, "type", &format!("`{kind}` is not a type"), hint);
            }
        }
        if is_true(node, INT_OR_STRING) {
            let place = "beside `x-kubernetes-int-or-string`";
            self.forbid(
                node,
                at,
                &[PRESERVE, EMBEDDED],
                place,
                "keep one of the two",
            );
        }
        if is_true(node, EMBEDDED) {
            if kind != "object" || !(is_set(node, "properties") || is_true(node, PRESERVE)) {
                let cause = "an embedded resource must be an object that keeps some fields";
                let hint = "give it `type: object`, and `properties` or \
                            `x-kubernetes-preserve-unknown-fields: true`";
                self.refuse(at, EMBEDDED, cause, hint);
            }
            self.forbid(
                node,
                at,
                &["additionalProperties"],
                "on an embedded resource",
                "remove it",
            );
            if place.in_resource_meta {
                self.forbid(
                    node,
                    at,
                    &[EMBEDDED],
                    "in a resource's metadata",
                    "remove it",
                );
            }
        }
        if place.is_root || is_true(node, EMBEDDED) {
            for (name, kind) in [
                ("apiVersion", "string"),
                ("kind", "string"),
                ("metadata", "object"),
            ] {
                if let Some(property) = node["properties"].get(name)
                    && text(property, "type") != kind
                {
                    let cause = format!("a resource's `{name}` has the wrong type");
                    let at = Step::Property(name).after(at);
                    self.refuse(&at, "type", &cause, &format!("write `type: {kind}`"));
                }
            }
        }
    }

    /// Checks the `allOf`, `anyOf`, `oneOf` and `not` of a schema that describes a value. For the
    /// root alone, the server also wants what they mention to be `declared` outside them.
    #[inline]
    pub(super) fn junctors(&mut self, node: &Value, at: &str, declared: Option<&Value>) {
        for (step, branch) in node::subschemas(node) {
            match step {
                Step::Branch("anyOf", _) if is_int_or_string(node) => {}
                Step::Branch("allOf", 0) => {
                    self.constraint(branch, &step.after(at), declared, is_int_or_string(branch));
                }
                _ if step.is_junctor() => self.constraint(branch, &step.after(at), declared, false),
                _ => {}
            }
        }
    }

    #[inline]
    fn constraint(&mut self, node: &Value, at: &str, declared: Option<&Value>, skip_any_of: bool) {
        self.keywords(node, at);
        let place = "inside `allOf`, `anyOf`, `oneOf` or `not`";
        let hint =
            "say it outside, on the field; in Rust, give all variants of an enum one JSON type";
        self.forbid(node, at, NOT_IN_JUNCTORS, place, hint);
        if !matches!(node["additionalProperties"], Value::Bool(false)) {
            self.forbid(node, at, &["additionalProperties"], place, hint);
        }
        for (step, inner) in node::subschemas(node) {
            let at = step.after(at);
            let declared = match (step, declared) {
                (Step::Values, _) => continue,
                (Step::Branch("anyOf", _), _) if skip_any_of => continue,
                (Step::Property("metadata"), _) => {
                    let cause = format!("`metadata` cannot be constrained {place}");
                    self.refuse(&at, "", &cause, "constrain it outside, on the field");
                    continue;
                }
                (Step::Property(name), Some(outer)) => Some(&outer["properties"][name]),
                (Step::Items, Some(outer)) => Some(&outer["items"]),
                _ => declared,
            };
            if let Some(Value::Null) = declared {
                let cause = format!("the field is only mentioned {place}");
                self.refuse(&at, "", &cause, "declare it outside too, with its type");
            } else {
                self.constraint(inner, &at, declared, false);
            }
        }
    }
}

/// Whether `anyOf` is exactly integer, then string: the one place where a branch may have a type.
#[inline]
fn is_int_or_string(node: &Value) -> bool {
    match list(node, "anyOf") {
        [first, second] => is_only_type(first, "integer") && is_only_type(second, "string"),
        _ => false,
    }
}

#[inline]
fn is_only_type(node: &Value, kind: &str) -> bool {
    let Value::Object(keywords) = node else {
        return false;
    };
    for keyword in keywords.keys() {
        let is_harmless =
            keyword == "additionalProperties" && matches!(node[&**keyword], Value::Bool(false));
        if keyword != "type" && !is_harmless && says_more(node, keyword) {
            return false;
        }
    }
    text(node, "type") == kind
}

/// Whether a keyword makes a schema differ from a bare one, where the server compares the two.
#[inline]
fn says_more(node: &Value, keyword: &str) -> bool {
    match keyword {
        "example" | "externalDocs" => false,
        "required" | "properties" | LIST_KEYS | PRESERVE => !node[keyword].is_null(),
        "items" => node[keyword].is_object() || is_set(node, keyword),
        _ => is_set(node, keyword),
    }
}
