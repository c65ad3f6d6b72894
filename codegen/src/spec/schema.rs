//! One schema, in the form that Swagger, OpenAPI and CRDs are all read into.

use std::collections::BTreeMap;

use indexmap::IndexSet;
pub use kubesmith_runtime::schema::{ListType, Type as JsonType};
use serde_json::Value;

use crate::model::{Constraints, MapType, Scalar, TypeMeta};
use kubesmith_validate::Pointer;

/// A schema. The keywords that shape a type have fields; the others are `constraints`.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub at: Pointer,
    /// The name of the definition that `$ref` points at.
    pub reference: Option<String>,
    pub json_type: Option<JsonType>,
    pub description: String,
    pub nullable: bool,
    /// Whether `null` is its only value.
    pub is_null: bool,
    pub properties: BTreeMap<String, Schema>,
    pub required: IndexSet<String>,
    pub items: Option<Box<Schema>>,
    /// `additionalProperties`, where that is a schema.
    pub values: Option<Box<Schema>>,
    pub all_of: Vec<Schema>,
    /// `oneOf` or `anyOf`.
    pub variants: Vec<Schema>,
    pub discriminator: Option<Discriminator>,
    pub list_type: Option<ListType>,
    pub list_keys: Vec<String>,
    pub map_type: Option<MapType>,
    pub patch_strategy: Option<String>,
    pub patch_merge_key: Option<String>,
    pub int_or_string: bool,
    /// `readOnly` or `writeOnly`: either requests or responses lack it.
    pub is_one_way: bool,
    pub type_metas: Vec<TypeMeta>,
    pub constraints: Constraints,
    /// What the quirk table says of it, which no keyword could express.
    pub overrides: Overrides,
}

/// The property that names a value's variant.
#[derive(Clone, Debug)]
pub struct Discriminator {
    pub property: String,
    /// From its values to names of definitions.
    pub mapping: BTreeMap<String, String>,
}

/// The facts that quirks add to a schema.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Replaces whatever the keywords say about its values.
    pub special: Option<Special>,
    /// Whether a field is no `Option`, although the schema does not require it.
    pub is_never_optional: bool,
    pub confidential: bool,
    /// A definition whose values often share what upstream calls their key.
    pub has_repeating_keys: bool,
    /// For a map list, what its optional keys are when absent.
    pub key_defaults: BTreeMap<String, Value>,
    /// The name to use, if it is a variant of a union.
    pub variant_name: Option<String>,
}

/// What a definition really is, where its schema does not say so.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Special {
    Scalar(Scalar),
    FreeObject,
    FreeValue,
    Patch,
    WatchEvent,
    /// The list of the kind with this definition's name.
    ListOf(String),
}

impl Schema {
    /// The schema of any value, located at `at`.
    pub fn any(at: Pointer) -> Self {
        Self {
            at,
            ..Self::default()
        }
    }

    /// The schema of any value of one type, located at `at`.
    pub fn of_type(json_type: JsonType, at: &Pointer) -> Self {
        Self {
            json_type: Some(json_type),
            ..Self::any(at.clone())
        }
    }

    /// A `$ref` to the definition `name`, located at `at`.
    pub fn reference_to(name: &str, at: &Pointer) -> Self {
        Self {
            reference: Some(name.to_owned()),
            ..Self::any(at.clone())
        }
    }

    pub fn is(&self, json_type: JsonType) -> bool {
        self.json_type == Some(json_type)
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required.contains(name)
    }

    /// The schema of its items or values, if it is a list or map.
    pub fn element(&self) -> Option<&Self> {
        self.items.as_deref().or(self.values.as_deref())
    }

    /// The schema below all lists and maps.
    pub fn innermost(&self) -> &Self {
        self.element().map_or(self, Self::innermost)
    }

    pub fn format(&self) -> &str {
        &self.constraints.format
    }

    pub fn default_value(&self) -> Option<&Value> {
        self.constraints.default.as_ref()
    }

    pub fn preserves_unknown(&self) -> bool {
        self.constraints.preserve_unknown_fields
    }

    /// Whether members that are none of its properties stay, whatever they hold.
    pub fn keeps_any_member(&self) -> bool {
        self.preserves_unknown()
            || self.constraints.embedded_resource
            || self.constraints.allows_additional == Some(true)
    }

    /// Makes it the schema of any value.
    pub fn admit_anything(&mut self) {
        *self = Self::any(self.at.clone());
    }

    pub fn keep_any_member(&mut self) {
        self.constraints.allows_additional = Some(true);
    }

    /// The distinct strings of its `enum`, if it is a string that has some.
    pub fn string_values(&self) -> Option<Vec<String>> {
        let listed = &self.constraints.enum_;
        let values: IndexSet<&str> = listed.iter().filter_map(Value::as_str).collect();
        let is_enum = self.is(JsonType::String) && !self.int_or_string && !values.is_empty();
        is_enum.then(|| values.into_iter().map(str::to_owned).collect())
    }

    /// The scalar that it is, if it is one.
    pub fn scalar(&self) -> Option<Scalar> {
        if let Some(special) = &self.overrides.special {
            return match special {
                Special::Scalar(scalar) => Some(*scalar),
                _ => None,
            };
        }
        if self.int_or_string {
            // Every generator's pattern for quantities spells the binary suffixes like this.
            let is_quantity = self.constraints.pattern.contains("[KMGTPE]i");
            return Some(if is_quantity {
                Scalar::Quantity
            } else {
                Scalar::IntOrString
            });
        }
        Some(match (self.json_type?, self.format()) {
            (JsonType::Boolean, _) => Scalar::Bool,
            (JsonType::Integer, "int32") if !self.admits_wide_integers() => Scalar::Int32,
            (JsonType::Integer, _) => Scalar::Int64,
            (JsonType::Number, _) => Scalar::Number,
            (JsonType::String, "byte") => Scalar::Bytes,
            (JsonType::String, "date-time") => Scalar::Time,
            (JsonType::String, _) => Scalar::String,
            (JsonType::Array | JsonType::Object, _) => return None,
        })
    }

    /// Its minimum and its maximum.
    fn bounds(&self) -> [Option<f64>; 2] {
        [&self.constraints.minimum, &self.constraints.maximum].map(|bound| bound.as_ref()?.as_f64())
    }

    /// Whether its bounds reach past 32 bits, as those of a `uint32` marked `int32` do.
    pub fn admits_wide_integers(&self) -> bool {
        let [minimum, maximum] = self.bounds();
        maximum.is_some_and(|maximum| maximum > f64::from(i32::MAX))
            || minimum.is_some_and(|minimum| minimum < f64::from(i32::MIN))
    }

    /// Whether its format or its bounds say that it is an unsigned integer that `i64` cannot hold.
    pub fn is_unsigned_64(&self) -> bool {
        let [minimum, maximum] = self.bounds();
        match self.scalar() {
            _ if minimum.is_some_and(|minimum| minimum < 0.0) => false,
            Some(Scalar::Int64 | Scalar::Number) if ["uint", "uint64"].contains(&self.format()) => {
                true
            }
            // JavaScript's tools round `i64::MAX` up a little.
            Some(Scalar::Int64) => {
                minimum.is_some() && maximum.is_some_and(|maximum| maximum > 1e19)
            }
            _ => false,
        }
    }

    /// Whether it is a reference or has properties, and so does more than describe or narrow.
    pub fn has_members(&self) -> bool {
        self.reference.is_some() || !self.properties.is_empty()
    }

    /// The schemas directly inside it.
    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Schema> {
        let elements = self.items.iter_mut().chain(&mut self.values);
        let others = elements.map(Box::as_mut).chain(&mut self.all_of);
        self.properties
            .values_mut()
            .chain(others)
            .chain(&mut self.variants)
    }

    /// Calls `visit` on this schema and on all inside it, outermost first.
    pub fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Schema)) {
        visit(self);
        for child in self.children_mut() {
            child.visit_mut(visit);
        }
    }
}
