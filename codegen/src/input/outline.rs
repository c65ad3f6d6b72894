//! Where each value of a document stands in its text. JSON is read as the YAML that it also is.

use std::{collections::HashMap, ops::Range};

use granit_parser::Event;

use super::{Dialect, scalar, yaml};

/// The bytes to point at for a value (its key, if it has one), and the same for its members.
#[derive(Default)]
pub(super) struct Outline {
    span: Range<usize>,
    members: HashMap<String, Outline>,
}

impl Outline {
    /// Outlines the document that was parsed from these bytes, and so is within the limits.
    pub(super) fn of(text: &str, span: Range<usize>, dialect: Dialect) -> Self {
        let parser = yaml::parser(text.get(span.clone()).unwrap_or_default());
        let mut events = parser.map_while(Result::ok).map(|(event, at)| {
            let bytes = at.byte_range().unwrap_or_default();
            (event, span.start + bytes.start..span.start + bytes.end)
        });
        match events.find(|(event, _)| event.is_node()) {
            Some((event, span)) => Self::node(&event, span, dialect, &mut events),
            None => Self {
                span,
                members: HashMap::new(),
            },
        }
    }

    /// The bytes of the value at these steps, or of the nearest one above it that is written out.
    pub(super) fn find(&self, steps: impl Iterator<Item = String>) -> Range<usize> {
        let mut nearest = self;
        for step in steps {
            let Some(member) = nearest.members.get(&step) else {
                break;
            };
            nearest = member;
        }
        nearest.span.clone()
    }

    fn node<'a>(
        start: &Event<'a>,
        span: Range<usize>,
        dialect: Dialect,
        events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>,
    ) -> Self {
        let mut members = HashMap::new();
        let is_list = matches!(start, Event::SequenceStart { .. });
        if is_list || matches!(start, Event::MappingStart { .. }) {
            while let Some((event, at)) = events.next().filter(|(event, _)| event.is_node()) {
                if is_list {
                    let item = Self::node(&event, at, dialect, events);
                    members.insert(members.len().to_string(), item);
                } else if let Some((value, _)) = events.next() {
                    let member = Self::node(&value, at, dialect, events);
                    let key = scalar::value(&event, dialect)
                        .ok()
                        .and_then(|key| scalar::key(&event, key, dialect));
                    members.extend(key.map(|key| (key, member)));
                }
            }
        }
        Self { span, members }
    }
}
