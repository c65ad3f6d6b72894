//! The schema of a CRD's version as typed data. Start at [`Schema`].

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, vec::Vec};

use serde_json::Value;

use super::Constraints;
use super::keyword::{self, keywords};
use super::{note::Note, render::Object};
use crate::descriptor::MapType;

keywords! {
    /// A structural schema: a CRD's `openAPIV3Schema`, or a part of it.
    ///
    /// It converts from and to a `serde_json::Value` without loss. That never fails, because
    /// whatever a field cannot hold goes into [`Constraints::verbatim`].
    pub struct Schema {
        "type" => type_: Option<Type>,
        "description" => description: String,
        "nullable" => nullable: bool,
        "properties" => properties: BTreeMap<String, Schema>,
        "required" => required: Vec<String>,
        "items" => items: Option<Box<Schema>>,
        /// It is the schema of a map's values.
        "additionalProperties" => additional_properties: Option<Box<Schema>>,
        "x-kubernetes-int-or-string" => int_or_string: bool,
        "x-kubernetes-list-type" => list_type: Option<ListType>,
        "x-kubernetes-list-map-keys" => list_keys: Vec<String>,
        "x-kubernetes-map-type" => map_type: Option<MapType>,
        #[doc(hidden)]
        "$comment" => note: Option<Box<Note>>,
    } and {
        /// Every other keyword.
        constraints: Constraints,
    }
}

/// The keyword `type`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[allow(missing_docs)]
pub enum Type {
    Array,
    Boolean,
    Integer,
    Number,
    Object,
    String,
}

/// The keyword `x-kubernetes-list-type`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[allow(missing_docs)]
pub enum ListType {
    Atomic,
    Set,
    Map,
}

macro_rules! names {
    ($($enum:ident: $($variant:ident $name:literal),*;)*) => {$(
        impl $enum {
            /// The value of the keyword.
            #[inline]
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The variant that this value of the keyword names, if it names one.
            #[inline]
            pub fn of(value: &Value) -> Option<Self> {
                match value.as_str()? {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

names! {
    Type: Array "array", Boolean "boolean", Integer "integer", Number "number", Object "object",
        String "string";
    ListType: Atomic "atomic", Set "set", Map "map";
    MapType: Atomic "atomic", Granular "granular";
}

impl serde::Serialize for MapType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The way from a schema to one directly inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    /// To one of `properties`.
    Property(&'a str),
    /// To `items`.
    Items,
    /// To `additionalProperties`, which describes the values of a map.
    Values,
    /// To a member of `allOf`, `anyOf` or `oneOf`.
    Branch(&'static str, usize),
    /// To `not`.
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

    /// Whether the inner schema only constrains the value that the outer one describes. Kubernetes
    /// calls `allOf`, `anyOf`, `oneOf` and `not` logical junctors.
    #[inline]
    pub fn is_junctor(self) -> bool {
        matches!(self, Step::Branch(..) | Step::Not)
    }
}

/// Defines a method that lists the schemas directly inside one, shared or mutable.
macro_rules! children {
    ($(#[$doc:meta])* $name:ident $($mutable:tt)?) => {
        $(#[$doc])*
        #[inline]
        pub fn $name(&$($mutable)? self) -> Vec<(Step<'_>, &$($mutable)? Self)> {
            let mut found = Vec::new();
            for (name, property) in &$($mutable)? self.properties {
                found.push((Step::Property(name), property));
            }
            let Constraints { all_of, any_of, one_of, not, .. } = &$($mutable)? self.constraints;
            for (step, inner) in [
                (Step::Items, &$($mutable)? self.items),
                (Step::Values, &$($mutable)? self.additional_properties),
                (Step::Not, not),
            ] {
                if let Some(inner) = inner {
                    found.push((step, &$($mutable)? **inner));
                }
            }
            for (keyword, branches) in [("allOf", all_of), ("anyOf", any_of), ("oneOf", one_of)] {
                for (index, branch) in IntoIterator::into_iter(branches).enumerate() {
                    found.push((Step::Branch(keyword, index), branch));
                }
            }
            found
        }
    };
}

impl Schema {
    children! {
        /// The schemas directly inside this one.
        children
    }
    children! {
        /// The schemas directly inside this one, to change.
        children_mut mut
    }

    /// Whether this is its `type`.
    #[inline]
    pub fn is(&self, type_: Type) -> bool {
        self.type_ == Some(type_)
    }

    /// Whether `required` lists this property.
    #[inline]
    pub fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
    }

    /// The schema of an object's member: its property, or else that of a map's values.
    #[inline]
    pub fn member(&self, name: &str) -> Option<&Self> {
        let property = self.properties.get(name);
        property.or(self.additional_properties.as_deref())
    }

    /// Whether the server sees the keyword. For most, an empty value is as good as none.
    #[inline]
    pub fn has(&self, keyword: &str) -> bool {
        self.has_field_set(keyword) || self.constraints.has(keyword)
    }

    /// Every keyword that it states, even with an empty value.
    #[inline]
    pub(crate) fn keywords(&self) -> Vec<&str> {
        let mut found = [Self::KEYWORDS, Constraints::KEYWORDS].concat();
        found.retain(|keyword| self.has(keyword));
        found.extend(self.constraints.verbatim.keys().map(String::as_str));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Sets a keyword from its JSON, in place of any earlier value.
    #[inline]
    pub fn set(&mut self, keyword: String, mut value: Value) {
        if self.read_field(&keyword, &mut value) {
            self.constraints.verbatim.remove(&keyword);
        } else {
            self.constraints.set(keyword, value);
        }
    }
}

impl core::fmt::Debug for Schema {
    #[inline]
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}", Value::from(self.clone()))
    }
}

impl From<Value> for Schema {
    #[inline]
    fn from(json: Value) -> Self {
        let mut schema = Self::default();
        match json {
            Value::Object(keywords) => {
                for (keyword, value) in keywords {
                    schema.set(keyword, value);
                }
            }
            // JSON Schema's short form of a schema that nothing meets. `true` is the empty one.
            Value::Bool(false) => schema.constraints.not = Some(Box::default()),
            _ => {}
        }
        schema
    }
}

impl From<Schema> for Value {
    #[inline]
    fn from(schema: Schema) -> Self {
        let mut json = Object::new();
        schema.write_fields(&mut json).write(&mut json);
        Self::Object(json)
    }
}
