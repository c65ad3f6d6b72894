//! Widens quantity schemas so that they admit numbers with a fraction.

use alloc::{boxed::Box, string::String, vec};

use crate::schema::{ListType, QUANTITY_PATTERN, Schema, Step};

/// Widens every quantity under `root` that can do without a type.
#[inline]
pub(super) fn widen(root: &mut Schema) {
    visit(root, "", false, &[]);
}

/// `rules` is the CEL text of the schemas above. `needs_type` says that this value, or the list or
/// map that it is in, may be read by a rule or identifies a list item. `keys` are its key fields.
#[inline]
fn visit(schema: &mut Schema, rules: &str, mut needs_type: bool, keys: &[String]) {
    let mut rules = String::from(rules);
    for rule in &schema.constraints.rules {
        needs_type = true;
        rules.push_str(&rule.rule);
        rules.push_str(rule.message_expression.as_deref().unwrap_or(""));
    }
    if schema.int_or_string && schema.constraints.pattern == QUANTITY_PATTERN {
        if !needs_type {
            admit_any_number(schema);
        }
        return;
    }
    needs_type |= schema.list_type == Some(ListType::Set);
    let item_keys = schema.list_keys.clone();
    for (step, inner) in schema.children_mut() {
        match step {
            Step::Property(name) => {
                let needs_type = may_name(&rules, name) || keys.iter().any(|key| key == name);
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
fn admit_any_number(schema: &mut Schema) {
    let mut booleans = Schema::default();
    booleans.constraints.enum_ = vec![true.into(), false.into()];
    schema.int_or_string = false;
    let limits = &mut schema.constraints;
    limits.preserve_unknown_fields = true;
    limits.not = Some(Box::new(booleans));
    (limits.min_properties, limits.max_properties) = (Some(1), Some(0));
    (limits.min_items, limits.max_items) = (Some(1), Some(0));
}
