//! The types that `checks/cases/openapi-zoo.yaml` gives.

use k8s_openapi::api::core::v1::Toleration;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, Time};
use openapi::openapi_zoo::{Cage, Cat, Endless, Pet, Shape, Term, Tree};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{decode, encode};

fn round_tripped<T: DeserializeOwned + Serialize>(json: Value) -> T {
    let value = decode(json.clone());
    assert_eq!(encode(&value), json);
    value
}

#[test]
fn all_of_gives_one_struct_with_every_part() {
    let mother = json!({ "id": 1, "sort": "cat" });
    let cat: Cat = round_tripped(
        json!({ "id": 2, "sort": "cat", "mood": "calm", "tags": ["a"], "mother": mother }),
    );
    assert_eq!(cat.mother.unwrap().id, 1);
}

#[test]
fn a_discriminator_picks_the_variant() {
    assert!(matches!(
        round_tripped(json!({ "id": 1, "sort": "dog" })),
        Pet::Dog(_)
    ));
    assert!(matches!(
        round_tripped(json!({ "id": 1, "sort": "cat" })),
        Pet::Cat(_)
    ));
}

#[test]
fn overlapping_variants_are_told_apart_by_their_fields() {
    assert!(matches!(
        round_tripped(json!({ "side": 2 })),
        Shape::Variant2(_)
    ));
    assert!(matches!(
        round_tripped(json!({ "side": 2, "radius": 1 })),
        Shape::Unrecognized(_)
    ));
}

#[test]
fn variants_with_the_same_values_are_not_equal() {
    let cage = |floor: Value| -> Cage { decode(json!({ "floor": floor })) };
    assert_eq!(cage(json!({ "side": 2 })), cage(json!({ "side": 2 })));
    assert_ne!(cage(json!({ "side": 2 })), cage(json!({ "radius": 2 })));
}

#[test]
fn recursive_types_have_finite_defaults() {
    let term: Term = round_tripped(json!({ "left": 1, "right": { "left": "x", "right": 2 } }));
    assert!(matches!(term, Term::Sum(_)));
    round_tripped::<Tree>(json!({ "a": { "b": {} } }));
    assert_eq!(
        (encode(&Term::default()), encode(&Endless::default())),
        (json!(0), json!({}))
    );
}

#[test]
fn references_to_kubernetes_use_its_types_where_they_fit() {
    let cage: Cage =
        round_tripped(json!({ "keeper": { "key": "a" }, "taint": { "flavour": "b" }, "bars": 12 }));
    let _: (Option<LabelSelector>, Option<Time>, Option<Toleration>) =
        (cage.selector, cage.opened, cage.keeper);
    assert_eq!(cage.taint.unwrap().flavour.as_deref(), Some("b"));
    assert_eq!(cage.unknown_fields["bars"], 12);
}
