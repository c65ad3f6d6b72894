//! Type checking and evaluation.

use kubesmith_validate::{Release, Validator};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{crd, errors, object, only_error, with_rule};

const RULES: &str = include_str!("fixtures/rules.txt");

fn schema() -> Value {
    serde_json::from_str(include_str!("fixtures/schema.json")).unwrap()
}

fn outcome(rule: &str, release: Release) -> &'static str {
    let Ok(server) = Validator::for_release(&crd(with_rule(schema(), rule)), release) else {
        return "refused";
    };
    match server.create(&object(
        serde_json::from_str(include_str!("fixtures/value.json")).unwrap(),
    )) {
        Ok(_) => "true",
        Err(refusal) if refusal.problems[0].cause.contains("failed rule") => "false",
        Err(_) => "error",
    }
}

fn listed() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = RULES.lines().filter(|line| !line.starts_with('#'));
    lines
        .filter_map(|line| line.split_once(' '))
        .map(|(expected, rule)| (expected, rule.trim()))
}

#[test]
fn each_listed_rule_has_the_servers_outcome() {
    let outcomes =
        listed().map(|(expected, rule)| (expected, outcome(rule, Release::default()), rule));
    let wrong: Vec<_> = outcomes
        .filter(|(expected, found, _)| expected != found)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_function_is_accepted_from_its_release_on() {
    for (minor, rule) in [
        (30, "sets.contains(self.numbers, [1])"),
        (31, "isIP('::1')"),
        (32, "self.namespace == 'prod'"),
        (32, "format.named('uuid').hasValue()"),
        (33, "self.numbers.all(i, n, n > 0)"),
        (34, "isSemver('1.0.0')"),
        (
            35,
            "self.numbers.sort() == [1, 2, 3, 3] && self.numbers.distinct() == [3, 1, 2]",
        ),
        (
            35,
            "self.numbers.slice(1, 3).reverse() == [2, 1] && lists.range(2) == [0, 1]",
        ),
        (
            35,
            "self.hosts.map(it, it.open).flatten() == [80, 443] && [[[1]]].flatten(2)[0] == 1",
        ),
        (35, "self.words.sortBy(it, -it.size())[0] == 'apple'"),
        (
            38,
            "self.numbers.includes(1) && self.name.includes('web-1')",
        ),
    ] {
        let outcomes = [minor - 1, minor].map(|minor| outcome(rule, Release::v1(minor)));
        assert_eq!(outcomes, ["refused", "true"], "{rule}");
    }
}

#[test]
fn an_error_points_into_the_rule_and_says_what_to_write() {
    for (rule, marked, hint) in [
        (
            "self.text == 'é' && self.cont > 0",
            "cont",
            "did you mean `count`?",
        ),
        (
            "self.dashed-name > 0",
            "dashed",
            "did you mean `dashed__dash__name`?",
        ),
        ("self.?innr.hasValue()", "innr", "did you mean `inner`?"),
        ("count > 0", "count", "write `self.count`"),
        (
            "has(self.free)",
            "free",
            "CEL cannot see a field that has no `type`",
        ),
        (
            "self.name.startWith('a')",
            "startWith",
            "did you mean `startsWith`?",
        ),
        (
            "self.name.contains(1)",
            "contains",
            "there is `string.contains(string)`",
        ),
        (
            "self.count == self.ratio",
            "==",
            "both sides must have one type",
        ),
        (
            "self.numbers.sort() == []",
            "sort",
            "do without it, or require Kubernetes 1.35",
        ),
        (
            "self.name.matches('(?=a)')",
            "'(?=a)'",
            "write it in Go's syntax",
        ),
        ("'é' == 'é' && self.on )", ")", "check its brackets"),
    ] {
        let error = only_error(with_rule(schema(), rule));
        let [_, line, marks] = error.cause.lines().collect::<Vec<_>>()[..] else {
            panic!("{error}")
        };
        let underlined = line
            .chars()
            .zip(marks.chars())
            .filter(|(_, mark)| *mark == '^');
        assert_eq!(
            underlined.map(|(it, _)| it).collect::<String>(),
            marked,
            "{error}"
        );
        assert!(error.hint.starts_with(hint), "{error}");
        assert!(
            error
                .at
                .as_str()
                .ends_with("/spec/x-kubernetes-validations/0/rule")
        );
    }
}

#[test]
fn a_message_expression_must_be_a_string() {
    let spec = |expression: &str| {
        let rule = json!({ "rule": "self > 0", "messageExpression": expression });
        json!({ "type": "integer", "x-kubernetes-validations": [rule] })
    };
    assert!(
        only_error(spec("self"))
            .at
            .as_str()
            .ends_with("/messageExpression")
    );
    let server = Validator::new(&crd(spec("'%d is too low'.format([self])"))).unwrap();
    let refusal = server.create(&object(json!(-2))).unwrap_err();
    assert_eq!(refusal.problems[0].cause, "`spec`: -2 is too low");
}

#[test]
fn old_self_needs_items_that_can_be_paired() {
    let item = json!({ "type": "object", "required": ["id"], "properties": { "id": { "type": "integer" } } });
    let mut list = json!({ "type": "array", "items": with_rule(item, "self == oldSelf") });
    assert!(
        only_error(list.clone())
            .cause
            .contains("the items of `.spec`, which have no keys")
    );
    list["x-kubernetes-list-type"] = "map".into();
    list["x-kubernetes-list-map-keys"] = json!(["id"]);
    assert_eq!(errors(list), []);

    let rule = json!({ "rule": "self != 'oldSelf'", "optionalOldSelf": true });
    let unused = only_error(json!({ "type": "string", "x-kubernetes-validations": [rule] }));
    assert_eq!(unused.cause, "the rule does not use `oldSelf`");
}

#[test]
fn a_default_must_satisfy_the_rules_on_and_below_it() {
    let size = with_rule(json!({ "type": "integer" }), "self > 0");
    let spec = |default: Value| json!({ "type": "object", "default": default, "properties": { "size": size } });
    assert_eq!(errors(spec(json!({ "size": 1 }))), []);
    let error = only_error(spec(json!({ "size": 0 })));
    assert_eq!(error.cause, "`default.size`: failed rule: self > 0");
    assert!(error.at.as_str().ends_with("/properties/spec/default"));

    let growing = with_rule(json!({ "type": "integer", "default": 1 }), "self > oldSelf");
    assert!(only_error(growing).cause.contains("failed rule"));
}

#[test]
fn a_rule_below_an_untyped_value_never_runs_and_is_refused_below_another_rule() {
    let never = with_rule(json!({ "type": "integer" }), "false");
    let untyped =
        json!({ "x-kubernetes-preserve-unknown-fields": true, "properties": { "a": never } });
    let spec = json!({ "type": "object", "properties": { "free": untyped } });
    let server = Validator::new(&crd(spec.clone())).unwrap();
    server
        .create(&object(json!({ "free": { "a": 1 } })))
        .unwrap();
    assert!(
        only_error(with_rule(spec, "true"))
            .cause
            .ends_with("a value that has no type")
    );
}

#[test]
fn nesting_is_accepted_up_to_a_limit() {
    let nested = |depth: usize| format!("{}self.on{}", "!(".repeat(depth), ")".repeat(depth));
    let chained = |length: usize| format!("0{} > 0", " + 1".repeat(length));
    let doubling = format!("[1]{}.size() == 1", ".map(x, {x: x})".repeat(60));
    for (rule, expected) in [
        (nested(100), "true"),
        (nested(20_000), "refused"),
        (chained(240), "true"),
        (chained(20_000), "refused"),
        (doubling, "refused"),
    ] {
        assert_eq!(outcome(&rule, Release::default()), expected, "{:.40}", rule);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(16),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_damaged_rule_panics(
        rule in proptest::sample::select(listed().map(|(_, rule)| rule).collect::<Vec<_>>()),
        at in any::<proptest::sample::Index>(),
        removed in 0..4_usize,
        inserted in r#"[-()\[\]{}.,?:!'"\\é0u ]{0,2}"#,
    ) {
        let mut characters: Vec<char> = rule.chars().collect();
        let start = at.index(characters.len());
        characters.splice(start..(start + removed).min(characters.len()), inserted.chars());
        outcome(&String::from_iter(characters), Release::default());
    }
}
