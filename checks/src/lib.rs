//! Compiles the code in the manual as doctests. The other checks are in `tests/`.

#[cfg(doctest)]
#[doc = include_str!("../../docs/reconciling.md")]
struct Reconciling;

#[cfg(doctest)]
#[doc = include_str!("../../docs/types.md")]
struct Types;
