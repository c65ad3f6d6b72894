//! The macro that turns a literal into assignments.

/// A typed literal that records which fields it names, and serializes as an apply patch of just
/// those, with the type's `apiVersion` and `kind`. It works for every built-in and imported struct.
///
/// ```
/// use k8s_openapi::api::apps::v1::Deployment;
/// use k8s_openapi::kubesmith::partial;
/// use serde_json::json;
///
/// let (image, namespace) = ("web:2", None::<String>);
/// let patch = partial!(Deployment {
///     metadata: { name: "web", namespace, labels: { "app": "web" } },
///     spec: { replicas: 0, template: { spec: { containers: [{ name: "app", image }] } } },
/// });
/// assert_eq!(json!(patch), json!({
///     "apiVersion": "apps/v1", "kind": "Deployment",
///     "metadata": { "name": "web", "labels": { "app": "web" } },
///     "spec": { "replicas": 0, "template": { "spec": { "containers": [{ "name": "app", "image": "web:2" }] } } },
/// }));
/// let plain: Deployment = patch.into_inner();
/// # assert_eq!(plain.metadata.name.as_deref(), Some("web"));
/// ```
///
/// | For | Write |
/// |---|---|
/// | A struct | `{ field: value, shorthand }`, a value of its type, or another `partial!` |
/// | A map | `{ "key": value, (expression): value }`, a map, or an iterator of pairs |
/// | A list | `[value, value]`, a `Vec`, a slice, or an iterator |
/// | A string, enum, quantity, int-or-string or bytes | Text, or a value of its type |
/// | An int-or-string or a quantity | Also an integer |
/// | Free-form JSON | Text, a number, a boolean or a `serde_json::Value` |
/// | Nothing | `None`, or any `Option`. The field, entry or item is left out |
/// | `null`, in an `Option<Option<T>>` | `Some(None)` |
///
/// A value is any expression, and a reference to one is cloned. Its type must not depend on the
/// field's, so leave off `.into()` and `.collect()`. An existing struct names all that it
/// serializes. [`Partial::add`](crate::Partial::add) names more afterwards.
///
/// If a very long list or map reaches the compiler's recursion limit, put its values that start
/// with `&`, `-`, `if` or the like in parentheses. Any number of entries then compiles.
#[macro_export]
macro_rules! partial {
    ($type:path { $($fields:tt)* }) => {{
        let mut partial = $crate::private::partial::blank::<$type>();
        let (place, named) = $crate::private::partial::split(&mut partial);
        $crate::partial_value!(place named root { $($fields)* });
        partial
    }};
}

/// Assigns one value. `$place` and `$named` are variables that refer to the Rust value and to its
/// record. `$field` is the user's name of the nearest field: a variable is named after it, so that
/// the compiler reports a wrong type there.
///
/// A macro cannot say "braces, or else any expression" within a repetition, and taking one entry
/// per step of recursion would stop at about a hundred. So the first rule for braces and for
/// brackets takes all entries at once if each is made of paths, calls, macros and simple
/// arithmetic. Otherwise the next rules peel off entries and try again: twelve at a time if each is
/// a literal, a name or in brackets of any kind, and else one.
#[doc(hidden)]
#[macro_export]
macro_rules! partial_value {
    ($place:ident $named:ident $field:tt { $($key:tt $(: $(
        $start:tt $(:: $segment:tt)* $(! $input:tt)? $(($($arguments:tt)*))? $([$($index:tt)*])?
        $(* $factor:tt)* $(+ $term:tt)* $(- $minus:tt)*
    ).+)?),* $(,)? }) => {{
        let $place = {
            let $field = &mut *$place;
            $crate::private::partial::Braces::open($field, $named)
        };
        $($crate::partial_entry!($place $named $field $key $key $(: $(
            $start $(:: $segment)* $(! $input)? $(($($arguments)*))? $([$($index)*])?
            $(* $factor)* $(+ $term)* $(- $minus)*
        ).+)?);)*
    }};
    ($place:ident $named:ident $field:tt {
        $a:tt: $A:tt, $b:tt: $B:tt, $c:tt: $C:tt, $d:tt: $D:tt, $e:tt: $E:tt, $f:tt: $F:tt,
        $g:tt: $G:tt, $h:tt: $H:tt, $i:tt: $I:tt, $j:tt: $J:tt, $k:tt: $K:tt, $l:tt: $L:tt, $($rest:tt)*
    }) => {{
        $crate::partial_value!($place $named $field {
            $a: $A, $b: $B, $c: $C, $d: $D, $e: $E, $f: $F, $g: $G, $h: $H, $i: $I, $j: $J, $k: $K, $l: $L
        });
        $crate::partial_value!($place $named $field { $($rest)* });
    }};
    ($place:ident $named:ident $field:tt { $key:tt $(: $start:tt $(($($arguments:tt)*))?)?, $($rest:tt)* }) => {{
        $crate::partial_value!($place $named $field { $key $(: $start $(($($arguments)*))?)? });
        $crate::partial_value!($place $named $field { $($rest)* });
    }};
    ($place:ident $named:ident $field:tt { $key:tt: $value:expr $(, $($rest:tt)*)? }) => {{
        $crate::partial_value!($place $named $field { $key: $value });
        $($crate::partial_value!($place $named $field { $($rest)* });)?
    }};

    ($place:ident $named:ident $field:tt [$($(
        $start:tt $(:: $segment:tt)* $(! $input:tt)? $(($($arguments:tt)*))? $([$($index:tt)*])?
        $(* $factor:tt)* $(+ $term:tt)* $(- $minus:tt)*
    ).+),* $(,)?]) => {{
        let list = {
            let $field = &mut *$place;
            $crate::private::partial::Brackets::open($field, $named)
        };
        $({
            let (list, mut item) = $crate::private::partial::blank_item(list);
            let (place, named) = $crate::private::partial::split(&mut item);
            $crate::partial_value!(place named $field $(
                $start $(:: $segment)* $(! $input)? $(($($arguments)*))? $([$($index)*])?
                $(* $factor)* $(+ $term)* $(- $minus)*
            ).+);
            $crate::private::partial::push(list, $named, item);
        })*
    }};
    ($place:ident $named:ident $field:tt [
        $a:tt, $b:tt, $c:tt, $d:tt, $e:tt, $f:tt, $g:tt, $h:tt, $i:tt, $j:tt, $k:tt, $l:tt, $($rest:tt)*
    ]) => {{
        $crate::partial_value!($place $named $field [$a, $b, $c, $d, $e, $f, $g, $h, $i, $j, $k, $l]);
        $crate::partial_value!($place $named $field [$($rest)*]);
    }};
    ($place:ident $named:ident $field:tt [$first:tt, $($rest:tt)*]) => {{
        $crate::partial_value!($place $named $field [$first]);
        $crate::partial_value!($place $named $field [$($rest)*]);
    }};
    ($place:ident $named:ident $field:tt [$first:expr $(, $($rest:tt)*)?]) => {{
        $crate::partial_value!($place $named $field [$first]);
        $($crate::partial_value!($place $named $field [$($rest)*]);)?
    }};

    ($place:ident $named:ident $field:tt None) => {
        let _ = (&$place, &$named);
    };
    ($place:ident $named:ident $field:tt Some(None)) => {{
        let $field = &mut *$place;
        $crate::private::partial::null($field, $named)
    }};
    ($place:ident $named:ident $field:tt $value:expr) => {
        // Unlike `let`, this keeps the expression's temporaries alive.
        match $value {
            $field => $crate::private::partial::AssignTo::assign_to($field, $place, $named),
        }
    };
}

/// Assigns one field of a struct, or one entry of a map. The key comes twice, because a token that
/// has been matched as an `ident` no longer points errors at the user's code.
#[doc(hidden)]
#[macro_export]
macro_rules! partial_entry {
    ($place:ident $named:ident $outer:tt $key:tt $field:ident) => {
        $crate::partial_entry!($place $named $outer $key $key: $key)
    };
    ($place:ident $named:ident $outer:tt $key:tt $field:ident: $($value:tt)+) => {{
        let place = &mut $place.$field;
        let named = $named.field(::core::stringify!($field));
        $crate::partial_value!(place named $key $($value)+);
    }};
    ($place:ident $named:ident $outer:tt $key:tt $_copy:tt: $($value:tt)+) => {{
        #[allow(unused_parens)]
        let key = $key;
        let (map, mut entry) = {
            let $outer = &mut *$place;
            $crate::private::partial::blank_entry($outer)
        };
        let (place, named) = $crate::private::partial::split(&mut entry);
        $crate::partial_value!(place named $outer $($value)+);
        $crate::private::partial::insert(map, $named, key, entry);
    }};
}
