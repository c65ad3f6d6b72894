//! Finds the marker lines of a description, and reads their values in controller-gen's syntax.

use alloc::{string::String, vec::Vec};

use serde_json::{Map, Value};

use super::{table::is_meant_as_marker, type_inside_option};
use crate::schema::{JOINS_DOC_LINES, Schema, Type};

/// Parts a description into its prose and its marker lines, which come without their `+`.
#[inline]
pub fn split_markers(description: &str) -> (String, Vec<&str>) {
    let (mut prose, mut markers) = (String::new(), Vec::new());
    let (mut in_example, mut after_marker) = (false, false);
    let mut fences_left = description.matches("```").count();
    for line in description.lines().flat_map(doc_lines) {
        let trimmed = line.trim();
        let fences = trimmed.matches("```").count();
        fences_left -= fences;
        if trimmed.starts_with("```") && fences % 2 == 1 {
            // A fence that is never closed must not hide the markers after it.
            in_example = !in_example && fences_left > 0;
        }
        if let Some(text) = trimmed.strip_prefix('+')
            && !in_example
            && is_meant_as_marker(text)
        {
            markers.push(text);
            after_marker = true;
        } else if !(after_marker && trimmed.is_empty() && prose.ends_with("\n\n")) {
            after_marker = false;
            prose.push_str(line);
            prose.push('\n');
        }
    }
    (prose.trim().into(), markers)
}

/// Where schemars has joined the lines of a paragraph, a marker starts one again.
#[inline]
fn doc_lines(line: &str) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, letter) in line.char_indices().filter(|_| JOINS_DOC_LINES) {
        match (quote, letter) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(open), _) if open == letter => quote = None,
            (None, '"' | '`') => quote = Some(letter),
            (None, ' ') => {
                let word = line[at + 1..].split(' ').next().unwrap_or("");
                if word.strip_prefix('+').is_some_and(is_meant_as_marker) {
                    lines.push(&line[start..at]);
                    start = at + 1;
                }
            }
            _ => {}
        }
    }
    lines.push(&line[start..]);
    lines
}

/// Reads a whole argument as a value of `schema`. Unquoted text may hold any character here.
#[inline]
pub(super) fn whole_value(mut text: &str, schema: &Schema) -> Option<Value> {
    let value = match &schema.items {
        Some(items) => Value::Array(list(&mut text, items)?),
        None => value(&mut text, schema, &[])?,
    };
    text.trim().is_empty().then_some(value)
}

/// Reads a whole argument as a list of values of `item`.
#[inline]
pub(super) fn whole_list(mut text: &str, item: &Schema) -> Option<Vec<Value>> {
    list(&mut text, item).filter(|values| !values.is_empty() && text.trim().is_empty())
}

/// Reads `name=value,name=value`.
#[inline]
pub(super) fn named_values(mut text: &str) -> Option<Map<String, Value>> {
    members(&mut text, &Schema::default(), '=').filter(|_| text.trim().is_empty())
}

/// Reads `{a, b}`, `[a, b]` or `a;b`.
#[inline]
fn list(text: &mut &str, item: &Schema) -> Option<Vec<Value>> {
    let ends: &[char] = match () {
        () if eat(text, '{') => &[',', '}'],
        () if eat(text, '[') => &[',', ']'],
        () => &[';', ','],
    };
    let (is_bracketed, mut values) = (ends[0] == ',', Vec::new());
    while !(is_bracketed && text.trim_start().starts_with(ends[1])) {
        values.push(value(text, item, ends)?);
        if !eat(text, ends[0]) {
            break;
        }
    }
    (!is_bracketed || eat(text, ends[1])).then_some(values)
}

/// Reads pairs of a name and a value, parted by commas, up to a `}` or the end.
#[inline]
fn members(text: &mut &str, schema: &Schema, between: char) -> Option<Map<String, Value>> {
    let (mut members, any) = (Map::new(), Schema::default());
    while !text.trim_start().starts_with('}') {
        let name = text_until(text, &[between])?.0;
        eat(text, between).then_some(())?;
        let member = value(text, schema.member(&name).unwrap_or(&any), &[',', '}'])?;
        members.insert(name, member);
        if !eat(text, ',') {
            break;
        }
    }
    Some(members)
}

/// Reads one value. The schema decides whether `5` is text, and whether `{}` is a list.
#[inline]
fn value(text: &mut &str, schema: &Schema, ends: &[char]) -> Option<Value> {
    let (type_, start) = (type_inside_option(schema), text.trim_start());
    if type_ != Some(Type::String) && start.starts_with(['{', '[']) {
        let mut inside = &start[1..];
        if type_ != Some(Type::Array)
            && let Some(members) = members(&mut inside, schema, ':')
            && eat(&mut inside, '}')
        {
            *text = inside;
            return Some(Value::Object(members));
        }
        let any = Schema::default();
        return list(text, schema.items.as_deref().unwrap_or(&any)).map(Value::Array);
    }
    let (word, is_quoted) = text_until(text, ends)?;
    let scalar = (!is_quoted && type_ != Some(Type::String)).then(|| word.parse().ok());
    Some(scalar.flatten().unwrap_or(Value::String(word)))
}

/// Reads quoted text, or bare text up to one of `ends`. Says whether it was quoted.
#[inline]
pub(super) fn text_until(text: &mut &str, ends: &[char]) -> Option<(String, bool)> {
    if eat(text, '`') {
        let (raw, rest) = text.split_once('`')?;
        *text = rest;
        return Some((raw.into(), true));
    }
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let quoted = strings.next()?.ok()?;
        *text = &text[strings.byte_offset()..];
        return Some((quoted, true));
    }
    let (bare, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
    *text = rest;
    (!bare.is_empty()).then(|| (bare.trim_end().into(), false))
}

/// Skips spaces, and then `mark` if it is next.
#[inline]
fn eat(text: &mut &str, mark: char) -> bool {
    *text = text.trim_start();
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}
