//! A value of a definition with every field filled, and each field with a value of its own.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{
    definitions::{Definitions, TypeMeta, properties},
    probe::Probe,
    report::Tally,
};
use crate::compare::{Allow, compare};

/// Has the compiled type of each definition decode and encode its filled value.
pub(super) fn round_trip(definitions: &Definitions<'_>, probe: &mut Probe) -> Result<Tally> {
    let mut tally = Tally::default();
    for (name, _) in definitions.iter() {
        let value = filled(definitions, name);
        let answer = probe.recode(name, &value)?;
        tally.count(
            name,
            answer.value().and_then(|encoded| {
                compare(&value, &encoded, Allow::Nothing).map_err(anyhow::Error::msg)
            }),
        );
    }
    Ok(tally)
}

/// The filled value of a definition. Where a type recurs, the field is left out.
pub(super) fn filled(definitions: &Definitions<'_>, name: &str) -> Value {
    Filler {
        definitions,
        open: Vec::new(),
        count: 0,
    }
    .named(name)
    .unwrap_or_default()
}

struct Filler<'a> {
    definitions: &'a Definitions<'a>,
    /// The definitions that are being filled.
    open: Vec<&'a str>,
    count: u32,
}

impl<'a> Filler<'a> {
    fn named(&mut self, name: &'a str) -> Option<Value> {
        if self.open.contains(&name) {
            return None;
        }
        self.count += 1;
        let count = self.count;
        // The spec does not say what these hold on the wire.
        Some(match name.rsplit('.').next()? {
            "Time" => json!("2025-01-02T03:04:05Z"),
            "MicroTime" => json!("2025-01-02T03:04:05.000678Z"),
            "Quantity" => json!(format!("{count}Mi")),
            "IntOrString" if count.is_multiple_of(2) => json!(count),
            "IntOrString" => json!(format!("{count}%")),
            "FieldsV1" => json!({ "f:spec": { ".": {} } }),
            "RawExtension" | "Patch" | "JSON" => json!({ "any": { "deep": [count, "text"] } }),
            "JSONSchemaPropsOrArray" => json!([{ "type": "string" }]),
            "JSONSchemaPropsOrBool" => json!(true),
            "JSONSchemaPropsOrStringArray" => json!(["text"]),
            "WatchEvent" => {
                json!({ "type": "ADDED", "object": self.named("io.k8s.api.core.v1.ConfigMap")? })
            }
            _ => {
                self.open.push(name);
                let value = self
                    .definitions
                    .get(name)
                    .and_then(|schema| self.value(schema));
                self.open.pop();
                value?
            }
        })
    }

    fn value(&mut self, schema: &'a Value) -> Option<Value> {
        if let Some((name, _)) = self.definitions.target(schema) {
            return self.named(name);
        }
        self.count += 1;
        let count = self.count;
        Some(
            match (schema["type"].as_str()?, schema["format"].as_str()) {
                ("boolean", _) => json!(count.is_multiple_of(2)),
                ("integer", Some("int64")) => json!((1_u64 << 40) + u64::from(count)),
                ("integer", _) => json!(count),
                ("number", _) => json!(f64::from(count) + 0.5),
                ("string", Some("byte")) => json!(format!("+/{count:06}AA==")),
                ("string", _) => json!(format!("text-{count}")),
                ("array", _) => json!([self.value(&schema["items"])?]),
                _ => self.object(schema),
            },
        )
    }

    fn object(&mut self, schema: &'a Value) -> Value {
        let mut members = Map::new();
        for (key, field) in properties(schema) {
            members.extend(self.value(field).map(|value| (key.clone(), value)));
        }
        let entry = self.value(&schema["additionalProperties"]);
        members.extend(entry.map(|value| ("example.com/key".to_owned(), value)));
        if let Some(TypeMeta { api_version, kind }) = TypeMeta::of(schema) {
            members.insert("apiVersion".to_owned(), api_version.into());
            members.insert("kind".to_owned(), kind.into());
        }
        members.into()
    }
}
