//! YAML to JSON values. Start at [`parse`].
//!
//! The syntax is left to the parser. This module decides what `kubectl` and YAML 1.2 disagree on:
//! the types of keys, the order of merges, and repeated keys.

use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput};
use serde_json::{Map, Value};

use super::{
    MAX_ALIAS_BYTES, MAX_DEPTH,
    scalar::{self, Dialect},
    size::Count,
    text::{Fault, Parsed},
};

/// Reads every document of a YAML stream.
pub(super) fn parse(text: &str, dialect: Dialect) -> Result<Vec<Parsed>, Fault> {
    let mut reader = Reader {
        dialect,
        count: Count::default(),
        events: parser(text),
        anchors: HashMap::new(),
        copied: 0,
        at: 0,
    };
    let (mut documents, mut start) = (Vec::new(), 0);
    loop {
        match reader.next()? {
            Event::StreamEnd { .. } => return Ok(documents),
            event if event.is_node() => {
                let value = reader.node(&event, 0)?;
                reader.next()?;
                reader.anchors.clear();
                documents.push(Parsed {
                    value,
                    span: start..reader.at,
                });
                start = reader.at;
            }
            _ => {}
        }
    }
}

/// The dialect of a text, by the first top-level key that tells an OpenAPI document from a manifest.
pub(super) fn dialect_of(text: &str) -> Dialect {
    let (mut depth, mut key) = (0_usize, None);
    for (event, _) in parser(text).map_while(Result::ok) {
        if depth == 1 && event.is_node() {
            match (key.take(), event.scalar()) {
                (Some(true), Some(_)) => return Dialect::OpenApi,
                (Some(_), _) => {}
                (None, Some(("apiVersion" | "kind", _))) => break,
                (None, scalar) => key = Some(matches!(scalar, Some(("openapi" | "swagger", _)))),
            }
        }
        match event {
            Event::MappingStart { .. } | Event::SequenceStart { .. } => depth += 1,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } if depth <= 1 => break,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => depth -= 1,
            _ => {}
        }
    }
    Dialect::Kubectl
}

/// A parser that behaves like libyaml, from which Kubernetes' own descends.
pub(super) fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    let options = granit_parser::options! {
        emit_comments: false,
        block_scalar_indent_at_least_one: true,
    };
    Parser::new_from_str_with_options(text, options)
}

struct Reader<'a> {
    dialect: Dialect,
    count: Count,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Value, Extent)>,
    /// The bytes that anchors and aliases have copied so far.
    copied: usize,
    /// The offset of the last event.
    at: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Event<'a>, Fault> {
        match self.events.next_event() {
            Some(Ok((event, span))) => {
                self.at = span.start.byte_offset().unwrap_or(self.at);
                Ok(event)
            }
            Some(Err(error)) => Err(self.syntax_fault(&error)),
            None => Err(Fault::syntax(self.at, "invalid YAML: the text ends early")),
        }
    }

    fn syntax_fault(&self, error: &ScanError) -> Fault {
        let at = error.marker().byte_offset().unwrap_or(self.at);
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => Fault::too_deep(at),
            _ => Fault::syntax(at, format!("invalid YAML: {}", error.info())),
        }
    }

    /// Reads the node that `event` opens, inside `depth` others.
    fn node(&mut self, event: &Event<'a>, depth: usize) -> Result<Value, Fault> {
        let value = match event {
            Event::Alias { anchor_id, .. } => return self.alias(*anchor_id, depth),
            Event::Scalar { .. } => scalar::value(event, self.dialect)
                .map_err(|cause| Fault::new(self.at, cause, "put it in quotes if it is text"))?,
            _ if depth >= MAX_DEPTH => return Err(Fault::too_deep(self.at)),
            Event::SequenceStart { .. } => self.sequence(depth + 1)?,
            _ => {
                self.count.add_object(self.at)?;
                self.mapping(depth + 1)?
            }
        };
        if let Some(id) = event.anchor_id() {
            let extent = Extent::of(&value);
            self.count_copy(extent)?;
            self.anchors.insert(id, (value.clone(), extent));
        }
        Ok(value)
    }

    fn alias(&mut self, id: usize, depth: usize) -> Result<Value, Fault> {
        let Some((value, extent)) = self.anchors.get(&id) else {
            let cause = "the alias stands inside its own anchor";
            let hint = "JSON cannot hold a cycle; write it out";
            return Err(Fault::new(self.at, cause, hint));
        };
        if depth + extent.depth > MAX_DEPTH {
            return Err(Fault::too_deep(self.at));
        }
        let (value, extent) = (value.clone(), *extent);
        self.count_copy(extent)?;
        Ok(value)
    }

    fn count_copy(&mut self, extent: Extent) -> Result<(), Fault> {
        self.copied += extent.bytes;
        if self.copied > MAX_ALIAS_BYTES {
            let limit = MAX_ALIAS_BYTES >> 20;
            let cause = format!("aliases expand past the limit of {limit} MiB");
            let hint = "use fewer aliases, or split the file";
            return Err(Fault::new(self.at, cause, hint));
        }
        Ok(())
    }

    fn sequence(&mut self, depth: usize) -> Result<Value, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd { .. } => return Ok(Value::Array(items)),
                event => {
                    self.count.add_value(self.at)?;
                    items.push(self.node(&event, depth)?);
                }
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value, Fault> {
        let (mut members, mut top_level_keys) = (Map::new(), HashSet::new());
        loop {
            let key_event = self.next()?;
            let at = self.at;
            if matches!(key_event, Event::MappingEnd { .. }) {
                return Ok(Value::Object(members));
            }
            self.count.add_value(at)?;
            let key = scalar::key(&key_event, self.node(&key_event, depth)?, self.dialect)
                .ok_or_else(|| Fault::syntax(at, "a key must be a string, number or boolean"))?;
            let value_event = self.next()?;
            let value = self.node(&value_event, depth)?;
            if matches!(key_event.scalar(), Some(("<<", ScalarStyle::Plain { .. }))) {
                merge(&mut members, value, at, self.dialect)?;
                continue;
            }
            // Further down the last one wins, as for `kubectl`. Here that would lose an object.
            if depth == 1
                && !top_level_keys.insert(key.clone())
                && members.get(&key) != Some(&value)
            {
                let cause = format!("the document has the key {key:?} twice");
                let hint = "put a `---` line between two documents";
                return Err(Fault::new(at, cause, hint));
            }
            members.insert(key, value);
        }
    }
}

/// The first of several sources wins. Only for `kubectl` does a merge overwrite the keys above it.
fn merge(
    members: &mut Map<String, Value>,
    value: Value,
    at: usize,
    dialect: Dialect,
) -> Result<(), Fault> {
    let sources = match value {
        Value::Array(sources) => sources,
        source => vec![source],
    };
    let own = (dialect == Dialect::OpenApi).then(|| std::mem::take(members));
    for source in sources.into_iter().rev().chain(own.map(Value::Object)) {
        let Value::Object(source) = source else {
            let hint = "give it a mapping or a list of mappings, or write the key as \"<<\"";
            return Err(Fault::new(at, "`<<` has nothing to merge", hint));
        };
        members.extend(source);
    }
    Ok(())
}

/// About how much memory a value takes, and how deep it nests.
#[derive(Clone, Copy)]
struct Extent {
    bytes: usize,
    depth: usize,
}

impl Extent {
    fn of(value: &Value) -> Self {
        let own = size_of::<Value>();
        let add = |sum: Self, (key_bytes, member): (usize, &Value)| {
            let member = Self::of(member);
            Self {
                bytes: sum.bytes + key_bytes + member.bytes,
                depth: sum.depth.max(member.depth + 1),
            }
        };
        let empty = Self {
            bytes: own,
            depth: 1,
        };
        match value {
            Value::Array(items) => items.iter().map(|item| (0, item)).fold(empty, add),
            Value::Object(members) => members
                .iter()
                .map(|(key, member)| (own + key.len(), member))
                .fold(empty, add),
            _ => Self {
                bytes: own + value.as_str().map_or(0, str::len),
                depth: 0,
            },
        }
    }
}
