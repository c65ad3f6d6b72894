//! Lays one manager's FieldsV1 tree over the live object. Start at [`Owned::root`], and go down
//! with [`Owned::parts`].

use alloc::{string::String, vec::Vec};

use base64::Engine;
use serde_json::{Map, Value};

use super::ExtractError;
use crate::descriptor::Shape;
use crate::guide::{Guide, Survey, identity, managed_fields};
use crate::index::Index;

/// A place in the live object of which the manager owns all or a part.
pub(super) struct Owned<'a> {
    pub live: &'a Value,
    pub guide: Guide<'a>,
    fields: &'a Value,
    is_root: bool,
}

/// What the manager applied at a place.
pub(super) enum Parts<'a> {
    /// The live value, whole.
    Whole,
    /// `null`, or a zero value that Go does not write back.
    Nothing,
    Members(Vec<(&'a str, Owned<'a>)>),
    /// In the live order.
    Items(Vec<Owned<'a>>),
}

impl<'a> Owned<'a> {
    /// `subresource` is empty for the object itself.
    #[inline]
    pub fn root(
        live: &'a mut Survey,
        manager: &str,
        subresource: &str,
    ) -> Result<Self, ExtractError> {
        // A server leaves an empty list out, so this one was cleared, as caches do to save memory.
        if matches!(&live.json["metadata"]["managedFields"], Value::Array(entries) if entries.is_empty())
        {
            return Err(ExtractError::Cleared);
        }
        restore_string_data(&mut live.json);
        let mut fields = &Value::Null;
        for entry in managed_fields(&live.json) {
            if entry["manager"] == manager
                && entry["operation"] == "Apply"
                && entry["subresource"].as_str().unwrap_or_default() == subresource
            {
                if let Some(applied) = entry["apiVersion"].as_str()
                    && matches!(live.json["apiVersion"].as_str(), Some(read) if read != applied)
                {
                    return Err(ExtractError::OtherVersion(applied.into()));
                }
                fields = &entry["fieldsV1"];
                break;
            }
        }
        Ok(Self {
            live: &live.json,
            guide: live.guide(),
            fields,
            is_root: true,
        })
    }

    #[inline]
    pub fn parts(&self) -> Result<Parts<'a>, ExtractError> {
        let mut members = Vec::new();
        let mut items = Vec::new();
        let mut is_leaf = !self.is_root;
        for (step, fields) in self.fields.as_object().into_iter().flatten() {
            is_leaf &= step == ".";
            match step.split_at_checked(2) {
                Some(("f:", name)) => {
                    if let Some(member) = self.member(name, fields)? {
                        members.push((name, member));
                    }
                }
                Some(("k:" | "v:", key)) => match key.parse::<Value>() {
                    Ok(key) => items.push((key, fields)),
                    Err(_) => return Err(ExtractError::UnknownStep(step.clone())),
                },
                _ if step == "." => {}
                _ => return Err(ExtractError::UnknownStep(step.clone())),
            }
        }
        if is_leaf {
            Ok(self.leaf())
        } else if items.is_empty() {
            Ok(Parts::Members(members))
        } else {
            self.items(&items)
        }
    }

    /// A leaf is an atomic value, or an empty one that defaults and other managers have filled.
    #[inline]
    fn leaf(&self) -> Parts<'a> {
        let guide = &self.guide;
        let described = guide.record().is_some() || matches!(guide.shape, Some(Shape::Map(_)));
        let granular = described && guide.origin.is_some() && !guide.is_atomic();
        match self.live {
            Value::Null => Parts::Nothing,
            Value::Object(_) if granular || guide.is_split() => Parts::Members(Vec::new()),
            Value::Array(items) if guide.is_split() && !items.is_empty() => Parts::Nothing,
            _ => Parts::Whole,
        }
    }

    #[inline]
    fn member(&self, name: &str, fields: &'a Value) -> Result<Option<Self>, ExtractError> {
        let guide = self.guide.member(name);
        if self.live.get(name).is_none() {
            // Go writes every member of a map, so this one is gone. A `null` would bring it back.
            if let Some(Shape::Map(_)) = self.guide.shape {
                return Ok(None);
            }
            if guide.node.is_none() && !guide.lossless {
                return Err(ExtractError::Missing(name.into()));
            }
        }
        Ok(Some(Self {
            live: &self.live[name],
            guide,
            fields,
            is_root: false,
        }))
    }

    #[inline]
    fn items(&self, owned: &[(Value, &'a Value)]) -> Result<Parts<'a>, ExtractError> {
        let keys = self.guide.keys();
        let mut index = Index::default();
        for (position, (key, _)) in owned.iter().enumerate() {
            index.push(identity(key, &keys), position);
        }
        let mut items = Vec::new();
        for (position, live) in self.live.as_array().into_iter().flatten().enumerate() {
            if let Some((_, fields)) = index
                .pop(&identity(live, &keys))
                .and_then(|found| owned.get(found))
            {
                items.push(Self {
                    live,
                    guide: self.guide.item(position),
                    fields,
                    is_root: false,
                });
            }
        }
        // A hand-written type may lack a key, and then cannot tell whose item is whose.
        if items.len() < owned.len() && self.guide.shape.is_none() && !self.guide.lossless {
            return Err(ExtractError::Missing("[]".into()));
        }
        Ok(Parts::Items(items))
    }
}

/// A manager can own a Secret's `stringData`, which the server moves into `data`.
#[inline]
fn restore_string_data(object: &mut Value) {
    if object["kind"] != "Secret" || object["apiVersion"] != "v1" {
        return;
    }
    let mut texts = Map::new();
    for (name, encoded) in object["data"].as_object().into_iter().flatten() {
        if let Some(encoded) = encoded.as_str()
            && let Ok(bytes) = base64::engine::general_purpose::STANDARD.decode(encoded)
            && let Ok(text) = String::from_utf8(bytes)
        {
            texts.insert(name.clone(), text.into());
        }
    }
    if let Value::Object(members) = object {
        members.insert("stringData".into(), Value::Object(texts));
    }
}
