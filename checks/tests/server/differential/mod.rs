//! `kubesmith check` against the server: break valid CRDs, and compare the two verdicts.

mod verdicts;

use std::sync::LazyLock;

use fastrand::Rng;
use k8s_openapi::kubesmith::schema::Schema;
use kubesmith::input::{self, Source};
use kubesmith::model::Model;
use kubesmith::{check, lower};
use serde_json::{Value, json};
use xtask::server::{Client, Response};

/// Set `KUBESMITH_SEED` to try other mutations.
const SEED: u64 = 1;
const ROUNDS: usize = 3000;

/// Parts of the server's messages about what `check` says that it does not judge.
const NOT_JUDGED: &[&str] = &["must result in valid metadata"];

static BUILT_IN: LazyLock<Model> = LazyLock::new(|| {
    lower::kubernetes(&Source::newest().unwrap().load().unwrap().document.value).unwrap()
});

#[test]
#[ignore = "needs an API server"]
fn check_refuses_what_the_server_refuses_and_nothing_else() {
    let (valid, pool) = (
        yaml(include_str!("valid.yaml")),
        yaml(include_str!("mutations.yaml")).remove(0),
    );
    for crd in &valid {
        ask_server(crd).success().unwrap();
    }

    let seed = std::env::var("KUBESMITH_SEED").map_or(SEED, |seed| seed.parse().unwrap());
    println!("seed {seed}");
    let mut rng = Rng::with_seed(seed);
    let mut tally = Tally::default();
    for _ in 0..ROUNDS {
        let mut crd = rng.choice(&valid).unwrap().clone();
        let changes: Vec<String> = (0..rng.usize(1..=2))
            .map(|_| mutate(&mut crd, &pool, &mut rng))
            .collect();
        tally.judge(&crd, &format!("{changes:?}"));
    }
    tally.assert_agreement();
}

/// Mutations seldom bring a type, a format and a default together, so this tries every such three.
#[test]
#[ignore = "needs an API server"]
fn a_format_bears_on_a_default_as_it_does_on_the_server() {
    let defaults = json!([
        true,
        2,
        2.5,
        2.0,
        i64::MAX,
        u64::MAX,
        1e39,
        "2024-01-02",
        [],
        ["a"],
        {}
    ]);
    let mut tally = Tally::default();
    for kind in [
        "", "array", "boolean", "integer", "number", "object", "string",
    ] {
        for format in [
            "",
            "int-or-string",
            "date",
            "int32",
            "int64",
            "float",
            "float64",
        ] {
            for default in defaults.as_array().unwrap() {
                let mut field = json!({"type": kind, "default": default});
                match kind {
                    "" => field["x-kubernetes-preserve-unknown-fields"] = json!(true),
                    "array" => field["items"] = json!({"type": "string"}),
                    _ => {}
                }
                let mut branched = field.clone();
                branched["oneOf"] = json!([{"format": format}]);
                field["format"] = json!(format);
                tally.judge_field(&field);
                tally.judge_field(&branched);
            }
        }
    }
    tally.assert_agreement();
}

/// The server converts a keyword to the type of the number that it judges.
#[test]
#[ignore = "needs an API server"]
fn a_limit_bears_on_a_number_as_it_does_on_the_server() {
    let exact = 1_i64 << 53;
    let limits = json!([-1e19, -1.5, 0.5, 1, 1.5, exact, i64::MAX, f64::MAX]);
    let defaults = json!([-1, 0.0, 0.5, 1, 1.0, 1.5, 3.0, exact + 1, 1e18, 1e19]);
    let mut tally = Tally::default();
    for kind in ["integer", "number"] {
        for (keyword, flag) in [
            ("minimum", None),
            ("minimum", Some("exclusiveMinimum")),
            ("maximum", None),
            ("maximum", Some("exclusiveMaximum")),
            ("multipleOf", None),
        ] {
            for limit in limits.as_array().unwrap() {
                for default in defaults.as_array().unwrap() {
                    let mut field = json!({"type": kind, keyword: limit, "default": default});
                    if let Some(flag) = flag {
                        field[flag] = json!(true);
                    }
                    tally.judge_field(&field);
                }
            }
        }
    }
    tally.assert_agreement();
}

/// Flags and empty quotes match nothing, so an operator after them reaches further back.
#[test]
#[ignore = "needs an API server"]
fn flags_and_repetitions_combine_as_they_do_on_the_server() {
    let mut tally = Tally::default();
    for before in [
        "",
        "-",
        "a|",
        "(a)",
        "a+",
        "a{40}",
        "(a{40}){0,}",
        "(a{40}){0}",
    ] {
        for between in [
            "", "(?i)", "(?)", r"\Q\E", "(?ii)", "(?i-i)", "(?i-)", "(?-i-s)",
        ] {
            for after in ["", "?", "*?", "{40}", "??+"] {
                let pattern = format!("{before}{between}{after}");
                tally.judge_field(&json!({"type": "string", "pattern": pattern}));
                for default in ["", "a", "Aa"] {
                    let pattern = format!("^(?:{pattern}a?)$");
                    tally.judge_field(
                        &json!({"type": "string", "pattern": pattern, "default": default}),
                    );
                }
            }
        }
    }
    tally.assert_agreement();
}

fn ask_server(crd: &Value) -> Response {
    // A handler that panics, as it does on a few invalid CRDs, hangs up. That is a refusal.
    let answer = crate::server().dry_run(Client::CRDS, &as_kubectl_sends(crd));
    answer.unwrap_or_else(|error| Response {
        status: 500,
        body: json!(format!("{error:#}")),
    })
}

/// Go writes a whole float without its fraction.
fn as_kubectl_sends(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            let digits = number.as_f64().unwrap().to_string();
            digits.parse::<i64>().map_or(value.clone(), Value::from)
        }
        Value::Array(items) => items.iter().map(as_kubectl_sends).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(name, member)| (name.clone(), as_kubectl_sends(member)))
            .collect(),
        _ => value.clone(),
    }
}

/// How the two verdicts compared, over many CRDs.
#[derive(Default)]
struct Tally {
    total: usize,
    accepted: usize,
    refused: usize,
    disagreements: Vec<String>,
}

impl Tally {
    fn judge(&mut self, crd: &Value, label: &str) {
        self.total += 1;
        let (answer, errors) = (
            ask_server(crd),
            check::crd(crd, &BUILT_IN, Default::default()).errors,
        );
        let why = answer.message();
        match (answer.is_success(), errors.first()) {
            (true, None) => self.accepted += 1,
            (false, Some(_)) => self.refused += 1,
            (false, None) if NOT_JUDGED.iter().any(|part| why.contains(part)) => {}
            (false, None) => self
                .disagreements
                .push(format!("{label}\n  only the server: {why:.500}")),
            (true, Some(error)) => self
                .disagreements
                .push(format!("{label}\n  only check: {}", error.cause)),
        }
    }

    /// Judges a CRD with one field, which has this schema.
    fn judge_field(&mut self, field: &Value) {
        let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": field}}});
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "fields.differential.example.com"},
            "spec": {
                "group": "differential.example.com",
                "scope": "Cluster",
                "names": {"plural": "fields", "kind": "Field"},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
            },
        });
        self.judge(&crd, &field.to_string());
    }

    /// Agreement counts only if both verdicts were common, and nearly every CRD was judged.
    #[track_caller]
    fn assert_agreement(&self) {
        let (total, accepted, refused) = (self.total, self.accepted, self.refused);
        println!("of {total} CRDs, both accept {accepted} and both refuse {refused}");
        let disagreements = self.disagreements.join("\n");
        assert!(disagreements.is_empty(), "{disagreements}");
        assert!(accepted.min(refused) > total / 5 && accepted + refused > total * 98 / 100);
    }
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
        &crd.pointer(ROOT).cloned().unwrap_or_default().into(),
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

fn list_schemas(schema: &Schema, at: String, found: &mut Vec<String>) {
    for (step, inner) in schema.children() {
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
