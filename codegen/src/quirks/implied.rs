//! What a server makes of a built-in field that is left out, which the published spec does not say.
//!
//! `would_change` needs this inside atomic values, where a manager owns the defaults too. A row
//! that is missing costs a needless write and nothing else. No row reaches a CRD schema, because a
//! server does not default a built-in type that a custom resource embeds.

use kubesmith_runtime::descriptor::Literal::{self, Int, Object, Str};

const RBAC: Literal<'_> = Str("rbac.authorization.k8s.io");

/// The API group as definitions name it, the type in any version of it, the field, and the values
/// that mean the same as its absence.
#[rustfmt::skip]
const IMPLIED: &[(&str, &str, &str, &[Literal<'_>])] = &[
    ("admissionregistration", "MatchResources", "matchPolicy", &[Str("Equivalent")]),
    ("admissionregistration", "MatchResources", "namespaceSelector", &[Object(&[])]),
    ("admissionregistration", "MatchResources", "objectSelector", &[Object(&[])]),
    ("admissionregistration", "NamedRuleWithOperations", "scope", &[Str("*")]),
    ("admissionregistration", "RuleWithOperations", "scope", &[Str("*")]),
    ("batch", "PodFailurePolicyOnPodConditionsPattern", "status", &[Str("True")]),
    ("core", "EndpointPort", "name", &[Str("")]),
    ("core", "EndpointPort", "protocol", &[Str("TCP")]),
    ("core", "ObjectFieldSelector", "apiVersion", &[Str("v1")]),
    ("core", "PersistentVolumeClaim", "status", &[Object(&[("phase", Str("Pending"))])]),
    ("core", "PersistentVolumeClaimSpec", "volumeMode", &[Str("Filesystem")]),
    ("core", "ResourceFieldSelector", "divisor", &[Str("0")]),
    ("core", "ServiceAccountTokenProjection", "expirationSeconds", &[Int(3600)]),
    ("core", "Toleration", "effect", &[Str("")]),
    ("core", "Toleration", "key", &[Str("")]),
    ("core", "Toleration", "value", &[Str("")]),
    ("discovery", "EndpointPort", "name", &[Str("")]),
    ("discovery", "EndpointPort", "protocol", &[Str("TCP")]),
    ("networking", "NetworkPolicyPort", "protocol", &[Str("TCP")]),
    ("rbac", "RoleRef", "apiGroup", &[RBAC]),
    // The first for a service account, and the second for a user or a group.
    ("rbac", "Subject", "apiGroup", &[Str(""), RBAC]),
    ("resource", "DeviceRequest", "allocationMode", &[Str("ExactCount")]),
    ("resource", "DeviceRequest", "count", &[Int(1)]),
    ("resource", "ExactDeviceRequest", "allocationMode", &[Str("ExactCount")]),
    ("resource", "ExactDeviceRequest", "count", &[Int(1)]),
];

/// The values of this field that mean the same as its absence.
pub(crate) fn implied_values(definition: &str, field: &str) -> &'static [Literal<'static>] {
    let mut parts = definition
        .strip_prefix("io.k8s.api.")
        .unwrap_or_default()
        .split('.');
    let (Some(group), Some(name)) = (parts.next(), parts.nth(1)) else {
        return &[];
    };
    let row = IMPLIED
        .iter()
        .find(|row| (row.0, row.1, row.2) == (group, name, field));
    row.map_or(&[], |row| row.3)
}

#[cfg(test)]
mod tests {
    use super::{IMPLIED, implied_values};

    #[test]
    fn every_row_applies_to_a_field_of_the_newest_release() {
        let model = crate::models::built_in().unwrap();
        for (group, name, field, values) in IMPLIED {
            let applies = model.types.keys().any(|id| {
                let mut fields = model.structure(id).into_iter().flat_map(|it| &it.fields);
                id.0.contains(group)
                    && id.0.ends_with(&format!(".{name}"))
                    && fields.any(|it| it.name == *field)
                    && implied_values(&id.0, field) == *values
            });
            assert!(applies, "{group} {name} {field}");
        }
    }
}
