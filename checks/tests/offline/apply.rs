//! `extract` and `would_change`.

use crds::apply_example_com::v1::Pool;
use k8s_openapi::api::core::v1::{Container, ObjectFieldSelector, Pod, PodTemplateSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, ObjectMeta, Time};
use k8s_openapi::kubesmith::{
    ExtractError, Lossless, Quantity, extract, would_change, would_change_status,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{decode, encode};

/// A Pod of which `me` has applied these fields of its spec.
fn live(spec: Value, fields: Value) -> Value {
    let entry = json!({ "manager": "me", "operation": "Apply", "apiVersion": "v1", "fieldsV1": { "f:spec": fields } });
    json!({ "metadata": { "name": "web", "managedFields": [entry] }, "spec": spec })
}

#[test]
fn an_owned_field_that_the_type_lacks_is_an_error_and_not_a_deletion() {
    let live = live(json!({ "new": 1 }), json!({ "f:new": {} }));
    let error = extract(&decode::<Pod>(live.clone()), "me").unwrap_err();
    assert!(matches!(error, ExtractError::Missing(path) if path == "spec.new"));
    let mut whole: Lossless<Pod> = decode(live);
    assert_eq!(extract(&whole, "me").unwrap()["spec"], json!({ "new": 1 }));

    assert!(extract(&Lossless::from((*whole).clone()), "me").is_err());
    whole.drop_unknown_fields("spec");
    assert!(extract(&whole, "me").is_err());
}

#[test]
fn only_an_apply_of_this_version_is_extracted() {
    let mut live = live(json!({ "hostname": "a" }), json!({ "f:hostname": {} }));
    live["metadata"]["managedFields"][0]["apiVersion"] = "v2".into();
    assert!(matches!(
        extract(&decode::<Pod>(live.clone()), "me"),
        Err(ExtractError::OtherVersion(_))
    ));
    live["metadata"]["managedFields"][0]["operation"] = "Update".into();
    let address = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "web" } });
    assert_eq!(extract(&decode::<Pod>(live), "me").unwrap(), address);
}

#[test]
fn missing_managed_fields_are_an_error_and_not_an_empty_patch() {
    let mut pod: Pod = decode(live(
        json!({ "hostname": "a" }),
        json!({ "f:hostname": {} }),
    ));
    kube::ResourceExt::managed_fields_mut(&mut pod).clear();
    assert!(matches!(
        extract(&pod, "me"),
        Err(ExtractError::NoManagedFields)
    ));
    assert!(would_change(&pod, &pod, "me"));
    pod.metadata.managed_fields = None;
    assert!(matches!(
        extract(&pod, "me"),
        Err(ExtractError::NoManagedFields)
    ));
    assert!(would_change(&pod, &json!({}), "me"));
}

#[test]
fn odd_input_is_an_error() {
    for step in ["i:0", "k:{", "é", ""] {
        let pod: Pod = decode(live(json!({}), json!({ "f:containers": { step: {} } })));
        assert!(
            matches!(extract(&pod, "me"), Err(ExtractError::UnknownStep(_))),
            "{step}"
        );
        assert!(would_change(&pod, &pod, "me"));
    }
    assert!(matches!(extract(&1, "me"), Err(ExtractError::Unnamed)));
}

#[test]
fn dropping_a_member_of_an_atomic_value_is_a_change() {
    let spec = json!({ "tolerations": [{ "key": "a", "tolerationSeconds": 0 }] });
    let pod: Pod = decode(live(spec.clone(), json!({ "f:tolerations": {} })));
    assert!(!would_change(&pod, &json!({ "spec": spec }), "me"));
    assert!(would_change(
        &pod,
        &json!({ "spec": { "tolerations": [{ "key": "a" }] } }),
        "me"
    ));
}

#[test]
fn a_built_in_default_inside_an_atomic_value_is_no_change_and_is_in_no_schema() {
    let env = |selector: Value| json!({ "containers": [{ "name": "a", "env": [{ "name": "A", "valueFrom": { "fieldRef": selector } }] }] });
    let variable = json!({ "f:name": {}, "f:valueFrom": { "f:fieldRef": {} } });
    let container = json!({ "f:name": {}, "f:env": { r#"k:{"name":"A"}"#: variable } });
    let fields = json!({ "f:containers": { r#"k:{"name":"a"}"#: container } });
    let desired = json!({ "spec": env(json!({ "fieldPath": "p" })) });
    for (version, changes) in [("v1", false), ("v2", true)] {
        let stored = env(json!({ "fieldPath": "p", "apiVersion": version }));
        let pod: Pod = decode(live(stored, fields.clone()));
        assert_eq!(would_change(&pod, &desired, "me"), changes);
    }
    let schema = encode(&schemars::schema_for!(ObjectFieldSelector));
    assert_eq!(
        schema["properties"]["apiVersion"]
            .as_object()
            .unwrap()
            .get("default"),
        None
    );
}

#[test]
fn a_built_in_kind_compares_only_quantities_by_value() {
    let spec =
        |text: &str, amount: Value| json!({ "hostname": text, "overhead": { "cpu": amount } });
    let pod: Pod = decode(live(
        spec("1", json!("1")),
        json!({ "f:hostname": {}, "f:overhead": { "f:cpu": {} } }),
    ));
    let changes = |spec: Value| would_change(&pod, &json!({ "spec": spec }), "me");
    assert!(!changes(spec("1", json!("1000m"))) && !changes(spec("1", json!(1))));
    assert!(changes(spec("1000m", json!("1"))) && changes(spec("1", json!("1001m"))));
}

/// A custom resource whose spec `me` has applied.
fn custom(spec: Value, fields: Value) -> Value {
    let mut object = live(spec, fields);
    object["apiVersion"] = "apply.example.com/v1".into();
    object["kind"] = "Pool".into();
    object["metadata"]["managedFields"][0]["apiVersion"].take();
    object
}

/// A hand-written kind.
#[derive(Deserialize, Serialize)]
struct Own<Spec> {
    #[serde(flatten)]
    types: kube::core::TypeMeta,
    metadata: ObjectMeta,
    spec: Spec,
}

#[test]
fn a_custom_resource_compares_quantities_by_spelling() {
    #[derive(Deserialize, Serialize)]
    struct Spec {
        groups: Vec<Group>,
    }
    #[derive(Deserialize, Serialize)]
    struct Group {
        name: String,
        quota: Quantity,
    }
    let spec = |quota: &Value| json!({ "groups": [{ "name": "a", "quota": quota }] });
    let spellings = [json!(9), json!("9"), json!("9000m")];
    for (stored, sent) in spellings
        .iter()
        .flat_map(|stored| spellings.iter().map(move |sent| (stored, sent)))
    {
        let (live, desired) = (
            custom(spec(stored), json!({ "f:groups": {} })),
            json!({ "spec": spec(sent) }),
        );
        let exact = [
            would_change(&decode::<Lossless<Pool>>(live.clone()), &desired, "me"),
            would_change(&decode::<Lossless<Own<Spec>>>(live.clone()), &desired, "me"),
        ];
        assert_eq!(exact, [stored != sent; 2], "{stored} to {sent}");
        let plain = [
            would_change(&decode::<Pool>(live.clone()), &desired, "me"),
            would_change(&decode::<Own<Spec>>(live), &desired, "me"),
        ];
        assert_eq!(
            plain,
            [stored != sent || stored != "9000m"; 2],
            "{stored} to {sent}"
        );
    }
}

#[test]
fn a_plain_hand_written_kind_trusts_only_the_time_of_a_condition_in_its_status() {
    #[derive(Deserialize, Serialize)]
    struct Times {
        #[serde(skip_serializing_if = "Option::is_none")]
        conditions: Option<Vec<Condition>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        since: Option<Time>,
    }
    #[derive(Deserialize, Serialize)]
    struct Reported {
        metadata: ObjectMeta,
        status: Times,
    }
    let time = "2031-01-02T03:04:05Z";
    let condition = json!({ "type": "Ready", "status": "True", "reason": "R", "message": "", "lastTransitionTime": time });
    for (name, value, is_trusted) in [
        ("conditions", json!([condition]), true),
        ("since", json!(time), false),
    ] {
        let (times, fields) = (json!({ name: value }), json!({ format!("f:{name}"): {} }));
        let live: Lossless<Own<Times>> = decode(custom(times.clone(), fields.clone()));
        let desired = json!({ "spec": times });
        assert!(would_change(&*live, &desired, "me") && !would_change(&live, &desired, "me"));

        let entry = json!({ "manager": "me", "operation": "Apply", "subresource": "status", "fieldsV1": { "f:status": fields } });
        let live: Lossless<Reported> =
            decode(json!({ "metadata": { "managedFields": [entry] }, "status": times }));
        let desired = json!({ "status": times });
        assert_eq!(
            would_change_status(&*live, &desired, "me"),
            !is_trusted,
            "{name}"
        );
        assert!(!would_change_status(&live, &desired, "me"));
    }
}

#[test]
fn an_untyped_object_tells_null_from_absence() {
    let specs = [
        json!({ "list": [{}] }),
        json!({ "list": [{ "note": null }] }),
    ];
    for stored in &specs {
        let live: kube::core::DynamicObject =
            decode(custom(stored.clone(), json!({ "f:list": {} })));
        for sent in &specs {
            assert_eq!(
                would_change(&live, &json!({ "spec": sent }), "me"),
                stored != sent
            );
        }
    }
}

#[test]
fn a_schema_default_inside_an_atomic_list_is_no_change() {
    let live = |weight: i64| {
        let spec = json!({ "groups": [{ "name": "a", "weight": weight }] });
        decode::<Pool>(custom(spec, json!({ "f:groups": {} })))
    };
    let desired = json!({ "spec": { "groups": [{ "name": "a" }] } });
    assert!(!would_change(&live(1), &desired, "me"));
    assert!(would_change(&live(2), &desired, "me"));
}

#[test]
fn a_generated_type_inside_a_hand_written_one_still_knows_its_fields() {
    #[derive(Deserialize, Serialize)]
    #[serde(rename_all = "camelCase")]
    enum Spec {
        Templates(Option<PodTemplateSpec>),
    }
    let extracted = |name: &str| {
        let spec = json!({ "templates": { "metadata": { name: null } } });
        let fields = json!({ "f:templates": { "f:metadata": { format!("f:{name}"): {} } } });
        extract(&decode::<Own<Spec>>(custom(spec, fields)), "me")
    };
    let patch = extracted("creationTimestamp").unwrap();
    assert_eq!(
        patch["spec"]["templates"],
        json!({ "metadata": { "creationTimestamp": null } })
    );
    assert!(
        matches!(extracted("new"), Err(ExtractError::Missing(path)) if path == "spec.templates.metadata.new")
    );
}

#[test]
fn a_serializer_may_read_back_what_a_generated_type_wrote() {
    struct OnlyName(Container);
    impl Serialize for OnlyName {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            encode(&self.0)["name"].serialize(serializer)
        }
    }
    let Own {
        types,
        metadata,
        spec,
    } = decode(custom(json!({ "name": "a" }), json!({})));
    let spec = OnlyName(spec);
    assert_eq!(
        extract(
            &Own {
                types,
                metadata,
                spec
            },
            "me"
        )
        .unwrap()["spec"],
        "a"
    );
}
