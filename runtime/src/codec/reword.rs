//! Changes the text of a "wrong type" or "wrong value" error that is already made.
//!
//! Serde shows nothing of an error but its text. Errors in any other wording pass unchanged, so
//! callers can still tell a cut-off or unreadable input from a wrong one.

use alloc::{format, string::ToString};

use serde::de::Error;

/// Takes the offending value out of the error.
#[cold]
pub(super) fn without_value<E: Error>(error: E) -> E {
    let text = error.to_string();
    let Some((found, expected)) = halves(&text) else {
        return error;
    };
    let sort = found.split(['`', '"']).next().unwrap_or_default();
    E::custom(format!("{}{EXPECTED}{expected}", sort.trim_end()))
}

/// Starts the error's path with `items[index]`.
#[cold]
pub fn inside_list_item<E: Error>(error: E, index: usize) -> E {
    let text = error.to_string();
    let Some((found, expected)) = halves(&text) else {
        return error;
    };
    E::custom(match expected.split_once(" for ") {
        Some((sort, path)) => format!("{found}{EXPECTED}{sort} for items[{index}].{path}"),
        None => format!("{found}{EXPECTED}{expected} for items[{index}]"),
    })
}

const EXPECTED: &str = ", expected ";

/// What was found and what was expected, without the place in the input, which the format adds
/// to the new error.
#[inline]
fn halves(text: &str) -> Option<(&str, &str)> {
    let start = text
        .find("invalid type: ")
        .or(text.find("invalid value: "))?;
    let (found, expected) = text.get(start..)?.rsplit_once(EXPECTED)?;
    Some((found, expected.split(" at line ").next()?))
}
