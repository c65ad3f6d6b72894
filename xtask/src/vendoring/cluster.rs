//! What the example's CRD and controller must do on a real API server.

use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::scratch::output;
use crate::server::{Client, Server, wait_for};

const APPS: &str = "/apis/example.com/v1/namespaces/default/apps";
const DEPLOYMENT: &str = "/apis/apps/v1/namespaces/default/deployments/web";
const SERVICE: &str = "/api/v1/namespaces/default/services/web";
const EVENTS: &str = "/apis/events.k8s.io/v1/namespaces/default/events";
const CONTAINERS: &str = "/spec/template/spec/containers";

/// Stores objects under the old CRD, replaces that with the new one, and uses them again.
pub fn switch(server: &Server, old_crd: &Value, new_crd: &Value) -> Result<()> {
    server.install_crd(old_crd)?;
    let applied = with_container(
        "applied",
        json!({ "readinessProbe": { "httpGet": { "port": "http" } } }),
    )?;
    let created = with_container(
        "created",
        json!({ "ports": [{ "containerPort": 53, "protocol": "UDP" }] }),
    )?;
    let repeated =
        |name| with_container(name, json!({ "env": [{ "name": "A" }, { "name": "A" }] }));
    let banana = |name| {
        with_container(
            name,
            json!({ "resources": { "limits": { "cpu": "banana" } } }),
        )
    };
    server
        .apply(&format!("{APPS}/applied"), "author", &applied)?
        .success()?;
    for object in [&created, &repeated("repeated")?, &banana("banana")?] {
        server.create(APPS, object)?.success()?;
    }
    let stored = server.get(APPS)?.success()?;

    replace_crd(server, new_crd)?;
    let newcomer = banana("new")?;
    wait_for("the new schema", || {
        Ok((server.dry_run(APPS, &newcomer)?.status == 422).then_some(()))
    })?;
    let refusal = server.dry_run(APPS, &repeated("new")?)?;
    ensure!(
        refusal.message().contains("Duplicate value"),
        "a repeated name got in"
    );

    let stored = stored["items"].as_array().context("a list has items")?;
    ensure!(stored.len() == 4, "not every object was stored");
    for old in stored {
        let name = old["metadata"]["name"].as_str().unwrap_or_default();
        let path = format!("{APPS}/{name}");
        let mut read = server.get(&path)?.success()?;
        ensure!(
            holds(&read["spec"], &old["spec"]),
            "{name} lost something: {read}"
        );
        read["spec"]["replicas"] = json!(3);
        let updated = server.replace(&path, &read)?.success();
        let updated = updated.with_context(|| format!("{name} cannot be updated"))?;
        ensure!(updated["spec"] == read["spec"], "an update pruned {name}");
    }
    for (name, object) in [("applied", &applied), ("created", &created)] {
        let path = format!("{APPS}/{name}?force=true");
        let result = server.apply(&path, "author", object)?.success()?;
        ensure!(
            holds(&result["spec"], &object["spec"]),
            "applying pruned {name}"
        );
        let result = server
            .apply(&format!("{APPS}/{name}"), "mesh", &sidecar(name))?
            .success()?;
        ensure!(
            container_names(&result) == ["main", "sidecar"],
            "{name} did not merge"
        );
    }
    // Having applied once under the new schema, the author owns single items and can remove them.
    let mut without = applied;
    without["spec"]["template"]["spec"]["containers"][0]["env"] = json!([]);
    let result = server
        .apply(&format!("{APPS}/applied"), "author", &without)?
        .success()?;
    ensure!(
        !result["spec"].to_string().contains("MODE"),
        "a dropped item stayed: {result}"
    );
    server.delete(APPS)?.success()?;
    Ok(())
}

/// Runs the controller, which `operator` starts with the given arguments.
pub fn reconcile(server: &Server, crd: &Value, operator: &dyn Fn(&str) -> Command) -> Result<()> {
    replace_crd(server, crd)?;
    let path = format!("{APPS}/web");
    let mut app = example()?;
    let uid = server.apply(&path, "author", &app)?.success()?["metadata"]["uid"].clone();
    let _running = Running(operator("run").spawn()?);

    let owned = json!({ "metadata": { "ownerReferences": [{ "uid": uid, "controller": true }] } });
    expect(server, DEPLOYMENT, &owned)?;
    expect(server, SERVICE, &owned)?;
    let status = |ready: &str, cpu: &str| json!({ "status": { "cpuPerPod": cpu, "conditions": [{ "type": "Ready", "status": ready }] } });
    expect(server, &path, &status("False", "250m"))?;
    let event = json!({ "reason": "DeploymentApplied", "regarding": { "uid": uid } });
    expect(server, EVENTS, &json!({ "items": [event] }))?;

    // No controller manager runs here, so this plays its part.
    let pods = json!({ "status": { "replicas": 2, "readyReplicas": 1, "availableReplicas": 1 } });
    server
        .patch(&format!("{DEPLOYMENT}/status"), &pods)?
        .success()?;
    expect(server, &path, &status("True", "250m"))?;

    server.apply(&path, "mesh", &sidecar("web"))?.success()?;
    app["spec"]["template"]["spec"]["containers"][0]["image"] = json!("web:2");
    app["spec"]
        .as_object_mut()
        .context("an app has a spec")?
        .remove("replicas");
    let applied = server.apply(&path, "author", &app)?.success()?;
    ensure!(
        container_names(&applied) == ["main", "sidecar"],
        "the sidecar is gone: {applied}"
    );
    let containers = json!([{ "name": "main", "image": "web:2" }, { "name": "sidecar" }]);
    let spec = json!({ "replicas": 2, "template": { "spec": { "containers": containers } } });
    expect(server, DEPLOYMENT, &json!({ "spec": spec }))?;
    expect(server, &path, &status("True", "350m"))?;

    output(operator("restart web"))?;
    let restarted = server.get(DEPLOYMENT)?.success()?;
    let annotations = &restarted["spec"]["template"]["metadata"]["annotations"];
    ensure!(
        annotations["example.com/restarted"].is_string(),
        "no restart: {restarted}"
    );
    Ok(())
}

/// A process that ends with this value.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn replace_crd(server: &Server, crd: &Value) -> Result<()> {
    let path = format!("{}/apps.example.com?force=true", Client::CRDS);
    server.apply(&path, "installer", crd)?.success()?;
    Ok(())
}

/// Waits until the object at `path` holds `part`.
fn expect(server: &Server, path: &str, part: &Value) -> Result<()> {
    let what = format!("{path} to hold {part}");
    wait_for(&what, || {
        Ok(holds(&server.get(path)?.body, part).then_some(()))
    })
}

/// Whether everything in `part` is also in `whole`.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Object(part)) => part.iter().all(|(key, part)| holds(&whole[key], part)),
        (Value::Array(whole), Value::Array(part)) => {
            (part.iter()).all(|part| whole.iter().any(|item| holds(item, part)))
        }
        _ => whole == part,
    }
}

fn example() -> Result<Value> {
    let path = crate::root().join("examples/operator/app.yaml");
    Ok(kubesmith::input::read_one(&path)?.value)
}

/// The example's app under another name, with more fields in its container.
fn with_container(name: &str, fields: Value) -> Result<Value> {
    let mut app = example()?;
    app["metadata"]["name"] = json!(name);
    let main = app
        .pointer_mut(&format!("{CONTAINERS}/0"))
        .context("no container")?;
    for (key, value) in fields.as_object().into_iter().flatten() {
        main[key] = value.clone();
    }
    Ok(app)
}

fn sidecar(app: &str) -> Value {
    let resources = json!({ "requests": { "cpu": "100m" } });
    let container = json!({ "name": "sidecar", "image": "proxy:1", "resources": resources });
    json!({
        "apiVersion": "example.com/v1",
        "kind": "App",
        "metadata": { "name": app },
        "spec": { "template": { "spec": { "containers": [container] } } },
    })
}

fn container_names(object: &Value) -> Vec<&str> {
    let containers = object.pointer(CONTAINERS).and_then(Value::as_array);
    let names = containers
        .into_iter()
        .flatten()
        .filter_map(|it| it["name"].as_str());
    let mut names: Vec<&str> = names.collect();
    names.sort_unstable();
    names
}
