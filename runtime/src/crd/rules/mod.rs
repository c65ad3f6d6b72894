//! The API server's rules for the schemas of a CRD. A CRD comes in as JSON; faults go out.
//!
//! CEL expressions are not compiled. Keywords with a value of the wrong JSON type are passed over.

mod defaults;
mod lists;
mod numbers;
mod structure;

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

use super::Fault;
use super::node::{self, EMBEDDED, Step, is_set, is_true, list, text};

/// Finds everything that the server would refuse in the schemas of `crd`.
#[inline]
pub fn check_schemas(crd: &Value, texts: &dyn TextRules) -> Vec<Fault> {
    let mut checker = Checker {
        texts,
        version: "",
        faults: Vec::new(),
    };
    for (index, version) in list(&crd["spec"], "versions").iter().enumerate() {
        checker.version = text(version, "name");
        let at = format!("/spec/versions/{index}/schema/openAPIV3Schema");
        let root = &version["schema"]["openAPIV3Schema"];
        if root.is_object() {
            checker.root(root, &at, !version["subresources"]["status"].is_null());
            checker.visit(
                root,
                &at,
                Place {
                    is_root: true,
                    ..Place::default()
                },
            );
        } else {
            checker.refuse(
                &at,
                "",
                "the version has no schema",
                "give it `schema.openAPIV3Schema`",
            );
        }
    }
    checker.faults
}

/// The rules that need a regular expression engine, which the runtime does not carry.
pub trait TextRules {
    /// Why Go cannot compile `pattern`, if it cannot.
    fn pattern_fault(&self, pattern: &str) -> Option<String>;

    /// Why the `pattern` or `format` of `schema` refuses `text`, if one does.
    fn refusal(&self, schema: &Value, text: &str) -> Option<String>;
}

/// Knows only the two things that other dialects have and Go's has not.
pub(super) struct CommonMistakes;

impl TextRules for CommonMistakes {
    #[inline]
    fn pattern_fault(&self, pattern: &str) -> Option<String> {
        let (mut rest, mut in_class) = (pattern.as_bytes(), false);
        loop {
            rest = match rest {
                [] | [b'\\', b'Q', ..] => return None,
                [b'\\', b'1'..=b'7', b'0'..=b'7', rest @ ..] => rest,
                [b'\\', b'1'..=b'9', ..] => return Some("Go has no backreferences".into()),
                [b'\\', _, rest @ ..] => rest,
                [b'(', b'?', b'=' | b'!', ..] | [b'(', b'?', b'<', b'=' | b'!', ..]
                    if !in_class =>
                {
                    return Some("Go has no look-ahead or look-behind".into());
                }
                [byte, rest @ ..] => {
                    in_class = *byte == b'[' || (in_class && *byte != b']');
                    rest
                }
            };
        }
    }

    #[inline]
    fn refusal(&self, _: &Value, _: &str) -> Option<String> {
        None
    }
}

/// Where a schema stands, as far as the rules care.
#[derive(Clone, Copy, Default)]
struct Place {
    is_root: bool,
    /// Below `additionalProperties`, where the server does not look at defaults.
    in_map: bool,
    /// In the `apiVersion`, `kind` or `metadata` of the root or of an embedded resource.
    in_resource_meta: bool,
    forbids_defaults: bool,
}

struct Checker<'a> {
    texts: &'a dyn TextRules,
    version: &'a str,
    faults: Vec<Fault>,
}

impl Checker<'_> {
    #[inline]
    fn visit(&mut self, node: &Value, at: &str, place: Place) {
        self.keywords(node, at);
        self.shape(node, at, place);
        self.topology(node, at);
        self.default(node, at, place);
        self.junctors(node, at, place.is_root.then_some(node));
        for (step, inner) in node::subschemas(node) {
            let mut inner_place = Place {
                is_root: false,
                ..place
            };
            match step {
                Step::Branch(..) | Step::Not => continue,
                Step::Property("apiVersion" | "kind" | "metadata")
                    if place.is_root || is_true(node, EMBEDDED) =>
                {
                    inner_place.in_resource_meta = true;
                    inner_place.forbids_defaults |= place.is_root;
                }
                Step::Values => {
                    inner_place.in_map = true;
                    inner_place.forbids_defaults |= place.in_resource_meta;
                }
                Step::Property(_) | Step::Items => {}
            }
            self.visit(inner, &step.after(at), inner_place);
        }
    }

    /// Records a fault in `keyword` of the schema at `at`, or with no keyword in the schema itself.
    #[inline]
    fn refuse(&mut self, at: &str, keyword: &str, cause: &str, hint: &str) {
        let slash = if keyword.is_empty() { "" } else { "/" };
        self.faults.push(Fault {
            pointer: format!("{at}{slash}{keyword}"),
            version: self.version.into(),
            cause: cause.into(),
            hint: hint.into(),
        });
    }

    /// Refuses each of `keywords` that is set. `place` ends the sentence "… is not allowed".
    #[inline]
    fn forbid(&mut self, node: &Value, at: &str, keywords: &[&str], place: &str, hint: &str) {
        for keyword in keywords {
            if is_set(node, keyword) {
                self.refuse(
                    at,
                    keyword,
                    &format!("`{keyword}` is not allowed {place}"),
                    hint,
                );
            }
        }
    }
}
