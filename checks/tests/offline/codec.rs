//! What the built-in types read and write.

use std::collections::BTreeMap;

use k8s_openapi::api::apps::v1::{Deployment, StatefulSet};
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::api::core::v1::{
    ConfigMap, Container, ContainerPort, Pod, PodSpec, PodTemplate, ResourceQuota, Service, Volume,
};
use k8s_openapi::api::{discovery::v1::EndpointSlice, events::v1::Event};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::JSONSchemaProps;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, MicroTime, Time, WatchEvent};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::apimachinery::pkg::{api::resource::Quantity, runtime::RawExtension};
use k8s_openapi::kubesmith::Described;
use k8s_openapi::{ByteString, List};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{decode, encode};

/// Reads a case in every way that a program might, and holds each result to the expected one.
fn check_case<T: DeserializeOwned + Serialize>(name: &str) {
    #[derive(Deserialize)]
    struct Flattened<T> {
        #[serde(flatten)]
        inner: T,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Untagged<T> {
        Other(Box<k8s_openapi::api::core::v1::Node>),
        Inner(T),
    }

    let read = |suffix: &str| {
        std::fs::read_to_string(format!("cases/object-{name}{suffix}.json")).unwrap()
    };
    let (text, expected) = (
        read(""),
        serde_json::from_str::<Value>(&read(".expected")).unwrap(),
    );
    let untagged = match serde_json::from_str(&text).unwrap() {
        Untagged::Inner(inner) => inner,
        Untagged::Other(other) => panic!("taken for {other:?}"),
    };
    let ways: [T; 6] = [
        serde_json::from_str(&text).unwrap(),
        serde_json::from_reader(text.as_bytes()).unwrap(),
        decode(serde_json::from_str(&text).unwrap()),
        serde_saphyr::from_str(&text).unwrap(),
        serde_json::from_str::<Flattened<T>>(&text).unwrap().inner,
        untagged,
    ];
    for value in ways {
        assert_eq!(encode(&value), expected);
    }
}

macro_rules! cases {
    ($($test:ident: $name:literal as $rust:ty;)*) => {$(
        #[test]
        fn $test() {
            check_case::<$rust>($name);
        }
    )*};
}

cases! {
    null_times_of_an_event_are_left_out: "event-null-time" as Event;
    items_of_a_list_gain_their_kind: "list-bare-items" as List<ConfigMap>;
    micro_times_get_six_digits: "microtime-digits" as Lease;
    null_timestamps_go_at_any_depth: "nested-null-timestamp" as StatefulSet;
    null_members_become_empty_text: "null-members" as PodTemplate;
    null_slices_are_empty_or_absent: "null-slices" as EndpointSlice;
    quantities_may_be_numbers: "quantity-number" as ResourceQuota;
    an_absent_required_field_takes_its_default: "required-absent" as Deployment;
    a_null_required_field_takes_its_default: "required-null" as Pod;
    unknown_fields_are_dropped: "unknown-fields" as Service;
}

fn error_of<T: DeserializeOwned>(json: Value) -> String {
    serde_json::from_value::<T>(json).err().unwrap().to_string()
}

#[test]
fn a_wrong_type_names_its_path() {
    let pod = json!({ "spec": { "containers": [{}, { "ports": [{ "containerPort": "80" }] }] } });
    assert_eq!(
        error_of::<Pod>(pod),
        "invalid type: string \"80\", expected a 32-bit integer for spec.containers[1].ports[0].containerPort"
    );
    let labels = error_of::<Pod>(json!({ "metadata": { "labels": { "a": 1 } } }));
    assert!(
        labels.ends_with("expected a string for metadata.labels.a"),
        "{labels}"
    );
    assert!(error_of::<Pod>(json!({ "kind": "Node" })).contains("expected \"Pod\" for kind"));
}

#[test]
fn an_error_in_a_list_names_the_item_and_keeps_its_category() {
    let error = |text: &str| serde_json::from_str::<List<Pod>>(text).unwrap_err();
    let wrong = error(r#"{"items":[{},{"spec":1}]}"#);
    assert!(wrong.is_data() && wrong.line() == 1);
    assert!(
        wrong
            .to_string()
            .contains("expected PodSpec for items[1].spec at line 1"),
        "{wrong}"
    );
    let item = error(r#"{"items":[null,1]}"#).to_string();
    assert!(
        item.contains("expected Pod for items[1] at line 1"),
        "{item}"
    );
    assert!(error(r#"{"items":[{"spec":{"#).is_eof());
    assert!(error(r#"{"items":[{"spec":]"#).is_syntax());
}

#[test]
fn a_field_of_a_hand_written_struct_is_not_optional() {
    #[derive(Deserialize)]
    struct Holder<T> {
        held: T,
    }
    for error in [
        error_of::<Holder<IntOrString>>(json!({})),
        error_of::<Holder<Quantity>>(json!({})),
        error_of::<Holder<Time>>(json!({})),
        error_of::<Holder<RawExtension>>(json!({})),
    ] {
        assert_eq!(error, "missing field `held`");
    }
    let null = json!({ "held": null });
    assert_eq!(decode::<Holder<Time>>(null.clone()).held, Time::default());
    assert_eq!(decode::<Holder<Quantity>>(null).held.0, "0");
}

#[test]
fn what_go_refuses_is_refused() {
    for port in [json!(80.5), json!(1_u64 << 31), json!(true)] {
        assert!(error_of::<IntOrString>(port).contains("expected a 32-bit integer or a string"));
    }
    for time in ["", "2025-03-04T05:06:07", "yesterday"] {
        assert!(error_of::<Time>(json!(time)).contains("RFC 3339"));
    }
    for bytes in ["YQ", "-_-_"] {
        assert_eq!(
            error_of::<ByteString>(json!(bytes)),
            "invalid type: string, expected padded base64 text"
        );
    }
}

#[test]
fn an_integer_is_read_as_a_server_reads_it() {
    // A 1.34 server takes the first four for `type: integer`, and refuses the others.
    for (text, read) in [
        ("80.0", Some(80)),
        ("3.0000000000000004", Some(3)),
        ("3.000000005", Some(3)),
        ("1000000000.7", Some(1_000_000_000)),
        ("3.00000001", None),
        ("2.999999998", None),
        ("1e-12", None),
    ] {
        let port = serde_json::from_str::<ContainerPort>(&format!(r#"{{"containerPort":{text}}}"#));
        assert_eq!(port.ok().map(|port| port.container_port), read, "{text}");
        let target = serde_json::from_str::<IntOrString>(text);
        assert_eq!(target.ok(), read.map(IntOrString::Int), "{text}");
    }
}

#[test]
fn what_a_type_cannot_hold_is_an_error_with_its_path() {
    let service = json!({ "spec": { "ports": [{ "targetPort": 3_000_000_000_u32 }] } });
    assert!(error_of::<Service>(service).ends_with(" for spec.ports[0].targetPort"));
    for time in [json!("2025-03-04T05:06:07+26:00"), json!([])] {
        let error = error_of::<Pod>(json!({ "status": { "startTime": time } }));
        assert!(error.ends_with(" for status.startTime"), "{error}");
    }
}

#[test]
fn a_name_that_is_one_byte_off_is_an_unknown_field() {
    for name in PodSpec::DESCRIPTOR.wire_names {
        // No field takes a fraction.
        assert!(error_of::<PodSpec>(json!({ *name: 0.5 })).contains(name));
        for at in 0..name.len() {
            let other = format!("{}_{}", &name[..at], &name[at + 1..]);
            assert_eq!(decode::<PodSpec>(json!({ other: 0.5 })), PodSpec::default());
        }
    }
}

#[test]
fn a_line_cut_short_is_still_known_as_such() {
    // kube waits for the rest of a watch event on this.
    assert!(
        serde_json::from_str::<Pod>(r#"{"spec":{"containers":[{"na"#)
            .unwrap_err()
            .is_eof()
    );
}

#[test]
fn times_are_written_as_go_writes_them() {
    let written = |text: &str| {
        (
            encode(&decode::<Time>(json!(text))),
            encode(&decode::<MicroTime>(json!(text))),
        )
    };
    let cut = (
        json!("2025-03-04T03:06:07Z"),
        json!("2025-03-04T03:06:07.999999Z"),
    );
    assert_eq!(written("2025-03-04T05:06:07.999999999999+02:00"), cut);
    assert_eq!(written("1969-12-31T23:59:59.5Z").0, "1969-12-31T23:59:59Z");
    assert_eq!(written("0001-01-01T00:00:00Z").0, "0001-01-01T00:00:00Z");
    assert_eq!(written("9999-12-31T23:59:59Z").0, "9999-12-31T23:59:59Z");
    assert_eq!(
        encode(&decode::<Condition>(json!({})))["lastTransitionTime"],
        "0001-01-01T00:00:00Z"
    );
}

#[test]
fn bytes_are_read_as_go_reads_them() {
    for given in [json!("YQ=="), json!("YR=="), json!("Y\r\nQ=="), json!([97])] {
        assert_eq!(decode::<ByteString>(given).0, b"a");
    }
}

#[test]
fn yaml_scalars_are_text_where_text_is_wanted() {
    let container: Container =
        serde_saphyr::from_str("name: no\nargs: [on, 1.10]\ntty: true").unwrap();
    assert_eq!(
        encode(&container),
        json!({ "name": "no", "args": ["on", "1.10"], "tty": true })
    );
}

#[test]
fn yaml_keeps_an_empty_struct_apart_from_an_absent_one() {
    let volume: Volume = decode(json!({ "name": "on", "emptyDir": {} }));
    let yaml = serde_saphyr::to_string(&volume).unwrap();
    assert_eq!(serde_saphyr::from_str::<Volume>(&yaml).unwrap(), volume);
}

#[test]
fn a_failed_write_is_reported_wherever_it_happens() {
    let pod: Pod = decode(xtask::sample::full(Pod::DESCRIPTOR));
    let length = serde_json::to_vec(&pod).unwrap().len();
    for room in (0..length).step_by(length / 200) {
        let error = serde_json::to_writer(vec![0; room].as_mut_slice(), &pod).unwrap_err();
        assert!(error.is_io(), "{room}: {error}");
    }
}

#[test]
fn a_flattened_struct_leaves_other_members_to_its_siblings() {
    #[derive(Deserialize, Serialize)]
    struct Wider {
        #[serde(flatten)]
        port: ContainerPort,
        #[serde(flatten)]
        rest: BTreeMap<String, Value>,
    }
    let json = json!({ "containerPort": 80, "weight": 2 });
    let wider: Wider = decode(json.clone());
    assert_eq!(wider.rest.keys().collect::<Vec<_>>(), ["weight"]);
    assert_eq!(encode(&wider), json);
}

#[test]
fn watch_events_round_trip_whichever_member_comes_first() {
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "a" } });
    let gone = json!({ "apiVersion": "v1", "kind": "Status", "metadata": {}, "code": 410 });
    let bookmark =
        json!({ "metadata": { "resourceVersion": "7", "annotations": { "end": "true" } } });
    for (sort, object) in [
        ("ADDED", pod),
        ("ERROR", gone),
        ("ERROR", json!({ "a": 1 })),
        ("BOOKMARK", bookmark),
    ] {
        let json = json!({ "type": sort, "object": object });
        let type_first: WatchEvent<Pod> =
            serde_json::from_str(&format!(r#"{{"type":"{sort}","object":{object}}}"#)).unwrap();
        assert_eq!(
            matches!(type_first, WatchEvent::ErrorStatus(_)),
            object["code"] == 410
        );
        assert_eq!(decode::<WatchEvent<Pod>>(json.clone()), type_first);
        assert_eq!(encode(&type_first), json);
    }
}

#[test]
fn debug_reads_as_if_derived() {
    let schema: JSONSchemaProps =
        decode(json!({ "additionalProperties": true, "default": 1, "enum": [2] }));
    let printed = format!("{schema:?}");
    for part in [
        "additional_properties: Some(Bool(true))",
        "default: Some(JSON(Number(1)))",
        "enum_: Some([JSON(Number(2))])",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
    assert_eq!(
        format!(
            "{:?}",
            decode::<ContainerPort>(json!({ "containerPort": 80, "name": "web" }))
        ),
        r#"ContainerPort { container_port: 80, host_ip: None, host_port: None, name: Some("web"), protocol: None }"#
    );
}

#[test]
fn version_macros_keep_only_what_holds() {
    let mut kept = String::new();
    k8s_openapi::k8s_if_ge_1_29! { kept.push_str("since the oldest"); }
    k8s_openapi::k8s_if_le_1_29! { kept.push_str("only the oldest"); }
    let arm = k8s_openapi::k8s_match!(kept.is_empty(), {
        k8s_if_1_29!(false => "dropped"),
        k8s_if_ge_1_30!(is_empty if !is_empty => "kept"),
        _ => "none",
    });
    assert_eq!((kept.as_str(), arm), ("since the oldest", "kept"));
}

/// `T` reads a random value of its descriptor and writes the same, and its derives agree with that.
fn check_round_trips<T>(name: &str)
where
    T: Described + DeserializeOwned + Serialize + Clone + PartialEq + std::fmt::Debug,
{
    let mut rng = fastrand::Rng::with_seed(7);
    let mut samples = vec![xtask::sample::full(T::DESCRIPTOR)];
    samples.extend((0..4).map(|_| xtask::sample::random(T::DESCRIPTOR, &mut rng)));
    let values: Vec<T> = samples
        .iter()
        .map(|sample| decode(sample.clone()))
        .collect();
    for (sample, value) in samples.iter().zip(&values) {
        assert_eq!(encode(value), *sample, "{name}");
        assert_eq!(value.clone(), *value, "{name}");
        assert_eq!(encode(&value.clone()), *sample, "{name}");
        assert_eq!(*value == values[0], *sample == samples[0], "{name}");
    }
}

#[test]
fn every_type_round_trips_values_built_from_its_descriptor() {
    let mut checked = 0;
    macro_rules! visit {
        (kind, $name:literal, $rust:ty) => {
            visit!(value, $name, $rust)
        };
        (value, $name:literal, $rust:ty) => {
            check_round_trips::<$rust>($name);
            checked += 1;
        };
        ($generic:ident, $name:literal, $rust:ty) => {};
    }
    k8s_openapi::for_each_definition!(visit);
    assert!(checked > 500);
}
