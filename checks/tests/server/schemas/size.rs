//! What fits client-side `kubectl apply`, asked of `kubectl` itself.

use k8s_openapi::api::core::v1::{PersistentVolumeClaim, PodTemplateSpec, ServiceSpec};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::kubesmith::crd::{APPLY_LIMIT, applied_size};
use k8s_openapi::kubesmith::finish;
use k8s_openapi::kubesmith::schema::{Descriptions, with_descriptions};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::spec_schema;
use crate::server;

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(
    group = "schemas.example.com",
    version = "v1",
    kind = "Large",
    namespaced
)]
struct LargeSpec {
    leader: PodTemplateSpec,
    worker: Option<PodTemplateSpec>,
    service: ServiceSpec,
    claim: PersistentVolumeClaim,
}

/// Sends the CRD as a dry run, so that no test sees another's.
fn kubectl_apply(crd: &CustomResourceDefinition) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, serde_json::to_vec(crd).unwrap()).unwrap();
    let mut kubectl = server().kubectl().unwrap();
    let output = kubectl
        .args(["apply", "--dry-run=server", "-f"])
        .arg(file.path())
        .output()
        .unwrap();
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into())
    }
}

fn size(crd: &CustomResourceDefinition) -> usize {
    applied_size(&serde_json::to_value(crd).unwrap())
}

#[test]
#[ignore = "needs an API server"]
fn two_pod_templates_a_service_and_a_claim_fit_with_their_top_descriptions() {
    let crd = Large::crd();
    println!(
        "two pod templates, a service and a claim: {} of {APPLY_LIMIT} bytes",
        size(&crd)
    );
    kubectl_apply(&crd).unwrap();
    let fields = &spec_schema(&crd)["properties"];
    assert!(
        fields["worker"]["properties"]["spec"]["properties"]["containers"]["description"]
            .is_string()
    );
    assert!(
        fields["service"]["properties"]["ports"]["items"]["properties"]["port"]["description"]
            .is_string()
    );
    assert_eq!(finish(crd.clone()).unwrap(), crd);
}

#[test]
#[ignore = "needs an API server"]
fn full_descriptions_fit_only_once_finished() {
    let full = with_descriptions(Descriptions::Full, Large::crd);
    assert!(kubectl_apply(&full).unwrap_err().contains("Too long"));
    let finished = finish(full).unwrap();
    kubectl_apply(&finished).unwrap();
    assert!(
        size(&finished) > APPLY_LIMIT - 8192,
        "more was dropped than needed"
    );

    let bare = with_descriptions(Descriptions::None, Large::crd);
    assert!(
        !spec_schema(&bare)
            .to_string()
            .contains(r#""description":""#)
    );
}

#[test]
#[ignore = "needs an API server"]
fn the_size_is_kubectls_to_the_byte() {
    let padded = |bytes: usize| {
        let mut crd = Large::crd();
        crd.metadata.annotations = Some([("note".into(), "<é>".into())].into());
        let schema = crd.spec.versions[0]
            .schema
            .as_mut()
            .unwrap()
            .open_api_v3_schema
            .as_mut()
            .unwrap();
        schema.description = Some(format!("<&>\u{2028}\"\n\u{1}é{}", "x".repeat(bytes)));
        crd
    };
    let room = APPLY_LIMIT - size(&padded(0));
    kubectl_apply(&padded(room)).unwrap();
    assert!(
        kubectl_apply(&padded(room + 1))
            .unwrap_err()
            .contains("Too long")
    );
}
