//! `kubesmith check` and `validate`. That their verdicts are the server's is tested in `checks/`.

mod cel;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod validate;
mod warnings;

use expect_test::expect;
use kubesmith::check::{self, Findings};
use kubesmith::model::TypeId;
use kubesmith::reflect;
use kubesmith_runtime::schema::Descriptions;
use serde_json::{Value, json};

use common::{BUILT_IN, crd, object};

/// The causes of the warnings for a CRD that has no error.
#[track_caller]
fn warnings(spec: Value) -> Vec<String> {
    let Findings { errors, warnings } = check::crd(&crd(spec), &BUILT_IN, Default::default());
    assert_eq!(errors, []);
    warnings.into_iter().map(|warning| warning.cause).collect()
}

/// The exit status, stdout and stderr of the command, given `input` on stdin.
fn run(input: &str) -> (i32, String, String) {
    command::run(&["check", "-"], input)
}

#[test]
fn every_problem_is_shown_with_its_line_and_a_hint() {
    let (status, stdout, stderr) = run(include_str!("broken.yaml"));
    assert_eq!(
        (status, stdout.as_str()),
        (1, "1 CRD checked: 4 errors, 1 warning\n")
    );
    expect![[r#"
        error: the server does not know the field `maxLenght`
          --> <stdin>:22:68
           |
        22 |             zone: {type: string, pattern: "^[a-z]+$", default: EU, maxLenght: 9}
           |                                                                    ^^^^^^^^^
           |
           = at: /spec/versions/0/schema/openAPIV3Schema/properties/zone/maxLenght
           = hint: did you mean `maxLength`?

        error: the name is not the plural and the group
         --> <stdin>:8:3
          |
        8 |   name: app.example.com
          |   ^^^^
          |
          = at: /metadata/name
          = hint: write `name: apps.example.com`

        error: the key `name` is optional and has no default
          --> <stdin>:26:44
           |
        26 |               x-kubernetes-list-map-keys: [name]
           |                                            ^^^^
           |
           = at: /spec/versions/0/schema/openAPIV3Schema/properties/backends/x-kubernetes-list-map-keys/0
           = hint: make the field required, or give it a default (in Rust, remove its `Option` or add `#[serde(default = "...")]`)

        error: `default` does not match the pattern `^[a-z]+$`
          --> <stdin>:22:55
           |
        22 |             zone: {type: string, pattern: "^[a-z]+$", default: EU, maxLenght: 9}
           |                                                       ^^^^^^^
           |
           = at: /spec/versions/0/schema/openAPIV3Schema/properties/zone/default
           = hint: give a default that the schema admits as it stands (the defaults of inner fields are not filled in first), or remove it

        warning: `format: int-or-string` means nothing in a CRD: only the type string passes
          --> <stdin>:21:34
           |
        21 |             port: {type: string, format: int-or-string}
           |                                  ^^^^^^
           |
           = at: /spec/versions/0/schema/openAPIV3Schema/properties/port/format
           = hint: write `x-kubernetes-int-or-string: true`, with no `type` or `format`
    "#]].assert_eq(&stderr);
}

#[test]
fn warnings_alone_exit_zero_and_input_without_a_crd_does_not() {
    let (status, stdout, _) =
        run(&crd(json!({"type": "string", "format": "int-or-string"})).to_string());
    assert_eq!(
        (status, stdout.as_str()),
        (0, "1 CRD checked: 0 errors, 1 warning\n")
    );
    let (status, _, stderr) = run("{apiVersion: v1, kind: ConfigMap}");
    assert!(
        status == 1 && stderr.contains("holds no CustomResourceDefinition"),
        "{stderr}"
    );
}

#[test]
fn a_set_of_atomic_objects_and_an_oversized_crd_are_warnings() {
    let items = json!({"type": "object", "x-kubernetes-map-type": "atomic"});
    let set = json!({"type": "array", "items": items, "x-kubernetes-list-type": "set"});
    assert_eq!(
        warnings(set),
        ["server-side apply fails on a set of atomic objects"]
    );
    // Go writes each of these as six bytes.
    let large = warnings(json!({"type": "object", "description": "<".repeat(50_000)}));
    assert!(
        matches!(&large[..], [cause] if cause.contains("too big for `kubectl apply`")),
        "{large:?}"
    );
}

#[test]
fn an_unknown_keyword_is_a_warning_where_the_server_drops_it_silently() {
    let list = json!({"type": "array", "items": {"type": "string", "maxLenght": 3}});
    assert_eq!(
        warnings(list),
        ["the server silently drops the unknown field `maxLenght`"]
    );
}

#[test]
fn a_value_of_the_wrong_json_type_is_the_only_error() {
    let found = check::crd(
        &crd(json!({"required": true})),
        &BUILT_IN,
        Default::default(),
    );
    assert!(
        matches!(&found.errors[..], [error] if error.at.as_str().ends_with("/spec/required")),
        "{found:?}"
    );
}

fn strip_list_types(schema: &mut Value) {
    if let Value::Object(members) = schema {
        members.retain(|key, _| !key.starts_with("x-kubernetes-list"));
        members.values_mut().for_each(strip_list_types);
    }
}

fn built_in_schema(name: &str) -> Value {
    let id = TypeId(format!("io.k8s.api.core.v1.{name}"));
    reflect::crd_schema(&BUILT_IN, &BUILT_IN, &id, Descriptions::None).unwrap()
}

#[test]
fn an_embedded_type_that_lost_its_list_types_is_one_warning() {
    let mut pod = built_in_schema("PodSpec");
    assert_eq!(warnings(pod.clone()), [""; 0]);
    strip_list_types(&mut pod);
    // As if from another release.
    pod["properties"]
        .as_object_mut()
        .unwrap()
        .remove("hostUsers")
        .unwrap();
    pod["properties"]["newer"] = json!({"type": "string"});
    let found = warnings(pod);
    assert!(
        matches!(&found[..], [cause] if cause.starts_with("this `PodSpec` has lost its list types: containers, ")),
        "{found:?}"
    );
}

#[test]
fn a_type_that_only_shares_some_names_is_not_taken_for_a_built_in_one() {
    let (text, list) = (
        json!({"type": "string"}),
        json!({"type": "array", "items": {"type": "object"}}),
    );
    let container = object(json!({"name": text, "image": text, "env": list, "ports": list}));
    assert_eq!(warnings(object(json!({"container": container}))), [""; 0]);
}

#[test]
fn a_file_gets_errors_for_what_finish_would_repair() {
    for (spec, expected) in [
        (json!({}), "has no type"),
        (json!({"type": "array"}), "no `items`"),
        (
            json!({"type": "array", "items": [{"type": "string"}]}),
            "a list of schemas",
        ),
        (json!({"$ref": "#"}), "`$ref` is not allowed"),
    ] {
        let errors = check::crd(&crd(spec), &BUILT_IN, Default::default()).errors;
        assert!(
            matches!(&errors[..], [error] if error.cause.contains(expected)),
            "{errors:?}"
        );
    }
}
