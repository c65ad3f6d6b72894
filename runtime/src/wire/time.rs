//! Points in time, as RFC 3339 text.

use alloc::format;

use jiff::{Timestamp, fmt::temporal::Pieces};
use serde::Serializer;

/// A point in time that travels in whole seconds.
///
/// The default is Go's zero time, which travels as `null`.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Time(pub Timestamp);

/// A point in time that travels with exactly six digits of fraction.
///
/// The default is Go's zero time, which travels as `null`.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct MicroTime(pub Timestamp);

/// `0001-01-01T00:00:00Z`.
const GO_ZERO: Timestamp = Timestamp::constant(-62_135_596_800, 0);

/// People write this for "never". It is a day past [`Timestamp::MAX`], which stands in for it.
const END_OF_TIME: &str = "9999-12-31T23:59:59";

impl Default for Time {
    fn default() -> Self {
        Self(GO_ZERO)
    }
}

impl Default for MicroTime {
    fn default() -> Self {
        Self(GO_ZERO)
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp)
    }
}

impl From<Timestamp> for MicroTime {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp)
    }
}

/// Reads every time that Go or a CRD's `date-time` accepts.
pub(crate) fn parse(text: &str) -> Option<Timestamp> {
    if let Ok(timestamp) = text.parse() {
        return Some(timestamp);
    }
    // Go cuts a fraction of any length, where jiff stops at nine digits.
    if let Some((whole, rest)) = text.split_once('.') {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 9 {
            return parse(&format!(
                "{whole}.{}{}",
                rest.get(..9)?,
                rest.get(digits..)?
            ));
        }
    }
    let pieces = Pieces::parse(text).ok()?;
    (pieces.date().year() == 9999 && pieces.offset().is_some()).then_some(Timestamp::MAX)
}

/// Writes a time as Go's `Time` (0 digits) or `MicroTime` (6) does.
pub(crate) fn write_as_go<S: Serializer>(
    timestamp: Timestamp,
    digits: usize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if timestamp == GO_ZERO {
        serializer.serialize_none()
    } else {
        write(timestamp, digits, serializer)
    }
}

/// Writes a time and loses nothing. A schema does not say which Go type reads it, so this takes
/// the form of whichever can have written the value.
pub(crate) fn write_whole<S: Serializer>(
    timestamp: Timestamp,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let digits = match timestamp.subsec_nanosecond() {
        _ if timestamp == Timestamp::MAX => 0,
        0 => 0,
        nanos if nanos % 1000 == 0 => 6,
        _ => 9,
    };
    write(timestamp, digits, serializer)
}

fn write<S: Serializer>(
    timestamp: Timestamp,
    digits: usize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if timestamp == Timestamp::MAX {
        let fraction = if digits == 0 { "" } else { ".000000" };
        return serializer.collect_str(&format_args!("{END_OF_TIME}{fraction}Z"));
    }
    serializer.collect_str(&format_args!("{timestamp:.digits$}"))
}
