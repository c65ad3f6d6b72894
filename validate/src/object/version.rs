//! One served version of a CRD, and the steps that an object of it goes through.

use std::sync::OnceLock;

use kubesmith_runtime::{
    crd::VersionSchema,
    schema::{Schema, Type},
};
use serde_json::Value;

use super::{
    At, Refusal, Report, keywords, metadata,
    prune::{fill_defaults, prune},
    rules::{self, Pair},
};
use crate::{Pointer, Release, cel::Rules, formats, text::Texts};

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
        let (texts, rules) = self.compiled.get_or_init(|| {
            let rules = Rules::compile(
                &self.schema,
                &Pointer::root(),
                self.release,
                &mut Vec::new(),
            );
            (Texts::of(&self.schema), rules)
        });
        let mut report = Report::default();
        self.decode(&mut object, &mut report);
        if let Some(old) = &mut old {
            self.decode(old, &mut Report::default());
        }
        // Only the status subresource can write the status.
        if let (true, Value::Object(members)) = (self.has_status, &mut object) {
            members.remove("status");
            members.extend(
                old.iter()
                    .filter_map(|old| Some(("status".to_owned(), old.get("status")?.clone()))),
            );
        }
        let has_generated_name = metadata::prepare(&mut object, self.is_namespaced);

        metadata::check_resource(&object, &mut report);
        self.check_replicas(&object, &mut report);
        let ratchets = self.release >= Release::v1(30);
        let (schema, old) = (&self.schema, old.as_ref());
        if keywords::check(
            schema,
            &object,
            old.filter(|_| ratchets),
            texts,
            &mut report,
        ) {
            rules::run(
                rules,
                Pair {
                    schema,
                    new: &object,
                    old,
                },
                ratchets,
                &At::Root,
                &mut report,
            );
        }
        Refusal::unless_empty(report.problems)?;

        if has_generated_name && let Value::Object(metadata) = &mut object["metadata"] {
            metadata.remove("name");
        }
        // Reading the object back applies defaults again, which restores a default status.
        if self.has_status && object.get("status").is_none() {
            let status = self.schema.properties.get("status");
            if let Some((schema, Some(mut default))) =
                status.map(|it| (it, it.constraints.default.clone()))
            {
                fill_defaults(schema, &mut default);
                object["status"] = default;
            }
        }
        Ok(object)
    }

    fn decode(&self, object: &mut Value, report: &mut Report) {
        prune(&self.schema, object, &At::Root, report);
        fill_defaults(&self.schema, object);
    }

    fn check_replicas(&self, object: &Value, report: &mut Report) {
        for path in &self.replica_paths {
            let pointer = path.replace('.', "/");
            let is_count = |it: &Value| {
                it.as_i64()
                    .is_some_and(|it| (0..=i32::MAX.into()).contains(&it))
            };
            if object.pointer(&pointer).is_some_and(|it| !is_count(it)) {
                let cause = format!(
                    "`{}` is not a count of replicas",
                    path.trim_start_matches('.')
                );
                let hint = "the scale subresource needs an integer from 0 to 2147483647";
                report.problems.push(crate::Problem::new(
                    &Pointer::from_escaped(pointer),
                    cause,
                    hint,
                ));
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
