//! The quirks, in the order in which they apply.

use std::ops::RangeInclusive;

use super::Quirk;
use super::fix::{Alternative, Fix};
use crate::model::Scalar;

const ALL: Option<RangeInclusive<u32>> = since(11);

const fn since(minor: u32) -> Option<RangeInclusive<u32>> {
    Some(minor..=u32::MAX)
}

/// Every quirk.
pub static TABLE: &[Quirk] = &[
    // What travels on the wire.
    Quirk {
        name: "int-or-string",
        minors: ALL,
        why: "The spec says string; it is an int32 or a string.",
        targets: &["apimachinery.pkg.util.intstr.IntOrString"],
        fix: Fix::Scalar(Scalar::IntOrString),
    },
    Quirk {
        name: "quantity",
        minors: ALL,
        why: "The spec says string; it has a grammar, and may come as a number.",
        targets: &["apimachinery.pkg.api.resource.Quantity"],
        fix: Fix::Scalar(Scalar::Quantity),
    },
    Quirk {
        name: "time",
        minors: ALL,
        why: "It has whole seconds, and Go writes its zero as null even where it is required.",
        targets: &["apimachinery.pkg.apis.meta.v1.Time"],
        fix: Fix::Scalar(Scalar::Time),
    },
    Quirk {
        name: "micro-time",
        minors: ALL,
        why: "It has exactly six digits of fraction, and is nullable as a time is.",
        targets: &["apimachinery.pkg.apis.meta.v1.MicroTime"],
        fix: Fix::Scalar(Scalar::MicroTime),
    },
    Quirk {
        name: "bytes",
        minors: ALL,
        why: "In a CRD `format: byte` refuses empty bytes, so a pattern takes its place.",
        targets: &[],
        fix: Fix::Bytes,
    },
    Quirk {
        name: "raw-extension",
        minors: ALL,
        why: "It is the embedded object itself, and nothing in it may be pruned.",
        targets: &["apimachinery.pkg.runtime.RawExtension"],
        fix: Fix::FreeObject,
    },
    Quirk {
        name: "fields-v1",
        minors: since(16),
        why: "It is a free-form tree.",
        targets: &["apimachinery.pkg.apis.meta.v1.FieldsV1"],
        fix: Fix::FreeObject,
    },
    Quirk {
        name: "status-subresource",
        minors: ALL,
        why: "It is an empty object, for which old specs give no type.",
        targets: &["apiextensions-apiserver.*.CustomResourceSubresourceStatus"],
        fix: Fix::FreeObject,
    },
    Quirk {
        name: "json",
        minors: ALL,
        why: "It is any JSON value.",
        targets: &["apiextensions-apiserver.*.JSON"],
        fix: Fix::FreeValue,
    },
    Quirk {
        name: "schema-or-array",
        minors: ALL,
        why: "It is a schema or a list of schemas.",
        targets: &["apiextensions-apiserver.*.JSONSchemaPropsOrArray"],
        fix: Fix::SchemaOr(Alternative::Schemas),
    },
    Quirk {
        name: "schema-or-bool",
        minors: ALL,
        why: "It is a schema or a boolean.",
        targets: &["apiextensions-apiserver.*.JSONSchemaPropsOrBool"],
        fix: Fix::SchemaOr(Alternative::Bool),
    },
    Quirk {
        name: "schema-or-strings",
        minors: ALL,
        why: "It is a schema or a list of strings.",
        targets: &["apiextensions-apiserver.*.JSONSchemaPropsOrStringArray"],
        fix: Fix::SchemaOr(Alternative::Strings),
    },
    Quirk {
        name: "patch",
        minors: ALL,
        why: "The content type decides what it is; a JSON patch is a list.",
        targets: &["apimachinery.pkg.apis.meta.v1.Patch"],
        fix: Fix::Patch,
    },
    Quirk {
        name: "watch-event",
        minors: ALL,
        why: "What its object is depends on its type and on what is watched.",
        targets: &["apimachinery.pkg.apis.meta.v1.WatchEvent"],
        fix: Fix::WatchEvent,
    },
    Quirk {
        name: "empty-object",
        minors: since(20),
        why: "A struct that has no fields yet keeps whatever a newer server puts in it.",
        targets: &[],
        fix: Fix::FreeObjectIfEmpty,
    },
    Quirk {
        name: "served-enum",
        minors: None,
        why: "Clusters serve enums that upstream's spec leaves out, as every release adds values.",
        targets: &[],
        fix: Fix::DropEnum,
    },
    // Kinds.
    Quirk {
        name: "status-kind",
        minors: Some(26..=30),
        why: "`Status` is also registered in `resource.k8s.io`, and always says `v1`.",
        targets: &["apimachinery.pkg.apis.meta.v1.Status"],
        fix: Fix::CoreKindOnly,
    },
    Quirk {
        name: "status-route",
        minors: ALL,
        why: "It has no path of its own, and clients know it as the subresource `status`.",
        targets: &["apimachinery.pkg.apis.meta.v1.Status"],
        fix: Fix::Subresource("status"),
    },
    Quirk {
        name: "list-items-key",
        minors: Some(28..=34),
        why: "Its key is no field of the items.",
        targets: &[
            "api.storage.*.CSIStorageCapacityList#items",
            "api.storagemigration.*.StorageVersionMigrationList#items",
        ],
        fix: Fix::AtomicIfKeysUnfit,
    },
    Quirk {
        name: "list",
        minors: ALL,
        why: "The lists of all kinds are alike, so one generic type holds them.",
        targets: &[],
        fix: Fix::GenericList,
    },
    Quirk {
        name: "selectable-fields",
        minors: Some(16..=29),
        why: "`#[derive(CustomResource)]` names this field of 1.30, and compiles only if it is there.",
        targets: &["apiextensions-apiserver.*.v1.CustomResourceDefinitionVersion#selectableFields"],
        fix: Fix::Placeholder,
    },
    // What is required.
    Quirk {
        name: "resource-metadata",
        minors: ALL,
        why: "The spec calls it optional; every object of a kind has it.",
        targets: &[],
        fix: Fix::HoldMetadata,
    },
    Quirk {
        name: "reference-name",
        minors: ALL,
        why: "It is optional only for old clients; a reference without it is of no use.",
        targets: &[
            "api.core.v1.ConfigMapEnvSource#name",
            "api.core.v1.ConfigMapKeySelector#name",
            "api.core.v1.ConfigMapProjection#name",
            "api.core.v1.ConfigMapVolumeSource#name",
            "api.core.v1.LocalObjectReference#name",
            "api.core.v1.SecretEnvSource#name",
            "api.core.v1.SecretKeySelector#name",
            "api.core.v1.SecretProjection#name",
        ],
        fix: Fix::Hold,
    },
    Quirk {
        name: "event-time",
        minors: ALL,
        why: "It is null in an event that was written through `core/v1`.",
        targets: &["api.events.*.Event#eventTime"],
        fix: Fix::Optional,
    },
    Quirk {
        name: "service-name",
        minors: Some(11..=32),
        why: "No server demands it, and later specs say so.",
        targets: &["api.apps.*.StatefulSetSpec#serviceName"],
        fix: Fix::Optional,
    },
    Quirk {
        name: "pod-selector",
        minors: Some(11..=33),
        why: "No server demands it, and later specs say so.",
        targets: &["api.networking.*.NetworkPolicySpec#podSelector"],
        fix: Fix::Optional,
    },
    Quirk {
        name: "secret-values",
        minors: ALL,
        why: "They must stay out of logs.",
        targets: &[
            "api.core.v1.Secret#data",
            "api.core.v1.Secret#stringData",
            "api.authentication.*.TokenRequestStatus#token",
            "api.authentication.*.TokenReviewSpec#token",
        ],
        fix: Fix::Confidential,
    },
    // How lists merge.
    Quirk {
        name: "list-type-on-non-list",
        minors: since(19),
        why: "A CRD may have a list type only on an array.",
        targets: &[],
        fix: Fix::DropMisplacedListType,
    },
    Quirk {
        name: "patch-strategy",
        minors: Some(11..=29),
        why: "Without a list type, a server merges by the patch strategy and its key.",
        targets: &[],
        fix: Fix::ListTypeFromPatchStrategy,
    },
    Quirk {
        name: "claims-set",
        minors: None,
        why: "1.26.0 shipped it as a set of objects; later releases merge it by name.",
        targets: &["api.core.v1.ResourceRequirements#claims"],
        fix: Fix::SetOfObjectsByKey("name"),
    },
    Quirk {
        name: "set-with-key",
        minors: None,
        why: "A set holds scalars only, and these objects have a key to merge by.",
        targets: &[],
        fix: Fix::SetOfObjectsByOwnKey,
    },
    Quirk {
        name: "set-of-objects",
        minors: None,
        why: "A set holds scalars only, and no key is known.",
        targets: &[],
        fix: Fix::AtomicIfSetOfObjects,
    },
    Quirk {
        name: "protocol-key",
        minors: since(14),
        why: "A key needs a default, and upstream's is TCP.",
        targets: &[
            "api.core.v1.Container#ports",
            "api.core.v1.EphemeralContainer#ports",
            "api.core.v1.ServiceSpec#ports",
        ],
        fix: Fix::KeyDefault("protocol", "TCP"),
    },
    Quirk {
        name: "nameless-secrets",
        minors: ALL,
        why: "Its key has no default, and several entries without a name are legal.",
        targets: &["api.core.v1.ServiceAccount#secrets"],
        fix: Fix::Atomic,
    },
    Quirk {
        name: "share-id",
        minors: since(34),
        why: "The key `shareID` is absent for a device that is not shared, and no UUID can stand \
              for that.",
        targets: &["api.resource.*.ResourceClaimStatus#devices"],
        fix: Fix::AtomicIfKeysUnfit,
    },
    Quirk {
        name: "zero-key",
        minors: ALL,
        why: "In a CRD an optional key needs a default. Go reads an absent one as its zero value.",
        targets: &[],
        fix: Fix::ZeroKeyDefaults,
    },
    Quirk {
        name: "unfit-key",
        minors: None,
        why: "A key is no scalar field of the items, or is optional and may not be zero.",
        targets: &[],
        fix: Fix::AtomicIfKeysUnfit,
    },
    Quirk {
        name: "repeated-address-type",
        minors: ALL,
        why: "A dual-stack node has two addresses of one type, so an author's own list gets no key.",
        targets: &["api.core.v1.NodeAddress"],
        fix: Fix::NoUsualKeys,
    },
    Quirk {
        name: "zero-default",
        minors: None,
        why: "OpenAPI 3 documents give Go's zero values as defaults, which they are not.",
        targets: &[],
        fix: Fix::DropZeroDefault,
    },
];
