//! What only imported types have.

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
