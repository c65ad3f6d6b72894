//! What loses or refuses data without a word from the server.

use kubesmith::check;
use serde_json::{Value, json};

use crate::common::{BUILT_IN, crd, object};
use crate::warnings;

#[test]
fn each_silent_harm_is_one_warning() {
    for (spec, expected) in [
        (
            json!({"type": "object", "additionalProperties": true}),
            "prunes each object",
        ),
        (
            json!({"type": "string", "nullable": true, "enum": ["a", null]}),
            "refuses null",
        ),
        (
            json!({"type": "integer", "format": "int32", "maximum": u32::MAX}),
            "`format: int32`",
        ),
        (
            json!({"type": "integer", "format": "int32", "minimum": -3e9}),
            "`format: int32`",
        ),
        (
            json!({"type": "integer", "maximum": i64::MAX}),
            "refuses every whole number",
        ),
        (
            json!({"type": "number", "minimum": 1e19}),
            "overflows 64 bits",
        ),
        (
            json!({"type": "string", "description": "A.\n+k8s:maxLength=3"}),
            "`+k8s:maxLength=3`",
        ),
    ] {
        let found = warnings(spec);
        assert!(
            matches!(&found[..], [cause] if cause.contains(expected)),
            "{found:?}"
        );
    }
    for spec in [
        json!({"type": "string", "nullable": true, "allOf": [{"enum": ["a"]}]}),
        json!({"type": "integer", "format": "int32", "minimum": i32::MIN, "maximum": i32::MAX}),
        json!({"type": "string", "description": "Use +optional.\n+1\n```\n+optional\n```"}),
    ] {
        assert_eq!(warnings(spec), [""; 0]);
    }
}

fn causes(crd: &Value) -> Vec<String> {
    let found = check::crd(crd, &BUILT_IN, Default::default());
    let problems = found.errors.into_iter().chain(found.warnings);
    problems.map(|problem| problem.cause).collect()
}

#[test]
fn versions_that_prune_each_others_fields_are_named_with_those_fields() {
    let text = json!({"type": "string"});
    let list = |fields: Value| json!({"type": "array", "items": object(fields)});
    let mut both = crd(object(
        json!({"new": text, "list": list(json!({"a": text, "b": text}))}),
    ));
    let mut old =
        crd(object(json!({"list": list(json!({"a": text}))})))["spec"]["versions"][0].take();
    (old["name"], old["storage"]) = (json!("v1beta1"), json!(false));
    both["spec"]["versions"].as_array_mut().unwrap().push(old);
    assert_eq!(
        causes(&both),
        ["a write through `v1beta1` erases what other versions hold in .spec.list[*].b, .spec.new"]
    );

    let mut unserved = both.clone();
    unserved["spec"]["versions"][1]["served"] = json!(false);
    assert_eq!(causes(&unserved), [""; 0]);
    both["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": {
        "conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://example.com"},
    }});
    assert_eq!(causes(&both), [""; 0]);
}

#[test]
fn the_status_of_a_crd_from_a_newer_cluster_is_passed_over() {
    let mut exported = crd(json!({"type": "string"}));
    exported["status"] = json!({"observedGeneration": 1, "storedVersions": ["v1"], "conditions": [
        {"type": "Established", "status": "True", "observedGeneration": 1},
    ]});
    assert_eq!(causes(&exported), [""; 0]);
}
