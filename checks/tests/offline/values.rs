//! Values of `checks/cases/crd-values.yaml` come back as a server stored them.

use crds::values_example_com::v1::DatabaseSpec;
use k8s_openapi::api::core::v1::EnvFromSource;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use serde_json::json;

use crate::{decode, encode};

#[test]
fn a_reference_is_reused_only_where_an_absent_name_is_an_empty_one() {
    let stored = json!({
        "defaulted": { "secretRef": { "name": "" } },
        "undefaulted": { "secretRef": { "name": "" }, "configMapRef": {} },
    });
    let spec: DatabaseSpec = decode(stored.clone());
    let _: &Option<EnvFromSource> = &spec.defaulted;
    assert_eq!(encode(&spec), stored);
    assert_eq!(encode(&spec.clone()), stored);
}

#[test]
fn a_reused_condition_keeps_its_time() {
    for time in [
        "0001-01-01T00:00:00Z",
        "2025-03-04T05:06:07.000001Z",
        "9999-12-31T00:00:00Z",
        "9999-12-31T23:59:59Z",
    ] {
        let condition = json!({ "type": "A", "status": "True", "reason": "Up", "message": "", "lastTransitionTime": time });
        let stored = json!({ "condition": condition, "expires": time });
        let spec: DatabaseSpec = decode(stored.clone());
        let _: &Option<Condition> = &spec.condition;
        assert_eq!(encode(&spec), stored);
    }
}

#[test]
fn values_are_equal_exactly_when_they_are_written_alike() {
    let texts = [
        r#"{"ratio":1}"#,
        r#"{"ratio":1.0}"#,
        r#"{"ratio":0}"#,
        r#"{"ratio":-0.0}"#,
        r#"{"ratio":0.5}"#,
        r#"{"ratio":9007199254740993}"#,
        r#"{"ratio":9007199254740992.0}"#,
        r#"{"replicas":3}"#,
        r#"{"replicas":3.0000000000000004}"#,
        r#"{"expires":"2025-03-04T05:06:07Z"}"#,
        r#"{"expires":"2025-03-04T06:06:07.0+01:00"}"#,
        r#"{"expires":"2025-03-04T05:06:07.5Z"}"#,
        r#"{"defaulted":{"secretRef":{}}}"#,
        r#"{"defaulted":{"secretRef":{"name":""}}}"#,
        r#"{"undefaulted":{"secretRef":{}}}"#,
        r#"{"undefaulted":{"secretRef":{"name":""}}}"#,
        r#"{"limit":null}"#,
        "{}",
    ];
    let specs = texts.map(|text| serde_json::from_str::<DatabaseSpec>(text).unwrap());
    let written = |spec: &DatabaseSpec| serde_json::to_string(spec).unwrap();
    for left in &specs {
        for right in specs.clone() {
            assert_eq!(
                *left == right,
                written(left) == written(&right),
                "{left:?} and {right:?}"
            );
        }
    }
}
