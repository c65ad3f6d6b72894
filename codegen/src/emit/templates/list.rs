//! The list of any kind.

use alloc::{collections::BTreeMap, vec::Vec};

use serde::de::{Deserialize, Deserializer};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::apimachinery::pkg::apis::meta::v1::{ListMeta, ObjectMeta};
use crate::kubesmith::descriptor::{
    Described, Descriptor, Element, Field, Fields, DescriptorRef, ListType, Shape, TypeMeta,
};
use crate::kubesmith::private::{LIST_MEMBERS, decode_list};
use crate::{DeepMerge, ListableResource, Metadata, Resource};

/// The objects of one kind, as a server lists them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List<T: ListableResource> {
    /// The objects.
    pub items: Vec<T>,
    /// Where to go on listing, and to start watching.
    pub metadata: ListMeta,
}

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
        wire_names: LIST_MEMBERS,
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
        let mut list = serializer.serialize_struct(T::LIST_KIND, LIST_MEMBERS.len())?;
        list.serialize_field("apiVersion", T::API_VERSION)?;
        list.serialize_field("kind", T::LIST_KIND)?;
        list.serialize_field("items", &self.items)?;
        list.serialize_field("metadata", &self.metadata)?;
        list.end()
    }
}

impl<'de, T: ListableResource + Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut metadata = ListMeta::default();
        let items = decode_list(deserializer, &mut metadata)?;
        Ok(Self { items, metadata })
    }
}
