//! The types that `checks/cases/openapi-*` give.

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

#[test]
fn words_that_yaml_1_1_takes_for_booleans_stay_words() {
    use openapi::openapi_yaml_words::{Point, PointCountry, PointLamp};

    let point: Point = round_tripped(json!({ "x": 1, "y": 2, "country": "NO", "lamp": "on" }));
    assert!(point.y.is_some());
    assert_eq!(
        (point.country, point.lamp),
        (Some(PointCountry::No), Some(PointLamp::On))
    );
}

#[test]
fn a_flawed_schema_holds_all_that_it_allows() {
    use openapi::openapi_dangling_ref::Unused;
    use openapi::openapi_type_list::{Probe, ProbePort};

    let probe: Probe = round_tripped(json!({ "seenAt": "noon", "port": 80 }));
    assert_eq!(probe.seen_at.as_deref(), Some("noon"));
    let probe: Probe = round_tripped(json!({ "port": "http" }));
    assert_eq!(probe.port, Some(ProbePort::String("http".into())));
    let unused: Unused = round_tripped(json!({ "state": [1] }));
    assert_eq!(unused.state, Some(json!([1])));
}

#[test]
fn openapi_3_1_gives_plain_types() {
    use openapi::openapi_json_schema::{
        Order, OrderAmount, OrderLine, OrderPerson, OrderSort, OrderState,
    };

    let note: openapi::openapi_version_31::Note = round_tripped(json!({ "id": "a" }));
    assert_eq!(note.text, None::<String>);
    let order: Order = round_tripped(json!({
        "id": 1, "note": null, "buyer": null, "sort": "order", "state": "paid", "amount": [1],
        "corner": [0.5, 2], "lines": [{ "count": 1 }], "gift": { "count": 1 }, "anything": [], "x-a": "b",
    }));
    assert_eq!((order.id, order.buyer), (1, None::<OrderPerson>));
    assert_eq!(
        (order.sort, order.state),
        (Some(OrderSort::Order), Some(OrderState::Paid))
    );
    assert_eq!(order.amount, Some(OrderAmount::List(vec![1])));
    let gift: OrderLine = order.gift.unwrap();
    assert_eq!(order.lines, Some(vec![gift]));
}

#[test]
fn every_value_of_a_discriminator_leads_to_its_variant() {
    use openapi::openapi_two_tags::Pet;

    let pet = |kind: &str| -> Pet { round_tripped(json!({ "kind": kind })) };
    assert!(matches!(
        ["cat", "dog", "puppy", "fish"].map(pet),
        [Pet::Cat(_), Pet::Dog(_), Pet::Dog(_), Pet::Unrecognized(_)]
    ));
}

#[test]
fn a_union_in_a_union_takes_only_what_fits_it() {
    use openapi::openapi_json_schema::{Event, Payment};

    let event = |sort: &str| -> Event { round_tripped(json!({ "sort": sort })) };
    assert!(matches!(
        ["cash", "refund", "other"].map(event),
        [
            Event::Payment(Payment::Variant2(_)),
            Event::Variant2(_),
            Event::Unrecognized(_)
        ]
    ));
}

#[test]
fn an_unsigned_integer_has_all_64_bits() {
    use openapi::openapi_uint64::Usage;

    let usage: Usage = round_tripped(json!({ "limit": u64::MAX, "count": u32::MAX }));
    assert_eq!(usage.limit, Some(u64::MAX));
    assert!(format!("{usage:?}").contains("18446744073709551615"));
    assert!(serde_json::from_value::<Usage>(json!({ "limit": -1 })).is_err());
}

#[test]
fn a_fraction_is_not_taken_for_the_object_variant() {
    let reading: openapi::openapi_json_schema::Reading = serde_json::from_str("1.5").unwrap();
    assert_eq!(serde_json::to_string(&reading).unwrap(), "1.5");
}

#[test]
fn debug_hides_passwords_among_unlisted_members() {
    let text = r#"{"realm": "lab", "ada": "hunter2"}"#;
    let logins: openapi::openapi_json_schema::Logins = serde_json::from_str(text).unwrap();
    let shown = format!("{logins:?}");
    assert!(shown.contains("lab") && shown.contains("ada") && !shown.contains("hunter2"));
}

#[test]
fn an_optional_enum_is_not_both_nullable_and_listed() {
    use k8s_openapi::kubesmith::{Described, schema};

    let point = openapi::openapi_yaml_words::Point::DESCRIPTOR;
    let schema = schema::crd_schema(point, schema::Descriptions::None);
    assert_eq!(
        schema["properties"]["country"],
        serde_json::json!({ "type": "string", "enum": ["SE", "NO", "DK"] })
    );
}

#[test]
fn nulls_and_unknown_members_are_written_once_and_in_order() {
    use openapi::openapi_json_schema::Order;

    let mut order: Order = decode(json!({ "id": 1, "lines": [{ "count": 1 }], "x-a": [2] }));
    // A field wins over an unknown member of its name.
    order.unknown_fields.insert("id".into(), json!({ "a": 3 }));
    let text = r#"{"buyer":null,"id":1,"lines":[{"count":1}],"note":null,"x-a":[2]}"#;
    assert_eq!(serde_json::to_string(&order).unwrap(), text);
    for room in 0..text.len() {
        let error = serde_json::to_writer(vec![0; room].as_mut_slice(), &order).unwrap_err();
        assert!(error.is_io(), "{room}: {error}");
    }
}
