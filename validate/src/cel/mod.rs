//! CEL rules, as the API server compiles, prices and runs them. Start at [`Rules::compile`].
//!
//! The `cel` crate parses, and has the standard functions. It has no type checker and no costs.
//!
//! | Step | Modules |
//! |---|---|
//! | The types of a schema | `shape`, `escape`, `types` |
//! | Type checking, into an `expr` | `check`, `macros`, `literals`, `library` |
//! | The estimated cost, and limits that would lower it | `estimate`, `path`, `budget` |
//! | Running | `eval`, `meter`, `value`, `collections`, `functions`, `conversions`, `kubernetes` |

mod budget;
mod check;
mod collections;
mod conversions;
mod error;
mod escape;
mod estimate;
mod eval;
mod expr;
mod functions;
mod kubernetes;
mod library;
mod literals;
mod macros;
mod meter;
mod path;
mod program;
mod rules;
mod shape;
mod types;
mod value;

use self::error::Error;
pub(crate) use self::{
    program::{OBJECT_BUDGET, Verdict},
    rules::Rules,
};
