//! Compares our reading of an OpenAPI 3.0 document with that of the `openapiv3` crate, which shares
//! no code with ours. Start at [`judge`].

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use kubesmith::model::{Body, Model, Node, Struct, TypeId};
use kubesmith::reflect;
use kubesmith_runtime::schema::Descriptions;
use openapiv3::{OpenAPI, ReferenceOr, Schema, SchemaKind, Type};
use serde::Deserialize;
use serde_json::Value;

/// Checks that the two find the same schemas, properties and required fields in `document`, which
/// was lowered to `model`. Returns how many structs it compared, or `None` if `openapiv3` does not
/// read the document.
///
/// # Errors
/// At the first difference.
pub fn judge(document: &Value, model: &Model) -> Result<Option<usize>> {
    let theirs = OpenAPI::deserialize(document).ok();
    let Some(theirs) = theirs.filter(|it| it.openapi.starts_with("3.0")) else {
        return Ok(None);
    };
    let schemas = theirs.components.unwrap_or_default().schemas;
    let mut judge = Judge {
        schemas: schemas
            .iter()
            .map(|(name, it)| (name.as_str(), it))
            .collect(),
        model,
        compared: 0,
    };
    let is_named = |id: &&TypeId| model.types[*id].name.steps.is_empty() && !id.0.starts_with('#');
    let ours: BTreeSet<&str> = model
        .types
        .keys()
        .filter(is_named)
        .map(|id| id.0.as_str())
        .collect();
    ensure!(
        ours.iter().eq(judge.schemas.keys()),
        "the named schemas differ"
    );
    for (name, schema) in &schemas {
        let Some(schema) = schema.as_item() else {
            continue;
        };
        match &model.types[&TypeId::from(name.as_str())].body {
            Body::Alias(node) => judge.node(schema, node),
            Body::Struct(structure) => judge.structure(schema, Some(structure)),
            _ => judge.structure(schema, None),
        }
        .with_context(|| format!("in {name}"))?;
    }
    Ok(Some(judge.compared))
}

/// Checks that `openapiv3` reads the schema that we print for each type of `model`.
///
/// # Errors
/// At the first that it does not.
pub fn reads_printed_schemas(model: &Model, built_in: &Model) -> Result<()> {
    for id in model.types.keys() {
        match reflect::crd_schema(model, built_in, id, Descriptions::None) {
            Err(reflect::Error::TooBig) => {}
            printed => drop(Schema::deserialize(&printed?).with_context(|| format!("in {id}"))?),
        }
    }
    Ok(())
}

struct Judge<'a> {
    schemas: BTreeMap<&'a str, &'a ReferenceOr<Schema>>,
    model: &'a Model,
    compared: usize,
}

/// What a schema says of an object's members, by itself and through its parts.
#[derive(Default)]
struct Members<'a> {
    /// Each schema that a property is given. `None` stands for a reference.
    properties: BTreeMap<&'a str, Vec<Option<&'a Schema>>>,
    required: BTreeSet<&'a str>,
    variants: Vec<&'a ReferenceOr<Schema>>,
    followed: BTreeSet<&'a str>,
}

impl<'a> Judge<'a> {
    fn node(&mut self, schema: &'a Schema, node: &Node) -> Result<()> {
        let items = match &schema.schema_kind {
            SchemaKind::Type(Type::Array(array)) => array.items.as_ref(),
            SchemaKind::Any(any) => any.items.as_ref(),
            _ => None,
        };
        match items {
            Some(items) => items
                .as_item()
                .map_or(Ok(()), |items| self.node(items, node)),
            None => {
                let structure = node
                    .innermost()
                    .named()
                    .and_then(|id| self.model.structure(id));
                // The struct of a map's values is not that of the map.
                let is_map = matches!(node.shape, kubesmith::model::Shape::Map(_));
                self.structure(schema, structure.filter(|_| !is_map))
            }
        }
    }

    fn structure(&mut self, schema: &'a Schema, ours: Option<&Struct>) -> Result<()> {
        let mut theirs = Members::default();
        self.collect(schema, &mut theirs);
        if theirs.properties.is_empty() {
            return Ok(());
        }
        let ours = ours.context("it has properties, and is no struct")?;
        self.compared += 1;
        // A kind has these two, though not as fields.
        theirs
            .properties
            .retain(|name, _| ours.resource.is_none() || !["apiVersion", "kind"].contains(name));
        for name in theirs.properties.keys() {
            ensure!(ours.field(name).is_some(), "`{name}` is lost");
        }
        for field in &ours.fields {
            let name = field.name.as_str();
            ensure!(
                field.required == theirs.required.contains(name),
                "they differ on whether `{name}` is required"
            );
            match theirs.properties.get(name).map(Vec::as_slice) {
                // The variants' properties join the struct, and may widen its own.
                _ if !theirs.variants.is_empty() => {}
                Some([Some(only)]) => self
                    .node(only, &field.node)
                    .with_context(|| format!("in {name}"))?,
                Some(_) => {}
                None => anyhow::bail!("`{name}` is invented"),
            }
        }
        Ok(())
    }

    fn collect(&self, schema: &'a Schema, members: &mut Members<'a>) {
        let (object, parts) = match &schema.schema_kind {
            SchemaKind::Type(Type::Object(it)) => (Some((&it.properties, &it.required)), &[][..]),
            SchemaKind::AllOf { all_of } => (None, all_of.as_slice()),
            SchemaKind::OneOf { one_of: variants } | SchemaKind::AnyOf { any_of: variants } => {
                return members.variants.extend(variants);
            }
            SchemaKind::Any(it) => {
                members.variants.extend(it.one_of.iter().chain(&it.any_of));
                (Some((&it.properties, &it.required)), it.all_of.as_slice())
            }
            _ => return,
        };
        if let Some((properties, required)) = object {
            members.required.extend(required.iter().map(String::as_str));
            for (name, property) in properties {
                let inline = property.as_item().map(|boxed| &**boxed);
                members.properties.entry(name).or_default().push(inline);
            }
        }
        parts
            .iter()
            .for_each(|part| self.collect_part(part, members));
    }

    fn collect_part(&self, part: &'a ReferenceOr<Schema>, members: &mut Members<'a>) {
        match part {
            ReferenceOr::Item(schema) => self.collect(schema, members),
            ReferenceOr::Reference { reference } => {
                let name = reference.trim_start_matches("#/components/schemas/");
                if let Some(target) = self
                    .schemas
                    .get(name)
                    .filter(|_| members.followed.insert(name))
                {
                    self.collect_part(target, members);
                }
            }
        }
    }
}
