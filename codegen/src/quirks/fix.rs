//! What a row can do to a spec. Start at [`Fix::change`].

use serde_json::Value;

use super::lists;
use crate::model::{Origin, Scalar, Scope, TypeId};
use crate::spec::{self, JsonType, Route, Schema, Spec, Special};
use kubesmith_validate::Pointer;

#[derive(Clone, Copy, Debug)]
pub(super) enum Fix {
    Scalar(Scalar),
    Bytes,
    FreeObject,
    FreeObjectIfEmpty,
    FreeValue,
    /// The `JSONSchemaProps` beside it, or something else.
    SchemaOr(Alternative),
    Patch,
    WatchEvent,
    DropEnum,
    CoreKindOnly,
    Subresource(&'static str),
    GenericList,
    /// Held as if required, though the schema does not demand it.
    Hold,
    HoldMetadata,
    Optional,
    Confidential,
    /// An optional list of any objects, where there is no such field.
    Placeholder,
    DropMisplacedListType,
    ListTypeFromPatchStrategy,
    SetOfObjectsByKey(&'static str),
    SetOfObjectsByOwnKey,
    AtomicIfSetOfObjects,
    KeyDefault(&'static str, &'static str),
    /// Every optional key of a map list that has no default gets `""`, `0` or `false`.
    ZeroKeyDefaults,
    Atomic,
    AtomicIfKeysUnfit,
    NoUsualKeys,
    DropZeroDefault,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Alternative {
    Schemas,
    Bool,
    Strings,
}

impl Fix {
    /// Applies the fix to a definition or one of its fields, and says whether anything changed.
    pub fn change(self, spec: &mut Spec, definition: &str, field: Option<&str>) -> bool {
        let changed = match field {
            None => self.change_definition(spec, definition),
            Some(field) => self.change_field(spec, definition, field),
        };
        changed.is_some() || self.change_place(spec, definition, field).is_some()
    }

    /// Whether a row that looks everywhere has to look at this field.
    pub fn may_change(self, field: &Schema) -> bool {
        match self {
            Self::FreeObjectIfEmpty | Self::GenericList | Self::HoldMetadata => false,
            _ => {
                let is_list = field.list_type.is_some() || field.items.is_some();
                is_list || field.values.is_some() || !field.constraints.is_empty()
            }
        }
    }

    fn change_definition(self, spec: &mut Spec, name: &str) -> Option<()> {
        let schema = spec.definitions.get(name)?;
        let special = match self {
            Self::Scalar(scalar) => Special::Scalar(scalar),
            Self::FreeObject => Special::FreeObject,
            Self::FreeValue => Special::FreeValue,
            Self::Patch => Special::Patch,
            Self::WatchEvent => watch_event(spec)?,
            Self::GenericList => list_of(spec, name, schema)?,
            Self::FreeObjectIfEmpty => {
                let is_empty = schema.properties.is_empty() && schema.values.is_none();
                let is_plain = schema.overrides.special.is_none() && schema.variants.is_empty();
                let applies = spec::is_built_in(name) && schema.is(JsonType::Object);
                (applies && is_empty && is_plain).then_some(Special::FreeObject)?
            }
            Self::SchemaOr(alternative) => return schema_or(spec, name, alternative),
            Self::NoUsualKeys => {
                spec.definitions.get_mut(name)?.overrides.has_repeating_keys = true;
                return Some(());
            }
            Self::CoreKindOnly => {
                let kinds = &mut spec.definitions.get_mut(name)?.type_metas;
                return (kinds.len() > 1).then(|| kinds.retain(|kind| kind.group.is_empty()));
            }
            Self::Subresource(segment) => {
                let route = Route {
                    plural: segment.to_owned(),
                    scope: Scope::Subresource,
                    subresources: Vec::new(),
                };
                spec.routes
                    .insert(schema.type_metas.first()?.clone(), route);
                return Some(());
            }
            Self::HoldMetadata => {
                let is_list = matches!(schema.overrides.special, Some(Special::ListOf(_)));
                spec.kind_of(schema).filter(|_| !is_list)?;
                return Self::Hold.change_field(spec, name, "metadata");
            }
            _ => return None,
        };
        spec.definitions.get_mut(name)?.overrides.special = Some(special);
        Some(())
    }

    fn change_field(self, spec: &mut Spec, name: &str, field: &str) -> Option<()> {
        let owner = spec.definitions.get_mut(name)?;
        if matches!(self, Self::Placeholder) && !owner.properties.contains_key(field) {
            owner
                .properties
                .insert(field.to_owned(), placeholder(&owner.at));
            return Some(());
        }
        let is_required = owner.requires(field);
        let overrides = &mut owner.properties.get_mut(field)?.overrides;
        match self {
            Self::Hold if !is_required => overrides.is_never_optional = true,
            Self::Confidential => overrides.confidential = true,
            Self::Optional if is_required => owner.required.retain(|required| required != field),
            _ => return None,
        }
        Some(())
    }

    /// Changes what a field or a named array or scalar holds, at any depth of lists and maps.
    fn change_place(self, spec: &mut Spec, name: &str, field: Option<&str>) -> Option<()> {
        let definition = spec.definitions.get(name)?;
        let mut place = match field {
            Some(field) => definition.properties.get(field)?.clone(),
            None if definition.properties.is_empty() => definition.clone(),
            None => return None,
        };
        let mut changed = false;
        place.visit_mut(&mut |schema| changed |= self.change_schema(spec, name, schema).is_some());
        let definition = spec.definitions.get_mut(name).filter(|_| changed)?;
        match field {
            Some(field) => *definition.properties.get_mut(field)? = place,
            None => *definition = place,
        }
        Some(())
    }

    fn change_schema(self, spec: &Spec, owner: &str, schema: &mut Schema) -> Option<()> {
        match self {
            Self::Bytes if schema.scalar() == Some(Scalar::Bytes) => {
                schema.overrides.special = Some(Special::Scalar(Scalar::Bytes));
                (!std::mem::take(&mut schema.constraints.format).is_empty()).then_some(())
            }
            Self::DropEnum if spec.origin == Origin::Kubernetes && spec::is_built_in(owner) => {
                (!std::mem::take(&mut schema.constraints.enum_).is_empty()).then_some(())
            }
            Self::DropZeroDefault => {
                let is_zero = match schema.default_value()? {
                    Value::Object(members) => members.is_empty(),
                    // Any other document means what it says.
                    _ if spec.routes.is_empty() && !spec::is_built_in(owner) => false,
                    other => other == "" || other == 0 || other == false,
                };
                is_zero.then(|| schema.constraints.default = None)
            }
            _ => lists::change(self, spec, schema),
        }
    }
}

/// Only Kubernetes' own spec has the generic type, which needs these to stand on.
fn watch_event(spec: &Spec) -> Option<Special> {
    let mut needed = [TypeId::STATUS, TypeId::RAW_EXTENSION].into_iter();
    let has_all = needed.all(|name| spec.definitions.contains_key(name));
    (has_all && spec.origin == Origin::Kubernetes).then_some(Special::WatchEvent)
}

fn list_of(spec: &Spec, name: &str, list: &Schema) -> Option<Special> {
    let item = spec
        .listed_by(list)
        .filter(|_| spec.origin == Origin::Kubernetes)?;
    let metadata = list.properties.get("metadata")?.reference.as_deref()?;
    let has_meta =
        metadata == TypeId::LIST_META && spec.definitions.contains_key(TypeId::OBJECT_META);
    let is_plain = list.properties.len() == 4 && name.strip_suffix("List") == Some(item);
    (has_meta && is_plain).then(|| Special::ListOf(item.to_owned()))
}

fn schema_or(spec: &mut Spec, name: &str, alternative: Alternative) -> Option<()> {
    let props = format!("{}.JSONSchemaProps", name.rsplit_once('.')?.0);
    spec.definitions.get(&props)?;
    let union = spec.definitions.get_mut(name)?;
    let list = |item: Schema| Schema {
        items: Some(Box::new(item)),
        ..Schema::of_type(JsonType::Array, &union.at)
    };
    let schema = Schema::reference_to(&props, &union.at);
    let other = match alternative {
        Alternative::Bool => Schema::of_type(JsonType::Boolean, &union.at),
        Alternative::Schemas => list(schema.clone()),
        Alternative::Strings => list(Schema::of_type(JsonType::String, &union.at)),
    };
    let named = |name: String, mut variant: Schema| {
        variant.overrides.variant_name = Some(name);
        variant
    };
    union.json_type = None;
    union.properties.clear();
    union.variants = vec![
        named("Schema".into(), schema),
        named(format!("{alternative:?}"), other),
    ];
    Some(())
}

fn placeholder(at: &Pointer) -> Schema {
    let mut item = Schema::of_type(JsonType::Object, at);
    item.overrides.special = Some(Special::FreeObject);
    Schema {
        description: "This release has no such field. It is here for `kube`, which names it."
            .to_owned(),
        items: Some(Box::new(item)),
        ..Schema::of_type(JsonType::Array, at)
    }
}
