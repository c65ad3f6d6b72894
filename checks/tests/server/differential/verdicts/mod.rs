//! `kubesmith-validate` against the server: CEL rules, formats, budgets and mutated objects.
//!
//! Set `KUBESMITH_SEED` for other mutations.

use std::{collections::BTreeSet, env};

use fastrand::Rng;
use kubesmith_validate::{Refusal, Validator};
use serde_json::{Value, json};
use xtask::{
    server::Response,
    verdicts::{
        Agreement, crd,
        objects::Comparison,
        release_of,
        rules::{self, Case},
    },
};

use crate::server;

const RULES: &str = include_str!("../../../../../validate/tests/validate/fixtures/rules.txt");
const SCHEMA: &str = include_str!("../../../../../validate/tests/validate/fixtures/schema.json");
const VALUE: &str = include_str!("../../../../../validate/tests/validate/fixtures/value.json");

fn rng() -> Rng {
    Rng::with_seed(env::var("KUBESMITH_SEED").map_or(16, |seed| seed.parse().unwrap()))
}

fn listed_rules() -> Vec<&'static str> {
    let lines = RULES.lines().filter(|line| !line.starts_with('#'));
    lines
        .filter_map(|line| Some(line.split_once(' ')?.1.trim()))
        .collect()
}

/// The listed rules, and then `count` mutations of each.
fn mutated_rules(count: usize) -> Vec<String> {
    let (listed, mut rng) = (listed_rules(), rng());
    let mutated = listed
        .repeat(count)
        .into_iter()
        .map(|rule| rules::mutate_text(rule, &mut rng));
    listed
        .iter()
        .map(|rule| rule.to_string())
        .chain(mutated)
        .collect()
}

fn schema_with(rule: &str) -> Value {
    let mut schema: Value = serde_json::from_str(SCHEMA).unwrap();
    schema["x-kubernetes-validations"] = json!([{ "rule": rule }]);
    schema
}

#[track_caller]
fn assert_agrees(what: &str, agreement: &Agreement) {
    let Agreement {
        total,
        refused,
        disagreements,
    } = agreement;
    eprintln!("{what}: {total} cases, of which the server refused {refused}");
    assert!(
        disagreements.is_empty(),
        "{} differ:\n{}",
        disagreements.len(),
        disagreements.join("\n")
    );
    assert!(
        *refused > total / 10,
        "too few cases are refused to tell anything"
    );
}

/// A CRD with these fields at its root, on the server and offline.
struct Installed {
    name: String,
    collection: String,
    validator: Validator,
}

impl Installed {
    fn new(name: &str, properties: Value) -> Self {
        let crd = crd(name, &json!({ "type": "object", "properties": properties }));
        let validator = Validator::for_release(&crd, release_of(server())).unwrap();
        Self {
            name: name.to_owned(),
            collection: server().install_crd(&crd).unwrap(),
            validator,
        }
    }

    fn create(&self, mut fields: Value) -> (Response, Result<Value, Refusal>) {
        fields["apiVersion"] = format!("{}.example.com/v1", self.name).into();
        (fields["kind"], fields["metadata"]) = ("Case".into(), json!({ "name": "a" }));
        (
            server().dry_run(&self.collection, &fields).unwrap(),
            self.validator.create(&fields),
        )
    }

    /// The fields at the root that the server and we object to, each with whether a rule was false.
    fn refused_fields(&self, fields: Value) -> [BTreeSet<(String, bool)>; 2] {
        let (theirs, ours) = self.create(fields);
        let entry =
            |field: &str, message: &str| (field.to_owned(), message.contains("failed rule"));
        let causes = theirs.body["details"]["causes"]
            .as_array()
            .into_iter()
            .flatten();
        let problems = ours.err().into_iter().flat_map(|refusal| refusal.problems);
        [
            causes
                .map(|it| {
                    entry(
                        it["field"].as_str().unwrap(),
                        it["message"].as_str().unwrap(),
                    )
                })
                .collect(),
            problems
                .map(|it| entry(&it.at.as_str()[1..], &it.cause))
                .collect(),
        ]
    }
}

#[test]
#[ignore = "needs an API server"]
fn rules_are_accepted_and_priced_as_by_the_server() {
    let mut rng = rng();
    let cut = |rule: &&str| Case::all_in(&schema_with(rule).into());
    let mut cases: Vec<Case> = listed_rules().iter().flat_map(cut).collect();
    let mutated: Vec<Case> = (0..3 * cases.len())
        .map(|index| cases[index / 3].mutate(&mut rng))
        .collect();
    cases.extend(mutated);
    let [verdicts, costs] = rules::compare(server(), &cases).unwrap();
    assert_agrees("verdicts", &verdicts);
    assert_agrees("costs", &costs);
}

#[test]
#[ignore = "needs an API server"]
fn rules_have_the_servers_results() {
    let is_accepted = |rule: &String| {
        let schema = json!({ "type": "object", "properties": { "spec": schema_with(rule) } });
        Validator::for_release(&crd("one", &schema), release_of(server())).is_ok()
    };
    let accepted: Vec<String> = mutated_rules(6).into_iter().filter(is_accepted).collect();
    let (value, mut differences): (Value, _) = (serde_json::from_str(VALUE).unwrap(), Vec::new());
    for (batch, rules) in accepted.chunks(60).enumerate() {
        let fields = |each: &dyn Fn(&str) -> Value| {
            Value::from_iter(
                rules
                    .iter()
                    .enumerate()
                    .map(|(index, rule)| (format!("r{index}"), each(rule))),
            )
        };
        let installed = Installed::new(&format!("results{batch}"), fields(&schema_with));
        let [theirs, ours] = installed.refused_fields(fields(&|_| value.clone()));
        for entry @ (field, is_false) in theirs.symmetric_difference(&ours) {
            let side = if theirs.contains(entry) {
                "the server"
            } else {
                "kubesmith"
            };
            let rule = field[1..]
                .parse()
                .map_or(field, |index: usize| &rules[index]);
            differences.push(format!(
                "only for {side} is this {}: {rule}",
                if *is_false { "false" } else { "an error" }
            ));
        }
    }
    eprintln!("{} rules were run", accepted.len());
    assert!(
        accepted.len() > 200 && differences.is_empty(),
        "{differences:#?}"
    );
}

#[test]
#[ignore = "needs an API server"]
fn the_run_time_budget_ends_where_the_servers_does() {
    let rules = [
        "self.all(a, self.all(b, a.n >= b.n))",
        "self.all(a, !self.exists(b, has(b.text) && b.text.startsWith('y')))",
        "self.all(a, self.filter(b, b.text == a.text).size() > 0)",
        "self.all(a, !self.exists_one(b, b.text.matches('^x+y$') || b.n in [1, 2]))",
    ];
    let item = json!({ "type": "object", "properties": { "n": { "type": "integer" }, "text": { "type": "string", "maxLength": 12 } } });
    for (index, rule) in rules.into_iter().enumerate() {
        let list = json!({ "type": "array", "maxItems": 500, "items": item, "x-kubernetes-validations": [{ "rule": rule }] });
        let installed = Installed::new(&format!("budget{index}"), json!({ "list": list }));
        let accept = |count: usize| {
            let (theirs, ours) = installed
                .create(json!({ "list": vec![json!({ "n": 0, "text": "xxxxxxxxxxxx" }); count] }));
            assert_eq!(theirs.is_success(), ours.is_ok(), "{rule} on {count} items");
            ours.is_ok()
        };
        let counts: Vec<usize> = (200..500).step_by(8).collect();
        let first_refused = counts.partition_point(|count| accept(*count));
        assert!(0 < first_refused && first_refused < counts.len(), "{rule}");
    }
}

#[test]
#[ignore = "needs an API server"]
fn formats_admit_what_the_server_admits() {
    let formats = "bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13 creditcard \
                   ssn hexcolor rgbcolor byte password date duration date-time datetime k8s-short-name int32 unknown";
    let each = |value: &dyn Fn(&str) -> Value| {
        Value::from_iter(formats.split(' ').map(|name| (name, value(name))))
    };
    let installed = Installed::new(
        "formats",
        each(&|name| json!({ "type": "string", "format": name })),
    );
    let (mut rng, mut differences) = (rng(), Vec::new());
    for sample in include_str!("formats.txt").lines() {
        for attempt in 0..8 {
            let mut text: Vec<char> = sample.chars().collect();
            if attempt > 0 {
                let (at, inserted) = (
                    rng.usize(..=text.len()),
                    rng.choice("019aFgX-.:/ %@".chars().collect::<Vec<_>>()),
                );
                text.splice(
                    at..text.len().min(at + rng.usize(..2)),
                    inserted.filter(|_| rng.u8(..4) > 0),
                );
            }
            let text = String::from_iter(text);
            let [theirs, ours] = installed.refused_fields(each(&|_| text.as_str().into()));
            let side = |entry: &(String, bool)| {
                if theirs.contains(entry) {
                    "the server"
                } else {
                    "kubesmith"
                }
            };
            differences.extend(
                theirs
                    .symmetric_difference(&ours)
                    .map(|it| format!("only {} refuses {text:?} as {}", side(it), it.0)),
            );
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
#[ignore = "needs an API server"]
fn objects_are_admitted_and_stored_as_by_the_server() {
    let documents =
        ::kubesmith::input::parse("objects.yaml", include_str!("objects.yaml").as_bytes()).unwrap();
    let values: Vec<Value> = documents
        .into_iter()
        .map(|document| document.value)
        .collect();
    let mut comparison = Comparison::default();
    comparison
        .add(server(), &values[0], &values[1..], 800, &mut rng())
        .unwrap();
    assert_agrees("creates", &comparison.creates);
    assert_agrees("updates", &comparison.updates);
}
