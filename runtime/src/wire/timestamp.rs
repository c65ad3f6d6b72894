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
    use jiff::civil::DateTime;
    use jiff::fmt::temporal::{DateTimePrinter, Pieces};

    /// The last second that RFC 3339 can state, in UTC.
    const END_OF_TIME: DateTime = DateTime::constant(9999, 12, 31, 23, 59, 59, 0);

    /// How many whole seconds lie between jiff's range and [`END_OF_TIME`]. People write them for
    /// "never", and a server stores them, so jiff's last nanoseconds stand for them, in order.
    const LATE_SECONDS: i64 = 26 * 3600 - 1;

    /// If this stands for a late second, how long before [`END_OF_TIME`] that is.
    fn seconds_before_end(timestamp: Timestamp) -> Option<i64> {
        let before_max =
            i64::from(Timestamp::MAX.subsec_nanosecond() - timestamp.subsec_nanosecond());
        (timestamp.as_second() == Timestamp::MAX.as_second() && before_max < LATE_SECONDS)
            .then_some(before_max)
    }

    pub fn from_unix_seconds(seconds: i64) -> Option<Timestamp> {
        Timestamp::from_second(seconds).ok()
    }

    pub fn nanoseconds(timestamp: Timestamp) -> u32 {
        match seconds_before_end(timestamp) {
            Some(_) => 0,
            None => timestamp.subsec_nanosecond().unsigned_abs(),
        }
    }

    pub fn parse(text: &str) -> Option<Timestamp> {
        match text.parse::<Timestamp>() {
            // Its fraction would be taken for a late second.
            Ok(timestamp) if seconds_before_end(timestamp).is_some() => {
                from_unix_seconds(timestamp.as_second())
            }
            Ok(timestamp) => Some(timestamp),
            Err(_) => parse_long_fraction(text).or_else(|| parse_late(text)),
        }
    }

    /// Go cuts a fraction of any length, where jiff refuses more than nine digits.
    fn parse_long_fraction(text: &str) -> Option<Timestamp> {
        let (whole, rest) = text.split_once('.')?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (kept, zone) = (rest.get(..9).filter(|_| digits > 9)?, rest.get(digits..)?);
        parse(&format!("{whole}.{kept}{zone}"))
    }

    /// Reads a time past jiff's range, without its fraction.
    fn parse_late(text: &str) -> Option<Timestamp> {
        let pieces = Pieces::parse(text).ok()?;
        let left = END_OF_TIME.duration_since(pieces.date().to_datetime(pieces.time()?));
        let local = left.as_secs() + i64::from(left.subsec_nanos() > 0);
        let before_end = local + i64::from(pieces.to_numeric_offset()?.seconds());
        if !(0..LATE_SECONDS).contains(&before_end) {
            return None;
        }
        let nanoseconds = Timestamp::MAX.subsec_nanosecond() - before_end as i32;
        Timestamp::new(Timestamp::MAX.as_second(), nanoseconds).ok()
    }

    /// RFC 3339 text in UTC, with 0, 6 or 9 digits of fraction.
    pub fn format(timestamp: Timestamp, digits: u8) -> String {
        let printer = DateTimePrinter::new().precision(Some(digits));
        match seconds_before_end(timestamp) {
            None => printer.timestamp_to_string(&timestamp),
            Some(seconds) => {
                // jiff can print the same time of day at the end of 1969.
                let twin = from_unix_seconds(-1 - seconds).unwrap_or_default();
                let text = printer.timestamp_to_string(&twin);
                format!("9999{}", text.get(4..).unwrap_or_default())
            }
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
    fn the_last_hours_of_the_year_9999_come_back_in_order() {
        let times = [
            "9999-12-30T22:00:00Z",
            "9999-12-30T22:00:01Z",
            "9999-12-31T00:00:00Z",
            "9999-12-31T23:59:58Z",
            "9999-12-31T23:59:59Z",
        ];
        let parsed = times.map(|text| parse(text).unwrap());
        assert!(parsed.is_sorted_by(|earlier, later| earlier < later));
        assert_eq!(parsed.map(|timestamp| format(timestamp, 0)), times);
        for (text, written) in [
            ("9999-12-31T02:00:00.5+02:00", times[2]),
            ("9999-12-31T23:59:59.9999999999Z", times[4]),
            ("9999-12-30T22:00:00.999999999Z", times[0]),
        ] {
            assert_eq!(format(parse(text).unwrap(), 0), written);
        }
    }

    #[test]
    fn a_time_needs_a_real_offset() {
        for refused in [
            "",
            "2024-03-01T00:00:00",
            "9999-12-31T00:00:00",
            "2024-03-01T00:00:00+26:00",
        ] {
            assert_eq!(parse(refused), None, "{refused}");
        }
    }
}
