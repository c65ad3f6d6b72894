//! The notation of quantities: [`read`] any spelling, [`write()`] the canonical one.

use alloc::{format, string::String};

use super::QuantityError;
use super::decimal::Decimal;

/// The kind of suffix, which the canonical form keeps.
#[derive(Clone, Copy)]
pub(super) enum Family {
    Metric,
    Binary,
    Exponent,
}

/// Powers of 1000, from ten to the `NANO`.
const METRIC: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// Powers of 1024.
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const NANO: i64 = -9;
const EXA: i64 = 18;

#[inline]
pub(super) fn read(text: &str) -> Result<(Decimal, Family), QuantityError> {
    read_trimmed(text.trim()).ok_or_else(|| QuantityError::Malformed(text.into()))
}

#[inline]
fn read_trimmed(text: &str) -> Option<(Decimal, Family)> {
    let negative = *text.as_bytes().first()? == b'-';
    let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let (fraction, suffix) = match rest.strip_prefix('.') {
        Some(rest) => split_digits(rest),
        None => ("", rest),
    };
    let (family, exponent, factor) = if let Some(step) = position(&METRIC, suffix) {
        (Family::Metric, NANO + 3 * step, 1)
    } else if let Some(step) = position(&BINARY, suffix) {
        (Family::Binary, 0, 1 << (10 * step))
    } else {
        let exponent = suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?;
        (Family::Exponent, exponent.into(), 1)
    };

    let mut value = Decimal::new(negative, whole.as_bytes(), fraction.as_bytes(), exponent);
    if let Family::Binary = family {
        value.multiply_digits(factor, 0);
        value.cap();
    }
    value.round_up(NANO);
    Some((value, family))
}

#[inline]
pub(super) fn write(mut value: Decimal, family: Family) -> String {
    if let Family::Binary = family
        && let Some(units) = value.in_units(0)
        && units.unsigned_abs() >= 1024
    {
        let step = (units.trailing_zeros() as usize / 10).min(BINARY.len() - 1);
        value.set(units >> (10 * step), 0);
        return value.text(0) + BINARY.get(step).unwrap_or(&"");
    }

    let exponent = value.exponent - value.exponent.rem_euclid(3);
    if matches!(family, Family::Exponent) && exponent != 0 {
        return format!("{}e{exponent}", value.text(exponent));
    }
    // Past the last suffix Go drops the exponent, and writes 1000E as 1. Zeros keep the value.
    let exponent = exponent.min(EXA);
    value.text(exponent) + METRIC.get(((exponent - NANO) / 3) as usize).unwrap_or(&"")
}

#[inline]
fn split_digits(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    text.split_at(text.len() - rest.len())
}

#[inline]
fn position(suffixes: &[&str], suffix: &str) -> Option<i64> {
    // Suffixes are too short for the call to `memcmp` that `==` makes.
    let is_same = |known: &&str| known.bytes().eq(suffix.bytes());
    Some(suffixes.iter().position(is_same)? as i64)
}
