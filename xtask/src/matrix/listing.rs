//! What a server sends (every list, watch events, errors), read by the compiled types.

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::{definitions::Definitions, probe::Probe, report::Tally};
use crate::compare::{Allow, compare};
use crate::server::{Server, wait_for};

const CONFIG_MAPS: &str = "/api/v1/namespaces/default/configmaps";
/// The collection of the CRD among the seeds.
const SEEDS: &str = "/apis/example.com/v1/seeds";
const WATCH_EVENT: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.WatchEvent";

/// One thing that the server sent.
pub(super) struct Message {
    /// What was asked for.
    request: String,
    definition: String,
    value: Value,
}

/// Stores a few objects, and then gathers all that the server has to say.
pub(super) fn traffic(server: &Server, definitions: &Definitions<'_>) -> Result<Vec<Message>> {
    let (paths, mut answers) = (listable_paths(server)?, Vec::new());
    for seeds in kubesmith::input::parse("seeds.yaml", include_bytes!("seeds.yaml").as_slice())? {
        for (collection, object) in seeds.value.as_object().into_iter().flatten() {
            let created = server.create(collection, object)?.success();
            answers.push((
                format!("POST {collection}"),
                created.context(collection.clone())?,
            ));
        }
    }
    for path in paths {
        let list = server.get(&path)?.success().context(path.clone())?;
        answers.push((path, list));
    }
    let absent = server.get(&format!("{CONFIG_MAPS}/absent"))?;
    let invalid = server.create(CONFIG_MAPS, &json!({ "metadata": { "name": "No Name" } }))?;
    ensure!(
        (absent.status, invalid.status) == (404, 422),
        "the server gave no error to read"
    );
    answers.extend([absent, invalid].map(|it| (format!("error {}", it.status), it.body)));

    let mut messages = watch_events(server)?;
    for (request, value) in answers {
        let definition = definitions.name_for(&value);
        let definition = definition.with_context(|| format!("{request} gave an unknown kind"))?;
        messages.push(Message {
            request,
            definition: definition.to_owned(),
            value,
        });
    }
    Ok(messages)
}

/// Counts the messages that decode and encode without loss.
pub(super) fn lossless(traffic: &[Message], probe: &mut Probe) -> Result<Tally> {
    let mut tally = Tally::default();
    for Message {
        request,
        definition,
        value,
    } in traffic
    {
        let encoded = probe.recode(definition, value)?.value();
        tally.count(
            request,
            encoded.and_then(|encoded| {
                compare(value, &encoded, Allow::ServerAnswer).map_err(anyhow::Error::msg)
            }),
        );
    }
    Ok(tally)
}

/// Counts the messages that the types of other releases decode, of the kinds that those have.
pub(super) fn readable(traffic: &[Message], probes: &mut [Probe]) -> Result<Tally> {
    let mut tally = Tally::default();
    for probe in probes {
        for Message {
            request,
            definition,
            value,
        } in traffic
        {
            let answer = probe.recode(definition, value)?;
            if !answer.is_unknown_type() {
                let case = format!("{request} with the types of {}", probe.version());
                tally.count(&case, answer.value().map(drop));
            }
        }
    }
    Ok(tally)
}

/// The collection of every resource, in every version of every group.
fn listable_paths(server: &Server) -> Result<Vec<String>> {
    let groups = server.get("/apis")?.success()?;
    let versions = items(&groups["groups"]).flat_map(|group| items(&group["versions"]));
    let named = versions.filter_map(|it| Some(format!("/apis/{}", it["groupVersion"].as_str()?)));
    let mut paths = Vec::new();
    for prefix in ["/api/v1".to_owned()].into_iter().chain(named) {
        let resources = server.get(&prefix)?.success()?;
        let listable = items(&resources["resources"])
            .filter(|resource| items(&resource["verbs"]).any(|verb| verb == "list"));
        paths.extend(
            listable
                .filter_map(|it| it["name"].as_str())
                .map(|name| match name {
                    // To list these, the server would call the well-known ports of a scheduler and a
                    // controller manager, which are not ours.
                    "componentstatuses" => format!("{prefix}/{name}/etcd-0"),
                    _ => format!("{prefix}/{name}"),
                }),
        );
    }
    Ok(paths)
}

/// One event of each type that a change gives, and the error for a version that has expired.
fn watch_events(server: &Server) -> Result<Vec<Message>> {
    let list = server.get(CONFIG_MAPS)?.success()?;
    let version = list["metadata"]["resourceVersion"]
        .as_str()
        .context("a list has no version")?;
    let path = format!("{CONFIG_MAPS}/watched");
    server
        .create(CONFIG_MAPS, &json!({ "metadata": { "name": "watched" } }))?
        .success()?;
    server
        .patch(&path, &json!({ "binaryData": { "bytes": "AAE=" } }))?
        .success()?;
    server.delete(&path)?.success()?;

    // The history of a built-in resource reaches back to the start, but that of a CRD does not.
    wait_for(SEEDS, || Ok(server.get(SEEDS)?.is_success().then_some(())))?;
    let mut events = server
        .watch(CONFIG_MAPS, version)?
        .take(3)
        .chain(server.watch(SEEDS, "1")?);
    let mut messages = Vec::new();
    for expected in ["ADDED", "MODIFIED", "DELETED", "ERROR"] {
        let value = events.next().context("the watch ended early")??;
        ensure!(
            value["type"] == expected,
            "expected a watch event {expected}, got {value}"
        );
        let request = format!("watch event {expected}");
        messages.push(Message {
            request,
            definition: WATCH_EVENT.to_owned(),
            value,
        });
    }
    Ok(messages)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
