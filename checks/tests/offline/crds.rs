//! The types that `checks/cases/crd-*` give.

use crds::embedded_example_com::v1::{Gadget, GadgetSpec, gadget};
use k8s_openapi::api::core::v1::{EnvFromSource, ResourceRequirements};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector, Time};
use k8s_openapi::{ListableResource, kubesmith::Described};
use kube::{CustomResource, CustomResourceExt, Resource};
use kubesmith::input;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{decode, encode};

/// The CRDs of a case, and its objects.
fn case(name: &str) -> (Vec<Value>, Vec<Value>) {
    let documents = input::read(format!("cases/crd-{name}.yaml").as_ref()).unwrap();
    let values = documents.into_iter().map(|document| document.value);
    values.partition(|value| value["kind"] == "CustomResourceDefinition")
}

/// A typed CRD holds its bounds as `f64`, and so writes `1` as `1.0`.
fn as_typed(mut crd: Value) -> Value {
    match &mut crd {
        Value::Object(members) => {
            for (name, member) in members {
                let is_bound = matches!(name.as_str(), "minimum" | "maximum" | "multipleOf");
                *member = match member.as_f64() {
                    Some(bound) if is_bound => json!(bound),
                    _ => as_typed(member.take()),
                };
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| *item = as_typed(item.take())),
        _ => {}
    }
    crd
}

fn round_trip<T: DeserializeOwned + Serialize>(object: &Value) -> Value {
    encode(&serde_json::from_str::<T>(&object.to_string()).unwrap())
}

/// The case's CRDs come back equal, and so do its objects of `T`'s version.
fn check<T: DeserializeOwned + Serialize + k8s_openapi::Resource>(name: &str) {
    let (definitions, mut objects) = case(name);
    let all = encode(&crds::all());
    for definition in definitions {
        let is_it = |found: &&Value| found["metadata"]["name"] == definition["metadata"]["name"];
        assert_eq!(
            *all.as_array().unwrap().iter().find(is_it).unwrap(),
            as_typed(definition)
        );
    }
    objects.retain(|object| object["apiVersion"] == T::API_VERSION);
    assert!(!objects.is_empty());
    for mut object in objects {
        let returned = round_trip::<T>(&object);
        // Nothing fills these in when they are absent, so their nulls mean nothing.
        if let ("nullable-default", Some(spec)) =
            (name, object.get_mut("spec").and_then(Value::as_object_mut))
        {
            spec.retain(|name, _| name != "seenAt" && name != "port");
        }
        assert_eq!(returned, object);
    }
}

macro_rules! cases {
    ($($test:ident: $name:literal as $rust:ty;)*) => {$(
        #[test]
        fn $test() {
            check::<$rust>($name);
        }
    )*};
}

cases! {
    odd_enum_values_round_trip: "enum-values" as crds::case1_example_com::v1::Widget;
    colliding_field_names_stay_apart: "field-names" as crds::case2_example_com::v1::Widget;
    unknown_fields_are_preserved: "preserve-unknown" as crds::case4_example_com::v1::Widget;
    a_kind_needs_no_spec: "no-spec" as crds::case5_example_com::v1::Widget;
    one_of_loses_no_field: "one-of-required" as crds::case9_example_com::v1::Widget;
    a_served_version_has_a_module: "versions" as crds::case10_example_com::v1::Cactus;
    the_stored_version_has_a_module: "versions" as crds::case10_example_com::v1beta1::Cactus;
    descriptions_come_back_unescaped: "descriptions" as crds::case11_example_com::v1::Widget;
    nulls_that_mean_something_stay: "nullable-default" as crds::case12_example_com::v1::Widget;
    yaml_is_read_as_kubectl_reads_it: "yaml-scalars" as crds::case13_example_com::v1::Widget;
    built_in_types_change_no_object: "embedded-types" as Gadget;
    kinds_may_be_named_like_the_prelude: "kind-names" as crds::names_example_com::v1::Descriptors;
}

#[test]
fn kinds_know_their_urls_and_names() {
    use crds::case10_example_com::v1alpha1::Cactus;

    assert_eq!(
        Cactus::url_path(&(), Some("a")),
        "/apis/case10.example.com/v1alpha1/namespaces/a/cacti"
    );
    assert_eq!(Cactus::LIST_KIND, "CactusCollection");
    fn is_cluster_wide<K: Resource<Scope = kube::core::ClusterResourceScope>>() {}
    is_cluster_wide::<crds::case5_example_com::v1::Widget>();
    assert_eq!(
        (Gadget::crd_name(), Gadget::shortnames()),
        ("gadgets.embedded.example.com", &["gd"][..])
    );
}

#[test]
fn fields_are_built_in_types_where_the_shape_matches() {
    let gadget: Gadget = decode(case("embedded-types").1.remove(0));
    let (spec, status) = (gadget.spec, gadget.status.unwrap());
    let _: (Option<LabelSelector>, Option<ResourceRequirements>) = (spec.selector, spec.resources);
    let _: (Option<Time>, Option<Quantity>, Option<EnvFromSource>) =
        (spec.seen_at, spec.size, spec.env_from);
    let _: (Option<i64>, Option<i32>) = (spec.mask, spec.weight);
    let conditions: Vec<Condition> = status.conditions.unwrap();
    assert_eq!(conditions[0].reason, "Up");
    assert_eq!(status.lax_conditions.unwrap()[0].reason, None);
    assert_eq!(
        status.rich_conditions.unwrap()[0].severity.as_deref(),
        Some("Low")
    );

    let selector = GadgetSpec::DESCRIPTOR
        .field("selector")
        .unwrap()
        .node
        .descriptor()
        .unwrap();
    assert_eq!(
        selector.field("matchLabels").unwrap().node.constraints,
        [k8s_openapi::kubesmith::descriptor::Constraint::MaxProperties(8)]
    );
}

#[test]
fn identical_shapes_are_named_after_their_own_fields() {
    assert!(format!("{:?}", gadget::spec::Primary::default()).starts_with("Primary"));
    assert!(format!("{:?}", gadget::spec::Standby::default()).starts_with("Standby"));
}

#[test]
fn new_takes_a_name_and_the_spec_if_there_is_one() {
    let gadget = Gadget::new("a", GadgetSpec::default());
    assert_eq!(
        (gadget.meta().name.as_deref(), gadget.status.is_none()),
        (Some("a"), true)
    );
    let bare = crds::case5_example_com::v1::Widget::new("b");
    assert_eq!(encode(&bare)["metadata"], json!({ "name": "b" }));
}

#[test]
fn an_enum_carries_a_value_that_it_does_not_know() {
    use crds::case12_example_com::v1::widget::spec::Mode;

    assert_eq!(decode::<Mode>(json!("Fast")), Mode::Fast);
    assert_eq!(
        decode::<Mode>(json!("Warp")),
        Mode::Unrecognized("Warp".into())
    );
    assert_eq!(encode(&Mode::from("Warp")), "Warp");
}

#[test]
fn an_imported_type_brings_its_schema_into_an_own_crd() {
    #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
    #[kube(group = "own.example.com", version = "v1", kind = "Holder")]
    struct HolderSpec {
        gadget: GadgetSpec,
        endpoint: Option<gadget::spec::Primary>,
    }
    let spec_of = |crd: &Value| {
        crd.pointer("/spec/versions/0/schema/openAPIV3Schema/properties/spec")
            .cloned()
    };
    let own = spec_of(&encode(&Holder::crd())).unwrap();
    let mut imported = spec_of(&as_typed(case("embedded-types").0.remove(0))).unwrap();
    // kube sorts these.
    imported["properties"]["selector"]["properties"]["matchExpressions"]["items"]["required"] =
        json!(["key", "operator"]);
    assert_eq!(own["properties"]["gadget"], imported);
    imported["properties"]["primary"]["nullable"] = json!(true);
    assert_eq!(
        own["properties"]["endpoint"],
        imported["properties"]["primary"]
    );
}
