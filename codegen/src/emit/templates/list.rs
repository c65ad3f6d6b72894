//! The list of any kind.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{fmt, iter, marker::PhantomData};

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::apimachinery::pkg::apis::meta::v1::{ListMeta, ObjectMeta};
use crate::kubesmith::codec::inside_list_item;
use crate::kubesmith::descriptor::{
    Described, Descriptor, Element, Field, Fields, DescriptorRef, ListType, Shape, TypeMeta,
};
use crate::{DeepMerge, ListableResource, Metadata, Resource};

/// The objects of one kind, as a server lists them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List<T: ListableResource> {
    /// The objects.
    pub items: Vec<T>,
    /// Where to go on listing, and to start watching.
    pub metadata: ListMeta,
}

const NAMES: &[&str] = &["items", "metadata", "apiVersion", "kind"];

impl<T: ListableResource> Resource for List<T> {
    const API_VERSION: &'static str = T::API_VERSION;
    const GROUP: &'static str = T::GROUP;
    const KIND: &'static str = T::LIST_KIND;
    const VERSION: &'static str = T::VERSION;
    const URL_PATH_SEGMENT: &'static str = "";
    type Scope = T::Scope;
}

impl<T: ListableResource> Metadata for List<T> {
    type Ty = ListMeta;

    fn metadata(&self) -> &ListMeta {
        &self.metadata
    }

    fn metadata_mut(&mut self) -> &mut ListMeta {
        &mut self.metadata
    }
}

impl<T: ListableResource + Described> Described for List<T> {
    const DESCRIPTOR: &'static DescriptorRef<'static> = &DescriptorRef::Direct(&Descriptor {
        name: T::LIST_KIND,
        description: "",
        rust_name: "List",
        rust_fields: &["items", "metadata"],
        wire_names: NAMES,
        fields: Fields::Whole(&[
            Field::required("items", Shape::List(Element::Named(*T::DESCRIPTOR), ListType::Unmarked), ""),
            Field::optional("metadata", Shape::Named(*ListMeta::DESCRIPTOR), ""),
        ]),
        type_meta: Some(TypeMeta {
            api_version: T::API_VERSION,
            kind: T::LIST_KIND,
        }),
        ..Descriptor::BLANK
    });
}

crate::kubesmith::json_schema_impl!([T: ListableResource + Described] List<T>, T, "List");

/// Items with one namespace and name are the same item.
impl<T: DeepMerge + Metadata<Ty = ObjectMeta> + ListableResource> DeepMerge for List<T> {
    fn merge_from(&mut self, other: Self) {
        let identity = |item: &T| (item.metadata().namespace.clone(), item.metadata().name.clone());
        let mut places = BTreeMap::new();
        for (index, item) in self.items.iter().enumerate() {
            places.entry(identity(item)).or_insert(index);
        }
        for item in other.items {
            let index = *places.entry(identity(&item)).or_insert(self.items.len());
            match self.items.get_mut(index) {
                Some(known) => known.merge_from(item),
                None => self.items.push(item),
            }
        }
        self.metadata.merge_from(other.metadata);
    }
}

impl<T: ListableResource + Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_struct(T::LIST_KIND, NAMES.len())?;
        list.serialize_field("apiVersion", T::API_VERSION)?;
        list.serialize_field("kind", T::LIST_KIND)?;
        list.serialize_field("items", &self.items)?;
        list.serialize_field("metadata", &self.metadata)?;
        list.end()
    }
}

impl<'de, T: ListableResource + Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(T::LIST_KIND, NAMES, ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: ListableResource + Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::LIST_KIND)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<List<T>, A::Error> {
        let (mut items, mut metadata) = (Vec::new(), None);
        while let Some(name) = members.next_key::<String>()? {
            match name.as_str() {
                "items" => items = members.next_value_seed(Items(Vec::new()))?,
                "metadata" => metadata = members.next_value()?,
                "apiVersion" => expect(members.next_value()?, T::API_VERSION)?,
                "kind" => expect(members.next_value()?, T::LIST_KIND)?,
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        Ok(List { items, metadata: metadata.unwrap_or_default() })
    }
}

/// Reads `items`, counting them for the path in an error.
struct Items<T>(Vec<T>);

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Items<T> {
    type Value = Vec<T>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list for items")
    }

    fn visit_none<E: de::Error>(self) -> Result<Vec<T>, E> {
        Ok(self.0)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Vec<T>, E> {
        Ok(self.0)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_seq(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Vec<T>, A::Error> {
        loop {
            let item = match items.next_element::<Option<T>>() {
                Ok(Some(Some(item))) => item,
                // Go reads a null item as an empty object.
                Ok(Some(None)) => T::deserialize(de::value::MapDeserializer::new(iter::empty::<((), ())>()))?,
                Ok(None) => return Ok(self.0),
                Err(error) => return Err(inside_list_item(error, self.0.len())),
            };
            self.0.push(item);
        }
    }
}

fn expect<E: de::Error>(found: Option<String>, expected: &'static str) -> Result<(), E> {
    match found.as_deref() {
        Some(found) if !found.is_empty() && found != expected => {
            Err(E::invalid_value(de::Unexpected::Str(found), &expected))
        }
        _ => Ok(()),
    }
}
