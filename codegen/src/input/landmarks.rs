//! Checks that a spec is of the Kubernetes version that was asked for. Start at [`verify`].
//!
//! Upstream's files all call themselves "unversioned", so they are told apart by their content.

use serde_json::Value;

use self::Landmark::{Field, Optional};
use super::Document;
use crate::model::TypeId;
use crate::version::KubernetesVersion;

/// Something that the spec of one version has, and no older one.
enum Landmark {
    /// A definition has this field.
    Field(&'static str, &'static str),
    /// A definition does not require this field.
    Optional(&'static str, &'static str),
}

/// Minor versions in rising order, with definitions below `io.k8s.api.`. The newest version has
/// two landmarks, because it vouches for all later ones, and those may drop an alpha field.
const LANDMARKS: &[(u32, Landmark)] = &[
    (29, Field("core.v1.LifecycleHandler", "sleep")),
    (30, Field("core.v1.ServiceSpec", "trafficDistribution")),
    (31, Field("core.v1.Volume", "image")),
    (32, Field("core.v1.PodSpec", "resources")),
    (33, Field("core.v1.PodStatus", "observedGeneration")),
    (34, Field("core.v1.PodSpec", "hostnameOverride")),
    (35, Field("core.v1.NodeStatus", "declaredFeatures")),
    (36, Field("core.v1.ResourceHealth", "message")),
    (37, Field("core.v1.PodSpec", "evictionResponders")),
    (37, Optional("apps.v1.DeploymentCondition", "type")),
];

/// The error says what the document is instead.
pub(super) fn verify(document: &Document, wanted: KubernetesVersion) -> Result<(), String> {
    let definitions = &document.value["definitions"];
    let is_titled = document.text_at("/info/title") == Some("Kubernetes");
    if !is_titled || definitions.get(TypeId::OBJECT_META).is_none() {
        return Err("not a spec of Kubernetes".to_owned());
    }
    if let Some(other) = document.stated_release().filter(|it| it.version != wanted) {
        return Err(format!("the spec of Kubernetes {other}"));
    }
    let found = newest_minor(|_, landmark| landmark.is_in(definitions));
    let expected = newest_minor(|minor, _| minor <= wanted.minor());
    match found {
        _ if found == expected => Ok(()),
        Some(minor) => Err(format!("the spec of Kubernetes 1.{minor}")),
        None => Err("the spec of an older Kubernetes".to_owned()),
    }
}

fn newest_minor(test: impl Fn(u32, &Landmark) -> bool) -> Option<u32> {
    let newest = LANDMARKS.iter().rfind(|(minor, it)| test(*minor, it));
    newest.map(|(minor, _)| *minor)
}

impl Landmark {
    fn is_in(&self, definitions: &Value) -> bool {
        let (Self::Field(name, field) | Self::Optional(name, field)) = self;
        let definition = &definitions[format!("io.k8s.api.{name}")];
        let mut required = definition["required"].as_array().into_iter().flatten();
        definition["properties"].get(field).is_some()
            && (matches!(self, Self::Field(..)) || !required.any(|it| it == field))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emit::releases::NEWEST;
    use crate::input::{Source, pins};

    #[test]
    fn each_pinned_spec_passes_as_its_own_version_and_no_other() {
        for pin in pins::embedded().unwrap() {
            let mut document = Source::from(pin.version()).load().unwrap().document;
            document.value["info"]["version"] = "unversioned".into();
            let versions = (0..99).map(KubernetesVersion::new);
            let passed: Vec<_> = versions
                .filter(|it| verify(&document, *it).is_ok())
                .collect();
            assert_eq!(passed, [pin.version()]);
        }
    }

    #[test]
    fn every_latest_has_a_landmark() {
        assert!(newest_minor(|_, _| true) >= Some(NEWEST.kubernetes.end().minor()));
    }
}
