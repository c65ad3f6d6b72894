//! Lends the compiled types of one release to `cargo xtask matrix`, over standard input and output.
//!
//! A request is a line `crd DEFINITION GROUP` or `recode DEFINITION JSON`. Its answer is a line
//! `ok JSON`, `error TEXT`, or `unknown` if this release has no such definition.

use std::{
    borrow::Cow,
    cell::Cell,
    collections::HashMap,
    io::{self, Write as _},
};

use k8s_openapi::{
    api::core::v1::ConfigMap,
    apimachinery::pkg::apis::meta::v1::{Patch, WatchEvent},
};
use kube::{CustomResource, CustomResourceExt as _};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// What can be done with one type.
struct Entry {
    schema: SchemaFn,
    recode: fn(&str) -> serde_json::Result<String>,
}

fn main() -> io::Result<()> {
    let (entries, mut output) = (entries(), io::stdout().lock());
    for line in io::stdin().lines() {
        let line = line?;
        let [request, definition, argument] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return Err(io::Error::other("a request has three parts"));
        };
        let answer = entries.get(definition).map(|entry| match request {
            "crd" => crd(entry.schema, argument),
            _ => (entry.recode)(argument),
        });
        match answer {
            Some(Ok(json)) => writeln!(output, "ok {json}")?,
            Some(Err(error)) => writeln!(output, "error {}", error.to_string().replace('\n', " "))?,
            None => writeln!(output, "unknown")?,
        }
    }
    Ok(())
}

fn entries() -> HashMap<&'static str, Entry> {
    let mut entries = HashMap::new();
    let mut add = |name: &'static str, schema: SchemaFn, recode| {
        entries.insert(name, Entry { schema, recode });
    };
    macro_rules! visit {
        (event, $name:expr, $type:ty) => {
            visit!(value, $name, WatchEvent<ConfigMap>)
        };
        (patch, $name:expr, $type:ty) => {
            add($name, SchemaGenerator::subschema_for::<$type>, encode_patch)
        };
        ($sort:ident, $name:expr, $type:ty) => {
            add(
                $name,
                SchemaGenerator::subschema_for::<$type>,
                recode::<$type>,
            )
        };
    }
    k8s_openapi::for_each_definition!(visit);
    entries
}

fn recode<T: DeserializeOwned + Serialize>(json: &str) -> serde_json::Result<String> {
    serde_json::to_string(&serde_json::from_str::<T>(json)?)
}

/// A patch cannot be decoded, since its content type tells the variant.
fn encode_patch(json: &str) -> serde_json::Result<String> {
    serde_json::to_string(&Patch::Merge(serde_json::from_str(json)?))
}

/// Holds one value.
#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Holder", namespaced)]
struct HolderSpec {
    value: Held,
}

/// Stands for the type in [`HELD`], so that one derive serves all types.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct Held;

thread_local! {
    static HELD: Cell<SchemaFn> = Cell::new(SchemaGenerator::subschema_for::<()>);
}

impl JsonSchema for Held {
    fn schema_name() -> Cow<'static, str> {
        "Held".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        HELD.get()(generator)
    }
}

/// The CRD that the derive gives, with no `finish` and no setting, in this group.
fn crd(schema: SchemaFn, group: &str) -> serde_json::Result<String> {
    HELD.set(schema);
    let mut crd = Holder::crd();
    crd.metadata.name = Some(format!("{}.{group}", crd.spec.names.plural));
    crd.spec.group = group.to_owned();
    serde_json::to_string(&crd)
}
