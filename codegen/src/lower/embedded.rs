//! Recognizes a copy of a built-in type in a CRD's schema. Start at [`Embedded::recognize`].
//!
//! A CRD keeps no type names, so a copy is known by its fields. It may come from another release,
//! and then lacks some or has more.

use crate::model::{Field, Model, Scalar, Shape, Struct, TypeId};
use crate::spec::{JsonType, Schema};

/// The types that CRDs embed, and whose shapes are too particular to be met by chance. Of two that
/// fit equally well, the earlier wins.
const EMBEDDED: &[(&str, &[&str])] = &[
    (
        "io.k8s.apimachinery.pkg.apis.meta.v1",
        &["Condition", "LabelSelector", "ObjectMeta", "OwnerReference"],
    ),
    (
        "io.k8s.api.core.v1",
        &[
            "Affinity",
            "Container",
            "ContainerPort",
            "EnvFromSource",
            "EnvVar",
            "EnvVarSource",
            "EphemeralContainer",
            "HostAlias",
            "Lifecycle",
            "NodeAffinity",
            "ObjectReference",
            "PersistentVolumeClaimSpec",
            "PersistentVolumeClaimTemplate",
            "PodAffinity",
            "PodAntiAffinity",
            "PodDNSConfig",
            "PodSecurityContext",
            "PodSpec",
            "PodTemplateSpec",
            "Probe",
            "ResourceRequirements",
            "SecurityContext",
            "ServicePort",
            "ServiceSpec",
            "Toleration",
            "TopologySpreadConstraint",
            "Volume",
            "VolumeMount",
        ],
    ),
    (
        "io.k8s.api.apps.v1",
        &["DeploymentSpec", "DeploymentStrategy"],
    ),
    ("io.k8s.api.batch.v1", &["JobSpec", "JobTemplateSpec"]),
    (
        "io.k8s.api.autoscaling.v2",
        &["HorizontalPodAutoscalerBehavior", "MetricSpec"],
    ),
];

pub(crate) struct Embedded<'a> {
    pub built_in: &'a Model,
    /// Each embedded type, and how many fields it has at all depths.
    candidates: Vec<(TypeId, &'a Struct, usize)>,
}

impl<'a> Embedded<'a> {
    pub fn new(built_in: &'a Model) -> Self {
        let mut candidates = Vec::new();
        for (home, names) in EMBEDDED {
            for id in names.iter().map(|name| TypeId(format!("{home}.{name}"))) {
                if let Some(structure) = built_in.structure(&id) {
                    candidates.push((id, structure, size(built_in, structure, 16)));
                }
            }
        }
        Self {
            built_in,
            candidates,
        }
    }

    /// The type that `schema`, in the field `name`, is a copy of, among those that `accept` takes.
    ///
    /// The two must share two thirds of the fields of each, and two fifths of the type's fields at
    /// all depths.
    pub fn recognize(
        &self,
        schema: &Schema,
        name: &str,
        accept: impl Fn(&'a Struct) -> bool,
    ) -> Option<(&TypeId, &'a Struct)> {
        let suffix = format!(".{}", name.to_lowercase());
        let scored = self.candidates.iter().filter_map(|(id, structure, size)| {
            let own = shared_fields(schema, structure).count();
            if own < 2 || own * 3 < structure.fields.len().max(schema.properties.len()) * 2 {
                return None;
            }
            let all = self.shared_at_all_depths(schema, structure);
            // Only between types of one shape, such as the two pod affinities, does the name count.
            let score = (all * 1000 / size, id.0.to_lowercase().ends_with(&suffix));
            (all * 5 >= size * 2 && accept(structure)).then_some((score, (id, *structure)))
        });
        let best = scored.min_by_key(|(score, _)| std::cmp::Reverse(*score));
        best.map(|(_, found)| found)
    }

    fn shared_at_all_depths(&self, schema: &Schema, structure: &Struct) -> usize {
        let count = |(field, property): (&Field, &Schema)| match inner(self.built_in, field) {
            Some(inner) => 1 + self.shared_at_all_depths(property.innermost(), inner),
            None => 1,
        };
        shared_fields(schema, structure).map(count).sum()
    }
}

/// The fields that `schema` has too, by name and JSON type.
fn shared_fields<'a>(
    schema: &'a Schema,
    structure: &'a Struct,
) -> impl Iterator<Item = (&'a Field, &'a Schema)> {
    structure.fields.iter().filter_map(|field| {
        let property = schema.properties.get(&field.name)?;
        let json_type = match &field.node.shape {
            Shape::List(..) => JsonType::Array,
            Shape::Map(_) | Shape::Named(_) | Shape::BuiltIn(_) | Shape::FreeObject => {
                JsonType::Object
            }
            Shape::Scalar(Scalar::Bool) => JsonType::Boolean,
            Shape::Scalar(Scalar::Int32 | Scalar::Int64) => JsonType::Integer,
            Shape::Scalar(Scalar::Number) => JsonType::Number,
            // Generators disagree on these.
            Shape::Scalar(Scalar::IntOrString | Scalar::Quantity) | Shape::FreeValue => {
                return Some((field, property));
            }
            Shape::Scalar(_) => JsonType::String,
        };
        property.is(json_type).then_some((field, property))
    })
}

/// How many fields a struct has, down to `depth` levels below it.
fn size(model: &Model, structure: &Struct, depth: usize) -> usize {
    let below = |field: &Field| Some(size(model, inner(model, field)?, depth.checked_sub(1)?));
    let fields = structure.fields.iter();
    fields.map(|field| 1 + below(field).unwrap_or(0)).sum()
}

/// The struct whose fields count with this one. Generators cut metadata down to a few fields or
/// none, so its fields do not.
fn inner<'a>(model: &'a Model, field: &Field) -> Option<&'a Struct> {
    let id = field.node.innermost().named()?;
    model.structure(id).filter(|_| id.0 != TypeId::OBJECT_META)
}
