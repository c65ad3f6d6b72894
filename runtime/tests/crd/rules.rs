//! The wording and place of faults. That the verdicts are the server's is tested against one.

use kubesmith_runtime::finish;
use serde_json::{Value, json};

use crate::{SPEC, crd, crd_with_root, fault, finished};

#[test]
fn a_schema_that_is_not_structural_is_refused_with_its_cause() {
    for (spec, expected) in [
        (
            json!({"type": "string", "not": {"type": "string"}}),
            "`type` is not allowed inside",
        ),
        (
            json!({"type": "string", "pattern": "^(?!-)a"}),
            "look-ahead",
        ),
        (
            json!({"type": "string", "pattern": r"(a)\1"}),
            "backreferences",
        ),
        (
            json!({"type": "object", "x-kubernetes-embedded-resource": true}),
            "keeps some fields",
        ),
    ] {
        let text = fault(spec);
        assert!(
            text.starts_with(".spec (v1): ") && text.contains(expected),
            "{text}"
        );
    }
}

#[test]
fn what_only_looks_like_a_fault_passes() {
    for spec in [
        json!({"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}]}),
        json!({"type": "string", "pattern": r"[(?=]\(?=\\1\12", "uniqueItems": false, "default": null}),
        json!({"type": "number", "multipleOf": 0.1, "default": 0.3}),
        json!({"type": "object", "properties": {"$ref": {"type": "string"}, "id": {"type": "string"}}}),
    ] {
        assert_eq!(finished(spec.clone()), spec);
    }
}

#[test]
fn a_bad_default_is_reported_with_the_place_inside_it() {
    let sizes = json!({"type": "array", "items": {"type": "integer", "minimum": 1}});
    for (default, expected) in [
        (json!({}), r#"`default` lacks the required field "sizes""#),
        (
            json!({"sizes": null}),
            "`default.sizes` is not of type array",
        ),
        (
            json!({"sizes": [0]}),
            "`default.sizes[*]` is beyond the `minimum` of 1",
        ),
        (
            json!({"sizes": [], "size": 1}),
            "`default.size` is not a field",
        ),
    ] {
        let spec = json!({"type": "object", "required": ["sizes"], "properties": {"sizes": sizes}, "default": default});
        let text = fault(spec);
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_format_without_a_type_admits_only_strings_and_lists() {
    let branched = |default: Value| json!({"x-kubernetes-int-or-string": true, "oneOf": [{"format": "int-or-string"}], "default": default});
    let bare = |default: Value| json!({"x-kubernetes-preserve-unknown-fields": true, "format": "int32", "default": default});
    for default in [json!(2), json!(2.5), json!(true), json!({})] {
        assert!(fault(branched(default.clone())).contains("does not satisfy `oneOf`"));
        assert!(fault(bare(default)).contains("a `format` without a `type`"));
    }
    for spec in [
        branched(json!("a")),
        bare(json!([1])),
        json!({"type": "integer", "not": {"format": "int32"}, "default": 2}),
    ] {
        assert_eq!(finished(spec.clone()), spec);
    }
}

#[test]
fn a_format_lets_a_string_or_list_pass_for_any_type_but_a_number() {
    let spec =
        |kind: &str, default: Value| json!({"type": kind, "format": "other", "default": default});
    for spec in [spec("boolean", json!("a")), spec("boolean", json!(true))] {
        assert_eq!(finished(spec.clone()), spec);
    }
    assert!(fault(spec("string", json!([]))).contains("minItems"));
    assert!(fault(spec("integer", json!("a"))).contains("not of type integer"));
    assert!(fault(spec("string", json!(2))).contains("not of type string"));
}

#[test]
fn a_whole_float_is_an_integer_while_an_int64_holds_it() {
    let spec = |default: Value| json!({"type": "integer", "default": default});
    for spec in [spec(json!(2.0)), spec(json!(1e18)), spec(json!(i64::MAX))] {
        assert_eq!(finished(spec.clone()), spec);
    }
    for default in [json!(1e39), json!(u64::MAX)] {
        assert!(fault(spec(default)).contains("not of type integer"));
    }
}

#[test]
fn a_bound_loses_its_fraction_against_an_integer() {
    let above = |default: Value| json!({"type": "number", "minimum": 2.5, "default": default});
    assert_eq!(finished(above(json!(2))), above(json!(2)));
    assert!(fault(above(json!(2.25))).contains("`minimum` of 2.5"));
    for default in [json!(2), json!(2.0)] {
        let below =
            json!({"type": "number", "maximum": 2.5, "exclusiveMaximum": true, "default": default});
        assert!(fault(below).contains("`maximum` of 2.5, which the server reads as 2 "));
    }
}

#[test]
fn a_maximum_that_no_int64_holds_refuses_every_integer() {
    let spec = json!({"type": "integer", "maximum": i64::MAX, "default": 1});
    assert!(fault(spec).contains("reads as -9223372036854775808"));
}

#[test]
fn a_fault_points_at_the_keyword_and_names_the_field() {
    let inner = json!({"type": "array", "items": {"type": "object", "properties": {"items": {"type": "text"}}}});
    let error = finish(crd(
        json!({"type": "object", "additionalProperties": inner}),
    ))
    .unwrap_err();
    assert_eq!(
        error.faults[0].pointer,
        format!("{SPEC}/additionalProperties/items/properties/items/type")
    );
    assert!(
        error
            .to_string()
            .contains("\n.spec.*[*].items (v1): `text` is not a type"),
        "{error}"
    );
}

#[test]
fn the_root_leaves_metadata_to_the_server() {
    let root =
        |metadata| crd_with_root(json!({"type": "object", "properties": {"metadata": metadata}}));
    assert!(
        finish(root(
            json!({"type": "object", "properties": {"name": {"type": "string"}}})
        ))
        .is_ok()
    );
    assert!(
        finish(root(
            json!({"type": "object", "properties": {"labels": {"type": "object"}}})
        ))
        .is_err()
    );
    assert!(finish(root(json!({"type": "object", "description": "Metadata."}))).is_err());
}
