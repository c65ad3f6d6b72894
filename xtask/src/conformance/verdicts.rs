//! `check` and `validate` against a real server, on other projects' CRDs and mutations of them.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
};

use anyhow::Result;
use fastrand::Rng;
use kubesmith::{input, version::Release};
use kubesmith_runtime::crd::VersionSchema;
use serde_json::Value;

use super::{Tally, entries};
use crate::{
    server::{Client, Server},
    verdicts::{
        Agreement,
        objects::Comparison,
        release_of,
        rules::{self, Case},
    },
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Only compare the verdicts on CRDs and objects with a server's
    #[arg(long)]
    pub verdicts_only: bool,
    /// The release of that server [default: the newest pinned]
    #[arg(long, value_name = "VERSION")]
    kubernetes: Option<Release>,
    /// How many mutated rules, creates and updates to try, each
    #[arg(long, default_value_t = 1000)]
    mutations: usize,
    /// The seed of the mutations
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn check(args: &Args, projects: &Path) -> Result<Vec<Tally>> {
    let (mut crds, mut objects) = (Vec::new(), Vec::new());
    for project in entries(projects)? {
        crds.extend(
            input::crds(&[project.join("crds")])?
                .into_iter()
                .map(|it| it.value),
        );
        for file in entries(&project.join("examples"))? {
            objects.extend(input::read(&file)?.into_iter().map(|it| it.value));
        }
    }
    if crds.is_empty() {
        return Ok(Vec::new());
    }
    let server = args
        .kubernetes
        .map_or_else(Server::start_newest, Server::start)?;
    let mut rng = Rng::with_seed(args.seed);

    let mut accepted = Tally::new("CRDs that `check` accepts, unless the server refuses them too");
    let (mut cases, mut seen, mut groups) = (Vec::new(), HashSet::new(), Vec::new());
    for crd in &crds {
        let errors = kubesmith_validate::crd::check(crd, release_of(&server)).errors;
        let is_false_alarm = !errors.is_empty() && server.dry_run(Client::CRDS, crd)?.is_success();
        let alarm = errors.first().filter(|_| is_false_alarm);
        accepted.record(&crd["metadata"]["name"], alarm.map_or(Ok(()), Err));
        for mut root in VersionSchema::take_all(&mut crd.clone())
            .into_iter()
            .filter_map(|it| it.root)
        {
            // Once cut out, a rule on the root still needs `metadata.name`.
            root.constraints.embedded_resource = true;
            cases.extend(
                Case::all_in(&root)
                    .into_iter()
                    .filter(|it| seen.insert(format!("{it:?}"))),
            );
        }
        groups.extend(
            examples_of(crd, &objects)
                .filter(|_| errors.is_empty())
                .map(|it| (crd, it)),
        );
    }
    let originals = cases.clone();
    cases.extend(
        originals
            .iter()
            .cycle()
            .take(args.mutations)
            .map(|case| case.mutate(&mut rng)),
    );
    let [verdicts, costs] = rules::compare(&server, &cases)?;

    let mut comparison = Comparison::default();
    for (crd, examples) in &groups {
        comparison.add(
            &server,
            crd,
            examples,
            args.mutations.div_ceil(groups.len()),
            &mut rng,
        )?;
    }
    let tally = |what: &str,
                 Agreement {
                     total,
                     refused,
                     disagreements,
                 }: Agreement| Tally {
        total,
        failures: disagreements,
        ..Tally::new(format!("{what} as the server's (it refused {refused})"))
    };
    Ok(vec![
        accepted,
        tally("Verdicts on real and mutated rules", verdicts),
        tally("Estimated costs, scaled to be over budget,", costs),
        tally("Verdicts and stored objects on create", comparison.creates),
        tally("Verdicts and stored objects on update", comparison.updates),
    ])
}

/// The objects of the CRD's version that has the most.
fn examples_of(crd: &Value, objects: &[Value]) -> Option<Vec<Value>> {
    let mut by_version = BTreeMap::<&str, Vec<Value>>::new();
    for object in objects
        .iter()
        .filter(|it| it["kind"] == crd["spec"]["names"]["kind"])
    {
        let (group, version) = object["apiVersion"]
            .as_str()?
            .split_once('/')
            .unwrap_or_default();
        let mut versions = crd["spec"]["versions"].as_array()?.iter();
        if crd["spec"]["group"] == group && versions.any(|it| it["name"] == version) {
            by_version.entry(version).or_default().push(object.clone());
        }
    }
    by_version.into_values().max_by_key(Vec::len)
}
