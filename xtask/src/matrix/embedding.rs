//! Each definition as the field `spec.value` of a custom resource, from compiled type to server.

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::{
    definitions::{Definitions, TypeMeta, is_list},
    metadata::Metadata,
    probe::Probe,
    report::Tally,
    sample,
};
use crate::compare::{Allow, compare};
use crate::server::{Client, Server};

const VALUE_SCHEMA: &str =
    "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/value";

/// What the server made of the CRDs.
#[derive(Default)]
pub(super) struct Embedded {
    pub(super) accepted: Tally,
    pub(super) metadata: Metadata,
    /// The CRDs that hold a kind, which are installed.
    pub(super) kinds: Vec<Holder>,
}

/// An installed CRD that holds one definition.
pub(super) struct Holder {
    definition: String,
    group: String,
    collection: String,
}

impl Holder {
    /// Installs the CRD that `#[derive(CustomResource)]` gives, in a group with this prefix.
    pub(super) fn install(
        server: &Server,
        probe: &mut Probe,
        definition: &str,
        prefix: &str,
    ) -> Result<Self> {
        let group = format!("{prefix}.example.com");
        let collection = server.install_crd(&probe.crd(definition, &group)?.value()?)?;
        Ok(Self {
            definition: definition.to_owned(),
            group,
            collection,
        })
    }

    /// A custom resource that holds this value.
    pub(super) fn object(&self, name: &str, value: &Value) -> Value {
        json!({
            "apiVersion": format!("{}/v1", self.group),
            "kind": "Holder",
            "metadata": { "name": name },
            "spec": { "value": value },
        })
    }

    /// The path of one of its objects.
    pub(super) fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.collection)
    }

    /// The value that the server has stored in an object.
    pub(super) fn stored(&self, server: &Server, name: &str) -> Result<Value> {
        take(server.get(&self.path(name))?.success()?, "/spec/value")
    }
}

/// Sends the CRD of every definition, and compares the schema that comes back with upstream's.
pub(super) fn embed_all(
    server: &Server,
    definitions: &Definitions<'_>,
    probe: &mut Probe,
) -> Result<Embedded> {
    let mut embedded = Embedded::default();
    for (index, (name, _)) in definitions.iter().enumerate() {
        let answer = probe.crd(name, "trial.example.com")?;
        let returned = answer
            .value()
            .and_then(|crd| server.dry_run(Client::CRDS, &crd)?.success());
        let outcome = returned.and_then(|crd| {
            embedded
                .metadata
                .observe(definitions, name, &take(crd, VALUE_SCHEMA)?);
            if is_kind(definitions, name) {
                embedded.kinds.push(Holder::install(
                    server,
                    probe,
                    name,
                    &format!("kind{index}"),
                )?);
            }
            Ok(())
        });
        embedded.accepted.count(name, outcome);
    }
    Ok(embedded)
}

/// Stores the filled value of each kind, as its type encodes it, by create and by apply.
pub(super) fn store_filled(
    server: &Server,
    definitions: &Definitions<'_>,
    probe: &mut Probe,
    kinds: &[Holder],
) -> Result<Tally> {
    let mut tally = Tally::default();
    for holder in kinds {
        let filled = sample::filled(definitions, &holder.definition);
        let outcome = probe
            .recode(&holder.definition, &filled)?
            .value()
            .and_then(|encoded| {
                server
                    .create(&holder.collection, &holder.object("created", &encoded))?
                    .success()?;
                compare(&filled, &holder.stored(server, "created")?, Allow::Nothing)
                    .map_err(anyhow::Error::msg)
                    .context("create")?;
                let applied = holder.object("applied", &encoded);
                server
                    .apply(&holder.path("applied"), "matrix", &applied)?
                    .success()?;
                compare(&filled, &holder.stored(server, "applied")?, Allow::Nothing)
                    .map_err(anyhow::Error::msg)
                    .context("apply")
            });
        tally.count(&holder.definition, outcome);
    }
    Ok(tally)
}

/// A list kind is left out: it holds nothing that its item and `ListMeta` do not.
fn is_kind(definitions: &Definitions<'_>, name: &str) -> bool {
    definitions
        .get(name)
        .is_some_and(|definition| TypeMeta::of(definition).is_some() && !is_list(definition))
}

fn take(mut value: Value, pointer: &str) -> Result<Value> {
    let part = value.pointer_mut(pointer).map(Value::take);
    part.with_context(|| format!("the server's answer has no {pointer}"))
}
