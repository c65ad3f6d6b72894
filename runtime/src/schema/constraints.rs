//! The keywords that only the API server acts on, as typed data.

use alloc::{boxed::Box, string::String, vec::Vec};

use serde_json::{Number, Value};

use super::Schema;
use super::keyword::{self, keywords};
use super::render::Object;

keywords! {
    /// What a schema says beyond the shape of its values: what the server checks, keeps or fills in.
    pub struct Constraints {
        "default" => default: Option<Value>,
        "enum" => enum_: Vec<Value>,
        "format" => format: String,
        /// It is in Go's syntax.
        "pattern" => pattern: String,
        "minimum" => minimum: Option<Number>,
        "maximum" => maximum: Option<Number>,
        "exclusiveMinimum" => exclusive_minimum: bool,
        "exclusiveMaximum" => exclusive_maximum: bool,
        "multipleOf" => multiple_of: Option<Number>,
        "minLength" => min_length: Option<i64>,
        "maxLength" => max_length: Option<i64>,
        "minItems" => min_items: Option<i64>,
        "maxItems" => max_items: Option<i64>,
        "minProperties" => min_properties: Option<i64>,
        "maxProperties" => max_properties: Option<i64>,
        /// It is here if it is a boolean, and in [`Schema::additional_properties`] otherwise.
        "additionalProperties" => allows_additional: Option<bool>,
        "allOf" => all_of: Vec<Schema>,
        "anyOf" => any_of: Vec<Schema>,
        "oneOf" => one_of: Vec<Schema>,
        "not" => not: Option<Box<Schema>>,
        "x-kubernetes-preserve-unknown-fields" => preserve_unknown_fields: bool,
        "x-kubernetes-embedded-resource" => embedded_resource: bool,
        "x-kubernetes-validations" => rules: Vec<Rule>,
    } and {
        /// All that no field could give back, so that a schema makes an exact round trip: other
        /// keywords (`title`), invalid values (`type: text`) and empty ones (`nullable: false`).
        verbatim: Object,
    }
}

/// A CEL rule: an entry of `x-kubernetes-validations`.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Rule {
    /// The expression that must be true.
    pub rule: String,
    /// What the server says if it is not.
    pub message: Option<String>,
    /// An expression that gives the message.
    pub message_expression: Option<String>,
    /// The machine-readable cause, such as `FieldValueForbidden`.
    pub reason: Option<String>,
    /// The field to blame, below the one that has the rule.
    pub field_path: Option<String>,
    /// Whether a rule that uses `oldSelf` also runs when there is no old value.
    pub optional_old_self: Option<bool>,
}

impl Constraints {
    /// Sets a keyword from its JSON, in place of any earlier value.
    #[inline]
    pub fn set(&mut self, keyword: String, mut value: Value) {
        if self.read_field(&keyword, &mut value) {
            self.verbatim.remove(&keyword);
        } else {
            self.verbatim.insert(keyword, value);
        }
    }

    /// Adds the keywords of `other`, over those that both have.
    #[inline]
    pub fn extend(&mut self, other: Self) {
        for (keyword, value) in other.into_json() {
            self.set(keyword, value);
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The value of a keyword in [`verbatim`](Self::verbatim), or `null`.
    #[inline]
    pub fn verbatim(&self, keyword: &str) -> &Value {
        self.verbatim.get(keyword).unwrap_or(&Value::Null)
    }

    /// The keywords as JSON.
    #[inline]
    pub fn into_json(self) -> Object {
        let mut json = Object::new();
        self.write(&mut json);
        json
    }

    /// A field that was set after reading wins over what was read verbatim.
    #[inline]
    pub(super) fn write(self, json: &mut Object) {
        for (keyword, value) in self.write_fields(json) {
            json.entry(keyword).or_insert(value);
        }
    }

    /// As [`Schema::has`].
    #[inline]
    pub(super) fn has(&self, keyword: &str) -> bool {
        // Go holds these behind a pointer, so even an empty value counts.
        let is_pointer = matches!(
            keyword,
            "$ref" | "additionalItems" | "dependencies" | super::LIST_TYPE | super::MAP_TYPE
        );
        self.has_field_set(keyword)
            || match self.verbatim(keyword) {
                Value::Null => false,
                _ if is_pointer => true,
                Value::Bool(flag) => *flag,
                Value::Number(_) => true,
                Value::String(text) => !text.is_empty(),
                Value::Array(items) => !items.is_empty(),
                Value::Object(members) => !members.is_empty(),
            }
    }
}

impl core::fmt::Debug for Constraints {
    #[inline]
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}", Value::Object(self.clone().into_json()))
    }
}

impl core::hash::Hash for Constraints {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.clone().into_json().hash(state);
    }
}

impl serde::Serialize for Constraints {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.clone().into_json().serialize(serializer)
    }
}
