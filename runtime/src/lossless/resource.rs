//! Makes `Lossless` of a derived kind usable with `kube`.

/// Declares a wrapper of [`Lossless<T>`](crate::Lossless) that `kube` takes wherever it takes `T`.
///
/// It is for a `#[derive(CustomResource)]` or any other `kube::Resource` of your own, where Rust's
/// orphan rule keeps that trait from `Lossless<T>` itself. The wrapper dereferences to the
/// `Lossless<T>`, and [`extract`](crate::extract) and [`would_change`](crate::would_change) take it
/// as one. The name `kube` must be in scope.
///
/// ```ignore
/// k8s_openapi::kubesmith::lossless_resource!(pub struct StoredApp(App));
///
/// let app = kube::Api::<StoredApp>::default_namespaced(client).get("shop").await?;
/// println!("{} {:?}", app.spec.replicas, app.unknown_fields());
/// ```
#[macro_export]
macro_rules! lossless_resource {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident($kind:ty) $(;)?) => {
        $(#[$attribute])*
        #[derive(Clone, Debug)]
        $visibility struct $name(pub $crate::Lossless<$kind>);

        const _: () = {
            use ::std::{borrow::Cow, ops, result::Result};
            use $crate::private::{Deserialize, Deserializer, Serialize, Serializer};

            impl kube::Resource for $name {
                type DynamicType = <$kind as kube::Resource>::DynamicType;
                type Scope = <$kind as kube::Resource>::Scope;

                fn kind(dynamic: &Self::DynamicType) -> Cow<'_, str> {
                    <$kind as kube::Resource>::kind(dynamic)
                }
                fn group(dynamic: &Self::DynamicType) -> Cow<'_, str> {
                    <$kind as kube::Resource>::group(dynamic)
                }
                fn version(dynamic: &Self::DynamicType) -> Cow<'_, str> {
                    <$kind as kube::Resource>::version(dynamic)
                }
                fn plural(dynamic: &Self::DynamicType) -> Cow<'_, str> {
                    <$kind as kube::Resource>::plural(dynamic)
                }
                fn meta(&self) -> &kube::core::ObjectMeta {
                    kube::Resource::meta(&*self.0)
                }
                fn meta_mut(&mut self) -> &mut kube::core::ObjectMeta {
                    kube::Resource::meta_mut(&mut *self.0)
                }
            }

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    Deserialize::deserialize(deserializer).map(Self)
                }
            }

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Serialize::serialize(&self.0, serializer)
                }
            }

            impl From<$kind> for $name {
                fn from(object: $kind) -> Self {
                    Self(object.into())
                }
            }

            impl ops::Deref for $name {
                type Target = $crate::Lossless<$kind>;

                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }

            impl ops::DerefMut for $name {
                fn deref_mut(&mut self) -> &mut Self::Target {
                    &mut self.0
                }
            }
        };
    };
}
