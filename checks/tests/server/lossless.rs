//! Get, edit and replace through `kube`, with the oldest pinned types on the newest server.

use k8s_openapi::kubesmith::Lossless;
use kube::ResourceExt;
use kube::api::{Api, ListParams, PostParams};
use serde_json::{Value, json};

use self::oldest_core_v1::{Pod, PodTemplate};
use crate::server;

include!(concat!(env!("OUT_DIR"), "/oldest_core_v1.rs"));

const NAMESPACE: &str = "/api/v1/namespaces/lossless";

fn spec() -> Value {
    let container = |name: &str, signal: &str| json!({ "name": name, "image": "web:1", "lifecycle": { "stopSignal": signal } });
    json!({
        "os": { "name": "linux" },
        "hostnameOverride": "shop",
        "containers": [container("app", "SIGUSR1"), container("logs", "SIGINT"), container("proxy", "SIGQUIT")],
    })
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn old_types_erase_nothing_on_a_new_server() -> anyhow::Result<()> {
    let metadata = json!({ "name": "lossless" });
    server()
        .create("/api/v1/namespaces", &json!({ "metadata": metadata }))?
        .success()?;
    let client = crate::client().await?;
    let (name, post) = ("lossless", PostParams::default());

    let mut expected = server()
        .create(
            &format!("{NAMESPACE}/pods"),
            &json!({ "metadata": metadata, "spec": spec() }),
        )?
        .success()?;
    let plain: Api<Pod> = Api::namespaced(client.clone(), name);
    let refusal = plain
        .replace(name, &post, &plain.get(name).await?)
        .await
        .unwrap_err();
    assert!(
        refusal.to_string().contains("pod updates may not change"),
        "{refusal}"
    );

    let pods: Api<Lossless<Pod>> = Api::namespaced(client.clone(), name);
    let mut pod = pods.list(&ListParams::default()).await?.items.remove(0);
    assert!(
        pod.unknown_fields()
            .contains(&"spec.hostnameOverride".into())
    );
    pod.labels_mut().insert("edited".into(), "yes".into());
    pod.spec.as_mut().unwrap().containers[1].image = Some("web:2".into());
    pods.replace(name, &post, &pod).await?;
    let stored = server()
        .get(&format!("{NAMESPACE}/pods/{name}"))?
        .success()?;
    expected["spec"]["containers"][1]["image"] = "web:2".into();
    assert_eq!(stored["spec"], expected["spec"]);
    assert_eq!(stored["metadata"]["labels"], json!({ "edited": "yes" }));

    // A Pod's containers cannot move, and a template's can.
    let template = json!({ "metadata": metadata, "template": { "spec": spec() } });
    let mut expected = server()
        .create(&format!("{NAMESPACE}/podtemplates"), &template)?
        .success()?;
    let templates: Api<Lossless<PodTemplate>> = Api::namespaced(client, name);
    let mut template = templates.get(name).await?;
    template
        .template
        .as_mut()
        .unwrap()
        .spec
        .as_mut()
        .unwrap()
        .containers
        .swap_remove(0);
    templates.replace(name, &post, &template).await?;
    let stored = server()
        .get(&format!("{NAMESPACE}/podtemplates/{name}"))?
        .success()?;
    expected["template"]["spec"]["containers"]
        .as_array_mut()
        .unwrap()
        .swap_remove(0);
    assert_eq!(stored["template"], expected["template"]);
    assert_eq!(
        stored["template"]["spec"]["containers"][0]["lifecycle"]["stopSignal"],
        "SIGQUIT"
    );
    Ok(())
}
