//! Custom resources: whether the server accepts one, and what it stores, on create and on update.

use anyhow::{Context as _, Result};
use fastrand::Rng;
use kubesmith_runtime::schema::{Schema, Type};
use kubesmith_validate::{Refusal, Release, Validator};
use serde_json::{Value, json};

use super::{Agreement, pick, pointers, release_of};
use crate::server::{Client, Response, Server, wait_for};

/// The comparisons so far.
#[derive(Default)]
pub struct Comparison {
    pub creates: Agreement,
    pub updates: Agreement,
}

impl Comparison {
    /// Creates each example, and `count` mutations of them; then makes as many updates.
    ///
    /// The examples are of one version of `crd`, and no other comparison uses that CRD.
    pub fn add(
        &mut self,
        server: &Server,
        crd: &Value,
        examples: &[Value],
        count: usize,
        rng: &mut Rng,
    ) -> Result<()> {
        let crd = only_version(crd, &examples[0])?;
        let schema = Schema::from(crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"].clone());
        let validator = Validator::for_release(&crd, release_of(server))?;
        let example = |index: usize, name: &str| {
            let mut object = examples[index % examples.len()].clone();
            object["metadata"]["name"] = name.into();
            object["metadata"]["namespace"] = "default".into();
            object
        };

        // Ratcheting shows only on old objects that are invalid, so they are stored under a lax CRD.
        let mut lax = crd.clone();
        lax["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = json!({
            "type": "object", "x-kubernetes-preserve-unknown-fields": true,
            "properties": { "isLax": { "type": "boolean", "default": true } },
        });
        let collection = server.install_crd(&lax)?;
        let mut paths = Vec::new();
        for index in 0..count.div_ceil(4) {
            let mut old = example(index, &format!("old-{index}"));
            (0..index % 3).for_each(|_| mutate(&mut old, &schema, rng));
            if server.create(&collection, &old)?.is_success() {
                paths.push(format!("{collection}/old-{index}"));
            }
        }
        let name = crd["metadata"]["name"].as_str().unwrap_or_default();
        server
            .apply(&format!("{}/{name}", Client::CRDS), "installer", &crd)?
            .success()?;
        wait_for("the strict CRD", || {
            let is_lax = server.dry_run(&collection, &example(0, "probe"))?.body["isLax"] == true;
            Ok((!is_lax).then_some(()))
        })?;

        for index in 0..examples.len() + count {
            let mut object = example(index, "new");
            if index >= examples.len() {
                (0..=rng.usize(..2)).for_each(|_| mutate(&mut object, &schema, rng));
            }
            let theirs = server.dry_run(&collection, &object)?;
            self.creates.record(
                !theirs.is_success(),
                disagreement(&theirs, validator.create(&object), &object),
            );
        }
        if release_of(server) < Release::v1(30) {
            eprintln!(
                "Skipping updates: the test server's alpha features make it ratchet, unlike a real 1.29"
            );
            return Ok(());
        }
        for path in paths {
            // Under the strict CRD, the server cannot even read some of them.
            let Ok(old) = server.get(&path)?.success() else {
                continue;
            };
            for _ in 0..4 {
                let mut new = old.clone();
                mutate(&mut new, &schema, rng);
                let query = format!("{path}?dryRun=All&fieldValidation=Strict");
                let theirs = server.replace(&query, &new)?;
                let sent = json!({ "old": without_server_fields(old.clone()), "new": without_server_fields(new.clone()) });
                self.updates.record(
                    !theirs.is_success(),
                    disagreement(&theirs, validator.update(&old, &new), &sent),
                );
            }
        }
        Ok(())
    }
}

/// The CRD with only the version of `example`, and so without conversion.
fn only_version(crd: &Value, example: &Value) -> Result<Value> {
    let name = example["apiVersion"]
        .as_str()
        .and_then(|it| it.rsplit('/').next());
    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let mut version = versions
        .find(|it| it["name"].as_str() == name)
        .context("the CRD lacks the version")?
        .clone();
    (version["storage"], version["served"]) = (true.into(), true.into());
    // They would name fields that the lax schema lacks.
    version
        .as_object_mut()
        .and_then(|it| it.remove("selectableFields"));
    let mut crd = crd.clone();
    (crd["spec"]["versions"], crd["spec"]["conversion"]) =
        (json!([version]), json!({ "strategy": "None" }));
    Ok(crd)
}

/// How our answer differs from the server's, if it does.
pub fn disagreement(
    theirs: &Response,
    ours: Result<Value, Refusal>,
    sent: &Value,
) -> Option<String> {
    let [server, we] = match (theirs.is_success(), ours) {
        (false, Err(_)) => return None,
        (false, Ok(_)) => [theirs.message().to_owned(), "valid".to_owned()],
        (true, Err(refusal)) => ["valid".to_owned(), refusal.to_string()],
        (true, Ok(stored)) => {
            [theirs.body.clone(), stored].map(|it| without_server_fields(it).to_string())
        }
    };
    (server != we).then(|| format!("{sent}\n  server: {server}\n  ours: {we}"))
}

fn without_server_fields(mut object: Value) -> Value {
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        let made_up = [
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "managedFields",
        ];
        metadata.retain(|name, _| !made_up.contains(&name.as_str()));
    }
    object
}

/// Changes, adds or removes one value. The type and identity of the object stay.
fn mutate(object: &mut Value, root: &Schema, rng: &mut Rng) {
    if rng.u8(..12) == 0 {
        let text = pick(rng, &["", "a", "a b", "a.b/c", "A_b", "a/b/c", "-a"]);
        let (field, value) = match rng.u8(..5) {
            0 => ("labels", json!({ text: "a" })),
            1 => ("labels", json!({ "a": text, "b": null })),
            2 => ("annotations", json!({ text: odd_value(rng) })),
            3 => ("finalizers", json!([text])),
            _ => (
                pick(rng, &["labels", "lables", "ownerReferences"]),
                odd_value(rng),
            ),
        };
        object["metadata"][field] = value;
        return;
    }
    let mut all = Vec::new();
    pointers(object, String::new(), &mut all);
    all.retain(|at| {
        !["/apiVersion", "/kind", "/metadata"]
            .iter()
            .any(|it| at.starts_with(it))
    });
    let at = pick(rng, &all);
    let steps = kubesmith_validate::Pointer::from_escaped(at.clone());
    let schema = steps.steps().try_fold(root, |schema, step| {
        schema.items.as_deref().or(schema.member(&step))
    });
    let Some(value) = object.pointer_mut(&at) else {
        return;
    };
    let is_free = |name: &&String| {
        !at.is_empty() || !["apiVersion", "kind", "metadata"].contains(&name.as_str())
    };
    match (rng.u8(..8), value, schema) {
        (0, value, _) if !at.is_empty() => *value = odd_value(rng),
        (1, Value::Object(members), _) => _ = members.insert("unknown".to_owned(), odd_value(rng)),
        (2 | 3, Value::Object(members), _) => {
            let names: Vec<String> = members.keys().filter(is_free).cloned().collect();
            rng.choice(names).and_then(|name| members.remove(&name));
        }
        (_, Value::Object(members), Some(schema)) => {
            let names: Vec<&String> = schema.properties.keys().filter(is_free).collect();
            let name = rng.choice(names).map_or("extra", String::as_str);
            members.extend(
                schema
                    .member(name)
                    .map(|inner| (name.to_owned(), sample(inner, rng))),
            );
        }
        (1 | 2, Value::Array(items), _) => items.extend(items.first().cloned()),
        (3, Value::Array(items), _) => items.reverse(),
        (4, Value::Array(items), _) => _ = items.pop(),
        (
            _,
            Value::Array(items),
            Some(Schema {
                items: Some(inner), ..
            }),
        ) => items.push(sample(inner, rng)),
        (1, Value::String(text), _) => {
            *text += &pick(rng, &["x", "/", " ", "é", ".", "0"]).repeat(pick(rng, &[1, 1, 70, 300]))
        }
        (_, value, Some(schema)) => *value = sample(schema, rng),
        _ => {}
    }
}

fn odd_value(rng: &mut Rng) -> Value {
    let values = json!([null, null, null, true, 0, -1, 1.5, 3.000000001, 2.999999999, 3_000_000_000_u64, "", "a", "80", [], [null], ["a"], {}, { "a": 1 }]);
    values[rng.usize(..18)].clone()
}

/// A value that has the schema's type, and may break its other keywords.
fn sample(schema: &Schema, rng: &mut Rng) -> Value {
    const TEXTS: &str = "a web-1 Web *.example.com /path 5m 1Gi 25% 10.0.0.1 10.0.0.0/8 https://example.com 2030-01-31T12:00:00Z aGk=";
    let limits = &schema.constraints;
    let bounds = [&limits.minimum, &limits.maximum]
        .into_iter()
        .flatten()
        .filter_map(|it| it.as_i64());
    let numbers: Vec<i64> = bounds
        .flat_map(|it| [it.saturating_sub(1), it, it.saturating_add(1)])
        .chain([0, 1, 80])
        .collect();
    match schema.type_ {
        _ if !limits.enum_.is_empty() => pick(rng, &limits.enum_),
        Some(Type::Boolean) => rng.bool().into(),
        Some(Type::Number) if rng.bool() => (f64::from(rng.i8(..)) / 100.0).into(),
        Some(Type::Integer | Type::Number) => pick(rng, &numbers).into(),
        None if rng.bool() => pick(rng, &numbers).into(),
        Some(Type::String) | None => pick(rng, &TEXTS.split(' ').collect::<Vec<_>>()).into(),
        Some(Type::Array) => schema
            .items
            .iter()
            .map(|inner| sample(inner, rng))
            .collect(),
        Some(Type::Object) => {
            let optional = rng.choice(schema.properties.keys());
            let names = schema.required.iter().chain(optional);
            names
                .filter_map(|name| Some((name.clone(), sample(schema.member(name)?, rng))))
                .collect()
        }
    }
}
