//! The names of the types of CRDs, and which fields share a type.

use std::collections::BTreeSet;

use kubesmith::emit;
use kubesmith::lower;
use kubesmith::model::{Model, TypeId};
use serde_json::{Value, json};

use crate::common::{BUILT_IN, crd, object};

fn lowered(crds: &[&Value]) -> Model {
    lower::crds(crds, &BUILT_IN).unwrap()
}

fn reference() -> Value {
    object(json!({ "name": { "type": "string" } }))
}

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

/// Where the type is defined that these fields lead to, from the root of one of `App`'s versions.
fn type_of(model: &Model, version: &str, fields: &str) -> String {
    let root = TypeId(format!("example.com.{version}.App"));
    let id = fields.split('.').fold(&root, |id, name| {
        let field = model.structure(id).unwrap().field(name).unwrap();
        field.node.innermost().named().unwrap()
    });
    emit::paths(model)[id].replace("example_com::", "")
}

#[test]
fn a_type_is_shared_only_where_its_name_is_true() {
    let other = object(json!({ "port": { "type": "integer" } }));
    let both = |parent: Value| object(json!({ "parentRef": parent }));
    let model = lowered(&[&crd(object(json!({
        "permitted": reference(), "excluded": reference(), "parentRefs": list(reference()),
        "a": both(reference()), "b": both(other.clone()), "c": both(other.clone()),
        "rules": list(reference()), "source": reference(), "sources": list(other),
    })))]);
    for (fields, path) in [
        ("spec.permitted", "v1::app::spec::Permitted"),
        ("spec.excluded", "v1::app::spec::Excluded"),
        ("spec.rules", "v1::app::spec::Rule"),
        ("spec.sources", "v1::app::spec::SourcesItem"),
        ("spec.parentRefs", "shared::app::spec::ParentRef"),
        ("spec.a.parentRef", "shared::app::spec::ParentRef"),
        (
            "spec.c.parentRef",
            "shared::app::spec::variant_2::ParentRef",
        ),
    ] {
        assert_eq!(type_of(&model, "v1", fields), path);
    }
}

#[test]
fn versions_share_their_types_and_another_kind_changes_nothing() {
    let mut app = crd(object(json!({ "rules": list(reference()) })));
    let mut older = app["spec"]["versions"][0].clone();
    older["name"] = json!("v1beta1");
    app["spec"]["versions"].as_array_mut().unwrap().push(older);
    let other: Value = serde_json::from_str(&app.to_string().replace("pp", "a")).unwrap();
    for model in [lowered(&[&app]), lowered(&[&app, &other])] {
        for version in ["v1", "v1beta1"] {
            assert_eq!(type_of(&model, version, "spec"), "shared::AppSpec");
            assert_eq!(
                type_of(&model, version, "spec.rules"),
                "shared::app::spec::Rule"
            );
        }
    }
}

#[test]
fn a_new_field_takes_no_path_away() {
    let tls = object(json!({ "ca": reference() }));
    let paths = |spec: Value| -> BTreeSet<String> {
        emit::paths(&lowered(&[&crd(object(spec))]))
            .into_values()
            .collect()
    };
    let before = paths(json!({ "server": object(json!({ "tls": tls })) }));
    let after =
        paths(json!({ "server": object(json!({ "tls": tls })), "a": tls, "serverTls": tls }));
    assert!(before.is_subset(&after));
    assert!(before.contains("example_com::v1::app::spec::server::tls::Ca"));
}

#[test]
fn a_shared_type_has_no_description_that_fits_only_one_field() {
    let described = |text: &str| {
        let mut schema = reference();
        schema["description"] = json!(text);
        object(json!({ "secret": schema }))
    };
    let model = lowered(&[&crd(object(
        json!({ "a": described("A's."), "b": described("B's.") }),
    ))]);
    assert!(model.types.values().all(|it| it.description.is_empty()));
}
