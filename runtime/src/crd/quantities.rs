//! Widens quantity schemas so that they admit numbers with a fraction.

use alloc::string::String;

use serde_json::Value;

use super::node::{self, INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE, Step, VALIDATIONS};
use super::node::{is_true, list, text};
use crate::schema::QUANTITY_PATTERN;

/// Widens every quantity under `root` that can do without a type.
#[inline]
pub(super) fn widen(root: &mut Value) {
    visit(root, "", false, &[]);
}

/// `rules` is the CEL text of the schemas above. `needs_type` says that this node, or the list or
/// map that it is in, may be read by a rule or identifies a list item. `keys` are its key fields.
#[inline]
fn visit(node: &mut Value, rules: &str, mut needs_type: bool, keys: &[Value]) {
    let mut rules = String::from(rules);
    for rule in list(node, VALIDATIONS) {
        needs_type = true;
        rules.push_str(text(rule, "rule"));
        rules.push_str(text(rule, "messageExpression"));
    }
    if is_true(node, INT_OR_STRING) && text(node, "pattern") == QUANTITY_PATTERN {
        if !needs_type {
            admit_any_number(node);
        }
        return;
    }
    needs_type |= text(node, LIST_TYPE) == "set";
    let item_keys = list(node, LIST_KEYS).to_vec();
    for (step, inner) in node::subschemas_mut(node) {
        match step {
            Step::Property(name) => {
                let needs_type = may_name(&rules, name) || keys.contains(&name.into());
                visit(inner, &rules, needs_type, &[]);
            }
            Step::Items | Step::Values => visit(inner, &rules, needs_type, &item_keys),
            Step::Branch(..) | Step::Not => {}
        }
    }
}

/// CEL escapes punctuation in a field's name, but leaves the letters before it as they are.
#[inline]
fn may_name(rules: &str, field: &str) -> bool {
    let plain = field.split(['.', '-', '/', '_']).next().unwrap_or(field);
    !rules.is_empty() && rules.contains(plain)
}

/// A structural schema cannot say "string or number". It can say "anything", and then shut out
/// booleans, and objects and arrays by bounds that none can meet.
#[inline]
fn admit_any_number(node: &mut Value) {
    node::remove(node, INT_OR_STRING);
    node::set(node, PRESERVE, Value::Bool(true));
    let mut booleans = Value::Object(serde_json::Map::new());
    let both = alloc::vec![Value::Bool(true), Value::Bool(false)];
    node::set(&mut booleans, "enum", Value::Array(both));
    node::set(node, "not", booleans);
    for (keyword, bound) in [
        ("minProperties", 1),
        ("maxProperties", 0),
        ("minItems", 1),
        ("maxItems", 0),
    ] {
        node::set(node, keyword, bound.into());
    }
}
