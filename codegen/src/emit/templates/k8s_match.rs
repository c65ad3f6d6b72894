//! A `match` whose arms depend on the release.

/// A `match` in which an arm may stand inside a `k8s_if_*` macro, and then exists only for those
/// releases: `k8s_match!(value, { k8s_if_ge_1_33!(Some(new) => new), _ => old, })`.
#[macro_export]
macro_rules! k8s_match {
    (@arms ($value:expr) [$($done:tt)*]) => {
        match $value { $($done)* }
    };
    (@arms ($value:expr) [$($done:tt)*] $guard:ident!($($arm:tt)*) $(, $($rest:tt)*)?) => {
        $crate::$guard! {
            @pick
            { $crate::k8s_match!(@arms ($value) [$($done)*] $($arm)*, $($($rest)*)?) }
            { $crate::k8s_match!(@arms ($value) [$($done)*] $($($rest)*)?) }
        }
    };
    (@arms ($value:expr) [$($done:tt)*] $pattern:pat $(if $test:expr)? => $result:expr $(, $($rest:tt)*)?) => {
        $crate::k8s_match!(@arms ($value) [$($done)* $pattern $(if $test)? => $result,] $($($rest)*)?)
    };
    ($value:expr, { $($arms:tt)* }) => {
        $crate::k8s_match!(@arms ($value) [] $($arms)*)
    };
}
