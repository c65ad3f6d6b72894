//! The time library behind [`Time`](crate::Time) and [`MicroTime`](crate::MicroTime).
//!
//! `k8s-openapi` uses chrono up to 0.26 and jiff from 0.27, so a cargo feature selects one. With
//! both features on, chrono wins, as jiff is only the default. No other module names either.

#[cfg(not(any(feature = "jiff", feature = "chrono")))]
compile_error!("kubesmith-runtime needs one of the features `jiff` and `chrono`");

pub use library::Timestamp;
pub(crate) use library::{format, from_unix_seconds, nanoseconds, parse};

#[cfg(all(feature = "jiff", not(feature = "chrono")))]
mod library {
    use alloc::{format, string::String};

    pub use jiff::Timestamp;
    use jiff::fmt::temporal::DateTimePrinter;

    /// The usual way to write "never", as in X.509. jiff's range ends 26 hours earlier, so
    /// [`Timestamp::MAX`] stands for it. The other times in those hours cannot be held.
    const END_OF_TIME: &str = "9999-12-31T23:59:59";

    pub fn from_unix_seconds(seconds: i64) -> Option<Timestamp> {
        Timestamp::from_second(seconds).ok()
    }

    pub fn nanoseconds(timestamp: Timestamp) -> u32 {
        match timestamp == Timestamp::MAX {
            true => 0,
            false => timestamp.subsec_nanosecond().unsigned_abs(),
        }
    }

    pub fn parse(text: &str) -> Option<Timestamp> {
        if let Ok(timestamp) = text.parse() {
            return (timestamp != Timestamp::MAX).then_some(timestamp);
        }
        if let Some(rest) = text.strip_prefix(END_OF_TIME) {
            let zone = rest
                .strip_prefix('.')
                .map_or(rest, |rest| rest.trim_start_matches('0'));
            if matches!(zone, "Z" | "z" | "+00:00" | "-00:00") {
                return Some(Timestamp::MAX);
            }
        }
        // Go cuts a fraction of any length, where jiff refuses more than nine digits.
        let (whole, rest) = text.split_once('.')?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (kept, zone) = (rest.get(..9).filter(|_| digits > 9)?, rest.get(digits..)?);
        parse(&format!("{whole}.{kept}{zone}"))
    }

    /// RFC 3339 text in UTC, with 0, 6 or 9 digits of fraction.
    pub fn format(timestamp: Timestamp, digits: u8) -> String {
        match (timestamp == Timestamp::MAX, digits) {
            (true, 0) => format!("{END_OF_TIME}Z"),
            (true, _) => format!("{END_OF_TIME}.000000Z"),
            _ => (DateTimePrinter::new().precision(Some(digits))).timestamp_to_string(&timestamp),
        }
    }

    impl crate::DeepMerge for Timestamp {
        #[inline]
        fn merge_from(&mut self, other: Self) {
            *self = other;
        }
    }
}

#[cfg(feature = "chrono")]
mod library {
    use alloc::string::String;

    use chrono::{DateTime, SecondsFormat, TimeZone, Utc};

    /// An instant in UTC.
    pub type Timestamp = DateTime<Utc>;

    pub fn from_unix_seconds(seconds: i64) -> Option<Timestamp> {
        DateTime::from_timestamp(seconds, 0)
    }

    pub fn nanoseconds(timestamp: Timestamp) -> u32 {
        timestamp.timestamp_subsec_nanos()
    }

    pub fn parse(text: &str) -> Option<Timestamp> {
        text.parse().ok()
    }

    /// RFC 3339 text in UTC, with 0, 6 or 9 digits of fraction.
    pub fn format(timestamp: Timestamp, digits: u8) -> String {
        let precision = match digits {
            0 => SecondsFormat::Secs,
            6 => SecondsFormat::Micros,
            _ => SecondsFormat::Nanos,
        };
        timestamp.to_rfc3339_opts(precision, true)
    }

    impl<Zone: TimeZone> crate::DeepMerge for DateTime<Zone> {
        #[inline]
        fn merge_from(&mut self, other: Self) {
            *self = other;
        }
    }
}

/// These hold with either library.
#[cfg(test)]
mod tests {
    use super::{format, from_unix_seconds, nanoseconds, parse};

    #[test]
    fn a_time_is_written_in_utc_with_the_fraction_cut() {
        for (text, digits, written) in [
            ("2024-03-01T01:30:00.999+02:00", 0, "2024-02-29T23:30:00Z"),
            ("2024-03-01t00:00:00z", 6, "2024-03-01T00:00:00.000000Z"),
            (
                "1969-12-31T23:59:59.1234567Z",
                6,
                "1969-12-31T23:59:59.123456Z",
            ),
            (
                "2024-03-01T00:00:00.12345678999Z",
                9,
                "2024-03-01T00:00:00.123456789Z",
            ),
            ("0001-01-01T00:00:00Z", 0, "0001-01-01T00:00:00Z"),
            ("9999-12-31T23:59:59Z", 0, "9999-12-31T23:59:59Z"),
            (
                "9999-12-31T23:59:59.000000Z",
                6,
                "9999-12-31T23:59:59.000000Z",
            ),
        ] {
            assert_eq!(format(parse(text).unwrap(), digits), written);
        }
        assert_eq!(from_unix_seconds(60), parse("1970-01-01T00:01:00Z"));
        assert_eq!(parse("9999-12-31T23:59:59Z").map(nanoseconds), Some(0));
    }

    #[test]
    fn a_time_is_never_read_as_another_instant() {
        let late = "9999-12-31T00:00:00Z";
        let written = parse(late).map(|timestamp| format(timestamp, 0));
        assert_eq!(written.as_deref(), cfg!(feature = "chrono").then_some(late));
        for refused in ["", "2024-03-01T00:00:00", "2024-03-01T00:00:00+26:00"] {
            assert_eq!(parse(refused), None, "{refused}");
        }
    }
}
