//! Server-side apply: patches that hold just what was written ([`partial!`](crate::partial)), what
//! a manager owns ([`extract`]), and whether applying would change anything ([`would_change`]).

mod atomic;
mod change;
mod extract;
mod owned;
pub mod partial;

pub use self::change::{would_change, would_change_status};
pub use self::extract::{ExtractError, extract, extract_status};
pub use self::partial::Partial;

/// Keeps `Lean<T>`, which has no `managedFields`, away from the functions that need them.
///
/// Rust has no negative bounds. Every type has this trait once, so `Marker` is inferred, and
/// `Lean<T>` has it twice, so the call does not compile.
pub trait NotLean<Marker> {}

impl<T: ?Sized> NotLean<()> for T {}
impl<T> NotLean<LeanHasNoManagedFields> for crate::Lean<T> {}

/// Its name appears in the compiler's message.
pub enum LeanHasNoManagedFields {}
