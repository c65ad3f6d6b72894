//! Two field managers apply their own items to one pod template inside a custom resource.

use anyhow::{Context as _, Result, anyhow};
use serde_json::{Value, json};

use super::{embedding::Holder, probe::Probe, report::Tally};
use crate::server::Server;

const TEMPLATE: &str = "io.k8s.api.core.v1.PodTemplateSpec";

/// Counts the lists that hold the items of both, and then only the first's once the second leaves.
pub(super) fn merge_by_key(server: &Server, probe: &mut Probe) -> Tally {
    apply_in_turn(server, probe).unwrap_or_else(|refusal| {
        let mut tally = Tally::default();
        tally.count("pod template", Err(refusal));
        tally
    })
}

fn apply_in_turn(server: &Server, probe: &mut Probe) -> Result<Tally> {
    let holder = Holder::install(server, probe, TEMPLATE, "managers")?;
    let apply = |manager: &str, template: &Value| -> Result<Value> {
        // Not forced, so a list that is replaced whole is a conflict.
        let object = holder.object("shared", template);
        let answer = server.apply(&holder.path("shared"), manager, &object)?;
        answer
            .success()
            .with_context(|| format!("the apply of {manager}"))?;
        holder.stored(server, "shared")
    };
    let alone = apply("operator", &probe.recode(TEMPLATE, &operator())?.value()?)?;
    let merged = apply("injector", &probe.recode(TEMPLATE, &injector())?.value()?)?;
    let withdrawn = apply("injector", &json!({ "metadata": { "name": "left" } }))?;

    let main = |template: &Value, list: &str| {
        let mut containers = template["spec"]["containers"]
            .as_array()
            .into_iter()
            .flatten();
        containers
            .find(|it| it["name"] == "main")
            .map(|it| it[list].clone())
            .unwrap_or_default()
    };
    let lists = |template: &Value| {
        [
            (
                "containers",
                labels(&template["spec"]["containers"], "/name"),
            ),
            ("env", labels(&main(template, "env"), "/name")),
            ("ports", labels(&main(template, "ports"), "/protocol")),
            ("volumes", labels(&template["spec"]["volumes"], "/name")),
            (
                "finalizers",
                labels(&template["metadata"]["finalizers"], ""),
            ),
        ]
    };
    let both = [
        "main sidecar",
        "MODE PROXY",
        "TCP UDP",
        "certs data",
        "a.io/x b.io/y",
    ];
    let expected = lists(&alone).into_iter().zip(both);
    let found = lists(&merged).into_iter().zip(lists(&withdrawn));

    let mut tally = Tally::default();
    for (((list, first), both), ((_, merged), (_, left))) in expected.zip(found) {
        let outcome = if merged != both {
            Err(anyhow!("holds {merged:?} after both applied, not {both:?}"))
        } else if left != first {
            Err(anyhow!(
                "holds {left:?} after the second manager left, not {first:?}"
            ))
        } else {
            Ok(())
        };
        tally.count(list, outcome);
    }
    Ok(tally)
}

/// The text at this pointer in each item, sorted.
fn labels(list: &Value, pointer: &str) -> String {
    let items = list.as_array().into_iter().flatten();
    let mut labels: Vec<&str> = items
        .filter_map(|item| item.pointer(pointer)?.as_str())
        .collect();
    labels.sort_unstable();
    labels.join(" ")
}

/// Its port leaves `protocol`, which is a key, to the default.
fn operator() -> Value {
    json!({
        "metadata": { "finalizers": ["a.io/x"] },
        "spec": {
            "containers": [{
                "name": "main",
                "image": "app",
                "env": [{ "name": "MODE", "value": "fast" }],
                "ports": [{ "containerPort": 53 }],
            }],
            "volumes": [{ "name": "data", "emptyDir": {} }],
        },
    })
}

fn injector() -> Value {
    json!({
        "metadata": { "finalizers": ["b.io/y"] },
        "spec": {
            "containers": [
                {
                    "name": "main",
                    "env": [{ "name": "PROXY", "value": "on" }],
                    "ports": [{ "containerPort": 53, "protocol": "UDP" }],
                },
                { "name": "sidecar", "image": "proxy" },
            ],
            "volumes": [{ "name": "certs", "emptyDir": {} }],
        },
    })
}
