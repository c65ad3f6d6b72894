//! Decides, by shape, where a built-in type can hold an imported schema's values and lose nothing.
//!
//! Start at [`Reuse::find`].

use std::collections::HashSet;

use crate::model::{Body, Holder, Model, Node, Presence, Scalar, Shape, Struct, TypeId};
use crate::spec::{JsonType, Schema, Spec};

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

pub(super) struct Reuse<'a> {
    built_in: &'a Model,
    /// Where references lead. A CRD has none.
    spec: Option<&'a Spec>,
    /// Each embedded type, and how many fields it has at all depths.
    candidates: Vec<(TypeId, &'a Struct, usize)>,
}

/// One comparison of a schema with a built-in type.
#[derive(Default)]
struct Trial<'a> {
    fields: usize,
    /// The pairs of a reference and a type that are assumed to fit, as recursion needs.
    assumed: HashSet<(&'a str, &'a TypeId)>,
}

impl<'a> Reuse<'a> {
    pub fn new(built_in: &'a Model, spec: Option<&'a Spec>) -> Self {
        let ids = (EMBEDDED.iter()).flat_map(|(home, names)| {
            names
                .iter()
                .map(move |name| TypeId(format!("{home}.{name}")))
        });
        let candidate = |id: TypeId| {
            let structure = built_in.structure(&id)?;
            Some((id, structure, size(built_in, structure, 16)))
        };
        Self {
            built_in,
            spec,
            candidates: ids.filter_map(candidate).collect(),
        }
    }

    /// The embedded type that `schema`, in the field `step`, is a copy of.
    ///
    /// A copy from an older release lacks some fields, so it needs two thirds of the type's own and
    /// two fifths of those at all depths.
    pub fn find(&self, schema: &'a Schema, step: &str) -> Option<TypeId> {
        let mut best: Option<(&TypeId, usize)> = None;
        for (id, structure, size) in &self.candidates {
            let mut trial = Trial::default();
            let count = schema.properties.len();
            let is_near = count >= 2 && count * 3 >= structure.fields.len() * 2;
            if !is_near
                || !self.structure(schema, structure, &mut trial)
                || trial.fields * 5 < size * 2
            {
                continue;
            }
            // Only between types of one shape, such as the two pod affinities, does the name count.
            let is_namesake =
                id.0.to_lowercase()
                    .ends_with(&format!(".{}", step.to_lowercase()));
            let score = trial.fields * 1000 / size.max(&1) * 2 + usize::from(is_namesake);
            if best.is_none_or(|(_, known)| score > known) {
                best = Some((id, score));
            }
        }
        best.map(|(id, _)| id.clone())
    }

    /// Whether the built-in type `id` can hold the values of `schema`.
    pub fn fits(&self, schema: &'a Schema, id: &TypeId) -> bool {
        let known = self.built_in.types.get_key_value(id);
        known.is_some_and(|(id, _)| self.named(schema, id, &mut Trial::default()))
    }

    /// Whether a built-in definition has a type of its own, that a field can hold.
    pub fn is_holder(built_in: &Model, id: &TypeId) -> bool {
        built_in.types.get(id).is_some_and(|definition| {
            definition.holder == Holder::Own && !matches!(definition.body, Body::Alias(_))
        })
    }

    fn node(&self, place: &'a Schema, node: &'a Node, trial: &mut Trial<'a>) -> bool {
        let Some(schema) = self.spec.map_or(Some(place), |spec| spec.resolve(place)) else {
            return place.reference.as_deref() == node.named().map(|id| id.0.as_str());
        };
        let element = |found: &'a Option<Box<Schema>>, element: &'a Node, trial: &mut Trial<'a>| {
            (found.as_deref())
                .is_some_and(|found| !found.nullable && self.node(found, element, trial))
        };
        match &node.shape {
            Shape::Scalar(held) => self.scalar(schema, *held),
            Shape::List(item, _) => {
                !schema.preserves_unknown() && element(&schema.items, item, trial)
            }
            Shape::Map(value) => {
                schema.properties.is_empty() && element(&schema.values, value, trial)
            }
            Shape::Named(id) => match &place.reference {
                Some(name) if !trial.assumed.insert((name, id)) => true,
                _ => self.named(schema, id, trial),
            },
            Shape::FreeValue => true,
            Shape::FreeObject | Shape::BuiltIn(_) => false,
        }
    }

    fn named(&self, schema: &'a Schema, id: &'a TypeId, trial: &mut Trial<'a>) -> bool {
        match self
            .built_in
            .types
            .get(id)
            .map(|definition| &definition.body)
        {
            _ if !Self::is_holder(self.built_in, id) => false,
            Some(Body::Struct(structure)) => {
                // Generators cut metadata down to a few fields or none, so it counts as one.
                let before = trial.fields;
                let fits = self.structure(schema, structure, trial);
                if id.0 == TypeId::OBJECT_META {
                    trial.fields = before;
                }
                fits
            }
            Some(Body::FreeObject | Body::FreeValue) => true,
            Some(Body::Union(union)) => {
                self.spec.is_some() && schema.variants.len() == union.variants.len()
            }
            _ => false,
        }
    }

    fn structure(&self, schema: &'a Schema, structure: &'a Struct, trial: &mut Trial<'a>) -> bool {
        let kind = self.spec.and_then(|spec| spec.kind_of(schema));
        if !schema.is(JsonType::Object)
            || schema.keeps_any_member()
            || schema.values.is_some()
            || kind
                != structure
                    .resource
                    .as_ref()
                    .map(|resource| &resource.type_meta)
        {
            return false;
        }
        // What the built-in type always writes must always be there.
        let mut written = structure.fields.iter().filter(|field| field.required);
        let is_always_there = |name: &str| {
            let property = schema.properties.get(name);
            schema.requires(name) && property.is_some_and(|found| found.default_value().is_none())
        };
        if !written.all(|field| is_always_there(&field.name)) {
            return false;
        }
        schema.properties.iter().all(|(name, property)| {
            let Some(field) = structure.field(name) else {
                return kind.is_some() && matches!(name.as_str(), "apiVersion" | "kind");
            };
            let keeps_null = match super::node::presence(schema, name, property, property.nullable)
            {
                Presence::Always | Presence::Optional => true,
                Presence::Nullable | Presence::OptionalNullable => false,
            };
            // An empty reference name is left out, which a schema that requires it would refuse.
            let loses_empty = field.presence == Presence::Always
                && !field.required
                && field.node.shape == Shape::Scalar(Scalar::String)
                && is_always_there(name);
            trial.fields += 1;
            keeps_null && !loses_empty && self.node(property, &field.node, trial)
        })
    }

    fn scalar(&self, schema: &Schema, held: Scalar) -> bool {
        match (schema.scalar(), held) {
            (Some(found), _) if found == held => true,
            (Some(Scalar::Int32), Scalar::Int64) | (Some(Scalar::Time), Scalar::MicroTime) => true,
            // A document that copies a definition by name may drop the formats.
            (Some(Scalar::Int64), Scalar::Int32) => {
                self.spec.is_some() && schema.format().is_none()
            }
            _ => false,
        }
    }
}

/// How many fields a struct has at all depths, counted as [`Trial::fields`] is.
fn size(model: &Model, structure: &Struct, depth: usize) -> usize {
    let inner = |node: &Node| {
        let id = node
            .innermost()
            .named()
            .filter(|id| id.0 != TypeId::OBJECT_META)?;
        Some(size(model, model.structure(id)?, depth.checked_sub(1)?))
    };
    structure
        .fields
        .iter()
        .map(|field| 1 + inner(&field.node).unwrap_or(0))
        .sum()
}
