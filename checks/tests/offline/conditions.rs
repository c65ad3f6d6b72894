//! `Conditions`.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::kubesmith::Conditions;
use serde_json::json;

use crate::{decode, encode};

fn ready(status: &str, reason: &str, year: u32) -> Condition {
    decode(
        json!({ "type": "Ready", "status": status, "reason": reason, "lastTransitionTime": format!("{year}-01-01T00:00:00Z") }),
    )
}

#[test]
fn the_time_moves_only_with_the_status() {
    let mut conditions = vec![ready("False", "Starting", 2020)];
    assert!(!conditions.set_condition(ready("False", "Starting", 2021)));
    assert!(conditions.set_condition(ready("False", "Pulling", 2022)));
    assert_eq!(conditions, [ready("False", "Pulling", 2020)]);
    assert!(!conditions.is_condition_true("Ready"));
    assert!(conditions.set_condition(ready("True", "Up", 2023)));
    assert_eq!(conditions, [ready("True", "Up", 2023)]);
}

#[test]
fn an_unset_time_comes_from_the_clock_and_survives_the_wire() {
    let mut conditions = vec![ready("False", "Starting", 2020)];
    conditions.set_condition(Condition {
        last_transition_time: Time::default(),
        ..ready("True", "Up", 2020)
    });
    assert!(conditions[0].last_transition_time > ready("", "", 2021).last_transition_time);
    assert_eq!(decode::<Vec<Condition>>(encode(&conditions)), conditions);
}

#[test]
fn conditions_are_found_and_removed_by_type() {
    let other = Condition {
        type_: "Degraded".into(),
        ..ready("True", "", 2020)
    };
    let mut conditions: Option<Vec<Condition>> = None;
    assert_eq!(
        (conditions.remove_condition("Ready"), &conditions),
        (None, &None)
    );
    conditions.set_condition(ready("True", "", 2020));
    conditions.set_condition(other.clone());
    assert_eq!(conditions.find_condition("Degraded"), Some(&other));
    assert_eq!(
        conditions.remove_condition("Ready"),
        Some(ready("True", "", 2020))
    );
    assert_eq!(conditions, Some(vec![other]));
}
