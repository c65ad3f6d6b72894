//! Confidential values stay out of `Debug` and out of decoding errors.

use std::fmt::Debug;

use crds::values_example_com::v1::Database;
use k8s_openapi::List;
use k8s_openapi::api::authentication::v1::{TokenRequest, TokenReview};
use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::decode;

#[track_caller]
fn assert_prints<T: Debug + DeserializeOwned>(object: Value, shown: &[&str]) {
    let object: T = decode(object);
    for printed in [format!("{object:?}"), format!("{object:#?}")] {
        assert!(shown.iter().all(|part| printed.contains(part)), "{printed}");
        let hidden = ["hunter2", "aHVud", "104"];
        assert!(
            hidden.iter().all(|part| !printed.contains(part)),
            "{printed}"
        );
    }
}

#[test]
fn debug_of_a_secret_shows_keys_and_no_values() {
    let secret = json!({
        "metadata": { "labels": { "app": "web" }, "annotations": { "kapp.k14s.io/original": "aHVudGVyMg==" } },
        "data": { "first-key": "aHVudGVyMg==" },
        "stringData": { "second-key": "hunter2" },
    });
    let shown = ["first-key", "second-key", "kapp.k14s.io/original", "web"];
    assert_prints::<List<Secret>>(json!({ "items": [secret] }), &shown);
    assert_prints::<Secret>(secret, &shown);
}

#[test]
fn debug_of_metadata_alone_hides_a_copy_of_a_secret() {
    let annotations = json!({
        "json": r#"{"kind": "Secret", "stringData": {"a": "hunter2"}}"#,
        "yaml": "kind: Secret\nstringData: {a: hunter2}",
        "other": r#"{"kind":"ConfigMap","data":{"a":"plain"}}"#,
    });
    assert_prints::<ObjectMeta>(json!({ "annotations": annotations }), &["plain"]);
}

#[test]
fn debug_hides_tokens() {
    let request = json!({ "spec": { "audiences": ["vault"] }, "status": { "token": "hunter2" } });
    assert_prints::<TokenRequest>(request, &["vault"]);
    let review = json!({ "spec": { "audiences": ["vault"], "token": "hunter2" } });
    assert_prints::<TokenReview>(review, &["vault"]);
}

#[test]
fn debug_hides_imported_passwords_and_their_copy_in_an_annotation() {
    let spec = json!({ "users": [{ "name": "ada", "password": "hunter2", "recoveryCodes": ["hunter2"] }] });
    let annotations = json!({ "copy": spec.to_string() });
    let database = json!({ "metadata": { "annotations": annotations }, "spec": spec });
    assert_prints::<Database>(database, &["ada"]);
}

#[track_caller]
fn assert_refuses<T: Debug + DeserializeOwned>(object: Value, expected: &str) {
    let expected = format!("invalid type: <hidden>, expected {expected}");
    let from_text = serde_json::from_str::<T>(&object.to_string());
    for result in [from_text, serde_json::from_value(object)] {
        assert_eq!(result.unwrap_err().to_string(), expected);
    }
}

#[test]
fn an_error_names_a_confidential_field_and_not_its_value() {
    assert_refuses::<Secret>(
        json!({ "stringData": { "pin": 1234 } }),
        "a string for stringData.pin",
    );
    assert_refuses::<Secret>(json!({ "stringData": "hunter2" }), "a map for stringData");
    assert_refuses::<Secret>(
        json!({ "data": { "a": [1234] } }),
        "padded base64 text for data.a",
    );
    let list = json!({ "items": [{ "data": { "a": "hunter2" } }] });
    assert_refuses::<List<Secret>>(list, "padded base64 text for items[0].data.a");
    assert_refuses::<TokenReview>(
        json!({ "spec": { "token": 1234 } }),
        "a string for spec.token",
    );
    let database = json!({ "spec": { "users": [{ "recoveryCodes": "hunter2" }] } });
    assert_refuses::<Database>(database, "a list for spec.users[0].recoveryCodes");
}

#[test]
fn a_secret_that_is_cut_short_is_still_known_as_such() {
    let error = serde_json::from_str::<Secret>(r#"{"stringData":{"a":"hun"#).unwrap_err();
    assert!(error.is_eof(), "{error}");
}
