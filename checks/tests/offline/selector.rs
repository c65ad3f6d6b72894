//! Label selectors that a server would refuse.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::NodeSelector;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use k8s_openapi::kubesmith::selector;
use serde_json::json;

use crate::decode;

#[test]
fn an_invalid_selector_is_an_error_and_never_a_wider_query() {
    let expression = |operator: &str, values: &[&str]| json!({ "matchExpressions": [{ "key": "a", "operator": operator, "values": values }] });
    for (given, cause) in [
        (
            json!({ "matchLabels": { "a": "b,c" } }),
            "\"b,c\" is not a label value",
        ),
        (
            json!({ "matchLabels": { "!a": "b" } }),
            "\"!a\" is not a label key",
        ),
        (
            json!({ "matchLabels": { "A.io/a": "b" } }),
            "is not a label key",
        ),
        (expression("In", &["x),!b"]), "is not a label value"),
        (expression("In", &[]), "needs values"),
        (expression("Exists", &["x"]), "takes no values"),
        (expression("Gt", &["1"]), "is none of"),
    ] {
        let given: LabelSelector = decode(given);
        let error = selector::query(&given).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(selector::matches(&given, &BTreeMap::new()), Err(error));
    }
}

#[test]
fn only_an_empty_label_selector_selects_everything() {
    assert_eq!(
        selector::matches(&LabelSelector::default(), &BTreeMap::new()),
        Ok(true)
    );
    assert!(selector::matches(&NodeSelector::default(), &BTreeMap::new()).is_err());
}
