//! The notation of quantities: [`read`] any spelling, [`write()`] the canonical one.

use alloc::format;
use alloc::string::String;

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
    match read_trimmed(text.trim()) {
        Some(read) => Ok(read),
        None => Err(QuantityError::Malformed(text.into())),
    }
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

    let digits = format!("{whole}{fraction}");
    let mut value = Decimal::new(
        negative,
        digits.as_bytes(),
        exponent - fraction.len() as i64,
    );
    if let Family::Binary = family {
        value.multiply_digits(factor, 0);
        let mut cap = Decimal::from_units(i64::MAX.into(), 0);
        if value.compare_size(&cap).is_gt() {
            cap.negative = negative;
            value = cap;
        }
    }
    value.round_up(NANO);
    Some((value, family))
}

#[inline]
pub(super) fn write(value: &Decimal, family: Family) -> String {
    if let Family::Binary = family
        && let Some(mut units) = value.in_units(0)
        && units.unsigned_abs() >= 1024
    {
        let mut suffixes = BINARY.as_slice();
        while let (0, [_, larger @ ..]) = (units % 1024, suffixes)
            && !larger.is_empty()
        {
            units /= 1024;
            suffixes = larger;
        }
        return format!("{units}{}", suffixes.first().unwrap_or(&""));
    }

    let mut exponent = value.exponent - value.exponent.rem_euclid(3);
    let suffix = if matches!(family, Family::Exponent) && exponent != 0 {
        format!("e{exponent}")
    } else {
        // Past the last suffix Go drops the exponent, and writes 1000E as 1. Zeros keep the value.
        exponent = exponent.min(EXA);
        String::from(*METRIC.get(((exponent - NANO) / 3) as usize).unwrap_or(&""))
    };
    let zeros = "0".repeat((value.exponent - exponent) as usize);
    format!("{}{zeros}{suffix}", value.mantissa_text())
}

#[inline]
fn split_digits(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    text.split_at(text.len() - rest.len())
}

#[inline]
fn position(suffixes: &[&str], suffix: &str) -> Option<i64> {
    Some(suffixes.iter().position(|known| *known == suffix)? as i64)
}
