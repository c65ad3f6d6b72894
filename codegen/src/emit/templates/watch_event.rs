//! One line of a watch.

use alloc::{collections::BTreeMap, string::String};
use core::{fmt, marker::PhantomData};

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::Value;

use crate::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Status, descriptors};
use crate::apimachinery::pkg::runtime::RawExtension;
use crate::kubesmith::descriptor::{Described, DescriptorRef};

/// What a watch reports.
#[derive(Clone, Debug, PartialEq)]
pub enum WatchEvent<T> {
    /// The object is new.
    Added(T),
    /// The object is gone. This is how it last was.
    Deleted(T),
    /// The object has changed to this.
    Modified(T),
    /// Nothing has changed up to this version.
    Bookmark {
        /// What else the server says, such as that the initial events have ended.
        annotations: BTreeMap<String, String>,
        /// Where to resume the watch.
        resource_version: String,
    },
    /// The watch has failed, for this reason.
    ErrorStatus(Status),
    /// The watch has failed, and the reason is no `Status`.
    ErrorOther(RawExtension),
}

impl<T> Described for WatchEvent<T> {
    const DESCRIPTOR: &'static DescriptorRef<'static> = &DescriptorRef::Getter(descriptors::watch_event);
}

crate::kubesmith::json_schema_impl!([T] WatchEvent<T>, Self, "");

impl<T: Serialize> Serialize for WatchEvent<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Added(object) => write(serializer, "ADDED", object),
            Self::Deleted(object) => write(serializer, "DELETED", object),
            Self::Modified(object) => write(serializer, "MODIFIED", object),
            Self::Bookmark { annotations, resource_version } => {
                write(serializer, "BOOKMARK", &Bookmark(BookmarkMeta(annotations, resource_version)))
            }
            Self::ErrorStatus(status) => write(serializer, "ERROR", status),
            Self::ErrorOther(other) => write(serializer, "ERROR", other),
        }
    }
}

fn write<S: Serializer>(serializer: S, type_: &str, object: &impl Serialize) -> Result<S::Ok, S::Error> {
    let mut event = serializer.serialize_struct("WatchEvent", 2)?;
    event.serialize_field("type", type_)?;
    event.serialize_field("object", object)?;
    event.end()
}

struct Bookmark<'a>(BookmarkMeta<'a>);

impl Serialize for Bookmark<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("BookmarkObject", 1)?;
        object.serialize_field("metadata", &self.0)?;
        object.end()
    }
}

/// A bookmark's annotations and resource version.
struct BookmarkMeta<'a>(&'a BTreeMap<String, String>, &'a str);

impl Serialize for BookmarkMeta<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut metadata = serializer.serialize_struct("ObjectMeta", 2)?;
        metadata.serialize_field("annotations", self.0)?;
        metadata.serialize_field("resourceVersion", self.1)?;
        metadata.end()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for WatchEvent<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("WatchEvent", &["type", "object"], EventVisitor(PhantomData))
    }
}

struct EventVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EventVisitor<T> {
    type Value = WatchEvent<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a watch event")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<WatchEvent<T>, A::Error> {
        let (mut type_, mut event, mut buffered) = (None::<String>, None, None::<Value>);
        while let Some(name) = members.next_key::<String>()? {
            match (name.as_str(), type_.as_deref().and_then(change)) {
                ("type", _) => type_ = Some(members.next_value()?),
                // A server writes the type first, so the object is nearly always read at once.
                ("object", Some(variant)) => event = Some(variant(members.next_value()?)),
                ("object", None) => buffered = Some(members.next_value()?),
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        match (event, type_, buffered) {
            (Some(event), ..) => Ok(event),
            (None, Some(type_), Some(object)) => from_value(&type_, object).map_err(Error::custom),
            (None, None, _) => Err(Error::missing_field("type")),
            (None, Some(_), None) => Err(Error::missing_field("object")),
        }
    }
}

fn change<T>(type_: &str) -> Option<fn(T) -> WatchEvent<T>> {
    match type_ {
        "ADDED" => Some(WatchEvent::Added),
        "DELETED" => Some(WatchEvent::Deleted),
        "MODIFIED" => Some(WatchEvent::Modified),
        _ => None,
    }
}

fn from_value<'de, T: Deserialize<'de>>(type_: &str, mut object: Value) -> serde_json::Result<WatchEvent<T>> {
    match (type_, change(type_)) {
        (_, Some(variant)) => T::deserialize(object).map(variant),
        ("BOOKMARK", _) => {
            let metadata = object.get_mut("metadata").map(Value::take);
            let metadata = ObjectMeta::deserialize(metadata.ok_or_else(|| Error::missing_field("metadata"))?)?;
            Ok(WatchEvent::Bookmark {
                annotations: metadata.annotations.unwrap_or_default(),
                resource_version: metadata.resource_version.unwrap_or_default(),
            })
        }
        ("ERROR", _) if object.get("kind").is_some_and(|kind| kind == "Status") => {
            Status::deserialize(object).map(WatchEvent::ErrorStatus)
        }
        ("ERROR", _) => Ok(WatchEvent::ErrorOther(RawExtension(object))),
        _ => Err(Error::unknown_variant(type_, &["ADDED", "DELETED", "MODIFIED", "BOOKMARK", "ERROR"])),
    }
}
