#![allow(dead_code, reason = "only the schemas of these types are used")]

use kubesmith_runtime::markers;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{fault, finished};

/// The schema much as kube asks for it: OpenAPI 3.0, with nothing behind a `$ref`.
pub fn inlined<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::openapi3().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

#[derive(JsonSchema, Serialize)]
enum Protocol {
    /// With documented variants, an `Option` of this is an `anyOf`.
    Tcp,
    /// Datagrams.
    Udp,
}

#[derive(JsonSchema)]
struct Part {
    name: String,
    #[serde(default = "main_shelf")]
    shelf: Option<String>,
}

fn main_shelf() -> Option<String> {
    Some("main".into())
}

/// Parts.
/// +listType=map
/// +listMapKey=name
/// +listMapKey=shelf
#[derive(JsonSchema)]
#[schemars(transform = markers)]
struct Parts(Vec<Part>);

#[test]
fn a_newtype_keeps_its_markers_under_a_documented_field_and_the_field_wins() {
    type Tags = Vec<String>;
    #[derive(JsonSchema)]
    struct Spec {
        /// Hides the type's description.
        kept: Option<Parts>,
        /// +listType=atomic
        overridden: Parts,
        /// +k8s:listType=set
        tags: Tags,
    }
    let spec = finished(inlined::<Spec>());
    let fields = &spec["properties"];
    assert_eq!(
        fields["kept"]["x-kubernetes-list-map-keys"],
        json!(["name", "shelf"])
    );
    assert_eq!(
        fields["kept"]["items"]["properties"]["shelf"],
        json!({"type": "string", "default": "main"})
    );
    assert_eq!(fields["overridden"]["x-kubernetes-list-type"], "atomic");
    assert_eq!(fields["overridden"].get("x-kubernetes-list-map-keys"), None);
    assert_eq!(fields["tags"]["x-kubernetes-list-type"], "set");
}

#[test]
fn a_misuse_on_a_type_outlives_its_description() {
    /// +listType=set
    /// +k8s:listType=atomic
    #[derive(JsonSchema)]
    #[schemars(transform = markers)]
    struct Torn(Vec<String>);
    #[derive(JsonSchema)]
    struct Spec {
        /// +listType=set
        torn: Torn,
    }
    let text = fault(inlined::<Spec>());
    assert!(
        text.starts_with(".spec.torn (v1): `+k8s:listType=atomic` disagrees"),
        "{text}"
    );
}

#[test]
fn markers_sit_beside_a_reference() {
    #[derive(JsonSchema)]
    #[schemars(transform = markers)]
    struct Spec {
        /// +structType=atomic
        part: Part,
    }
    let expected = json!({"$ref": "#/$defs/Part", "x-kubernetes-map-type": "atomic"});
    assert_eq!(schema_for!(Spec).as_value()["properties"]["part"], expected);
}

#[test]
fn a_marker_on_a_variant_reaches_its_value() {
    #[derive(JsonSchema)]
    #[schemars(transform = markers)]
    enum Source {
        /// +listType=set
        Hosts(Vec<String>),
    }
    let schema = inlined::<Source>();
    assert_eq!(
        schema["oneOf"][0]["properties"]["Hosts"]["x-kubernetes-list-type"],
        "set"
    );
}

#[test]
fn an_optional_enum_with_a_default_can_be_a_key() {
    fn tcp() -> Option<Protocol> {
        Some(Protocol::Tcp)
    }
    #[derive(JsonSchema)]
    struct Port {
        #[serde(default = "tcp")]
        protocol: Option<Protocol>,
    }
    /// +listType=map
    /// +listMapKey=protocol
    #[derive(JsonSchema)]
    #[schemars(transform = markers)]
    struct Ports(Vec<Port>);

    let key = &inlined::<Ports>()["items"]["properties"]["protocol"];
    assert_eq!(key["default"], "Tcp");
    assert!(!key.to_string().contains("null"), "{key}");
}
