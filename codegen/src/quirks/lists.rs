//! The fixes that decide how a list merges. After them every list type is one that a CRD may have.

use serde_json::Value;

use super::fix::Fix;
use crate::model::Scalar;
use crate::spec::{JsonType, ListType, Schema, Spec};

/// Applies a fix to one schema. `None` if it changes nothing.
pub(super) fn change(fix: Fix, spec: &Spec, list: &mut Schema) -> Option<()> {
    match (fix, list.list_type) {
        (Fix::DropMisplacedListType, Some(_)) if !list.is(JsonType::Array) => {
            list.list_type = None;
            list.list_keys.clear();
        }
        (Fix::ListTypeFromPatchStrategy, None) if list.is(JsonType::Array) => {
            let strategy = list.patch_strategy.as_ref()?;
            strategy.split(',').find(|part| part.trim() == "merge")?;
            match list.patch_merge_key.clone() {
                Some(key) if !holds_scalars(spec, list) => key_by(list, key),
                _ => list.list_type = Some(ListType::Set),
            }
        }
        (Fix::SetOfObjectsByKey(key), Some(ListType::Set)) => key_by(list, key.to_owned()),
        (Fix::SetOfObjectsByOwnKey, Some(ListType::Set)) if !holds_scalars(spec, list) => {
            if list.list_keys.is_empty() {
                list.list_keys.push(list.patch_merge_key.clone()?);
            }
            list.list_type = Some(ListType::Map);
        }
        (Fix::AtomicIfSetOfObjects, Some(ListType::Set)) if !holds_scalars(spec, list) => {
            make_atomic(list);
        }
        (Fix::KeyDefault(key, default), Some(ListType::Map)) => {
            list.list_keys.iter().find(|listed| *listed == key)?;
            item(spec, list).filter(|item| !item.requires(key))?;
            list.overrides
                .key_defaults
                .insert(key.to_owned(), default.into());
        }
        (Fix::ZeroKeyDefaults, Some(ListType::Map)) => {
            let keys = list.list_keys.iter();
            let zeros = keys.filter_map(|key| Some((key.clone(), zero_default(spec, list, key)?)));
            let zeros: Vec<(String, Value)> = zeros.collect();
            zeros.first()?;
            list.overrides.key_defaults.extend(zeros);
        }
        (Fix::Atomic, Some(ListType::Map | ListType::Set)) => make_atomic(list),
        (Fix::AtomicIfKeysUnfit, Some(ListType::Map)) => {
            // Items that lead nowhere are a problem for lowering to name.
            let item = item(spec, list)?;
            let is_fit = |key: &String| is_fit(spec, list, item, key);
            if list.list_keys.iter().all(is_fit) {
                return None;
            }
            make_atomic(list);
        }
        _ => return None,
    }
    Some(())
}

/// The zero value of a key that needs a default, if the key's schema is sure to allow it.
fn zero_default(spec: &Spec, list: &Schema, key: &str) -> Option<Value> {
    let item = item(spec, list)?;
    if item.requires(key) || list.overrides.key_defaults.contains_key(key) {
        return None;
    }
    let field = item.properties.get(key)?;
    let resolved = spec.resolve(field)?;
    let zero = match resolved.scalar()? {
        Scalar::String => Value::from(""),
        Scalar::Int32 | Scalar::Int64 | Scalar::IntOrString => Value::from(0),
        Scalar::Bool => Value::from(false),
        _ => return None,
    };
    let allows_zero = |schema: &Schema| {
        let mut rest = schema.constraints.clone();
        rest.default.take_if(|default| *default == zero);
        rest.max_length = None;
        if !zero.is_string() {
            rest.format.clear();
        }
        rest.is_empty()
    };
    (allows_zero(field) && allows_zero(resolved)).then_some(zero)
}

fn is_fit(spec: &Spec, list: &Schema, item: &Schema, key: &str) -> bool {
    let Some(field) = item.properties.get(key) else {
        return false;
    };
    let has_default =
        list.overrides.key_defaults.contains_key(key) || field.default_value().is_some();
    spec.resolve(field).and_then(Schema::scalar).is_some() && (item.requires(key) || has_default)
}

fn item<'a>(spec: &'a Spec, list: &'a Schema) -> Option<&'a Schema> {
    spec.resolve(list.items.as_deref()?)
}

fn holds_scalars(spec: &Spec, list: &Schema) -> bool {
    item(spec, list).is_some_and(|item| item.scalar().is_some())
}

fn key_by(list: &mut Schema, key: String) {
    list.list_type = Some(ListType::Map);
    list.list_keys = vec![key];
}

fn make_atomic(list: &mut Schema) {
    list.list_type = Some(ListType::Atomic);
    list.list_keys.clear();
}
