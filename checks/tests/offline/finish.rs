//! `finish` reads no markers in what was imported, and makes no repairs there.

use crds::case11_example_com::v1::WidgetSpec;
use k8s_openapi::kubesmith::{finish, structural};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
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

macro_rules! holder {
    ($spec:ident, $kind:literal $(, $transform:meta)?) => {
        #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
        #[kube(group = "own.example.com", version = "v1", kind = $kind)]
        $(#[$transform])?
        struct $spec {
            plain: WidgetSpec,
            /// +kubebuilder:validation:MinProperties=1
            documented: Option<WidgetSpec>,
            flattened: Flattened,
            either: Either,
        }
    };
}

holder!(FinishedSpec, "Finished");
holder!(
    TransformedSpec,
    "Transformed",
    schemars(transform = structural)
);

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
