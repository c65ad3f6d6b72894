//! Implements `JsonSchema` for a generated type, under each schemars major that is switched on.
//!
//! A `cfg` inside a macro would test the features of the crate that calls it, so each major has a
//! name here that stands either for the macro or for one that does nothing.

#[cfg(feature = "schemars")]
pub use crate::json_schema_impl as if_schemars;
#[cfg(feature = "schemars08")]
pub use crate::json_schema_impl as if_schemars08;
#[cfg(not(feature = "schemars"))]
pub use crate::no_json_schema_impl as if_schemars;
#[cfg(not(feature = "schemars08"))]
pub use crate::no_json_schema_impl as if_schemars08;

#[doc(hidden)]
#[macro_export]
macro_rules! json_schema_impl {
    ($name:ident) => {
        $crate::schema::macros::if_schemars!(v1 [] $name, Self, "");
        $crate::schema::macros::if_schemars08!(v08 [] $name, Self, "");
    };
    // A generic type, whose schema has the name of `$named_after` and then the suffix.
    ([$($generics:tt)*] $type:ty, $named_after:ty, $suffix:literal) => {
        $crate::schema::macros::if_schemars!(v1 [$($generics)*] $type, $named_after, $suffix);
        $crate::schema::macros::if_schemars08!(v08 [$($generics)*] $type, $named_after, $suffix);
    };
    ($major:ident [$($generics:tt)*] $type:ty, $named_after:ty, $suffix:literal) => {
        impl<$($generics)*> $crate::schema::json_schema::$major::JsonSchema for $type {
            #[inline]
            fn schema_name() -> $crate::schema::json_schema::$major::Name {
                $crate::schema::json_schema::$major::name::<$named_after>($suffix)
            }

            #[inline]
            fn json_schema(
                generator: &mut $crate::schema::json_schema::$major::SchemaGenerator,
            ) -> $crate::schema::json_schema::$major::Schema {
                $crate::schema::json_schema::$major::schema::<Self>(generator)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! no_json_schema_impl {
    ($($subject:tt)*) => {};
}
