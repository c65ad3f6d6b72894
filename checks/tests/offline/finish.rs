//! What `kube`'s derive and `finish` make of generated types.

use std::collections::BTreeSet;

use crds::case11_example_com::v1::WidgetSpec;
use k8s_openapi::api::admissionregistration::v1::Validation;
use k8s_openapi::api::core::v1::{ConfigMap, PodTemplateSpec, Service};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use k8s_openapi::kubesmith::schema::{Descriptions, complete, crd_schema};
use k8s_openapi::kubesmith::{Described, finish, markers, structural};
use kube::core::schema::StructuralSchemaRewriter;
use kube::{CustomResource, CustomResourceExt};
use schemars::generate::SchemaSettings;
use schemars::transform::Transform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::encode;

fn spec_of(crd: &impl Serialize) -> Value {
    encode(crd)["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"].take()
}

#[test]
fn imported_crds_come_back_equal() {
    for crd in crds::all() {
        assert_eq!(finish(crd.clone()).unwrap(), crd);
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
struct Flattened {
    own: u32,
    #[serde(flatten)]
    widget: WidgetSpec,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(untagged)]
enum Either {
    Named { name: String },
    Widget(Box<WidgetSpec>),
}

/// Defines a kind whose spec has these attributes and fields.
macro_rules! kind {
    ($spec:ident, $kind:literal, $(#[$attribute:meta])* { $($fields:tt)* }) => {
        #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
        #[kube(group = "own.example.com", version = "v1", kind = $kind)]
        $(#[$attribute])*
        struct $spec { $($fields)* }
    };
}

macro_rules! holder {
    ($spec:ident, $kind:literal, $(#[$attribute:meta])*) => {
        kind!($spec, $kind, $(#[$attribute])* {
            plain: WidgetSpec,
            /// +kubebuilder:validation:MinProperties=1
            documented: Option<WidgetSpec>,
            flattened: Flattened,
            either: Either,
        });
    };
}

holder!(FinishedSpec, "Finished",);
holder!(TransformedSpec, "Transformed", #[schemars(transform = structural)]);

#[test]
fn an_embedded_imported_type_stays_as_it_is_beside_the_authors_fields() {
    let imported = spec_of(&crds::case11_example_com::v1::Widget::crd());
    for crd in [Finished::crd(), Transformed::crd()] {
        let crd = finish(crd).unwrap();
        assert_eq!(finish(crd.clone()).unwrap(), crd);
        let fields = spec_of(&crd)["properties"].take();
        assert_eq!(fields["plain"], imported);
        assert_eq!(fields["documented"]["minProperties"], 1);
        assert_eq!(fields["documented"]["properties"], imported["properties"]);
        assert_eq!(
            fields["flattened"]["properties"]["own"]["maximum"],
            json!(f64::from(u32::MAX))
        );
        for (holder, name) in [
            ("flattened", "marked"),
            ("flattened", "unrepaired"),
            ("either", "marked"),
            ("either", "unrepaired"),
        ] {
            assert_eq!(
                fields[holder]["properties"][name], imported["properties"][name],
                "{holder}"
            );
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
struct Texts {
    widgets: Vec<WidgetSpec>,
    cage: Option<openapi::openapi_zoo::Cage>,
    rule: Validation,
    /// +k8s:maxLength=1
    own: String,
}

fn descriptions(schema: &Value) -> Vec<&str> {
    let members = schema.as_object().into_iter().flat_map(|all| all.values());
    let mut found = Vec::from_iter(members.flat_map(descriptions));
    found.extend(schema["description"].as_str());
    found.sort_unstable();
    found
}

#[test]
fn the_descriptions_of_generated_types_are_never_read_as_markers() {
    kind!(PlainSpec, "Plain", { texts: Texts });
    kind!(MarkedSpec, "Marked", #[schemars(transform = markers)] { texts: Texts });
    kind!(RepairedSpec, "Repaired", #[schemars(transform = structural)] { texts: Texts });
    for crd in [Plain::crd(), Marked::crd(), Repaired::crd()] {
        let spec = spec_of(&finish(crd).unwrap());
        let fields = &spec["properties"]["texts"]["properties"];
        assert_eq!(fields["own"], json!({"type": "string", "maxLength": 1}));
        for (found, descriptor) in [
            (&fields["widgets"]["items"], WidgetSpec::DESCRIPTOR),
            (&fields["cage"], openapi::openapi_zoo::Cage::DESCRIPTOR),
            (&fields["rule"], Validation::DESCRIPTOR),
        ] {
            let original = crd_schema(descriptor, Descriptions::Brief);
            assert!(descriptions(&original).concat().contains('+'));
            assert_eq!(descriptions(found), descriptions(&original));
        }
    }
}

#[test]
fn a_rust_set_is_a_plain_list_until_finish() {
    kind!(TaggedSpec, "Tagged", { tags: BTreeSet<String>, size: Quantity });
    let list_type = |crd| spec_of(&crd)["properties"]["tags"]["x-kubernetes-list-type"].take();
    assert_eq!(list_type(Tagged::crd()), Value::Null);
    let finished = finish(Tagged::crd()).unwrap();
    assert!(!encode(&finished).to_string().contains("externalDocs"));
    assert_eq!(list_type(finished), "set");
}

#[test]
fn a_list_from_a_cloned_generator_gets_its_keys() {
    fn part(generator: &mut SchemaGenerator) -> Schema {
        generator.clone().subschema_for::<Vec<Condition>>()
    }
    fn root(generator: &mut SchemaGenerator) -> Schema {
        generator.clone().into_root_schema_for::<Vec<Condition>>()
    }
    fn completed(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = part(generator);
        complete(&mut schema);
        schema
    }
    kind!(RootSpec, "Root", { #[schemars(schema_with = "root")] list: Value });
    kind!(BesideSpec, "Beside", { #[schemars(schema_with = "part")] list: Value, size: Quantity });
    kind!(AloneSpec, "Alone", { #[schemars(schema_with = "completed")] list: Value });
    for crd in [Root::crd(), Beside::crd(), Alone::crd()] {
        let keys = &spec_of(&crd)["properties"]["list"]["x-kubernetes-list-map-keys"];
        assert_eq!(*keys, json!(["type"]), "{}", crd.spec.names.kind);
    }
}

#[test]
fn sparing_kubes_rewrite_the_plain_parts_changes_nothing() {
    #[derive(JsonSchema)]
    #[serde(untagged)]
    #[allow(dead_code)]
    enum Manifest {
        Settings(Box<ConfigMap>),
        Service(Box<Service>),
    }
    type All = (
        Option<Manifest>,
        Vec<PodTemplateSpec>,
        Flattened,
        Either,
        Texts,
    );
    let mut settings = SchemaSettings::openapi3();
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let spared = settings.clone().with_transform(StructuralSchemaRewriter);
    // Inside a closure, the rewrite is not recognized.
    let whole = settings.with_transform(|it: &mut Schema| StructuralSchemaRewriter.transform(it));
    let mut spared = spared.into_generator();
    let schema = spared.root_schema_for::<All>();
    assert!(format!("{:?}", spared.settings()).contains("Shortcut"));
    assert!(schema == whole.into_generator().into_root_schema_for::<All>());
}
