//! The trait impls of generated types. Nearly every method is one call into a driver.
//!
//! Every method is `#[inline]` or generic, so a type that a program never uses costs no machine
//! code. Each body is one call with its types spelt out and no coercion, because the compiler
//! checks it again for each of hundreds of types. The macros are for generated code only.

/// Implements everything but `Clone` and `Default` for a struct, given its fields in the order
/// of its descriptor, in groups that are each a [`Group`](crate::slot::Group).
#[doc(hidden)]
#[macro_export]
macro_rules! record {
    ($name:ident, $descriptor:path $(, [$($field:ident),*])*) => {
        $crate::serde_impls!($name, write_record, read_record);
        $crate::json_schema_impl!($name);

        impl $crate::slot::Record for $name {
            const LAYOUT: $crate::descriptor::Getter = $descriptor;

            #[inline(always)]
            fn lend<'a>(&'a self, _to: &mut $crate::slot::Reader<'_, 'a>) {
                $($crate::slot::Group::lend(($(&self.$field,)*), _to);)*
            }

            #[inline]
            fn lend_mut(&mut self, to: $crate::slot::Writer<'_>) {
                $crate::slot::lend_mut(to, [$($(&mut self.$field,)*)*])
            }
        }

        impl $crate::private::Merged for $name {
            type Way = $crate::private::ByFields;
        }

        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                $crate::private::same::<Self>(self, other)
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::private::debug::<Self>(self, f)
            }
        }
    };
}

/// Implements everything but the derives for a newtype of `serde_json::Value`.
#[doc(hidden)]
#[macro_export]
macro_rules! opaque {
    ($name:ident, $descriptor:path) => {
        $crate::described_impl!($name, $descriptor);
        $crate::serde_impls!($name);
        $crate::json_schema_impl!($name);

        impl $crate::slot::Slot for $name {
            #[inline]
            fn view(&self) -> $crate::slot::View<'_> {
                $crate::slot::View::Json(&self.0)
            }

            #[inline]
            fn view_mut(&mut self) -> $crate::slot::ViewMut<'_> {
                $crate::slot::ViewMut::Json(&mut self.0)
            }
        }

        impl $crate::DeepMerge for $name {
            #[inline]
            fn merge_from(&mut self, other: Self) {
                $crate::DeepMerge::merge_from(&mut self.0, other.0);
            }
        }

        impl ::core::convert::From<$crate::private::Value> for $name {
            #[inline]
            fn from(value: $crate::private::Value) -> Self {
                Self(value)
            }
        }
    };
}

/// Implements everything but the derives for an enum of strings, given the variant for unknown
/// values and then the others with their values.
#[doc(hidden)]
#[macro_export]
macro_rules! string_enum {
    ($name:ident, $descriptor:path, $other:ident $(, $variant:ident = $value:literal)*) => {
        $crate::described_impl!($name, $descriptor);
        $crate::serde_impls!($name);
        $crate::json_schema_impl!($name);

        impl $name {
            /// The value on the wire.
            #[inline]
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $value,)*
                    Self::$other(value) => value,
                }
            }
        }

        impl ::core::convert::From<&str> for $name {
            #[inline]
            fn from(value: &str) -> Self {
                match value {
                    $($value => Self::$variant,)*
                    _ => Self::$other(value.into()),
                }
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl $crate::DeepMerge for $name {
            #[inline]
            fn merge_from(&mut self, other: Self) {
                *self = other;
            }
        }

        impl $crate::slot::Enum for $name {
            #[inline]
            fn set(&mut self, value: &str) {
                *self = value.into();
            }
        }

        impl $crate::slot::Slot for $name {
            #[inline]
            fn view(&self) -> $crate::slot::View<'_> {
                $crate::slot::View::Str(self.as_str())
            }

            #[inline]
            fn view_mut(&mut self) -> $crate::slot::ViewMut<'_> {
                $crate::slot::ViewMut::Enum(self)
            }
        }
    };
}

/// Implements everything but the derives for a union, given how its variants are told apart,
/// its default variant, and each variant with its index.
#[doc(hidden)]
#[macro_export]
macro_rules! untagged {
    ($name:ident, $descriptor:path, $told_apart:ident, $default:ident $(, $variant:ident = $index:literal)*) => {
        $crate::described_impl!($name, $descriptor);
        $crate::serde_impls!($name);
        $crate::json_schema_impl!($name);

        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                Self::$default(::core::default::Default::default())
            }
        }

        impl $crate::DeepMerge for $name {
            #[inline]
            fn merge_from(&mut self, other: Self) {
                *self = other;
            }
        }

        impl $crate::slot::Union for $name {
            #[inline]
            fn descriptor(&self) -> &'static $crate::descriptor::Descriptor<'static> {
                $descriptor()
            }

            #[inline]
            fn select(&mut self, index: usize) -> ::core::option::Option<&mut dyn $crate::slot::Slot> {
                *self = match index {
                    $($index => Self::$variant(::core::default::Default::default()),)*
                    _ => return ::core::option::Option::None,
                };
                ::core::option::Option::Some($crate::slot::Union::selected(self).1)
            }

            #[inline]
            fn selected(&mut self) -> (usize, &mut dyn $crate::slot::Slot) {
                match self {
                    $(Self::$variant(value) => ($index, value),)*
                }
            }

            #[inline]
            fn chooser(&self) -> ::core::option::Option<$crate::slot::Chooser> {
                $crate::private::$told_apart()
            }
        }

        impl $crate::slot::Slot for $name {
            #[inline]
            fn view(&self) -> $crate::slot::View<'_> {
                match self {
                    $(Self::$variant(value) => $crate::slot::Slot::view(value),)*
                }
            }

            #[inline]
            fn view_mut(&mut self) -> $crate::slot::ViewMut<'_> {
                $crate::slot::ViewMut::Union(self)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! described_impl {
    ($name:ident, $descriptor:path) => {
        impl $crate::Described for $name {
            const DESCRIPTOR: &'static $crate::descriptor::DescriptorRef<'static> =
                &$crate::descriptor::DescriptorRef::Getter($descriptor);
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! serde_impls {
    ($name:ident) => {
        $crate::serde_impls!($name, write, read);
    };
    ($name:ident, $write:ident, $read:ident) => {
        impl $crate::private::Serialize for $name {
            fn serialize<__S: $crate::private::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::private::$write::<Self, __S>(self, serializer)
            }
        }

        impl<'de> $crate::private::Deserialize<'de> for $name {
            fn deserialize<__D: $crate::private::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::private::$read::<Self, __D>(deserializer)
            }
        }
    };
}
