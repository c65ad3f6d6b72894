//! Lays one manager's FieldsV1 tree over the live object. Start at [`Owned::root`], and go down
//! with [`Owned::parts`].

use alloc::{string::String, vec::Vec};

use serde::Serialize;
use serde_json::{Map, Value};

use super::ExtractError;
use crate::descriptor::Shape;
use crate::document::{Document, Json, Layout, NodeId, SchemaCursor};
use crate::identity::Positions;
use crate::wire::bytes;

/// The JSON of a live object.
pub(super) struct Live(Document, NodeId);

impl Live {
    pub fn of<T: Serialize + ?Sized>(object: &T) -> serde_json::Result<Self> {
        let mut document = Document::new();
        let root = document.capture(object)?;
        Self(document, root).with_string_data()
    }

    #[inline]
    pub fn json(&self) -> Json<'_> {
        self.0.get(self.1)
    }

    /// A manager can own a Secret's `stringData`, which the server moves into `data`.
    #[inline]
    fn with_string_data(mut self) -> serde_json::Result<Self> {
        let object = self.json();
        if [object.get("apiVersion"), object.get("kind")].map(Json::as_str)
            != [Some("v1"), Some("Secret")]
        {
            return Ok(self);
        }
        let mut texts = Map::new();
        for entry in object.get("metadata").get("managedFields").parts() {
            for step in entry.get("fieldsV1").get("f:stringData").parts() {
                if let Some(name) = step.name().strip_prefix("f:")
                    && let Some(data) = object.get("data").get(name).as_str().and_then(bytes::parse)
                    && let Ok(text) = String::from_utf8(data.0)
                {
                    texts.insert(name.into(), text.into());
                }
            }
        }
        self.0.remove(object.get("stringData").id);
        let texts = self.0.read(Value::Object(texts))?;
        self.0.add_member(self.1, "stringData", texts);
        Ok(self)
    }
}

/// A value in the live object of which the manager owns all or a part.
pub(super) struct Owned<'a> {
    pub live: SchemaCursor<'a>,
    /// The manager's FieldsV1 tree from here down.
    fields: Json<'a>,
    /// Whether this was applied to the `status` subresource.
    pub is_status: bool,
    is_root: bool,
}

/// What the manager applied at one place.
pub(super) enum Parts<'a> {
    /// Something that the object's type did not keep.
    Lost,
    /// The live value, whole.
    Whole,
    /// `null`, or a zero value that Go does not write back.
    Nothing,
    /// Sorted by name.
    Members(Vec<(&'a str, Owned<'a>)>),
    /// In the live order, with their positions.
    Items(Vec<(usize, Owned<'a>)>),
}

impl<'a> Owned<'a> {
    /// `subresource` is empty for the object itself.
    #[inline]
    pub fn root(
        object: Json<'a>,
        layout: &'a Layout<'a>,
        manager: &str,
        subresource: &str,
    ) -> Result<Self, ExtractError> {
        let entries = object.get("metadata").get("managedFields");
        if entries.is_zero() {
            return Err(ExtractError::NoManagedFields);
        }
        let entry = entries.parts().find(|entry| {
            let text = |name: &str| entry.get(name).as_str().unwrap_or_default();
            text("manager") == manager
                && text("operation") == "Apply"
                && text("subresource") == subresource
        });
        if let Some(applied) = entry.and_then(|entry| entry.get("apiVersion").as_str())
            && object
                .get("apiVersion")
                .as_str()
                .is_some_and(|read| read != applied)
        {
            return Err(ExtractError::OtherVersion(applied.into()));
        }
        Ok(Self {
            live: SchemaCursor::root(object, Some(layout)),
            fields: entry.unwrap_or(entries).get("fieldsV1"),
            is_status: subresource == "status",
            is_root: true,
        })
    }

    #[inline]
    pub fn parts(&self) -> Result<Parts<'a>, ExtractError> {
        let live = &self.live;
        if live.value.is_absent() && live.node.is_none() && !live.is_lossless {
            return Ok(Parts::Lost);
        }
        let (mut members, mut items) = (Vec::new(), Vec::new());
        let mut is_leaf = !self.is_root;
        for fields in self.fields.parts() {
            let step = fields.name();
            match step.split_at_checked(2) {
                Some(("f:", name)) => {
                    let member = live.member(name);
                    // Go writes every member of a map, so this one is gone. A `null` would bring it back.
                    if !(member.value.is_absent() && matches!(live.shape(), Some(Shape::Map(_)))) {
                        members.push((name, self.part(member, fields)));
                    }
                }
                Some(("k:" | "v:", key)) if !self.is_root => items.push((key, fields)),
                _ if step == "." => continue,
                _ => return Err(ExtractError::UnknownStep(step.into())),
            }
            is_leaf = false;
        }
        if is_leaf {
            Ok(self.leaf())
        } else if items.is_empty() {
            Ok(Parts::Members(members))
        } else {
            self.items(&items)
        }
    }

    #[inline]
    fn part(&self, live: SchemaCursor<'a>, fields: Json<'a>) -> Self {
        Self {
            live,
            fields,
            is_status: self.is_status,
            is_root: false,
        }
    }

    /// A leaf is an atomic value, or an empty one that defaults and other managers have filled.
    #[inline]
    fn leaf(&self) -> Parts<'a> {
        let live = &self.live;
        let is_granular = || {
            let is_described =
                live.record().is_some() || matches!(live.shape(), Some(Shape::Map(_)));
            is_described && live.origin.is_some() && !live.is_atomic()
        };
        if live.value.is_object() && (live.is_split() || is_granular()) {
            Parts::Members(Vec::new())
        } else if live.value.is_null_or_absent()
            || live.value.is_list() && live.is_split() && !live.value.is_zero()
        {
            Parts::Nothing
        } else {
            Parts::Whole
        }
    }

    /// `owned` has the JSON of each step's keys or value, and the fields below that step.
    #[inline]
    fn items(&self, owned: &[(&str, Json<'a>)]) -> Result<Parts<'a>, ExtractError> {
        let mut document = Document::new();
        let mut steps = Vec::with_capacity(owned.len());
        for (key, fields) in owned {
            match document.read(&mut serde_json::Deserializer::from_str(key)) {
                Ok(key) => steps.push((key, Some(*fields))),
                Err(_) => return Err(ExtractError::UnknownStep(fields.name().into())),
            }
        }
        let (keys, mut positions) = (self.live.keys(), Positions::default());
        for (position, (key, _)) in steps.iter().enumerate() {
            positions.push(document.get(*key).identity(&keys), position);
        }
        let mut items = Vec::with_capacity(owned.len());
        // A hand-written type may lack a key, and then cannot tell whose item is whose.
        let mut may_lack_keys = self.live.node.is_none() && !self.live.is_lossless;
        for (position, item) in self.live.value.parts().enumerate() {
            let item = self.live.item(item);
            // A live list may repeat a key, and a patch must not.
            if let Some(found) = positions.peek(&item.value.identity(&keys))
                && let Some(fields) = steps[found].1.take()
            {
                items.push((position, self.part(item, fields)));
            } else {
                may_lack_keys |= item.may_be_respelt()
                    || keys
                        .iter()
                        .any(|key| item.member(key.name).may_be_respelt());
            }
        }
        if items.len() < owned.len() && may_lack_keys {
            return Ok(Parts::Lost);
        }
        Ok(Parts::Items(items))
    }
}
