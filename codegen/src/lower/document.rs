//! Lowers the definitions of a spec that the quirks have corrected. Start at [`definitions`].

use std::collections::BTreeMap;

use super::node::{list_kind, presence};
use super::reuse::{Reuse, own_body};
use super::unions;
use crate::model::{
    Body, Constraints, Field, Keys, ListKind, Model, Node, Origin, PatchRule, Presence,
    Representation, Resource, Scalar, Scope, Shape, Struct, TypeDef, TypeId,
};
use crate::spec::{self, JsonType, Schema, Spec, Special};
use kubesmith_validate::{Problem, go_regex};

pub(super) fn definitions(spec: &Spec, built_in: &Model, problems: &mut Vec<Problem>) -> Model {
    let lists = spec.definitions.values().filter_map(|list| {
        let list_kind = list.type_metas.first()?.kind.as_str();
        Some((spec.listed_by(list)?, list_kind))
    });
    let mut lowerer = Lowerer {
        spec,
        built_in,
        list_kinds: lists.collect(),
        problems,
    };
    let reuse = Reuse::new(built_in, Some(spec));
    let mut model = Model {
        origin: spec.origin,
        ..Model::default()
    };
    for (name, schema) in &spec.definitions {
        let id = TypeId(name.clone());
        let mut definition = lowerer.definition(name, schema);
        if !matches!(definition.body, Body::Alias(_) | Body::Wire(_)) && reuse.fits(schema, &id) {
            definition.representation = Representation::BuiltIn(id.clone());
        }
        model.types.insert(id, definition);
    }
    unions::check(spec, &mut model, problems);
    find_usual_keys(spec, &mut model);
    model
}

struct Lowerer<'a> {
    spec: &'a Spec,
    built_in: &'a Model,
    /// From the name of a kind's definition to the kind of its list.
    list_kinds: BTreeMap<&'a str, &'a str>,
    problems: &'a mut Vec<Problem>,
}

impl Lowerer<'_> {
    fn definition(&mut self, name: &str, schema: &Schema) -> TypeDef {
        let body = match &schema.overrides.special {
            Some(Special::Scalar(Scalar::Bytes)) => Body::Alias(self.node(schema)),
            Some(Special::Scalar(scalar)) => Body::Wire(*scalar),
            Some(Special::FreeObject | Special::Patch) => Body::FreeObject,
            Some(Special::FreeValue) => Body::FreeValue,
            _ if !self.is_type(schema) => Body::Alias(self.node(schema)),
            _ if !schema.properties.is_empty() => Body::Struct(self.structure(name, schema)),
            _ => match schema.string_values() {
                Some(values) => Body::Enum(values),
                None => {
                    // A type alias cannot be recursive, so a list or map of itself becomes a union
                    // with one variant.
                    let own = std::slice::from_ref(schema);
                    let variants = if schema.variants.is_empty() {
                        own
                    } else {
                        &schema.variants
                    };
                    let nodes = variants.iter().map(|variant| self.node(variant)).collect();
                    Body::Union(unions::union(self.spec, schema, variants, nodes))
                }
            },
        };
        if matches!(&body, Body::Alias(node) if node.shape == Shape::FreeValue) {
            self.refuse_untyped(name, schema);
        }
        let has_constraints = matches!(body, Body::Struct(_) | Body::Enum(_));
        TypeDef {
            description: schema.description.clone(),
            map_type: schema.map_type.filter(|_| schema.is(JsonType::Object)),
            constraints: if has_constraints {
                crd_constraints(schema)
            } else {
                Constraints::default()
            },
            representation: match &schema.overrides.special {
                Some(Special::ListOf(item)) => Representation::ListOf(TypeId(item.clone())),
                Some(Special::WatchEvent) => Representation::WatchEvent,
                Some(Special::Patch) if self.spec.origin == Origin::Kubernetes => {
                    Representation::Patch
                }
                _ => Representation::Own,
            },
            ..TypeDef::new(self.spec.names.get(name).cloned().unwrap_or_default(), body)
        }
    }

    /// Whether a definition is a type of its own, and not just an alias of a scalar, list or map.
    fn is_type(&self, schema: &Schema) -> bool {
        match schema.overrides.special {
            _ if schema.reference.is_some() => false,
            Some(Special::Scalar(_)) => false,
            Some(_) => true,
            None => self.spec.needs_definition(schema) || self.spec.is_endless(schema),
        }
    }

    fn structure(&mut self, name: &str, schema: &Schema) -> Struct {
        let resource = self.resource(name, schema);
        let mut fields = Vec::new();
        for (field, property) in &schema.properties {
            if resource.is_none() || !matches!(field.as_str(), "apiVersion" | "kind") {
                let known = self.problems.len();
                let lowered = self.field(schema, field, property);
                let is_untyped = lowered.node.innermost().shape == Shape::FreeValue
                    && self.problems.len() == known;
                if is_untyped {
                    self.refuse_untyped(name, property);
                }
                fields.push(lowered);
            }
        }
        let requires_unlisted = self.spec.origin != Origin::Kubernetes
            && (schema.required.iter()).any(|name| !schema.properties.contains_key(name));
        // A base with a discriminator also receives values of its subtypes, which have more members.
        let is_open =
            schema.keeps_any_member() || schema.discriminator.is_some() || requires_unlisted;
        let values = schema.values.as_deref().map(|values| self.node(values));
        let any = is_open.then(|| Node::new(Shape::FreeValue));
        Struct {
            fields,
            extra: values.or(any),
            resource,
        }
    }

    fn resource(&self, name: &str, schema: &Schema) -> Option<Resource> {
        let type_meta = self.spec.kind_of(schema)?;
        let route = self.spec.routes.get(type_meta);
        Some(Resource {
            type_meta: type_meta.clone(),
            plural: route.map(|route| route.plural.clone()).unwrap_or_default(),
            scope: route.map_or(Scope::Cluster, |route| route.scope),
            list_kind: self.list_kinds.get(name).map(|kind| (*kind).to_owned()),
            subresources: route
                .map(|route| route.subresources.clone())
                .unwrap_or_default(),
        })
    }

    fn field(&mut self, owner: &Schema, name: &str, schema: &Schema) -> Field {
        let mut node = self.node(schema);
        let required = owner.requires(name);
        let presence = match presence(owner, name, schema, node.nullable) {
            _ if schema.overrides.is_never_optional => Presence::Always,
            presence => presence,
        };
        let is_time = matches!(node.shape, Shape::Scalar(Scalar::Time | Scalar::MicroTime));
        node.nullable |= !required || is_time;
        Field {
            name: name.to_owned(),
            node,
            required,
            presence,
            patch: schema.patch_strategy.clone().map(|strategy| PatchRule {
                strategy,
                merge_key: schema.patch_merge_key.clone(),
            }),
            confidential: schema.overrides.confidential
                || super::node::is_password(schema, Some(self.spec)),
        }
    }

    fn node(&mut self, schema: &Schema) -> Node {
        let mut node = match &schema.reference {
            Some(name) => self.reference(name, schema),
            None => Node::new(self.shape(schema)),
        };
        if !schema.description.is_empty() {
            node.description.clone_from(&schema.description);
        }
        node.nullable |= schema.nullable;
        let target = self.spec.resolve(schema);
        if target.is_some_and(|target| target.is(JsonType::Object)) {
            node.map_type = schema.map_type.or(node.map_type);
        }
        node.constraints.extend(crd_constraints(schema));
        node
    }

    fn reference(&mut self, name: &str, schema: &Schema) -> Node {
        let id = TypeId::from(name);
        let Some(target) = self.spec.definitions.get(name) else {
            return Node::new(match self.built_in.body(&id) {
                Some(Body::Wire(scalar)) => Shape::Scalar(*scalar),
                _ if own_body(self.built_in, &id).is_some() => Shape::BuiltIn(id),
                _ => {
                    let cause = format!("`{name}` is not defined");
                    self.report(schema, cause, spec::DANGLING_HINT)
                }
            });
        };
        let leads_on = |next: &String| self.spec.definitions.contains_key(next);
        match &target.overrides.special {
            Some(Special::Scalar(scalar)) => Node::new(Shape::Scalar(*scalar)),
            Some(Special::ListOf(_) | Special::WatchEvent | Special::Patch)
                if self.spec.origin == Origin::Kubernetes =>
            {
                if !schema.at.steps().any(|step| step == "properties") {
                    return Node::new(Shape::Named(id));
                }
                let cause = format!("a field that holds `{name}` is not supported");
                Node::new(self.report(schema, cause, "import the document with `--openapi`"))
            }
            _ if self.is_type(target) => Node {
                nullable: target.nullable,
                ..Node::new(Shape::Named(id))
            },
            _ if self.spec.resolve(target).is_none() && target.reference.iter().all(leads_on) => {
                let cause = format!("the references from `{name}` never reach a schema");
                Node::new(self.report(schema, cause, "break the circle"))
            }
            _ => self.node(target),
        }
    }

    fn shape(&mut self, schema: &Schema) -> Shape {
        if self.spec.origin == Origin::OpenApi && schema.is_unsigned_64() {
            return Shape::Scalar(Scalar::UInt64);
        }
        if let Some(scalar) = schema.scalar() {
            return Shape::Scalar(scalar);
        }
        match (schema.json_type, &schema.items, &schema.values) {
            (Some(JsonType::Array), Some(items), _) => {
                let item = self.node(items);
                let kind = match self.spec.resolve(items) {
                    Some(target) => list_kind(schema, target),
                    None => Ok(ListKind::Atomic),
                };
                let kind = kind.unwrap_or_else(|problem| {
                    self.problems.push(problem);
                    ListKind::Atomic
                });
                Shape::List(Box::new(item), kind)
            }
            (Some(JsonType::Array), None, _) => {
                let hint = "write `items: {}` for any values, which is how it is read";
                let item = self.report(schema, "an array has no `items`", hint);
                Shape::List(Box::new(Node::new(item)), ListKind::Unmarked)
            }
            (Some(_), _, Some(values)) => Shape::Map(Box::new(self.node(values))),
            (Some(_), _, None) => Shape::FreeObject,
            (None, ..) => Shape::FreeValue,
        }
    }

    /// Reports an untyped schema in the definition `name`, if that is one of Kubernetes' own.
    fn refuse_untyped(&mut self, name: &str, schema: &Schema) {
        let is_built_in = self.spec.origin == Origin::Kubernetes && spec::is_built_in(name);
        if is_built_in && !schema.preserves_unknown() {
            let hint = "give it a type, or a quirk that says what it holds";
            self.report(schema, "a built-in schema has no type", hint);
        }
    }

    /// Reports a flaw, and returns the shape that stands in for the schema.
    fn report(&mut self, schema: &Schema, cause: impl Into<String>, hint: &str) -> Shape {
        self.problems.push(Problem::new(&schema.at, cause, hint));
        Shape::FreeValue
    }
}

/// The constraints that the shape does not imply, and that a CRD may have.
fn crd_constraints(schema: &Schema) -> Constraints {
    let mut kept = Constraints {
        allows_additional: None,
        verbatim: Default::default(),
        ..schema.constraints.clone()
    };
    if schema.scalar() != Some(Scalar::String) {
        kept.format.clear();
    }
    if !kept.pattern.is_empty() && go_regex::translate(&kept.pattern).is_err() {
        kept.pattern.clear();
    }
    kept
}

/// Finds the keys by which a plain `Vec` of each type merges in a user's CRD. A type has such
/// "usual keys" if its map lists agree on them, and are at least half of its lists.
fn find_usual_keys(spec: &Spec, model: &mut Model) {
    let mut lists: BTreeMap<TypeId, Vec<Option<Keys>>> = BTreeMap::new();
    for node in model.types.values().flat_map(|it| it.body.nodes()) {
        if let Shape::List(item, kind) = &node.shape
            && let Some(id) = item.named()
        {
            let keys = match kind {
                ListKind::Map(keys) => Some(keys.clone()),
                ListKind::Unmarked => continue,
                _ => None,
            };
            lists.entry(id.clone()).or_default().push(keys);
        }
    }
    let repeats = |id: &TypeId| {
        spec.definitions
            .get(&id.0)
            .is_some_and(|item| item.overrides.has_repeating_keys)
    };
    for (id, uses) in lists.into_iter().filter(|(id, _)| !repeats(id)) {
        let keyed: Vec<&Keys> = uses.iter().flatten().collect();
        if let (Some(&first), Some(definition)) = (keyed.first(), model.types.get_mut(&id))
            && keyed.iter().all(|keys| *keys == first)
            && keyed.len() * 2 >= uses.len()
        {
            definition.usual_keys = Some(first.clone());
        }
    }
}
