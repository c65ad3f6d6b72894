//! Finds the fields that are lost between the versions of a CRD.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use serde_json::Value;

use super::{Fault, VersionSchema, rules::RESOURCE_FIELDS};
use crate::schema::{Schema, Type};

/// Without a conversion webhook, every write through a version prunes what its schema lacks, and
/// so does storing. Gives a fault for each version that would prune another one's fields.
#[inline]
pub fn lost_fields(crd: &Value, versions: &[VersionSchema]) -> Vec<Fault> {
    let mut in_use = Vec::new();
    for (index, version) in versions.iter().enumerate() {
        let frame = &crd["spec"]["versions"][index];
        if let Some(root) = &version.root
            && (frame["served"] == true || frame["storage"] == true)
            && crd["spec"]["conversion"]["strategy"] != "Webhook"
        {
            in_use.push((index, &version.name, root));
        }
    }
    let mut faults = Vec::new();
    for &(index, name, root) in &in_use {
        let mut lost = BTreeSet::new();
        for (_, _, other) in in_use.iter().filter(|other| other.0 != index) {
            find_pruned(other, root, "", &mut lost);
        }
        if !lost.is_empty() {
            let fields = Vec::from_iter(lost).join(", ");
            faults.push(Fault {
                pointer: format!("/spec/versions/{index}/name"),
                version: name.clone(),
                cause: format!(
                    "a write through `{name}` erases what other versions hold in {fields}"
                ),
                hint: "give all served versions the same fields, stop serving one, or set a \
                       conversion webhook in `spec.conversion`"
                    .into(),
            });
        }
    }
    faults
}

/// Collects the paths that `from` keeps and `to` prunes.
#[inline]
fn find_pruned(from: &Schema, to: &Schema, path: &str, lost: &mut BTreeSet<String>) {
    let is_resource = path.is_empty() || to.constraints.embedded_resource;
    let keeps_unknown = |it: &Schema| it.constraints.preserve_unknown_fields;
    let keeps_keys = |it: &Schema| keeps_unknown(it) || it.has("additionalProperties");
    for (name, field) in &from.properties {
        match to.member(name) {
            _ if is_resource && RESOURCE_FIELDS.contains(&name.as_str()) => {}
            Some(kept) => find_pruned(field, kept, &format!("{path}.{name}"), lost),
            None if keeps_keys(to) => {}
            None => _ = lost.insert(format!("{path}.{name}")),
        }
    }
    if let (Some(from), Some(to)) = (&from.items, &to.items) {
        find_pruned(from, to, &format!("{path}[*]"), lost);
    }
    if let (Some(from), Some(to)) = (&from.additional_properties, &to.additional_properties) {
        find_pruned(from, to, &format!("{path}.*"), lost);
    } else if keeps_keys(from) && !keeps_keys(to) && to.is(Type::Object) {
        lost.insert(format!("{path}.*"));
    }
}
