//! What the built-in types tell of themselves.

use k8s_openapi::api::core::v1::{Container, PodSpec};
use k8s_openapi::kubesmith::descriptor::{Key, ListType, Literal, Storage};
use k8s_openapi::kubesmith::schema::{Descriptions, crd_schema};
use k8s_openapi::kubesmith::{Described, Descriptor};
use kubesmith::model::{Model, Presence, TypeId};
use kubesmith::{models, reflect};

#[test]
fn a_program_can_ask_how_a_field_merges() {
    let ports = Container::DESCRIPTOR.field("ports").unwrap();
    let keys = [
        Key {
            name: "containerPort",
            default: None,
        },
        Key {
            name: "protocol",
            default: Some(Literal::Str("TCP")),
        },
    ];
    assert_eq!(ports.list_type(), Some(ListType::Map(&keys)));
    assert!(ports.is_nullable());
    assert!(
        !PodSpec::DESCRIPTOR
            .field("containers")
            .unwrap()
            .is_nullable()
    );
    assert_eq!(
        Container::DESCRIPTOR.field("args").unwrap().list_type(),
        Some(ListType::Atomic)
    );
}

/// The schema shows all that a field is but for how it is held and patched.
fn check_against_model(name: &str, descriptor: &Descriptor<'_>, model: &Model) {
    let id = TypeId::from(name);
    let expected = reflect::crd_schema(model, model, &id, Descriptions::Full).unwrap();
    assert!(
        crd_schema(descriptor, Descriptions::Full) == expected,
        "{name}"
    );

    let Some(structure) = model.structure(&id) else {
        return;
    };
    assert_eq!(descriptor.fields.len(), structure.fields.len(), "{name}");
    for (found, expected) in descriptor.fields.iter().zip(&structure.fields) {
        let storage = match expected.presence {
            Presence::Always => Storage::Plain,
            Presence::Optional => Storage::Optional,
            Presence::Nullable => Storage::Nullable,
            Presence::OptionalNullable => Storage::OptionalNullable,
        };
        let patch = expected.patch.as_ref().map_or(("", ""), |patch| {
            (&patch.strategy, patch.merge_key.as_deref().unwrap_or(""))
        });
        let found_patch = (found.patch_strategy, found.patch_merge_key);
        assert_eq!(
            (found.name, found.storage, found.confidential, found_patch),
            (&*expected.name, storage, expected.confidential, patch),
            "{name}"
        );
    }
}

#[test]
fn every_descriptor_says_what_its_model_does() {
    let model = models::built_in().unwrap();
    let mut checked = 0;
    macro_rules! visit {
        (kind, $name:literal, $rust:ty) => {
            visit!(value, $name, $rust)
        };
        (value, $name:literal, $rust:ty) => {
            check_against_model($name, <$rust>::DESCRIPTOR, &model);
            checked += 1;
        };
        ($generic:ident, $name:literal, $rust:ty) => {};
    }
    k8s_openapi::for_each_definition!(visit);
    assert!(checked > 500);
}
