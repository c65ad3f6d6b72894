//! The API server's rules for the schemas of a CRD. Start at [`VersionSchema::check`].
//!
//! CEL expressions are not compiled. Keywords with a value of the wrong JSON type are passed over.

mod defaults;
mod lists;
mod numbers;
mod structure;
mod values;

use alloc::{format, string::String, vec::Vec};

use serde_json::Value;

pub use self::values::{Mismatch, check_junctors, check_value};
pub(super) use self::{lists::name_the_fields, structure::NOT_IN_JUNCTORS};
use super::Fault;
use crate::schema::{Constraints, Schema, Step};

/// The fields that every resource has, whatever its schema says.
pub(super) const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// The schema of one version of a CRD.
pub struct VersionSchema {
    /// The version's name.
    pub name: String,
    /// The JSON pointer of its `openAPIV3Schema` in the CRD.
    pub at: String,
    /// Whether the version has the status subresource.
    pub has_status: bool,
    /// `None` if the version has no schema.
    pub root: Option<Schema>,
}

impl VersionSchema {
    /// Moves the schemas of all versions out of `crd`, in order.
    #[inline]
    pub fn take_all(crd: &mut Value) -> Vec<Self> {
        let mut all = Vec::new();
        if let Some(Value::Array(versions)) = crd.pointer_mut("/spec/versions") {
            for version in versions {
                let root = version.pointer_mut("/schema/openAPIV3Schema");
                all.push(Self {
                    root: root
                        .filter(|root| root.is_object())
                        .map(|root| root.take().into()),
                    name: version["name"].as_str().unwrap_or("").into(),
                    at: format!("/spec/versions/{}/schema/openAPIV3Schema", all.len()),
                    has_status: !version["subresources"]["status"].is_null(),
                });
            }
        }
        all
    }

    /// Moves the schemas back into the CRD that they came from.
    #[inline]
    pub(super) fn put_back(all: Vec<Self>, crd: &mut Value) {
        for version in all {
            if let (Some(place), Some(root)) = (crd.pointer_mut(&version.at), version.root) {
                *place = root.into();
            }
        }
    }

    /// Everything that the server would refuse in the schema.
    #[inline]
    pub fn check(&self, texts: &dyn TextRules) -> Vec<Fault> {
        let mut checker = Checker {
            texts,
            version: &self.name,
            faults: Vec::new(),
        };
        if let Some(root) = &self.root {
            let context = Context {
                is_root: true,
                ..Context::default()
            };
            checker.root(root, &self.at, self.has_status);
            checker.visit(root, &self.at, context);
        } else {
            let hint = "give it `schema.openAPIV3Schema`";
            checker.refuse(&self.at, "", "the version has no schema", hint);
        }
        checker.faults
    }
}

/// The rules that need a regular expression engine, which the runtime does not carry.
pub trait TextRules {
    /// Why Go cannot compile `pattern`, if it cannot.
    fn pattern_fault(&self, pattern: &str) -> Option<String>;

    /// Why the `pattern` or `format` among `constraints` refuses `text`, if one does.
    fn refusal(&self, constraints: &Constraints, text: &str) -> Option<Mismatch>;
}

/// Finds only look-around and backreferences, which other dialects have and Go's lacks.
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
    fn refusal(&self, _: &Constraints, _: &str) -> Option<Mismatch> {
        None
    }
}

/// Where a schema stands, as far as the rules care.
#[derive(Clone, Copy, Default)]
struct Context {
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
    fn visit(&mut self, schema: &Schema, at: &str, context: Context) {
        self.keywords(schema, at);
        self.shape(schema, at, context);
        self.map_type(schema, at);
        self.list_type(schema, at);
        self.default(schema, at, context);
        self.junctors(schema, at, context.is_root.then_some(schema));
        let is_resource = context.is_root || schema.constraints.embedded_resource;
        for (step, inner) in schema.children() {
            let mut inside = Context {
                is_root: false,
                ..context
            };
            match step {
                Step::Branch(..) | Step::Not => continue,
                Step::Property(name) if is_resource && RESOURCE_FIELDS.contains(&name) => {
                    inside.in_resource_meta = true;
                    inside.forbids_defaults |= context.is_root;
                }
                Step::Values => {
                    inside.in_map = true;
                    inside.forbids_defaults |= context.in_resource_meta;
                }
                Step::Property(_) | Step::Items => {}
            }
            self.visit(inner, &step.after(at), inside);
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
    fn forbid(&mut self, schema: &Schema, at: &str, keywords: &[&str], place: &str, hint: &str) {
        for keyword in keywords {
            if schema.has(keyword) {
                let cause = format!("`{keyword}` is not allowed {place}");
                self.refuse(at, keyword, &cause, hint);
            }
        }
    }
}
