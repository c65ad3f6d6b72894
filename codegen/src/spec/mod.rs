//! Swagger 2.0, OpenAPI 3 and the schemas of CRDs, read into one form. Start at [`Spec::read`].
//!
//! Nothing that a document says is dropped in silence: a keyword has a field, is one of the
//! constraints, is on a list of those that change nothing, or is reported as a problem.

mod bounds;
mod compose;
mod crd;
mod hoist;
mod inner;
mod normalize;
mod parse;
mod routes;
mod schema;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

pub use self::crd::crd_schema;
pub use self::parse::DANGLING_HINT;
use self::parse::Parser;
pub use self::routes::Route;
pub use self::schema::{JsonType, ListType, Schema, Special};
use crate::model::{Name, Origin, TypeMeta};
use kubesmith_validate::{Pointer, Problem};

/// How many references may lead from one to the next before a schema is reached.
const MAX_REFERENCE_CHAIN: usize = 64;

/// The definitions of a document.
///
/// No `allOf` is left in them, every struct, enum and union is a definition of its own, and a
/// reference to a named array is a copy of that array.
#[derive(Debug)]
pub struct Spec {
    pub origin: Origin,
    pub definitions: BTreeMap<String, Schema>,
    /// The name of each definition, in its parts.
    pub names: BTreeMap<String, Name>,
    pub routes: BTreeMap<TypeMeta, Route>,
}

impl Spec {
    /// Reads a Swagger or OpenAPI document, and adds the flaws that it works around to `problems`.
    ///
    /// # Errors
    /// If it is no such document, or is past a limit.
    pub fn read(
        document: &Value,
        origin: Origin,
        problems: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let mut spec = Self {
            origin,
            definitions: BTreeMap::new(),
            names: BTreeMap::new(),
            routes: routes::routes(document),
        };
        let (at, is_json_schema) = format(document, origin)?;
        let mut parser = Parser {
            document,
            schemas_at: &at,
            is_json_schema,
            inner_targets: BTreeSet::new(),
            problems,
        };
        let listed = document.pointer(at.as_str()).and_then(Value::as_object);
        for (name, schema) in listed.into_iter().flatten() {
            let schema = parser.schema(schema, at.child(name));
            spec.names.insert(name.clone(), split_name(name, origin));
            spec.definitions.insert(name.clone(), schema);
        }
        inner::define_targets(&mut spec, &mut parser);
        hoist::hoist_extensions(&mut spec);
        compose::compose(&mut spec, problems)?;
        hoist::hoist(&mut spec);
        Ok(spec)
    }

    /// What `schema` is, after following its references. `None` if they lead nowhere.
    pub fn resolve<'a>(&'a self, mut schema: &'a Schema) -> Option<&'a Schema> {
        for _ in 0..MAX_REFERENCE_CHAIN {
            match &schema.reference {
                Some(name) => schema = self.definitions.get(name)?,
                None => return Some(schema),
            }
        }
        None
    }

    /// The one kind that a definition's objects are of. `DeleteOptions` and the like,
    /// which many groups share, have none.
    pub fn kind_of<'a>(&self, definition: &'a Schema) -> Option<&'a TypeMeta> {
        let [kind] = definition.type_metas.as_slice() else {
            return None;
        };
        let has_type_meta = ["apiVersion", "kind"]
            .iter()
            .all(|name| definition.properties.contains_key(*name));
        // Other documents tag types that no API server serves, and nest them in their own.
        let is_served = self.origin == Origin::Kubernetes || self.routes.contains_key(kind);
        (has_type_meta && is_served).then_some(kind)
    }

    /// The name of the definition whose list this definition is.
    pub fn listed_by<'a>(&'a self, list: &'a Schema) -> Option<&'a str> {
        let [list_kind] = list.type_metas.as_slice() else {
            return None;
        };
        let items = list.properties.get("items")?;
        let item = items.items.as_ref()?.reference.as_deref()?;
        let kind = self.kind_of(self.definitions.get(item)?)?;
        (kind.api_version() == list_kind.api_version()).then_some(item)
    }
}

/// Whether Kubernetes itself defines a type of this name.
pub fn is_built_in(name: &str) -> bool {
    const PACKAGES: [&str; 5] = [
        "api.",
        "apimachinery.",
        "apiextensions-apiserver.",
        "kube-aggregator.",
        "kubernetes.",
    ];
    let rest = name.strip_prefix("io.k8s.");
    rest.is_some_and(|rest| PACKAGES.iter().any(|package| rest.starts_with(package)))
}

/// Where the document lists its named schemas, and whether those are JSON Schema, as since 3.1.
fn format(document: &Value, origin: Origin) -> Result<(Pointer, bool), Problem> {
    let root = Pointer::root();
    // YAML reads an unquoted `2.0` as a number.
    let version = |key: &str| match document.get(key)? {
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    let components = root.child("components").child("schemas");
    let (at, is_json_schema) = match (version("swagger"), version("openapi")) {
        (Some(version), _) if version == "2.0" || version == "2" => {
            (root.child("definitions"), false)
        }
        (_, Some(version)) if version == "3" || version.starts_with("3.0") => (components, false),
        (_, Some(version)) if version.starts_with("3.") => (components, true),
        (_, Some(version)) => {
            let cause = format!("OpenAPI {version} is not supported");
            let hint = "convert the document to OpenAPI 3";
            return Err(Problem::new(&root.child("openapi"), cause, hint));
        }
        _ => {
            let cause = "this is neither a Swagger 2.0 nor an OpenAPI 3 document";
            let hint = "it needs `swagger: \"2.0\"` or `openapi: 3.x` at its top";
            return Err(Problem::new(&root, cause, hint));
        }
    };
    match document.pointer(at.as_str()) {
        Some(Value::Object(listed)) if !listed.is_empty() => Ok((at, is_json_schema)),
        // A cluster serves some documents that have only paths.
        None | Some(Value::Null | Value::Object(_)) if origin == Origin::OpenApi => {
            Ok((at, is_json_schema))
        }
        _ => Err(Problem::new(
            &root,
            "the document defines no types",
            format!("only the named schemas in {at} become types"),
        )),
    }
}

fn split_name(name: &str, origin: Origin) -> Name {
    let short = match origin {
        Origin::Kubernetes => name.strip_prefix("io.k8s.").unwrap_or(name),
        Origin::Crd | Origin::OpenApi => name,
    };
    // The limit keeps a name of many dots from becoming as many folders.
    let mut namespace: Vec<String> = short.splitn(16, '.').map(str::to_owned).collect();
    let stem = namespace.pop().unwrap_or_default();
    Name::new(namespace, stem)
}
