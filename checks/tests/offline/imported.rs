//! What only imported types have: enums, schema defaults, meaningful nulls and preserved fields.

use std::collections::BTreeMap;

use k8s_openapi::kubesmith::descriptor::{
    Body, Constraint, DescriptorRef, Element, Field, Fields, Key, ListType, Literal, Node, Origin,
    Shape, Storage,
};
use k8s_openapi::kubesmith::{self as runtime, Conditions, Descriptor, Partial, would_change};
use serde_json::{Value, json};

use crate::{decode, encode};

const IMPORTED: Descriptor<'static> = Descriptor {
    origin: Origin::Crd,
    ..Descriptor::BLANK
};

#[derive(Clone, Debug, Default, PartialEq)]
enum Truth {
    #[default]
    True,
    False,
    Other(String),
}
runtime::string_enum!(
    Truth,
    truth_descriptor,
    Other,
    True = "True",
    False = "False"
);
fn truth_descriptor() -> &'static Descriptor<'static> {
    &TRUTH
}
static TRUTH: Descriptor<'static> = Descriptor {
    rust_name: "Truth",
    rust_fields: &["True", "False"],
    wire_names: &["True", "False"],

    body: Body::Enum,
    ..IMPORTED
};

#[derive(Clone, Default)]
struct State {
    type_: String,
    status: Truth,
    time: Option<String>,
    weight: Option<i64>,
}
runtime::record!(State, state_descriptor, [type_, status, time, weight]);
fn state_descriptor() -> &'static Descriptor<'static> {
    &STATE
}
static STATE: Descriptor<'static> = Descriptor {
    rust_name: "State",
    rust_fields: &["type_", "status", "time", "weight"],
    wire_names: &["type", "status", "lastTransitionTime", "weight"],
    fields: Fields::Whole(&[
        Field::required("type", Shape::String, ""),
        Field::required("status", Shape::Named(DescriptorRef::Direct(&TRUTH)), ""),
        Field::optional("lastTransitionTime", Shape::String, ""),
        Field::new(
            "weight",
            Node {
                shape: Shape::Int64,
                constraints: &[Constraint::Default(Literal::Int(1))],
                ..Node::BLANK
            },
            false,
            Storage::Optional,
        ),
    ]),
    ..IMPORTED
};

#[derive(Clone, Default)]
struct Gate {
    states: Option<Vec<State>>,
    history: Option<Vec<State>>,
    limit: Option<Option<i64>>,
    extra: BTreeMap<String, Value>,
}
runtime::record!(
    Gate,
    gate_descriptor,
    [states, history, limit, extra],
    keeps_unknown = true
);
fn gate_descriptor() -> &'static Descriptor<'static> {
    &GATE
}
static GATE: Descriptor<'static> = Descriptor {
    rust_name: "Gate",
    rust_fields: &["states", "history", "limit", "extra"],
    wire_names: &["states", "history", "limit"],
    fields: Fields::Whole(&[
        Field::optional(
            "states",
            Shape::List(
                Element::Named(DescriptorRef::Direct(&STATE)),
                ListType::Map(&[Key {
                    name: "type",
                    default: None,
                }]),
            ),
            "",
        ),
        Field::optional(
            "history",
            Shape::List(
                Element::Named(DescriptorRef::Direct(&STATE)),
                ListType::Atomic,
            ),
            "",
        ),
        Field::new(
            "limit",
            Node::new(Shape::Int64, "").or_null(),
            false,
            Storage::OptionalNullable,
        ),
    ]),

    extra: Some(&Node::BLANK),
    ..IMPORTED
};

#[test]
fn a_condition_may_have_an_enum_status_and_a_plain_string_for_its_time() {
    let state = |status| State {
        type_: "Open".into(),
        status,
        ..State::default()
    };
    let mut states = vec![State {
        time: Some("long ago".into()),
        ..state(Truth::False)
    }];
    assert!(!states.set_condition(state(Truth::False)));
    assert!(states.set_condition(state(Truth::True)) && states.is_condition_true("Open"));
    assert!(
        states[0]
            .time
            .as_ref()
            .unwrap()
            .parse::<k8s_openapi::jiff::Timestamp>()
            .is_ok()
    );
}

#[test]
fn a_schema_default_inside_an_atomic_list_is_no_change() {
    let entry = json!({ "manager": "me", "operation": "Apply", "fieldsV1": { "f:history": {} } });
    let live = |weight: i64| {
        decode::<Gate>(json!({
            "metadata": { "managedFields": [entry] },
            "history": [{ "type": "A", "status": "True", "weight": weight }],
        }))
    };
    let desired = json!({ "history": [{ "type": "A", "status": "True" }] });
    assert!(!would_change(&live(1), &desired, "me"));
    assert!(would_change(&live(2), &desired, "me"));
}

#[test]
fn a_partial_object_drops_a_default_variant_and_sends_keys_and_set_nulls() {
    let mut sent = json!({ "states": [{ "type": "" }, { "type": "B", "status": "False" }], "limit": null, "free": { "a": null } });
    let partial = Partial::new(decode::<Gate>(sent.clone()));
    assert_eq!(encode(&partial), sent);
    sent["states"][0]["status"] = "True".into();
    assert_eq!(encode(&partial.keep("/states/0/status")), sent);
}
