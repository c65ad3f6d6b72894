//! Each major version of `kube`, on the release of `k8s-openapi` that it is built on.

use anyhow::{Context, Result, ensure};
use kubesmith::emit::releases::{CrateRelease, RELEASES};
use serde_json::{Value, json};

use super::passed;
use crate::scratch::{Scratch, output};
use crate::server::Server;

/// Prints a derived and an imported CRD.
const PROGRAM: &str = r#"
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::{CustomResource, CustomResourceExt};

#[derive(CustomResource, Clone, Debug, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[kube(group = "GROUP", version = "v1", kind = "App", namespaced)]
struct AppSpec {
    template: PodTemplateSpec,
    conditions: Option<Vec<Condition>>,
}

fn main() {
    type Gadget = crds::embedded_example_com::v1::Gadget;
    let _: openapi::openapi_zoo::Cage = Default::default();
    let crds = [App::crd(), <Gadget as CustomResourceExt>::crd()];
    println!("{}", k8s_openapi::serde_json::json!(crds));
}
"#;

pub fn check(scratch: &Scratch) -> Result<()> {
    let mut built = Vec::new();
    for release in &RELEASES {
        eprintln!("Building on kube {}", release.kube);
        built.push((release, crds(scratch, release)?));
    }
    let server = Server::start_newest()?;
    let mut imported_before = None;
    for (release, [derived, imported]) in built {
        let title = format!(
            "kube {} with k8s-openapi {}",
            release.kube,
            release.series()
        );
        share(&server, &derived).context(title.clone())?;
        server.install_crd(&imported).context(title.clone())?;
        let first = imported_before.get_or_insert_with(|| imported.clone());
        ensure!(*first == imported, "{title} gives another imported CRD");
        passed(format_args!(
            "{title}: two managers share a derived CRD's lists, and imports work"
        ));
    }
    Ok(())
}

fn crds(scratch: &Scratch, release: &CrateRelease) -> Result<[Value; 2]> {
    let (kube, series) = (release.kube, release.series());
    let (_, schemars) = release.schemars.first().context("it has no schemars")?;
    let dependencies = format!(
        r#"k8s-openapi = {{ version = "{series}", features = ["earliest", "schemars"] }}
kube = {{ version = "{kube}", default-features = false, features = ["derive"] }}
schemars = "{}"
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"
"#,
        schemars.requirement()
    );
    let program = PROGRAM.replace("GROUP", &format!("kube{kube}.example.com"));
    let project = scratch.package(
        &format!("on-kube-{kube}"),
        &dependencies,
        ("main.rs", &program),
    )?;
    let cases = crate::root().join("checks/cases");
    let mut vendor = scratch.vendor(&project, "");
    vendor
        .arg("--crd")
        .arg(cases.join("crd-embedded-types.yaml"));
    vendor.arg("--openapi").arg(cases.join("openapi-zoo.yaml"));
    output(vendor)?;
    let printed = output(scratch.cargo(&project, "run --quiet --locked"))?;
    Ok(serde_json::from_str(&printed)?)
}

/// Two managers apply their own items without force, which conflicts in any list that is atomic.
fn share(server: &Server, crd: &Value) -> Result<()> {
    let path = server.install_crd(crd)? + "/shared";
    let api_version = format!("{}/v1", crd["spec"]["group"].as_str().unwrap_or_default());
    let mut stored = Value::Null;
    for (manager, protocol) in [("operator", "TCP"), ("injector", "UDP")] {
        let port = json!({ "containerPort": 53, "protocol": protocol });
        let shared = json!({ "name": "shared", "env": [{ "name": manager }], "ports": [port] });
        let template = json!({
            "metadata": { "creationTimestamp": null, "finalizers": [format!("example.com/{manager}")] },
            "spec": { "containers": [shared, { "name": manager }] },
        });
        let condition = json!({
            "type": manager, "status": "True", "reason": "Applied", "message": "",
            "lastTransitionTime": "2020-01-01T00:00:00Z",
        });
        let object = json!({
            "apiVersion": api_version, "kind": "App", "metadata": { "name": "shared" },
            "spec": { "template": template, "conditions": [condition] },
        });
        stored = server.apply(&path, manager, &object)?.success()?;
    }
    for (list, items) in [
        ("/spec/conditions", 2),
        ("/spec/template/metadata/finalizers", 2),
        ("/spec/template/spec/containers", 3),
        ("/spec/template/spec/containers/0/env", 2),
        ("/spec/template/spec/containers/0/ports", 2),
    ] {
        let found = stored.pointer(list).and_then(Value::as_array).map(Vec::len);
        ensure!(
            found == Some(items),
            "{list} lacks a manager's item: {}",
            stored["spec"]
        );
    }
    Ok(())
}
