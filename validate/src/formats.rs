//! The values of `format` that the API server checks strings against. Start at [`find`].
//!
//! Each is as lax as the server's check, which is often laxer than the standard it is named for.

use std::{
    net::{IpAddr, Ipv6Addr},
    sync::LazyLock,
};

use chrono::{Duration, NaiveDate};
use regex::{Regex, regex};

use crate::{Release, names, url::Url};

pub(crate) struct Format {
    /// Without hyphens, which the server ignores.
    name: &'static str,
    pub accepts: fn(&str) -> bool,
    pub example: &'static str,
}

impl Format {
    /// Whether the release checks objects against it.
    pub fn is_in(&self, release: Release) -> bool {
        !self.name.starts_with("k8s") || release >= Release::v1(35)
    }
}

pub(crate) fn find(name: &str) -> Option<&'static Format> {
    let letters = || name.bytes().filter(|byte| *byte != b'-');
    FORMATS
        .iter()
        .find(|format| letters().eq(format.name.bytes()))
}

const fn format(name: &'static str, accepts: fn(&str) -> bool, example: &'static str) -> Format {
    Format {
        name,
        accepts,
        example,
    }
}

#[rustfmt::skip]
const FORMATS: &[Format] = &[
    format("datetime", is_date_time, "2030-01-31T12:00:00Z"),
    format("date", is_date, "2030-01-31"),
    format("duration", |it| parse_duration(it).is_some(), "1h30m"),
    format("byte", is_base64, "aGk="),
    format("uri", Url::is_valid, "https://example.com/path"),
    format("email", is_email, "name@example.com"),
    format("hostname", is_hostname, "www.example.com"),
    format("ipv4", |it| it.contains('.') && parse_padded_ip(it).is_some(), "192.0.2.1"),
    format("ipv6", |it| it.parse::<Ipv6Addr>().is_ok(), "2001:db8::1"),
    format("cidr", is_cidr, "192.0.2.0/24"),
    format("mac", is_mac, "00:00:5e:00:53:01"),
    format("uuid", is_uuid, "6f1c2a9e-3b5d-1c7f-8a2b-9d4e6f8a0b1c"),
    format("uuid3", |it| is_uuid_of_version(it, b'3'), "6f1c2a9e-3b5d-3c7f-8a2b-9d4e6f8a0b1c"),
    format("uuid4", |it| is_uuid_of_version(it, b'4'), "6f1c2a9e-3b5d-4c7f-8a2b-9d4e6f8a0b1c"),
    format("uuid5", |it| is_uuid_of_version(it, b'5'), "6f1c2a9e-3b5d-5c7f-8a2b-9d4e6f8a0b1c"),
    format("bsonobjectid", |it| regex!("^[[:xdigit:]]{24}$").is_match(it), "0123456789abcdef01234567"),
    format("isbn", |it| is_isbn10(it) || is_isbn13(it), "978-1-234-56789-7"),
    format("isbn10", is_isbn10, "1-234-56789-X"),
    format("isbn13", is_isbn13, "978-1-234-56789-7"),
    format("creditcard", is_credit_card, "4111 1111 1111 1111"),
    format("ssn", |it| regex!("^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$").is_match(it), "000-12-3456"),
    format("hexcolor", |it| regex!("^#?([[:xdigit:]]{3}){1,2}$").is_match(it), "#1e90ff"),
    format("rgbcolor", is_rgb_color, "rgb(30, 144, 255)"),
    format("password", |_| true, "any text"),
    format("k8sshortname", names::is_dns_label, "my-name"),
    format("k8slongname", names::is_dns_subdomain, "my-name.example.com"),
];

pub(crate) fn is_date(text: &str) -> bool {
    regex!("^[0-9]{4}-[0-9]{2}-[0-9]{2}$").is_match(text) && text.parse::<NaiveDate>().is_ok()
}

pub(crate) fn is_date_time(text: &str) -> bool {
    let time = regex!("^([01][0-9]|2[0-3])(:[0-5][0-9]){2}(.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$");
    let mut parts = text.split(['T', 't']);
    parts.next().is_some_and(is_date) && parts.next().is_some_and(|it| time.is_match(it))
}

/// Such as `-1.5h` or `1m30s`.
pub(crate) fn parse_go_duration(text: &str) -> Option<Duration> {
    let syntax = regex!(r"^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)([nuµμm]?s|m|h))+)$");
    if !syntax.is_match(text) {
        return None;
    } else if text.ends_with('0') {
        return Some(Duration::zero());
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let total = sum_terms(text, regex!(r"([0-9]*)(\.[0-9]*)?([a-zµμ]+)"))?;
    Some(Duration::nanoseconds(
        total.wrapping_mul(sign).try_into().ok()?,
    ))
}

/// Go's syntax, or else every whole number with a unit in any text (`2 days, 3 hours`).
pub(crate) fn parse_duration(text: &str) -> Option<Duration> {
    parse_go_duration(text).or_else(|| {
        let total = sum_terms(text, regex!(r"([0-9]+)()[\t\n\f\r ]*([A-Za-zµ]+)"))?;
        // The server lets this overflow.
        Some(Duration::nanoseconds(total as i64))
    })
}

/// The nanoseconds in all matches of `terms`, which captures a whole number, a fraction and a unit.
fn sum_terms(text: &str, terms: &Regex) -> Option<i128> {
    const SECOND: i64 = 1_000_000_000;
    // A unit is one of the abbreviations, or any word that starts with the stem.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs", "μs"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3_600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 604_800 * SECOND),
    ];
    let mut total = None::<i128>;
    for term in terms.captures_iter(text) {
        let word = term[3].to_lowercase();
        let whole: i64 = format!("0{}", &term[1]).parse().ok()?;
        let fraction = term
            .get(2)
            .and_then(|it| it.as_str().parse::<f64>().ok())
            .unwrap_or(0.0);
        let unit = UNITS
            .iter()
            .find(|(short, stem, _)| short.contains(&&*word) || word.starts_with(stem));
        if let Some((.., unit)) = unit {
            let nanoseconds =
                i128::from(whole) * i128::from(*unit) + (fraction * *unit as f64) as i128;
            total = Some(total.unwrap_or(0).wrapping_add(nanoseconds));
        }
    }
    total
}

/// Padded, and not empty.
pub(crate) fn is_base64(text: &str) -> bool {
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && regex!("^[A-Za-z0-9+/]+={0,2}$").is_match(text)
}

/// An address of RFC 5322, which may follow a name: `Ann <ann@example.com>`.
fn is_email(text: &str) -> bool {
    const ATOM: &str = r#"[^\x00-\x20\x7f()<>\[\]:;@\\,."]+"#;
    const QUOTED: &str = r#""([^\x00-\x08\x0a-\x1f\x7f"\\]|\\.)+""#;
    static EMAIL: LazyLock<Regex> = LazyLock::new(|| {
        let address =
            format!(r"({ATOM}(\.{ATOM})*|{QUOTED})@({ATOM}(\.{ATOM})*|\[[0-9a-fA-F:.]+\])");
        let named = format!(r"({ATOM}|{QUOTED}|[. \t])*<{address}>");
        Regex::new(&format!(r"^[ \t]*({address}|{named})([ \t]|\([^()]*\))*$"))
            .expect("the pattern is valid")
    });
    EMAIL.is_match(text)
}

/// One label with a hyphen at most in second place, or several of which the last is all letters.
fn is_hostname(text: &str) -> bool {
    let single = regex!(r"^[0-9\pL\pS]-?[0-9\pL\pS]*$");
    let dotted = regex!(r"^([0-9\pL\pS]([-0-9\pL\pS]*[0-9\pL\pS])?\.)+\pL{2,}$");
    text.len() <= 255
        && text.split('.').all(|label| label.len() <= 63)
        && (single.is_match(text) || dotted.is_match(text))
}

/// An IP address whose numbers may have leading zeros.
fn parse_padded_ip(text: &str) -> Option<IpAddr> {
    regex!("(^|[.:])0+([[:xdigit:]])")
        .replace_all(text, "$1$2")
        .parse()
        .ok()
}

fn is_cidr(text: &str) -> bool {
    let Some((address, length)) = text.split_once('/').filter(|(_, it)| !it.starts_with('+'))
    else {
        return false;
    };
    let bits = parse_padded_ip(address).map(|it| if it.is_ipv4() { 32 } else { 128 });
    bits.zip(length.parse::<u8>().ok())
        .is_some_and(|(bits, length)| length <= bits)
}

/// 6, 8 or 20 bytes, as `00:00`, `00-00` or `0000.0000`.
fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)]
        .into_iter()
        .any(|(separator, width)| {
            let is_group =
                |it: &str| it.len() == width && it.bytes().all(|byte| byte.is_ascii_hexdigit());
            text.split(separator).all(is_group)
                && [12, 16, 40].contains(&(text.split(separator).count() * width))
        })
}

pub(crate) fn is_uuid(text: &str) -> bool {
    regex!("^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$").is_match(text)
}

fn is_uuid_of_version(text: &str, version: u8) -> bool {
    let digits = text.replace('-', "").into_bytes();
    is_uuid(text) && digits[12] == version && (version == b'3' || b"89abAB".contains(&digits[16]))
}

fn is_isbn10(text: &str) -> bool {
    is_isbn(text, regex!("^[0-9]{9}[0-9X]$"), 1..=10, 11)
}

fn is_isbn13(text: &str) -> bool {
    is_isbn(text, regex!("^[0-9]{13}$"), [1, 3].into_iter().cycle(), 10)
}

/// The weighted sum of the digits, in which `X` is 10, must be a multiple of `modulus`.
fn is_isbn(text: &str, syntax: &Regex, weights: impl Iterator<Item = u32>, modulus: u32) -> bool {
    let text = text.replace(['-', ' ', '\t', '\n', '\r'], "");
    let digits = text.chars().map(|c| c.to_digit(10).unwrap_or(10));
    let weighted = digits.zip(weights).map(|(digit, weight)| digit * weight);
    syntax.is_match(&text) && weighted.sum::<u32>().is_multiple_of(modulus)
}

/// The prefix and length of a known issuer, and Luhn's checksum. Other characters are ignored.
fn is_credit_card(text: &str) -> bool {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let prefixes = match digits.len() {
        13 => regex!("^4"),
        14 => regex!("^3(0[0-5]|[68])"),
        15 => regex!("^(3[47]|2131|1800)"),
        16 => regex!("^(4|5[1-5]|6011|65|35)"),
        _ => return false,
    };
    let weighted = digits
        .bytes()
        .rev()
        .zip([1, 2].iter().cycle())
        .map(|(digit, weight)| (digit - b'0') * weight);
    prefixes.is_match(&digits) && weighted.map(|it| it / 10 + it % 10).sum::<u8>() % 10 == 0
}

fn is_rgb_color(text: &str) -> bool {
    let is_byte = |part: &str| {
        part.trim()
            .parse::<u8>()
            .is_ok_and(|it| it.to_string() == part.trim())
    };
    let inside = text
        .strip_prefix("rgb(")
        .and_then(|it| it.strip_suffix(')'));
    inside.is_some_and(|it| it.split(',').count() == 3 && it.split(',').all(is_byte))
}

#[test]
fn each_example_is_in_its_format() {
    for format in FORMATS {
        assert!((format.accepts)(format.example), "{}", format.name);
    }
}
