//! The wording and place of faults. That the verdicts are the server's is tested against one.

use kubesmith_runtime::finish;
use serde_json::json;

use crate::{SPEC, crd, crd_with_root, fault, finished};

#[test]
fn a_schema_that_is_not_structural_is_refused_with_its_cause() {
    for (spec, expected) in [
        (json!({}), "has no type"),
        (json!({"type": "array"}), "no `items`"),
        (
            json!({"type": "array", "items": [{"type": "string"}]}),
            "in place of a tuple",
        ),
        (json!({"$ref": "#"}), "end the recursion"),
        (
            json!({"type": "string", "anyOf": [{"type": "string"}]}),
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
