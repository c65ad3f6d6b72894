//! Each major version of `kube`, on the release of `k8s-openapi` that it is built on.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use kubesmith::emit::releases::{CrateRelease, RELEASES, Schemars};
use serde_json::{Value, json};

use super::passed;
use crate::scratch::{Scratch, output};
use crate::server::Server;

/// Prints a derived and an imported CRD. With an argument it tries the serde shapes, and has its
/// requests relayed to the server.
const PROGRAM: &str = r##"
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::{CustomResource, CustomResourceExt};

mod serde_shapes;

#[derive(CustomResource, Clone, Debug, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[kube(group = "GROUP", version = "v1", kind = "App", namespaced)]
struct AppSpec {
    template: PodTemplateSpec,
    conditions: Option<Vec<Condition>>,
}

k8s_openapi::kubesmith::lossless_resource!(struct StoredApp(App));

fn main() {
    if std::env::args().len() > 1 {
        serde_shapes::prove("GROUP", 10, &mut |request| {
            println!("{request}");
            std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap()
        });
        return;
    }
    let text = r#"{"metadata":{"name":"a"},"new":0.9452706955539223,"spec":{"template":{}}}"#;
    let app: StoredApp = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_string(&app).unwrap(), text);
    assert_eq!(kube::ResourceExt::name_any(&app), "a");
    type Gadget = crds::embedded_example_com::v1::Gadget;
    let _: openapi::openapi_zoo::Cage = Default::default();
    let crds = [App::crd(), <Gadget as CustomResourceExt>::crd()];
    println!("{}", k8s_openapi::serde_json::json!(crds));
}
"##;

pub fn check(scratch: &Scratch) -> Result<()> {
    let mut built = Vec::new();
    for release in &RELEASES {
        // kube 3.0.0 rewrites an optional enum in a way of its own.
        let also = (release.kube == 3).then(|| "=3.0.0".to_owned());
        for kube in also.into_iter().chain([release.kube.to_string()]) {
            eprintln!("Building on kube {kube}");
            built.push((release, build(scratch, release, &kube)?, kube));
        }
    }
    let server = Server::start_newest()?;
    let mut imported_before = None;
    for (release, program, kube) in built {
        let title = format!("kube {kube} with k8s-openapi {}", release.series());
        let printed = output(scratch.command(&program, &scratch.path(""), ""))?;
        let [derived, imported]: [Value; 2] = serde_json::from_str(&printed)?;
        share(&server, &derived).context(title.clone())?;
        server.install_crd(&imported).context(title.clone())?;
        let first = imported_before.get_or_insert_with(|| imported.clone());
        ensure!(*first == imported, "{title} gives another imported CRD");
        passed(format_args!(
            "{title}: two managers share a derived CRD's lists, and imports work"
        ));
        try_shapes(scratch, &program, &server).context(title.clone())?;
        passed(format_args!(
            "{title}: the server keeps and refuses what serde does"
        ));
    }
    Ok(())
}

/// Builds the program. `kube` is a version requirement.
fn build(scratch: &Scratch, release: &CrateRelease, kube: &str) -> Result<PathBuf> {
    let (name, series) = (
        format!("on-kube-{}", kube.replace(['=', '.'], "")),
        release.series(),
    );
    let (_, schemars) = release.schemars.first().context("it has no schemars")?;
    let features = match schemars {
        Schemars::V0_8 => r#""schemars08""#,
        Schemars::V1 => "",
    };
    let dependencies = format!(
        r#"k8s-openapi = {{ version = "{series}", features = ["earliest", "schemars"] }}
kube = {{ version = "{kube}", default-features = false, features = ["derive"] }}
schemars = "{}"
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"

[features]
default = [{features}]
schemars08 = []
"#,
        schemars.requirement()
    );
    let program = PROGRAM.replace("GROUP", &format!("{name}.example.com"));
    let project = scratch.package(&name, &dependencies, ("main.rs", &program))?;
    let shapes = crate::root().join("checks/tests/server/schemas/serde_shapes.rs");
    std::fs::copy(shapes, project.join("src/serde_shapes.rs"))?;
    let cases = crate::root().join("checks/cases");
    let mut vendor = scratch.vendor(&project, "");
    vendor
        .arg("--crd")
        .arg(cases.join("crd-embedded-types.yaml"));
    vendor.arg("--openapi").arg(cases.join("openapi-zoo.yaml"));
    output(vendor)?;
    output(scratch.cargo(&project, "build --quiet --locked"))?;
    scratch.keep_binary(&name, &format!("{name}-program"))
}

fn try_shapes(scratch: &Scratch, program: &Path, server: &Server) -> Result<()> {
    let mut command = scratch.command(program, &scratch.path(""), "shapes");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut answers = child.stdin.take().context("it has no stdin")?;
    for request in BufReader::new(child.stdout.take().context("it has no stdout")?).lines() {
        let answer = server.relay(&request?.parse()?)?;
        answers.write_all(format!("{answer}\n").as_bytes())?;
    }
    ensure!(child.wait()?.success(), "the serde shapes failed");
    Ok(())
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
