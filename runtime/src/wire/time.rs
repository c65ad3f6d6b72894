//! Points in time, as RFC 3339 text.

use alloc::string::String;

use super::timestamp::{self, Timestamp};

/// A point in time that is written in whole seconds.
///
/// The default is Go's zero time, `0001-01-01T00:00:00Z`, which is also how `null` is read.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Time(pub Timestamp);

/// A point in time that is written with exactly six digits of fraction.
///
/// The default is that of [`Time`].
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct MicroTime(pub Timestamp);

const GO_ZERO_IN_UNIX_SECONDS: i64 = -62_135_596_800;

impl Default for Time {
    #[inline]
    fn default() -> Self {
        Self(timestamp::from_unix_seconds(GO_ZERO_IN_UNIX_SECONDS).unwrap_or_default())
    }
}

impl Default for MicroTime {
    #[inline]
    fn default() -> Self {
        Self(Time::default().0)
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

/// Formats a time of an imported type without losing its fraction. The schema does not say which Go
/// type reads it, so this takes the form of whichever can have written the value.
#[inline]
pub(crate) fn format_exactly(time: Timestamp) -> String {
    let digits = match timestamp::nanoseconds(time) {
        0 => 0,
        nanos if nanos % 1000 == 0 => 6,
        _ => 9,
    };
    timestamp::format(time, digits)
}
