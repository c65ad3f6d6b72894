//! A thin view of a Swagger document's definitions.
//!
//! The matrix reads these itself, so that a fault in lowering cannot also be in what it expects.

use anyhow::{Context as _, Result};
use serde_json::{Map, Value};

/// The definitions of one spec, by name.
pub(super) struct Definitions<'a>(&'a Map<String, Value>);

/// The `apiVersion` and `kind` of a definition's objects.
#[derive(Eq, PartialEq)]
pub(super) struct TypeMeta {
    pub(super) api_version: String,
    pub(super) kind: String,
}

impl<'a> Definitions<'a> {
    pub(super) fn of(spec: &'a Value) -> Result<Self> {
        Ok(Self(
            spec["definitions"]
                .as_object()
                .context("the spec has no definitions")?,
        ))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.0
            .iter()
            .map(|(name, definition)| (name.as_str(), definition))
    }

    pub(super) fn get(&self, name: &str) -> Option<&'a Value> {
        self.0.get(name)
    }

    /// The name and definition that a schema refers to.
    pub(super) fn target(&self, schema: &'a Value) -> Option<(&'a str, &'a Value)> {
        let name = schema["$ref"].as_str()?.strip_prefix("#/definitions/")?;
        Some((name, self.get(name)?))
    }

    /// The name of the definition of an object that the server sent.
    pub(super) fn name_for(&self, object: &Value) -> Option<&'a str> {
        let wanted = TypeMeta {
            api_version: object["apiVersion"].as_str()?.to_owned(),
            kind: object["kind"].as_str()?.to_owned(),
        };
        let found = self
            .iter()
            .find(|(_, it)| TypeMeta::of(it).as_ref() == Some(&wanted));
        found.map(|(name, _)| name)
    }
}

impl TypeMeta {
    /// `None` for a definition that is no kind.
    pub(super) fn of(definition: &Value) -> Option<Self> {
        let first = &definition["x-kubernetes-group-version-kind"][0];
        let api_version = match (first["group"].as_str()?, first["version"].as_str()?) {
            ("", version) => version.to_owned(),
            (group, version) => format!("{group}/{version}"),
        };
        Some(Self {
            api_version,
            kind: first["kind"].as_str()?.to_owned(),
        })
    }
}

/// The members of the `properties` of a schema.
pub(super) fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// Whether a definition is the list of a kind, such as `PodList`.
pub(super) fn is_list(definition: &Value) -> bool {
    TypeMeta::of(definition).is_some() && definition.pointer("/properties/items").is_some()
}
