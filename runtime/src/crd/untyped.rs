//! Widens the schemas that can do without a type: quantities on request, and untagged enums.

use alloc::{borrow::Cow, boxed::Box, string::String, vec};

use crate::schema::{ListType, QUANTITY_PATTERN, Schema, Step, copied};

use super::variants;

/// Lets every quantity that can do without a type be a number with a fraction.
#[inline]
pub(super) fn widen_quantities(root: &mut Schema) {
    visit(root, Context::default(), &mut |schema, context| {
        let is_quantity = schema.int_or_string && schema.constraints.pattern == QUANTITY_PATTERN;
        if is_quantity && !context.needs_type {
            admit_any_number(schema);
        }
        true
    });
}

/// Lets every untagged enum that can do without a type hold the variants that `kube` erased.
#[inline]
pub(super) fn widen_enums(root: &mut Schema) {
    visit(root, Context::default(), &mut |schema, context| {
        let is_authors = !copied::has_copied_keywords(schema);
        // The root, `spec` and `status` are objects, and so is what has keys or a map type.
        let is_object = context.depth < 2 || !context.keys.is_empty() || schema.map_type.is_some();
        if is_authors && !is_object && !context.needs_type {
            variants::admit_erased_variants(schema);
        }
        is_authors
    });
}

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    depth: usize,
    /// The CEL text of the schemas above.
    rules: &'a str,
    /// Whether this value, or the list or map that it is in, may be read by a rule or identifies a
    /// list item.
    needs_type: bool,
    /// The key fields of this list item.
    keys: &'a [String],
}

/// Calls `widen` on `schema`, and then on all inside it if that returns true.
#[inline]
fn visit(
    schema: &mut Schema,
    mut context: Context<'_>,
    widen: &mut dyn FnMut(&mut Schema, Context<'_>) -> bool,
) {
    let mut rules = Cow::Borrowed(context.rules);
    for rule in &schema.constraints.rules {
        context.needs_type = true;
        *rules.to_mut() += &rule.rule;
        *rules.to_mut() += rule.message_expression.as_deref().unwrap_or("");
    }
    if !widen(schema, context) {
        return;
    }
    let item_keys = schema.list_keys.clone();
    let of_elements = Context {
        depth: context.depth + 1,
        rules: &rules,
        needs_type: context.needs_type || schema.list_type == Some(ListType::Set),
        keys: &item_keys,
    };
    for (step, inner) in schema.children_mut() {
        let mut inside = of_elements;
        match step {
            Step::Property(name) => {
                let is_key = context.keys.iter().any(|key| key == name);
                inside.needs_type = is_key || may_name(&rules, name);
            }
            Step::Items | Step::Values => {}
            Step::Branch(..) | Step::Not => continue,
        }
        visit(inner, inside, widen);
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
