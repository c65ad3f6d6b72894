//! What only imported types have.

use crds::apply_example_com::v1::PoolSpec;
use crds::apply_example_com::v1::pool::status::{State, states::Status};
use k8s_openapi::jiff::Timestamp;
use k8s_openapi::kubesmith::Conditions;

#[test]
fn a_condition_may_have_an_enum_status_and_a_plain_string_for_its_time() {
    let state = |status| State {
        type_: "Open".into(),
        status,
        last_transition_time: None,
    };
    let mut states = vec![State {
        last_transition_time: Some("long ago".into()),
        ..state(Status::False)
    }];
    assert!(!states.set_condition(state(Status::False)));
    assert!(states.set_condition(state(Status::True)) && states.is_condition_true("Open"));
    let time = states[0].last_transition_time.as_ref().unwrap();
    assert!(time.parse::<Timestamp>().is_ok());
}

#[test]
fn a_binary_format_is_told_the_number_of_fields() {
    let state = State {
        type_: "A".into(),
        status: Status::True,
        last_transition_time: None,
    };
    let bytes = postcard::to_allocvec(&state).unwrap();
    assert_eq!(bytes, b"\x02\x06status\x04True\x04type\x01A");
}

#[test]
fn a_null_empties_the_innermost_option_even_after_a_value() {
    let text = r#"{ "port": 80, "port": null, "limit": 1, "limit": null }"#;
    let spec: PoolSpec = serde_json::from_str(text).unwrap();
    assert_eq!((spec.port, spec.limit), (None, Some(None)));
}
