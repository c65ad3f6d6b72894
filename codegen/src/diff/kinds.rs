//! What comes and goes whole, and how a kind is served.

use std::collections::BTreeSet;

use super::Impact::{Merge, Source, Stored};
use super::change::{Site, added, both, removed, switched};
use super::{Aspect, Comparison, Side};
use crate::model::{Body, Resource, Scope, TypeDef, TypeId};

impl Comparison<'_> {
    /// Notes the group-versions that come or go, among those that have a kind in `ids`.
    pub(super) fn group_versions(&mut self, ids: &BTreeSet<&TypeId>) {
        let all = |side: &Side| side.group_versions(side.model.types.keys());
        let selected = |side: &Side| side.group_versions(ids.iter().copied());
        for name in &selected(&self.old) - &all(&self.new) {
            let impacts = [(Source, true), (Stored, self.old.is_crd())];
            let site = Site::of(&name);
            self.note(&site, Aspect::GroupVersion, removed(name), &impacts);
        }
        for name in &selected(&self.new) - &all(&self.old) {
            self.note(&Site::of(&name), Aspect::GroupVersion, added(name), &[]);
        }
    }

    pub(super) fn added(&mut self, site: &Site, definition: &TypeDef) {
        let (aspect, name) = kind_or_type(site, definition);
        self.note(site, aspect, added(name), &[]);
    }

    /// A server converts its own stored objects, and nobody does that for a CRD's.
    pub(super) fn removed(&mut self, site: &Site, definition: &TypeDef) {
        let (aspect, name) = kind_or_type(site, definition);
        let impacts = [(Source, true), (Stored, self.old.is_crd())];
        self.note(site, aspect, removed(name), &impacts);
    }

    pub(super) fn resources(
        &mut self,
        site: &Site,
        old: Option<&Resource>,
        new: Option<&Resource>,
    ) {
        let kinds = [old, new].map(|resource| resource.map(kind_name));
        self.note(site, Aspect::Kind, kinds, &[(Source, old.is_some())]);
        let (Some(old), Some(new)) = (old, new) else {
            return;
        };
        let is_crd = self.old.is_crd();

        let scopes = both(old.scope, new.scope, |scope| match scope {
            Scope::Namespace => "namespaced",
            Scope::Cluster => "cluster",
            Scope::Subresource => "subresource",
        });
        let impacts = [(Source, true), (Stored, is_crd)];
        self.note(site, Aspect::Scope, scopes, &impacts);
        let plurals =
            [old, new].map(|it| Some(it.plural.clone()).filter(|plural| !plural.is_empty()));
        self.note(site, Aspect::Plural, plurals, &[(Stored, is_crd)]);

        // With the subresource, a write to the object leaves its status alone.
        let impacts = |name: &String| [(Merge, name == "status")];
        let (was, is) = (&old.subresources, &new.subresources);
        for name in was.iter().filter(|name| !is.contains(name)) {
            self.note(site, Aspect::Subresource, removed(name), &impacts(name));
        }
        for name in is.iter().filter(|name| !was.contains(name)) {
            self.note(site, Aspect::Subresource, added(name), &impacts(name));
        }

        for (flag, on) in [
            ("served", "served"),
            ("storage", "the storage version"),
            ("deprecated", "deprecated"),
        ] {
            let flags = [&self.old, &self.new].map(|side| side.version_flag(site, flag));
            if let [Some(was), Some(is)] = flags {
                let states = switched([was, is], on, &format!("not {on}"));
                let impacts = [(Stored, flag == "served" && was)];
                self.note(site, Aspect::Serving, states, &impacts);
            }
        }
    }
}

impl Side<'_> {
    fn group_versions<'i>(&self, ids: impl Iterator<Item = &'i TypeId>) -> BTreeSet<String> {
        let resources = ids.filter_map(|id| resource(self.definition(id)?));
        resources
            .map(|resource| resource.type_meta.api_version())
            .collect()
    }

    /// A flag of the CRD version whose root type is at `site`.
    fn version_flag(&self, site: &Site, flag: &str) -> Option<bool> {
        self.model.crds.iter().find_map(|crd| {
            let index = crd.versions.iter().position(|id| id.0 == site.path)?;
            Some(crd.without_schemas["spec"]["versions"][index][flag] == true)
        })
    }
}

fn resource(definition: &TypeDef) -> Option<&Resource> {
    match &definition.body {
        Body::Struct(structure) => structure.resource.as_ref(),
        _ => None,
    }
}

fn kind_or_type(site: &Site, definition: &TypeDef) -> (Aspect, String) {
    match resource(definition) {
        Some(resource) => (Aspect::Kind, kind_name(resource)),
        None => (Aspect::Type, site.path.clone()),
    }
}

fn kind_name(resource: &Resource) -> String {
    let type_meta = &resource.type_meta;
    format!("{} {}", type_meta.api_version(), type_meta.kind)
}
