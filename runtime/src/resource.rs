//! The traits by which a client finds a kind's URL and metadata.

use alloc::vec::Vec;

use crate::slot::Slot;

/// A kind that the API server knows.
pub trait Resource {
    /// What objects carry as `apiVersion`: `group/version`, or the bare version in the core group.
    const API_VERSION: &'static str;
    /// The API group, which is empty for the core group.
    const GROUP: &'static str;
    /// What objects carry as `kind`.
    const KIND: &'static str;
    /// The version within the group.
    const VERSION: &'static str;
    /// The plural in URLs or, for a subresource, its last segment.
    const URL_PATH_SEGMENT: &'static str;
    /// Where its objects live.
    type Scope: ResourceScope;
}

/// A kind that can be listed.
pub trait ListableResource: Resource {
    /// The `kind` of a list of these.
    const LIST_KIND: &'static str;

    /// Lets the decoder read a list of a generated kind in place, and name an item in its errors.
    #[doc(hidden)]
    fn items_as_slot(_items: &mut Vec<Self>) -> Option<&mut dyn Slot>
    where
        Self: Sized,
    {
        None
    }
}

/// A kind with a `metadata` field.
pub trait Metadata: Resource {
    /// `ObjectMeta` or `ListMeta`.
    type Ty;

    /// The metadata, to read.
    fn metadata(&self) -> &Self::Ty;

    /// The metadata, to write.
    fn metadata_mut(&mut self) -> &mut Self::Ty;
}

/// Marks the types that [`Resource::Scope`] can be.
pub trait ResourceScope {}

/// Objects belong to no namespace.
pub struct ClusterResourceScope {}

/// Each object belongs to a namespace.
pub struct NamespaceResourceScope {}

/// Objects are reached only below another object, as `Scale` is.
pub struct SubResourceScope {}

impl ResourceScope for ClusterResourceScope {}
impl ResourceScope for NamespaceResourceScope {}
impl ResourceScope for SubResourceScope {}

/// [`Resource::API_VERSION`] of a value's type.
pub fn api_version<T: Resource>(_: &T) -> &'static str {
    T::API_VERSION
}

/// [`Resource::GROUP`] of a value's type.
pub fn group<T: Resource>(_: &T) -> &'static str {
    T::GROUP
}

/// [`Resource::KIND`] of a value's type.
pub fn kind<T: Resource>(_: &T) -> &'static str {
    T::KIND
}

/// [`Resource::VERSION`] of a value's type.
pub fn version<T: Resource>(_: &T) -> &'static str {
    T::VERSION
}

/// Makes `$wrapper<T>` dereference to the `T` in its `$field`, and be a kind if that is one.
macro_rules! forward_to_object {
    ($wrapper:ident.$field:tt) => {
        impl<T> core::ops::Deref for $wrapper<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.$field
            }
        }

        impl<T> core::ops::DerefMut for $wrapper<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.$field
            }
        }

        impl<T: crate::Resource> crate::Resource for $wrapper<T> {
            const API_VERSION: &'static str = T::API_VERSION;
            const GROUP: &'static str = T::GROUP;
            const KIND: &'static str = T::KIND;
            const VERSION: &'static str = T::VERSION;
            const URL_PATH_SEGMENT: &'static str = T::URL_PATH_SEGMENT;
            type Scope = T::Scope;
        }

        impl<T: crate::ListableResource> crate::ListableResource for $wrapper<T> {
            const LIST_KIND: &'static str = T::LIST_KIND;
        }

        impl<T: crate::Metadata> crate::Metadata for $wrapper<T> {
            type Ty = T::Ty;

            fn metadata(&self) -> &T::Ty {
                self.$field.metadata()
            }

            fn metadata_mut(&mut self) -> &mut T::Ty {
                self.$field.metadata_mut()
            }
        }
    };
}

pub(crate) use forward_to_object;
