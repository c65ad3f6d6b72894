//! Typed objects for server-side apply that leave out what was never set. Start at [`Partial`].

use alloc::{format, string::String, vec::Vec};

use serde::ser::{Error, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::descriptor::{Body, Descriptor, Shape, Storage};
use crate::guide::{Guide, Survey, is_zero};

/// An object to apply, which claims only the fields that were set.
///
/// A "required" field is no `Option` in Rust, so `..Default::default()` gives it a value, and
/// applying the plain object would claim that value. `Partial` leaves out each such field that
/// still has its default (empty, zero, `false`, an enum's default variant), and each `None` that a
/// hand-written type writes as `null`. To send one on purpose, [`keep`](Self::keep) it. List keys
/// always go, and atomic values and conditions go whole.
///
/// ```
/// use k8s_openapi::api::apps::v1::{Deployment, DeploymentSpec};
/// use k8s_openapi::kubesmith::Partial;
/// use serde_json::json;
///
/// let spec = DeploymentSpec { replicas: Some(0), ..Default::default() };
/// let scale = Partial::new(Deployment { spec: Some(spec), ..Default::default() });
/// assert_eq!(
///     serde_json::to_value(&scale)?,
///     json!({ "apiVersion": "apps/v1", "kind": "Deployment", "spec": { "replicas": 0 } }),
/// );
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Partial<T> {
    object: T,
    kept: Vec<String>,
}

impl<T> Partial<T> {
    /// Takes an object, or a reference to one.
    #[inline]
    pub fn new(object: T) -> Self {
        Self {
            object,
            kept: Vec::new(),
        }
    }

    /// Sends the value at this JSON pointer as it is: `/status/numberReady`, or all of `/status`.
    /// Serializing fails if the object has no value there.
    #[must_use]
    #[inline]
    pub fn keep(mut self, pointer: &str) -> Self {
        self.kept.push(pointer.into());
        self
    }
}

impl<T: Serialize> Serialize for Partial<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match trimmed(Survey::of(&self.object), &self.kept) {
            Ok(json) => json.serialize(serializer),
            Err(error) => Err(Error::custom(error)),
        }
    }
}

#[inline]
fn trimmed(survey: serde_json::Result<Survey>, kept: &[String]) -> serde_json::Result<Value> {
    let mut survey = survey?;
    let mut json = survey.json.take();
    for pointer in kept {
        if json.pointer(pointer).is_none() {
            return Err(Error::custom(format!(
                "the object has nothing to keep at {pointer:?}"
            )));
        }
    }
    trim(&mut json, &survey.guide(), &Map::new(), "", kept);
    Ok(json)
}

/// `keys` are those of the list that `value` is an item of. They say which item it is, so they stay.
#[inline]
fn trim(
    value: &mut Value,
    guide: &Guide<'_>,
    keys: &Map<String, Value>,
    pointer: &str,
    kept: &[String],
) {
    let goes_whole = matches!(guide.shape, Some(Shape::Any | Shape::Object))
        || guide.is_atomic()
        || guide.record().is_some_and(is_condition)
        || kept.iter().any(|kept| kept == pointer);
    match value {
        _ if goes_whole => {}
        Value::Array(items) => {
            let keys = guide.keys();
            for (position, item) in items.iter_mut().enumerate() {
                trim(
                    item,
                    &guide.item(position),
                    &keys,
                    &format!("{pointer}/{position}"),
                    kept,
                );
            }
        }
        Value::Object(members) => members.retain(|name, value| {
            let pointer = format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1"));
            trim(value, &guide.member(name), &Map::new(), &pointer, kept);
            (keys.contains_key(name) && !value.is_null())
                || kept.iter().any(|kept| is_within(kept, &pointer))
                || !is_unset(guide, name, value)
        }),
        _ => {}
    }
}

#[inline]
fn is_within(pointer: &str, ancestor: &str) -> bool {
    matches!(pointer.strip_prefix(ancestor), Some(rest) if rest.is_empty() || rest.starts_with('/'))
}

/// Whether a member is there only because Rust demands a value.
#[inline]
fn is_unset(parent: &Guide<'_>, name: &str, value: &Value) -> bool {
    let Some(field) = parent
        .record_with(name)
        .and_then(|record| record.field(name))
    else {
        return value.is_null() && parent.is_hand_written(name);
    };
    if !matches!(field.storage, Storage::Plain | Storage::Nullable) {
        return false;
    }
    let guide = parent.member(name);
    match (value, guide.shape) {
        (Value::Object(members), _) => members
            .iter()
            .all(|(name, value)| is_unset(&guide, name, value)),
        (Value::String(text), Some(Shape::Named(named))) if matches!(named.body, Body::Enum) => {
            is_default_variant(&named, text)
        }
        _ => is_zero(value),
    }
}

/// An enum's `Default` is the schema's default, or else its first value.
#[inline]
fn is_default_variant(descriptor: &Descriptor<'_>, text: &str) -> bool {
    // Inside a reused built-in type the schema's enum is a `String`, and has no variants' names.
    if descriptor.rust_fields.is_empty() {
        return text.is_empty();
    }
    let named = crate::descriptor::DescriptorRef::Direct(descriptor);
    match crate::descriptor::Node::new(Shape::Named(named), "").default_value() {
        Some(default) => default.to_json() == text,
        None => descriptor.wire_names.first() == Some(&text),
    }
}

/// A CRD demands a condition's `message` even when it is empty.
#[inline]
fn is_condition(record: &Descriptor<'_>) -> bool {
    record.field("type").is_some()
        && record.field("status").is_some()
        && record.field("message").is_some()
        && record.type_meta.is_none()
}
