//! One served version of a CRD, and the steps that an object of it goes through.

use std::sync::OnceLock;

use kubesmith_runtime::{
    crd::VersionSchema,
    schema::{Schema, Type},
};
use serde_json::Value;

use super::{
    At, Refusal, keywords, metadata,
    prune::{fill_defaults, prune},
    rules::{self, Pair},
};
use crate::{Pointer, Problem, Release, cel::Rules, formats, text::Texts};

#[derive(Debug)]
pub(super) struct Version {
    pub name: String,
    schema: Schema,
    release: Release,
    is_namespaced: bool,
    has_status: bool,
    /// The fields that the scale subresource reads as counts, such as `.spec.replicas`.
    replica_paths: Vec<String>,
    /// Compiled for the first object, as a bundle may have many CRDs that none uses.
    compiled: OnceLock<(Texts, Rules)>,
}

impl Version {
    /// Takes the schemas out of `crd`.
    pub fn all_served(crd: &mut Value, release: Release) -> Vec<Self> {
        let schemas = VersionSchema::take_all(crd).into_iter().enumerate();
        let served = schemas.filter_map(|(index, version)| {
            let entry = Some(&crd["spec"]["versions"][index]).filter(|it| it["served"] == true)?;
            let scale = &entry["subresources"]["scale"];
            let paths = ["specReplicasPath", "statusReplicasPath"]
                .map(|key| scale[key].as_str().map(str::to_owned));
            let mut schema = version.root.unwrap_or_default();
            drop_unknown_formats(&mut schema, release);
            Some(Self {
                name: version.name,
                schema,
                release,
                is_namespaced: crd["spec"]["scope"] == "Namespaced",
                has_status: version.has_status,
                replica_paths: paths.into_iter().flatten().collect(),
                compiled: OnceLock::new(),
            })
        });
        served.collect()
    }

    /// `object` is a JSON object.
    pub fn admit(&self, mut object: Value, mut old: Option<Value>) -> Result<Value, Refusal> {
        let (schema, release) = (&self.schema, self.release);
        let (texts, rules) = self.compiled.get_or_init(|| {
            let rules = Rules::compile(schema, &Pointer::root(), release, &mut Vec::new());
            (Texts::of(schema), rules)
        });
        let mut problems = Vec::new();
        self.decode(&mut object, &mut problems);
        if let Some(old) = &mut old {
            self.decode(old, &mut Vec::new());
        }
        let old = old.as_ref();
        // Only the status subresource can write the status.
        if let (true, Value::Object(members)) = (self.has_status, &mut object) {
            members.remove("status");
            if let Some(status) = old.and_then(|it| it.get("status")) {
                members.insert("status".to_owned(), status.clone());
            }
        }
        let has_generated_name = metadata::prepare(&mut object, self.is_namespaced);

        let new = &object;
        metadata::check_resource(new, &mut problems);
        self.check_replicas(new, &mut problems);
        let ratchets = release >= Release::v1(30);
        if keywords::check(schema, new, old.filter(|_| ratchets), texts, &mut problems) {
            let pair = Pair { schema, new, old };
            problems.extend(rules::run(rules, pair, ratchets, &At::Root));
        }
        Refusal::unless_empty(problems)?;

        if has_generated_name && let Value::Object(metadata) = &mut object["metadata"] {
            metadata.remove("name");
        }
        // Reading the object back applies defaults again, which restores a default status.
        if self.has_status
            && object.get("status").is_none()
            && let Some(status) = schema.properties.get("status")
            && let Some(mut default) = status.constraints.default.clone()
        {
            fill_defaults(status, &mut default);
            object["status"] = default;
        }
        Ok(object)
    }

    fn decode(&self, object: &mut Value, problems: &mut Vec<Problem>) {
        prune(&self.schema, object, &At::Root, problems);
        fill_defaults(&self.schema, object);
    }

    fn check_replicas(&self, object: &Value, problems: &mut Vec<Problem>) {
        for path in &self.replica_paths {
            let pointer = path.replace('.', "/");
            let is_count = |it: &Value| {
                it.as_i64()
                    .is_some_and(|it| (0..=i32::MAX.into()).contains(&it))
            };
            if object.pointer(&pointer).is_some_and(|it| !is_count(it)) {
                let field = path.trim_start_matches('.');
                let cause = format!("`{field}` is not a count of replicas");
                let hint = "the scale subresource needs an integer from 0 to 2147483647";
                problems.push(Problem::new(&Pointer::from_escaped(pointer), cause, hint));
            }
        }
    }
}

/// The server forgets a format that it does not check, before it validates objects.
fn drop_unknown_formats(schema: &mut Schema, release: Release) {
    let format = schema.constraints.format.as_str();
    let is_checked = match schema.type_ {
        Some(Type::Integer) if release >= Release::v1(36) => format == "int32",
        Some(Type::Number) if release >= Release::v1(36) => format == "float",
        _ => !schema.int_or_string && formats::find(format).is_some_and(|it| it.is_in(release)),
    };
    if !is_checked {
        schema.constraints.format.clear();
    }
    for (_, inner) in schema.children_mut() {
        drop_unknown_formats(inner, release);
    }
}
