//! Implements `JsonSchema` for a generated type, under each schemars major that is switched on.
//!
//! A `cfg` inside a macro would test the features of the crate that calls it, so each macro has an
//! empty twin.

#[doc(hidden)]
#[macro_export]
macro_rules! json_schema_impl {
    ($name:ident) => {
        $crate::if_schemars!([] $name, Self, "");
        $crate::if_schemars08!([] $name, Self, "");
    };
    // A generic type, whose schema has the name of `$named_after` and then the suffix.
    ([$($generics:tt)*] $type:ty, $named_after:ty, $suffix:literal) => {
        $crate::if_schemars!([$($generics)*] $type, $named_after, $suffix);
        $crate::if_schemars08!([$($generics)*] $type, $named_after, $suffix);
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

#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_schemars {
    ($($subject:tt)*) => {
        $crate::json_schema_impl!(v1 $($subject)*);
    };
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_schemars {
    ($($subject:tt)*) => {};
}

#[cfg(feature = "schemars08")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_schemars08 {
    ($($subject:tt)*) => {
        $crate::json_schema_impl!(v08 $($subject)*);
    };
}

#[cfg(not(feature = "schemars08"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_schemars08 {
    ($($subject:tt)*) => {};
}
