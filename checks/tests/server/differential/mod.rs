//! `kubesmith check` against the server: break valid CRDs, and compare the two verdicts.

use fastrand::Rng;
use k8s_openapi::kubesmith::crd::subschemas;
use kubesmith::input::{self, Source};
use kubesmith::{check, lower};
use serde_json::{Value, json};
use xtask::server::{Client, Response};

/// Set `KUBESMITH_SEED` to try other mutations.
const SEED: u64 = 1;
const ROUNDS: usize = 3000;

/// Parts of the server's messages about what `check` says that it does not judge.
const NOT_JUDGED: &[&str] = &[
    "compilation failed",
    "failed to construct type information",
    "must result in valid metadata",
];

#[test]
#[ignore = "needs an API server"]
fn check_refuses_what_the_server_refuses_and_nothing_else() {
    let spec = Source::newest().unwrap().load().unwrap();
    let built_in = lower::kubernetes(&spec.document.value).unwrap();
    let (valid, pool) = (
        yaml(include_str!("valid.yaml")),
        yaml(include_str!("mutations.yaml")).remove(0),
    );
    let ask_server = |crd: &Value| {
        // A handler that panics, as it does on a few invalid CRDs, hangs up. That is a refusal.
        let answer = crate::server().dry_run(Client::CRDS, crd);
        answer.unwrap_or_else(|error| Response {
            status: 500,
            body: json!(format!("{error:#}")),
        })
    };
    for crd in &valid {
        ask_server(crd).success().unwrap();
    }

    let seed = std::env::var("KUBESMITH_SEED").map_or(SEED, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let (mut accepted, mut refused, mut disagreements) = (0, 0, Vec::new());
    for _ in 0..ROUNDS {
        let mut crd = rng.choice(&valid).unwrap().clone();
        let changes: Vec<String> = (0..rng.usize(1..=2))
            .map(|_| mutate(&mut crd, &pool, &mut rng))
            .collect();
        let (answer, errors) = (ask_server(&crd), check::crd(&crd, &built_in).errors);
        match (answer.is_success(), errors.first()) {
            (true, None) => accepted += 1,
            (false, Some(_)) => refused += 1,
            (false, None)
                if NOT_JUDGED
                    .iter()
                    .any(|part| answer.message().contains(part)) => {}
            (false, None) => disagreements.push(format!(
                "{changes:?}\n  only the server: {:.500}",
                answer.message()
            )),
            (true, Some(error)) => {
                disagreements.push(format!("{changes:?}\n  only check: {}", error.cause))
            }
        }
    }
    println!("of {ROUNDS} mutated CRDs, both accept {accepted} and both refuse {refused}");
    assert!(
        disagreements.is_empty(),
        "seed {seed}:\n{}",
        disagreements.join("\n")
    );
    assert!(
        accepted > ROUNDS / 5 && refused > ROUNDS / 5 && accepted + refused > ROUNDS * 98 / 100
    );
}

fn yaml(text: &str) -> Vec<Value> {
    let documents = input::parse("fixture", text.as_bytes()).unwrap();
    documents
        .into_iter()
        .map(|document| document.value)
        .collect()
}

/// Makes one change, and says which.
fn mutate(crd: &mut Value, pool: &Value, rng: &mut Rng) -> String {
    const ROOT: &str = "/spec/versions/0/schema/openAPIV3Schema";
    let (mut schemas, mut places) = (Vec::new(), Vec::new());
    list_schemas(
        crd.pointer(ROOT).unwrap_or(&Value::Null),
        ROOT.into(),
        &mut schemas,
    );
    list_places(&crd["spec"], "/spec".into(), &mut places);
    let (schema, place) = (rng.choice(&schemas).unwrap(), rng.choice(&places).unwrap());
    let pick =
        |values: &Value, rng: &mut Rng| rng.choice(values.as_array().unwrap()).unwrap().clone();

    let (pointer, value) = match rng.u8(..20) {
        0..=9 => {
            let (keyword, values) = rng.choice(pool["keywords"].as_object().unwrap()).unwrap();
            (format!("{schema}/{keyword}"), Some(pick(values, rng)))
        }
        10 | 11 => (
            format!("{schema}/default"),
            Some(pick(&pool["keywords"]["default"], rng)),
        ),
        12 | 13 => {
            let parts: Vec<Value> = (0..rng.usize(1..5))
                .map(|_| pick(&pool["pattern_parts"], rng))
                .collect();
            let pattern: String = parts.iter().filter_map(Value::as_str).collect();
            (
                format!("{ROOT}/properties/text"),
                Some(json!({"type": "string", "pattern": pattern})),
            )
        }
        14 if rng.u8(..4) == 0 => {
            let group = pick(&pool["groups"], rng);
            let plural = crd["spec"]["names"]["plural"].as_str().unwrap_or_default();
            crd["metadata"]["name"] = json!(format!("{plural}.{}", group.as_str().unwrap()));
            ("/spec/group".into(), Some(group))
        }
        14..=16 => {
            let (pointer, values) = rng.choice(pool["fields"].as_object().unwrap()).unwrap();
            (pointer.clone(), Some(pick(values, rng)))
        }
        17 => (place.clone(), Some(pick(&pool["junk"], rng))),
        18 => (
            schema.clone(),
            crd.pointer(rng.choice(&schemas).unwrap()).cloned(),
        ),
        _ => (place.clone(), None),
    };
    let change = format!("{pointer} = {}", json!(value)).replace(ROOT, "");
    if put(crd, &pointer, value) {
        change
    } else {
        mutate(crd, pool, rng)
    }
}

/// Sets or removes a value. Says whether its parent exists.
fn put(crd: &mut Value, pointer: &str, value: Option<Value>) -> bool {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match (crd.pointer_mut(parent), key.parse::<usize>(), value) {
        (Some(Value::Object(members)), _, Some(value)) => drop(members.insert(key.into(), value)),
        (Some(Value::Object(members)), _, None) => drop(members.remove(key)),
        (Some(Value::Array(items)), Ok(index), value) => drop(items.splice(index..=index, value)),
        _ => return false,
    }
    true
}

fn list_schemas(schema: &Value, at: String, found: &mut Vec<String>) {
    for (step, inner) in subschemas(schema) {
        list_schemas(inner, step.after(&at), found);
    }
    found.push(at);
}

fn list_places(value: &Value, at: String, found: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        list_places(member, format!("{at}/{key}"), found);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        list_places(item, format!("{at}/{index}"), found);
    }
    found.push(at);
}
