//! The rules for lists and fields that documents and CRDs share.

use std::collections::HashSet;

use crate::model::{Key, Keys, ListKind, Literal, Presence};
use crate::spec::{ListType, Schema, Spec};
use kubesmith_validate::Problem;

/// How `list` merges, given the schema of its items with references followed.
pub(super) fn list_kind(list: &Schema, item: &Schema) -> Result<ListKind, Problem> {
    let refuse = |cause: &str, hint: &str| Problem::new(&list.at, cause, hint);
    match list.list_type {
        Some(ListType::Map) => {}
        _ if !list.list_keys.is_empty() => {
            let hint = "set `x-kubernetes-list-type: map`, or remove the keys";
            return Err(refuse("only a map list has keys", hint));
        }
        None => return Ok(ListKind::Unmarked),
        Some(ListType::Atomic) => return Ok(ListKind::Atomic),
        Some(ListType::Set) if item.scalar().is_some() => return Ok(ListKind::Set),
        Some(ListType::Set) => return Ok(ListKind::SetOfAtoms),
    }
    let mut keys: Vec<Key> = Vec::new();
    for name in &list.list_keys {
        let Some(field) = item.properties.get(name) else {
            let cause = format!("the key `{name}` is no property of the items");
            return Err(refuse(&cause, "name one that is"));
        };
        if keys.iter().any(|key| key.name == *name) {
            let cause = format!("the key `{name}` is given twice");
            return Err(refuse(&cause, "remove one"));
        }
        let overridden = list.overrides.key_defaults.get(name);
        let default = overridden.or(field.default_value());
        keys.push(Key {
            name: name.clone(),
            default: default.and_then(Literal::from_json),
        });
    }
    let keyless = || refuse("a map list has no keys", "set `x-kubernetes-list-map-keys`");
    Keys::new(keys).map(ListKind::Map).ok_or_else(keyless)
}

/// Whether a field holds `format: password`: itself, or in lists, maps or the variants of a union.
/// `spec` is where references lead.
pub(super) fn is_password(field: &Schema, spec: Option<&Spec>) -> bool {
    let (mut pending, mut followed) = (vec![field], HashSet::new());
    while let Some(schema) = pending.pop() {
        if schema.format() == "password" {
            return true;
        }
        let reference = schema
            .reference
            .as_ref()
            .filter(|name| followed.insert(*name));
        pending.extend(reference.and_then(|name| spec?.definitions.get(name)));
        pending.extend(schema.element());
        pending.extend(&schema.variants);
    }
    false
}

/// Which of "absent", `null` and a value mean different things in a field.
pub(super) fn presence(owner: &Schema, name: &str, field: &Schema, nullable: bool) -> Presence {
    let has_default = field.default_value().is_some();
    // An author may leave out what the server fills in, and each side what only the other writes.
    let is_always_there = owner.requires(name) && !has_default && !field.is_one_way;
    // To `oneOf`, `minProperties` and the like, a member that is `null` is present.
    let limits = &owner.constraints;
    let combinators = [&limits.all_of, &limits.any_of, &limits.one_of];
    let counts_members = combinators.iter().any(|branches| !branches.is_empty())
        || limits.not.is_some()
        || limits.min_properties.is_some();
    match (is_always_there, nullable) {
        (true, true) => Presence::Nullable,
        (true, false) => Presence::Always,
        (false, true) if has_default || counts_members => Presence::OptionalNullable,
        (false, _) => Presence::Optional,
    }
}
