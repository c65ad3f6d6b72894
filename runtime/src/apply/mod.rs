//! Server-side apply: what a manager owns ([`extract`]), whether applying would change anything
//! ([`would_change`]), and objects that claim only what was set ([`Partial`]).

mod atomic;
mod change;
mod extract;
mod owned;
mod partial;

pub use self::change::{would_change, would_change_status};
pub use self::extract::{ExtractError, extract, extract_status};
pub use self::partial::Partial;
