//! CEL rules: whether the server accepts one, and what it estimates that it costs.

use std::{collections::BTreeMap, sync::LazyLock};

use anyhow::{Result, ensure};
use fastrand::Rng;
use kubesmith_runtime::schema::{ListType, Schema, Step, Type};
use regex::Regex;
use serde_json::{Map, Value, json};

use super::{Agreement, pick, pointers, release_of};
use crate::server::{Client, Server};

/// How many rules go into one CRD. The server reports on each by its path.
const BATCH: usize = 40;

/// One rule, cut out of its CRD.
#[derive(Clone, Debug)]
pub struct Case {
    /// The entry of `x-kubernetes-validations`.
    pub rule: Value,
    /// The schema that it stands on, with only the fields that matter.
    pub schema: Value,
    /// The lists and maps around it, innermost last, without their items or values.
    pub enclosing: Vec<Value>,
}

impl Case {
    /// Every rule at or below `schema`.
    pub fn all_in(schema: &Schema) -> Vec<Self> {
        let mut cases = Vec::new();
        for rule in &schema.constraints.rules {
            let text = format!(
                "{} {}",
                rule.rule,
                rule.message_expression.as_deref().unwrap_or_default()
            );
            cases.push(Self {
                rule: rule.clone().into(),
                schema: cut(schema, &text),
                enclosing: Vec::new(),
            });
        }
        for (step, inner) in schema.children() {
            let limits = &schema.constraints;
            // A map stands in for a map list: it pairs old and new values too, and needs no keys.
            let around = match step {
                Step::Items if schema.list_type == Some(ListType::Map) => {
                    json!({ "type": "object", "maxProperties": limits.max_items })
                }
                Step::Items => json!({ "type": "array", "maxItems": limits.max_items }),
                Step::Values => json!({ "type": "object", "maxProperties": limits.max_properties }),
                _ => Value::Null,
            };
            for mut case in Self::all_in(inner) {
                case.enclosing
                    .splice(..0, Some(around.clone()).filter(Value::is_object));
                cases.push(case);
            }
        }
        cases
    }

    /// Changes one token of the rule, or a bound or type of its schema.
    pub fn mutate(&self, rng: &mut Rng) -> Self {
        let mut case = self.clone();
        if rng.u8(..3) > 0 {
            let has_message = case.rule["messageExpression"].is_string();
            let field = if has_message && rng.bool() {
                "messageExpression"
            } else {
                "rule"
            };
            case.rule[field] =
                mutate_text(case.rule[field].as_str().unwrap_or_default(), rng).into();
            return case;
        }
        let mut all = Vec::new();
        pointers(&case.schema, String::new(), &mut all);
        let nodes = all.iter().filter(|at| {
            case.schema
                .pointer(at)
                .is_some_and(|it| it["type"].is_string())
        });
        let mut nodes: Vec<Option<String>> = nodes.cloned().map(Some).collect();
        nodes.extend(case.enclosing.iter().map(|_| None));
        let node = match rng.choice(nodes) {
            Some(Some(at)) => case.schema.pointer_mut(&at),
            _ => rng.choice(case.enclosing.iter_mut()),
        };
        let bound = pick(
            rng,
            &[
                None,
                None,
                Some(1),
                Some(300),
                Some(20_000),
                Some(1_000_000),
            ],
        );
        match node.map(|node| (node["type"].as_str().unwrap_or_default().to_owned(), node)) {
            Some((type_, node)) if type_ == "array" => node["maxItems"] = json!(bound),
            Some((type_, node)) if type_ == "object" => node["maxProperties"] = json!(bound),
            Some((type_, node)) if type_ == "string" && rng.bool() => {
                node["maxLength"] = json!(bound)
            }
            Some((_, node)) => {
                let others = json!([
                    { "type": "string" }, { "type": "integer" }, { "type": "number" }, { "type": "boolean" },
                    { "type": "string", "format": "duration" }, { "type": "string", "format": "byte" },
                    { "x-kubernetes-int-or-string": true }, { "x-kubernetes-preserve-unknown-fields": true },
                ]);
                *node = others[rng.usize(..8)].clone();
            }
            None => {}
        }
        case
    }

    /// The rule in its schema, inside a map of `count` entries, which multiplies its cost.
    fn to_schema(&self, count: u64) -> Value {
        let mut schema = self.schema.clone();
        schema["x-kubernetes-validations"] = json!([self.rule]);
        let outer = json!({ "type": "object", "maxProperties": count });
        self.enclosing
            .iter()
            .rev()
            .chain([&outer])
            .fold(schema, |inner, around| {
                let mut around = around.clone();
                let keyword = if around["type"] == "array" {
                    "items"
                } else {
                    "additionalProperties"
                };
                around[keyword] = inner;
                around
            })
    }
}

/// What CEL sees of `schema`, with only the fields that `text` may name.
fn cut(schema: &Schema, text: &str) -> Value {
    let limits = &schema.constraints;
    let is_named = |name: &str| name.split(['-', '.', '/']).all(|part| text.contains(part));
    let fields = schema.properties.iter().filter(|(name, _)| is_named(name));
    let properties: Map<String, Value> = fields
        .map(|(name, field)| (name.clone(), cut(field, text)))
        .collect();
    let required: Vec<&String> = schema
        .required
        .iter()
        .filter(|name| properties.contains_key(*name))
        .collect();
    let mut kept = json!({
        "type": schema.type_.map(Type::name),
        "format": limits.format, "enum": limits.enum_, "required": required, "properties": properties,
        "maxLength": limits.max_length, "maxItems": limits.max_items, "maxProperties": limits.max_properties,
        "items": schema.items.as_ref().map(|it| cut(it, text)),
        "additionalProperties": schema.additional_properties.as_ref().map(|it| cut(it, text)),
        "x-kubernetes-int-or-string": schema.int_or_string,
        "x-kubernetes-preserve-unknown-fields": limits.preserve_unknown_fields || limits.embedded_resource,
        "x-kubernetes-embedded-resource": limits.embedded_resource,
    });
    if let Value::Object(keywords) = &mut kept {
        keywords.retain(|_, it| {
            ![Value::Null, json!(false), json!(""), json!([]), json!({})].contains(it)
        });
    }
    kept
}

/// Replaces, removes or extends one token.
pub fn mutate_text(text: &str, rng: &mut Rng) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"r?'[^']*'|r?"[^"]*"|[0-9][0-9.]*u?|\w+|[=!<>]=|&&|\|\||\S"#)
            .expect("the pattern is valid")
    });
    const GROUPS: [&str; 9] = [
        "== != < <= > >= in + - * / % && ||",
        "self oldSelf",
        "all exists exists_one map filter",
        "startsWith endsWith contains matches find findAll split indexOf lastIndexOf join",
        "size has int string double dyn type duration quantity url isIP isURL",
        "min max sum isSorted size lowerAscii trim hasValue value",
        "0 1 2 -1 1.5 2u 100000 true false null '' 'a' '[' 'a+' '1h' b'a' [] {}",
        ". .?",
        "( ) [ ] , ? : !",
    ];
    const SUFFIXES: &str = ".size() [0] ['a'] .lowerAscii() .split('/') .map(x,x) .filter(x,true) .orValue('') +'a' .join() .replace('a','bb')";
    let tokens: Vec<_> = TOKEN.find_iter(text).collect();
    let Some(token) = rng.choice(&tokens) else {
        return "self".to_owned();
    };
    let word = token.as_str();
    let group = GROUPS
        .iter()
        .find(|group| group.split(' ').any(|it| it == word));
    let is_name = |it: &&str| it.starts_with(char::is_alphabetic) && !it.ends_with(['\'', '"']);
    let choices: Vec<&str> = match group {
        Some(group) => group.split(' ').collect(),
        None if is_name(&word) => tokens
            .iter()
            .map(|it| it.as_str())
            .filter(is_name)
            .collect(),
        None => GROUPS[6].split(' ').collect(),
    };
    let replacement = match rng.u8(..10) {
        0 => String::new(),
        1 | 2 => format!(
            "{word}{}",
            pick(rng, &SUFFIXES.split(' ').collect::<Vec<_>>())
        ),
        _ => pick(rng, &choices).to_owned(),
    };
    // A blank rule would keep the server from compiling the others of its batch.
    let mutated = format!(
        "{}{replacement}{}",
        &text[..token.start()],
        &text[token.end()..]
    );
    if mutated.trim().is_empty() {
        "self".to_owned()
    } else {
        mutated
    }
}

/// What is said of one rule: nothing, that it costs this many times the budget, or another error.
#[derive(Clone, Debug, Default)]
struct Answer {
    factor: Option<f64>,
    error: Option<String>,
}

impl Answer {
    fn add(&mut self, message: &str) {
        static FACTOR: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new("(factor of|estimated cost is) ([0-9.]+|more|unlimited)")
                .expect("the pattern is valid")
        });
        match FACTOR.captures(message) {
            Some(found) => self.factor = Some(found[2].parse().unwrap_or(f64::INFINITY)),
            None => self.error = Some(message.to_owned()),
        }
    }

    fn is_refusal(&self) -> bool {
        self.factor.is_some() || self.error.is_some()
    }
}

/// Compares the verdict on each case, and then the cost of those that compile.
pub fn compare(server: &Server, cases: &[Case]) -> Result<[Agreement; 2]> {
    let (mut verdicts, mut costs) = (Agreement::default(), Agreement::default());
    let show = |case: &Case, theirs: &Answer, ours: &Answer| {
        format!(
            "{}\n  server: {theirs:?}\n  ours: {ours:?}\n  in: {}",
            case.rule,
            case.to_schema(1)
        )
    };
    for cases in cases.chunks(BATCH) {
        let crd = batch(cases.iter().map(|case| case.to_schema(1)));
        let (theirs, ours) = (ask_server(server, &crd)?, ask_us(server, &crd));
        let mut priced = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let [theirs, ours] =
                [&theirs, &ours].map(|it| it.get(&index).cloned().unwrap_or_default());
            let differs = theirs.is_refusal() != ours.is_refusal();
            verdicts.record(
                theirs.is_refusal(),
                differs.then(|| show(case, &theirs, &ours)),
            );
            if theirs.error.is_none() && ours.error.is_none() {
                priced.push(Case { rule: json!({ "rule": case.rule["rule"], "message": "m", "optionalOldSelf": case.rule["optionalOldSelf"] }), enclosing: Vec::new(), ..case.clone() });
            }
        }

        // The server prints a factor to six decimals only if it is below 1.5. So each rule is
        // repeated as often as brings it just over the budget, by our estimate of one run.
        let each = ask_us(
            server,
            &batch(priced.iter().map(|case| case.to_schema(20_000_000))),
        );
        let count = |index: usize| {
            each.get(&index)
                .and_then(|it| it.factor)
                .map_or(20_000_000.0, |it| 24e6 / it)
        };
        let crd = batch(
            priced
                .iter()
                .enumerate()
                .map(|(index, case)| case.to_schema((count(index) as u64).max(1))),
        );
        let (theirs, ours) = (ask_server(server, &crd)?, ask_us(server, &crd));
        for (index, case) in priced.iter().enumerate() {
            let [theirs, ours] =
                [&theirs, &ours].map(|it| it.get(&index).cloned().unwrap_or_default());
            // Above a hundred it prints no number.
            let [left, right] =
                [&theirs, &ours].map(|it| it.factor.map(|factor| factor.min(100.0)));
            costs.record(
                left.is_some(),
                (left != right).then(|| show(case, &theirs, &ours)),
            );
        }
    }
    Ok([verdicts, costs])
}

fn batch(schemas: impl Iterator<Item = Value>) -> Value {
    let properties: Map<String, Value> = schemas
        .enumerate()
        .map(|(index, it)| (format!("case{index}"), it))
        .collect();
    super::crd(
        "rules",
        &json!({ "type": "object", "properties": properties }),
    )
}

/// The number of the case that a path leads into.
fn case_at(path: &str) -> Option<usize> {
    path.split_once("case")?
        .1
        .split([']', '/'])
        .next()?
        .parse()
        .ok()
}

fn ask_server(server: &Server, crd: &Value) -> Result<BTreeMap<usize, Answer>> {
    let response = server.dry_run(Client::CRDS, crd)?;
    ensure!(
        response.is_success() || response.status == 422,
        "{}",
        response.message()
    );
    let mut answers = BTreeMap::<usize, Answer>::new();
    for cause in response.body["details"]["causes"]
        .as_array()
        .into_iter()
        .flatten()
    {
        let [field, message] =
            ["field", "message"].map(|it| cause[it].as_str().unwrap_or_default());
        // The total of a batch means nothing.
        if !message.contains("entire OpenAPIv3 schema") {
            ensure!(
                field.contains("x-kubernetes-validations"),
                "a case is malformed: {field}: {message}"
            );
            case_at(field)
                .into_iter()
                .for_each(|index| answers.entry(index).or_default().add(message));
        }
    }
    Ok(answers)
}

fn ask_us(server: &Server, crd: &Value) -> BTreeMap<usize, Answer> {
    let mut answers = BTreeMap::<usize, Answer>::new();
    for problem in kubesmith_validate::crd::check(crd, release_of(server)).errors {
        if let Some(index) = case_at(problem.at.as_str()) {
            answers.entry(index).or_default().add(&problem.cause);
        }
    }
    answers
}
