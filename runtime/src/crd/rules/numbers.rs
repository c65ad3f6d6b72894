//! How the server judges a number against a schema, which depends on the Go type that holds it.

use alloc::{format, string::String};
use core::cmp::Ordering::{Greater, Less};

use serde_json::Number;

use super::values::{Mismatch, mismatch};
use crate::schema::{Constraints, as_int64};

/// 2^63, the first float that an `int64` cannot hold.
const PAST_INT64: f64 = i64::MAX as f64;

/// Whether `type: integer` admits it.
#[inline]
pub(super) fn is_integer(number: &Number) -> bool {
    as_int64(number).is_some() || is_nearly_whole(number.as_f64().unwrap_or(0.0))
}

/// Applies the bounds and `multipleOf`.
#[inline]
pub(super) fn check_bounds(limits: &Constraints, number: &Number) -> Result<(), Mismatch> {
    let (integer, float) = (as_int64(number), number.as_f64().unwrap_or(0.0));
    let lower = ("minimum", &limits.minimum, limits.exclusive_minimum);
    let upper = ("maximum", &limits.maximum, limits.exclusive_maximum);
    for ((keyword, bound, is_exclusive), beyond) in [(lower, Less), (upper, Greater)] {
        let Some(bound) = bound.as_ref().and_then(Number::as_f64) else {
            continue;
        };
        let order = match integer {
            Some(integer) => integer.cmp(&cast(bound)),
            None => float.total_cmp(&bound),
        };
        if order == beyond || (order.is_eq() && is_exclusive) {
            let bound = as_read(bound, integer);
            return mismatch(keyword, format!("is beyond the `{keyword}` of {bound}"));
        }
    }
    if let Some(factor) = limits.multiple_of.as_ref().and_then(Number::as_f64) {
        let holds = match integer {
            Some(integer) => cast(factor) > 0 && integer % cast(factor) == 0,
            None => is_multiple(float, factor),
        };
        if !holds {
            let factor = as_read(factor, integer);
            return mismatch("multipleOf", format!("is not a multiple of {factor}"));
        }
    }
    Ok(())
}

/// A keyword's value as the server holds it against an integer. On amd64, Go's conversion cuts the
/// fraction, and turns all that does not fit into the least `int64`.
#[inline]
fn cast(limit: f64) -> i64 {
    if limit < PAST_INT64 {
        limit as i64
    } else {
        i64::MIN
    }
}

#[inline]
fn as_read(limit: f64, integer: Option<i64>) -> String {
    match cast(limit) {
        read if integer.is_some() && read as f64 != limit => {
            format!("{limit:?}, which the server reads as {read} for a whole number")
        }
        _ => format!("{limit}"),
    }
}

/// Rounding shows: the server does not take 0.29 for a multiple of 0.01.
#[inline]
fn is_multiple(number: f64, factor: f64) -> bool {
    let quotient = if factor < 1.0 {
        1.0 / factor * number
    } else {
        number / factor
    };
    factor > 0.0 && is_nearly_whole(quotient)
}

/// The server tolerates an error of two billionths, but only above a positive whole number. From
/// 2^53 on it takes nothing for whole.
#[inline]
fn is_nearly_whole(number: f64) -> bool {
    let fraction = number % 1.0;
    number.abs() < (1_u64 << 53) as f64
        && (fraction == 0.0 || (number > 1.0 && fraction / (2.0 * number - fraction) < 1e-9))
}
