//! Estimated costs, the limits that an error proposes, and the run-time budget.

use kubesmith_validate::Validator;
use serde_json::{Value, json};

use crate::{crd, errors, object, only_error, with_rule};

const UNIQUE: &str = "self.all(a, self.exists_one(b, a == b))";

fn strings(max_items: Option<u64>, max_length: Option<u64>) -> Value {
    let items = json!({ "type": "string", "maxLength": max_length });
    json!({ "type": "array", "maxItems": max_items, "items": items })
}

/// The first number in a hint.
fn proposed(hint: &str) -> u64 {
    hint.split([' ', '`'])
        .find_map(|word| word.parse().ok())
        .unwrap()
}

#[test]
fn the_proposed_limit_is_the_largest_that_fits() {
    let error = only_error(with_rule(strings(None, Some(253)), UNIQUE));
    assert_eq!(error.hint, "it fits with `maxItems: 307` on `.spec`");
    assert_eq!(errors(with_rule(strings(Some(307), Some(253)), UNIQUE)), []);
    let error = only_error(with_rule(strings(Some(308), Some(253)), UNIQUE));
    assert_eq!(
        error.cause,
        "the estimated cost is 1.005743 times the budget (10057434 of 10000000)"
    );
}

#[test]
fn several_limits_are_proposed_where_one_would_have_to_be_tiny() {
    let hint = only_error(with_rule(strings(None, None), UNIQUE)).hint;
    let limit = proposed(&hint);
    assert!(hint.contains(&format!(
        "`maxItems: {limit}` on `.spec` and `maxLength: {limit}` on `.spec[*]`"
    )));
    assert_eq!(
        errors(with_rule(strings(Some(limit), Some(limit)), UNIQUE)),
        []
    );
}

#[test]
fn a_rule_is_counted_once_for_each_item_around_it() {
    let item = with_rule(
        json!({ "type": "string", "maxLength": 1000 }),
        "self.contains('a')",
    );
    let list =
        |max_items: Option<u64>| json!({ "type": "array", "maxItems": max_items, "items": item });
    assert_eq!(
        only_error(list(None)).hint,
        "it fits with `maxItems: 24937` on `.spec`"
    );
    assert_eq!(errors(list(Some(24937))), []);
}

#[test]
fn a_value_of_unknown_size_is_marked() {
    let rule = json!({ "rule": "self > 0", "messageExpression": "'got ' + string(self)" });
    let error = only_error(json!({ "type": "integer", "x-kubernetes-validations": [rule] }));
    assert!(
        error
            .cause
            .ends_with("\n  'got ' + string(self)\n           ^^^^^^"),
        "{error}"
    );
    assert!(error.hint.starts_with("no limit helps"));
}

#[test]
fn the_rules_of_a_schema_share_a_budget() {
    let spec = |max_items: u64| {
        let mut list = strings(Some(max_items), Some(253));
        list["x-kubernetes-validations"] = vec![json!({ "rule": UNIQUE }); 12].into();
        list
    };
    let error = only_error(spec(300));
    assert!(
        error
            .cause
            .starts_with("the estimated cost of all rules together is 1.14"),
        "{error}"
    );
    assert_eq!(errors(spec(proposed(&error.hint))), []);
}

#[test]
fn a_run_stops_at_its_budget() {
    let numbers = json!({ "type": "array", "maxItems": 1000, "items": { "type": "integer" } });
    let rule = "self.all(a, self.all(b, a >= 0)) || true";
    let server = Validator::new(&crd(with_rule(numbers, rule))).unwrap();
    server.create(&object(vec![0; 440].into())).unwrap();
    let refusal = server.create(&object(vec![0; 450].into())).unwrap_err();
    assert_eq!(
        refusal.problems[0].cause,
        "`spec` takes the rules over their run-time budget of 1000000"
    );
}
