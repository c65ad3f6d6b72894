//! The trait impls of generated types. The macros are for generated code only.
//!
//! Every method is `#[inline]` or generic, so a type that a program never uses costs no machine
//! code. Nearly every body is one call into `private`, because the compiler checks it again for each
//! of hundreds of types.

/// Implements everything but `Clone` and `Default` for a struct. Its fields come in the order of
/// its descriptor, in nested groups of at most [`TUPLE_SIZE`](crate::record::TUPLE_SIZE).
#[doc(hidden)]
#[macro_export]
macro_rules! record {
    ($name:ident, $descriptor:path, $fields:tt $(, erased = $erased:literal)? $(, nullable = $nullable:tt)? $(, merge = [$($index:literal: $rule:ident $(($keys:expr))?),*])?) => {
        $crate::serde_impls!($name);
        $crate::json_schema_impl!($name);

        impl $crate::private::Record for $name {
            const GET_DESCRIPTOR: $crate::descriptor::Getter = $descriptor;
            $(const NULLABLE_FIELDS: &'static [usize] = &$nullable;)?
            $(const IS_ERASED: bool = $erased;)?
            $(const MERGE_RULES: $crate::private::MergeRules = &[$(($index, $crate::private::MergeRule::$rule $(($keys))?)),*];)?

            #[inline(always)]
            fn fields(&self) -> impl $crate::private::FieldRefs<'_> {
                $crate::field_refs!(self, $fields)
            }

            #[inline(always)]
            fn fields_mut(&mut self) -> impl $crate::private::FieldMuts<'_> {
                $crate::field_refs!(mut self, $fields)
            }
        }

        impl $crate::DeepMerge for $name {
            #[inline]
            fn merge_from(&mut self, other: Self) {
                $crate::private::merge::<Self>(self, other)
            }
        }

        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                $crate::private::equal::<Self>(self, other)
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

/// Implements `ListableResource` for a struct.
#[doc(hidden)]
#[macro_export]
macro_rules! listable {
    ($name:ident, $list_kind:literal) => {
        impl $crate::ListableResource for $name {
            const LIST_KIND: &'static str = $list_kind;

            #[inline]
            fn items_as_slot(
                items: &mut $crate::private::Vec<Self>,
            ) -> ::core::option::Option<&mut dyn $crate::private::Slot> {
                ::core::option::Option::Some($crate::private::as_slot(items))
            }
        }
    };
}

/// Turns groups of field names into tuples of references, joined by `Both`.
#[doc(hidden)]
#[macro_export]
macro_rules! field_refs {
    (mut $record:ident, [$($field:ident),*]) => { ($(&mut $record.$field,)*) };
    (mut $record:ident, [$group:tt]) => { $crate::field_refs!(mut $record, $group) };
    (mut $record:ident, [$group:tt, $($rest:tt)*]) => {
        $crate::private::Both($crate::field_refs!(mut $record, $group), $crate::field_refs!(mut $record, [$($rest)*]))
    };
    ($record:ident, [$($field:ident),*]) => { ($(&$record.$field,)*) };
    ($record:ident, [$group:tt]) => { $crate::field_refs!($record, $group) };
    ($record:ident, [$group:tt, $($rest:tt)*]) => {
        $crate::private::Both($crate::field_refs!($record, $group), $crate::field_refs!($record, [$($rest)*]))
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

        impl $crate::private::AsView for $name {
            #[inline]
            fn view(&self) -> $crate::private::View<'_> {
                $crate::private::View::Json(&self.0)
            }
        }

        impl $crate::private::Slot for $name {
            #[inline]
            fn view_mut(&mut self, _: $crate::private::Intent) -> $crate::private::ViewMut<'_> {
                $crate::private::ViewMut::JsonNewtype(::core::stringify!($name), &mut self.0)
            }
        }

        impl $crate::private::FieldValue for $name {
            fn encode<__S: $crate::private::Serializer>(
                &self,
                out: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::private::encode_json_newtype(::core::stringify!($name), &self.0, out)
            }

            #[inline]
            fn equals(&self, other: &Self) -> bool {
                $crate::private::FieldValue::equals(&self.0, &other.0)
            }

            #[inline]
            fn merge(&mut self, new: &mut Self, at: $crate::private::Position<'_>) {
                $crate::private::FieldValue::merge(&mut self.0, &mut new.0, at);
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

        impl $crate::private::FieldValue for $name {
            fn encode<__S: $crate::private::Serializer>(
                &self,
                out: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                out.serialize_str(self.as_str())
            }
        }

        impl $crate::private::Enum for $name {
            #[inline]
            fn set(&mut self, value: &str) {
                *self = value.into();
            }
        }

        impl $crate::private::AsView for $name {
            #[inline]
            fn view(&self) -> $crate::private::View<'_> {
                $crate::private::View::Str(self.as_str())
            }
        }

        impl $crate::private::Slot for $name {
            #[inline]
            fn view_mut(&mut self, _: $crate::private::Intent) -> $crate::private::ViewMut<'_> {
                $crate::private::ViewMut::Enum(self)
            }
        }
    };
}

/// Implements everything but the derives for a union, given how its variants are told apart,
/// its default variant, each variant with its index, and whether `codec::erased` writes it.
#[doc(hidden)]
#[macro_export]
macro_rules! untagged {
    ($name:ident, $descriptor:path, $told_apart:ident, $default:ident $(, $variant:ident = $index:literal)* $(; erased = $erased:literal)?) => {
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

        impl $crate::private::FieldValue for $name {
            fn encode<__S: $crate::private::Serializer>(
                &self,
                out: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $(if $erased { return $crate::private::encode_erased(self, out); })?
                match self {
                    $(Self::$variant(value) => $crate::private::FieldValue::encode(value, out),)*
                }
            }

            #[inline]
            fn send(&self, index: usize, sink: &mut dyn $crate::private::Sink) {
                match self {
                    $(Self::$variant(value) => $crate::private::FieldValue::send(value, index, sink),)*
                }
            }
        }

        impl $crate::private::Union for $name {
            #[inline]
            fn descriptor(&self) -> &'static $crate::descriptor::Descriptor<'static> {
                $descriptor()
            }

            #[inline]
            fn select(&mut self, index: usize) -> ::core::option::Option<&mut dyn $crate::private::Slot> {
                *self = match index {
                    $($index => Self::$variant(::core::default::Default::default()),)*
                    _ => return ::core::option::Option::None,
                };
                ::core::option::Option::Some($crate::private::Union::selected(self).1)
            }

            #[inline]
            fn selected(&mut self) -> (usize, &mut dyn $crate::private::Slot) {
                match self {
                    $(Self::$variant(value) => ($index, value),)*
                }
            }

            #[inline]
            fn chooser(&self) -> ::core::option::Option<$crate::private::Chooser> {
                $crate::private::$told_apart()
            }
        }

        impl $crate::private::AsView for $name {
            #[inline]
            fn view(&self) -> $crate::private::View<'_> {
                match self {
                    $(Self::$variant(value) => $crate::private::AsView::view(value),)*
                }
            }
        }

        impl $crate::private::Slot for $name {
            #[inline]
            fn view_mut(&mut self, _: $crate::private::Intent) -> $crate::private::ViewMut<'_> {
                $crate::private::ViewMut::Union(self)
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
        impl $crate::private::Serialize for $name {
            fn serialize<__S: $crate::private::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::private::serialize::<Self, __S>(self, serializer)
            }
        }

        impl<'de> $crate::private::Deserialize<'de> for $name {
            #[inline]
            fn deserialize<__D: $crate::private::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::private::deserialize::<Self, __D>(deserializer, false)
            }
        }
    };
}
