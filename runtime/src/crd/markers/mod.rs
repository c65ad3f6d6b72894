//! Turns marker lines in descriptions (`+listType=map`) into keywords. Start at [`apply_all`].
//!
//! This runs on a schema as schemars derives it, and on one that `kube` has rewritten. What the
//! server's rules can judge is written as asked. Any other mistake is recorded as a [`misuse`].

mod syntax;
mod table;

use alloc::{format, string::String, vec::Vec};
use core::mem::take;

use serde_json::{Map, Value};

pub use self::syntax::split_markers;
use self::table::{Argument, Marker, VALIDATION};
use super::{misuse, repair, variants};
use crate::schema::{EMBEDDED, LIST_KEYS, LIST_TYPE, PRESERVE, Rule, Schema, Step, Type};
use crate::schema::{ListType, VALIDATIONS, copied};

/// Applies and removes the markers of `schema` and of every schema inside it.
#[inline]
pub(super) fn apply_all(schema: &mut Schema) {
    visit(schema, false);
}

/// Returns the markers that concern the struct of which `schema` is a field.
#[inline]
fn visit(schema: &mut Schema, is_tagged_variant: bool) -> Vec<Argument> {
    let mut of_fields = Vec::new();
    for (step, inner) in copied::authors_children(schema) {
        for argument in visit(inner, matches!(step, Step::Branch("oneOf", _))) {
            if let Step::Property(name) = step {
                of_fields.push((String::from(name), argument));
            }
        }
    }
    for (name, argument) in of_fields {
        apply_to_struct(schema, &name, argument);
    }
    if !schema.description.contains('+') || copied::has_copied_description(schema) {
        return Vec::new();
    }
    let description = take(&mut schema.description);
    let (prose, lines) = split_markers(&description);
    if lines.is_empty() {
        schema.description = description;
        return Vec::new();
    }
    schema.description = prose;
    // The doc comment of an enum variant describes the one property that holds its value.
    if is_tagged_variant && let [only] = &mut Vec::from_iter(schema.properties.values_mut())[..] {
        return apply(&lines, only);
    }
    apply(&lines, schema)
}

/// The markers of one doc comment, as they are applied.
#[derive(Default)]
struct Applied<'a> {
    /// Each keyword that was set, with its value and its line.
    keywords: Vec<(&'static str, Value, &'a str)>,
    keys: Vec<String>,
    for_struct: Vec<Argument>,
}

/// A cause, to follow the marker's line, and a hint.
type Mistake = (String, String);

/// Writes the keywords, over any that the field's type brought along.
#[inline]
fn apply(lines: &[&str], schema: &mut Schema) -> Vec<Argument> {
    // An `Option` stays as schemars wrote it, as the result may be for JSON Schema.
    if let [some, none] = &mut schema.constraints.any_of[..]
        && none.constraints.verbatim("type") == "null"
    {
        return apply(lines, some);
    }
    variants::unwrap_option(schema);
    // A later list type would overwrite the mistakes, so they are written last.
    let mut mistakes = Schema::default();
    misuse::take_over(&mut mistakes, schema);
    let (mut own, mut of_items) = (Applied::default(), Applied::default());
    for &line in lines {
        let verdict = match for_items(line) {
            None => own.apply(line, line, schema),
            Some(text) => match (schema.items.as_mut()).or(schema.additional_properties.as_mut()) {
                Some(items) => of_items.apply(line, &text, items),
                None => Err(("is not on a list".into(), "remove `items:`".into())),
            },
        };
        if let Err((cause, hint)) = verdict {
            misuse::add(&mut mistakes, &format!("`+{line}` {cause}"), &hint);
        }
    }
    if let Some(items) = &mut schema.items {
        forbid_null_keys(items, &own.keys);
    }
    if !own.keys.is_empty() {
        schema.list_keys = own.keys;
    }
    misuse::take_over(schema, &mistakes);
    own.for_struct
}

/// The marker that a line applies to a list's items or a map's values, if it does.
#[inline]
fn for_items(line: &str) -> Option<String> {
    if let Some(name) = line.strip_prefix("kubebuilder:validation:items:") {
        return Some(format!("{VALIDATION}{name}"));
    }
    match line.strip_prefix("k8s:items:") {
        Some(name) => Some(format!("k8s:{name}")),
        None => line.strip_prefix("k8s:eachVal=+").map(String::from),
    }
}

impl<'a> Applied<'a> {
    /// Applies `text`, the marker of `line`.
    #[inline]
    fn apply(&mut self, line: &'a str, text: &str, schema: &mut Schema) -> Result<(), Mistake> {
        let unknown = || ("is not a marker".into(), table::suggest(text));
        let (marker, rest) = table::find(text).ok_or_else(unknown)?;
        let &Marker(_, _, argument, keyword, needs) = marker;
        let found = type_inside_option(schema);
        if let (Some(needs), Some(found)) = (needs, found)
            && needs != found
            && (needs, found) != (Type::Number, Type::Integer)
        {
            let cause = format!("needs the type {}, not {}", needs.name(), found.name());
            let hint = "remove it; for a list's items, use `+kubebuilder:validation:items:`";
            return Err((cause, hint.into()));
        }
        let malformed = || ("has no valid value".into(), marker.usage());
        let text = rest.trim_start_matches([':', '=']).trim_start();
        let value = match argument {
            Argument::Presence(_) | Argument::Immutable if !text.is_empty() => None,
            Argument::Presence(_) => {
                self.for_struct.push(argument);
                return Ok(());
            }
            Argument::Immutable => {
                add_rule(schema, "self == oldSelf".into(), "is immutable".into());
                self.for_struct.push(argument);
                return Ok(());
            }
            Argument::Fields(test, how_many) => {
                let names = syntax::whole_list(text, &Schema::default()).ok_or_else(malformed)?;
                return count_fields(schema, &names, test, how_many);
            }
            // `+k8s:enum` lists a Go type's constants, which a Rust enum has done already.
            Argument::Values if text.is_empty() && (schema.has("enum") || schema.has("oneOf")) => {
                return Ok(());
            }
            _ => read_argument(argument, text, schema),
        };
        self.set(line, keyword, value.ok_or_else(malformed)?, schema)
    }

    #[inline]
    fn set(
        &mut self,
        line: &'a str,
        keyword: &'static str,
        value: Value,
        schema: &mut Schema,
    ) -> Result<(), Mistake> {
        for (earlier, earlier_value, other) in &self.keywords {
            if *earlier == keyword && *earlier_value != value {
                let cause = format!("disagrees with `+{other}`");
                return Err((cause, "keep one of the two".into()));
            }
        }
        let is_listed = |value: &Value| schema.constraints.enum_.contains(value);
        match (keyword, &value) {
            (LIST_KEYS, Value::String(key)) => {
                if !self.keys.contains(key) {
                    self.keys.push(key.clone());
                }
                return Ok(());
            }
            (VALIDATIONS, _) => {
                let mut with_rule = Schema::default();
                with_rule.set(keyword.into(), Value::from([value]));
                schema.constraints.rules.extend(with_rule.constraints.rules);
                return Ok(());
            }
            // The server refuses `uniqueItems`, and a set says the same.
            ("uniqueItems", Value::Bool(true)) => {
                return self.set(line, LIST_TYPE, "set".into(), schema);
            }
            ("enum", Value::Array(values))
                if schema.has("enum") && !values.iter().all(is_listed) =>
            {
                let cause = "lists a value that the Rust enum lacks";
                return Err((cause.into(), "remove the marker".into()));
            }
            // The range of the Rust type is known only by its format.
            ("format", _) => repair::limit_integer(schema),
            (PRESERVE | EMBEDDED, Value::Bool(true))
                if repair::is_any_value(schema) && schema.children().is_empty() =>
            {
                repair::keep_all_values(schema);
            }
            _ => {}
        }
        self.keywords.push((keyword, value.clone(), line));
        schema.set(keyword.into(), value);
        if *schema.constraints.verbatim(keyword) == false {
            schema.constraints.verbatim.remove(keyword);
        }
        match keyword {
            EMBEDDED if !schema.has("type") => schema.type_ = Some(Type::Object),
            "enum" | "nullable" => repair::admit_null_beside_enum(schema),
            LIST_TYPE => return fit_list_type(schema),
            _ => {}
        }
        Ok(())
    }
}

/// The value of a marker's keyword, or `None` if `text` is none.
#[inline]
fn read_argument(argument: Argument, mut text: &str, schema: &Schema) -> Option<Value> {
    let is_integer = type_inside_option(schema) == Some(Type::Integer);
    let json = || text.parse::<Value>().ok();
    match argument {
        Argument::Flag if text.is_empty() => Some(true.into()),
        Argument::Flag => json().filter(Value::is_boolean),
        Argument::Count => json().filter(|count| count.as_i64() >= Some(0)),
        Argument::Number => {
            let fits = |number: f64| !is_integer || number % 1.0 == 0.0;
            json().filter(|number| number.as_f64().is_some_and(fits))
        }
        Argument::Json => json(),
        Argument::Value => syntax::whole_value(text, schema),
        Argument::Values => syntax::whole_list(text, schema).map(Value::Array),
        Argument::Rule => syntax::named_values(text)
            .filter(is_rule)
            .map(Value::Object),
        _ => {
            let (value, _) = syntax::text_until(&mut text, &[])?;
            text.is_empty().then_some(value.into())
        }
    }
}

#[inline]
fn is_rule(members: &Map<String, Value>) -> bool {
    members.contains_key("rule")
        && members.iter().all(|(name, value)| match name.as_str() {
            "rule" | "message" | "messageExpression" | "reason" | "fieldPath" => value.is_string(),
            name => name == "optionalOldSelf" && value.is_boolean(),
        })
}

/// Makes a list and its items fit the list type that a marker has just set.
#[inline]
fn fit_list_type(schema: &mut Schema) -> Result<(), Mistake> {
    if schema.list_type != Some(ListType::Map) {
        schema.list_keys.clear();
    }
    if let (Some(ListType::Set), Some(items)) = (schema.list_type, &mut schema.items) {
        if matches!(type_inside_option(items), Some(Type::Object | Type::Array)) {
            let cause = "cannot hold: a set holds scalars only, not objects or lists";
            let hint = "use `+listType=map` with `+listMapKey=<field>`, or `+listType=atomic`";
            return Err((cause.into(), hint.into()));
        }
        // A time is nullable wherever it stands, but an item of a set may not be.
        items.nullable &= items.constraints.format != "date-time";
    }
    Ok(())
}

/// Applies a marker of the field `name` that concerns whether it is there.
#[inline]
fn apply_to_struct(schema: &mut Schema, name: &str, argument: Argument) {
    let is_required = schema.requires(name);
    let is_required_by_variant = is_required_by_variant(schema, name);
    let Some(field) = schema.properties.get_mut(name) else {
        return;
    };
    match argument {
        Argument::Presence(true) if !is_required && !is_required_by_variant => {
            let hint = "remove its `Option` and its `#[serde(default)]`, or the marker";
            misuse::add(field, "the field is marked required, but is optional", hint);
        }
        Argument::Presence(false) if is_required && field.constraints.default.is_none() => {
            let hint = "make it an `Option`, give it `#[serde(default)]`, or remove the marker";
            misuse::add(field, "the field is marked optional, but is required", hint);
        }
        // The field's own rule does not run once the field is gone.
        Argument::Immutable if !is_required => {
            let field = cel_name(name);
            let rule = format!("has(self.{field}) || !has(oldSelf.{field})");
            let message = format!("{name} cannot be removed once it is set");
            add_rule(schema, rule, message);
        }
        _ => {}
    }
}

/// `kube` moves the fields of variants to the enum, and leaves `required` in the branches.
#[inline]
fn is_required_by_variant(schema: &Schema, name: &str) -> bool {
    schema.children().into_iter().any(|(step, branch)| {
        step.is_junctor() && (branch.requires(name) || is_required_by_variant(branch, name))
    })
}

/// Adds the rule that the number of these fields that are set passes `test`.
#[inline]
fn count_fields(
    schema: &mut Schema,
    names: &[Value],
    test: &str,
    how_many: &str,
) -> Result<(), Mistake> {
    let (mut listed, mut terms) = (Vec::new(), Vec::new());
    for name in names {
        let Some((name, _)) = schema.properties.get_key_value(name.as_str().unwrap_or("")) else {
            let cause = format!("names {name}, which is not a field");
            return Err((cause, super::rules::name_the_fields(schema)));
        };
        listed.push(name.as_str());
        terms.push(format!("(has(self.{}) ? 1 : 0)", cel_name(name)));
    }
    let message = format!("{how_many} one of {} must be set", listed.join(", "));
    add_rule(schema, format!("{} {test}", terms.join(" + ")), message);
    Ok(())
}

#[inline]
fn add_rule(schema: &mut Schema, rule: String, message: String) {
    schema.constraints.rules.push(Rule {
        rule,
        message: Some(message),
        ..Rule::default()
    });
}

/// The name by which a CEL rule reads a field.
#[inline]
fn cel_name(field: &str) -> String {
    let reserved = "as break const continue else false for function if import in let loop \
                    namespace null package return true var void while";
    if reserved.split(' ').any(|word| word == field) {
        return format!("__{field}__");
    }
    let escaped = field.replace("__", "__underscores__");
    let escaped = escaped.replace('.', "__dot__").replace('-', "__dash__");
    escaped.replace('/', "__slash__")
}

/// An `Option` that always has a value, by a default or by being required, can be a key. The
/// server demands that it is not nullable.
#[inline]
fn forbid_null_keys(items: &mut Schema, keys: &[String]) {
    for (name, key) in &mut items.properties {
        if !keys.contains(name)
            || (key.constraints.default.is_none() && !items.required.contains(name))
        {
            continue;
        }
        variants::unwrap_option(key);
        key.nullable = false;
        key.constraints.enum_.retain(|value| !value.is_null());
        if let Some(type_) = type_inside_option(key) {
            key.set("type".into(), type_.name().into());
        }
    }
}

/// Before kube's rewriting, the type of an `Option` is a list: `["object", "null"]`.
#[inline]
fn type_inside_option(schema: &Schema) -> Option<Type> {
    let names = schema.constraints.verbatim("type").as_array();
    match names.map(Vec::as_slice) {
        Some([some, none]) if none == "null" => Type::of(some),
        _ => schema.type_,
    }
}
