//! URLs as Go's `net/url` reads them. The `url` crate follows the browsers' standard instead,
//! which repairs and normalises text that the API server refuses or keeps as it is.

use std::{collections::BTreeMap, net::Ipv6Addr};

use percent_encoding::percent_decode_str;

/// The parts of an absolute URL or an absolute path, still percent-encoded.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Url {
    pub scheme: String,
    user: String,
    /// With the port.
    pub host: String,
    path: String,
    query: String,
    fragment: String,
}

impl Url {
    /// Whether `text` could be the target of an HTTP request, which has no fragment.
    pub fn is_valid(text: &str) -> bool {
        Self::parse_parts(text, true).is_some()
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (before, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::parse_parts(before, false)?;
        let fragment = fragment.to_owned();
        (Self::is_valid(text) && has_valid_escapes(&fragment)).then_some(Self { fragment, ..url })
    }

    fn parse_parts(text: &str, is_request: bool) -> Option<Self> {
        let (scheme, rest) = match text.split_once(':') {
            Some((scheme, rest)) if is_scheme(scheme) => (scheme, rest),
            _ if text.starts_with('/') || text == "*" => ("", text),
            _ => return None,
        };
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut authority = "";
        let may_have_host = !scheme.is_empty() || !(is_request || path.starts_with("///"));
        if let Some(rest) = path.strip_prefix("//").filter(|_| may_have_host) {
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        } else if !scheme.is_empty() && !path.starts_with('/') {
            // As in `mailto:someone`, what follows the scheme is not a path and is not checked.
            path = "";
        }
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_valid = !text.contains(|c: char| c.is_ascii_control())
            && user.chars().all(|c| is_plain(c, ":%@"))
            && [user, host, path].into_iter().all(has_valid_escapes)
            && is_host(host);
        is_valid.then(|| Self {
            scheme: scheme.to_ascii_lowercase(),
            user: user.to_owned(),
            host: decode(host),
            path: path.to_owned(),
            query: query.to_owned(),
            fragment: String::new(),
        })
    }

    /// The host without the brackets of an IPv6 address, and the port, which may be empty.
    pub fn hostname_and_port(&self) -> (&str, &str) {
        let with_port = self.host.rsplit_once(':').filter(|(_, port)| is_port(port));
        let (name, port) = with_port.unwrap_or((&self.host, ""));
        let address = name.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        (address.unwrap_or(name), port)
    }

    pub fn escaped_path(&self) -> String {
        if self.path.chars().all(|c| is_plain(c, "/:@[]%")) {
            return self.path.clone();
        }
        let escape = |byte: u8| match char::from(byte) {
            c if c.is_ascii_alphanumeric() || "-_.~$&+,/:;=@".contains(c) => c.to_string(),
            _ => format!("%{byte:02X}"),
        };
        percent_decode_str(&self.path).map(escape).collect()
    }

    /// The decoded values of each parameter. Malformed parameters are left out.
    pub fn query(&self) -> BTreeMap<String, Vec<String>> {
        let mut parameters = BTreeMap::<String, Vec<String>>::new();
        for pair in self.query.replace('+', " ").split('&') {
            if !pair.is_empty() && !pair.contains(';') && has_valid_escapes(pair) {
                let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
                parameters
                    .entry(decode(name))
                    .or_default()
                    .push(decode(value));
            }
        }
        parameters
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn is_host(host: &str) -> bool {
    let after_name = match host.starts_with('[') {
        true => host[1..].rsplit_once(']').and_then(|(inside, after)| {
            let address = inside
                .split_once("%25")
                .map_or(inside, |(address, _zone)| address);
            address.parse::<Ipv6Addr>().ok().map(|_| after)
        }),
        false => Some(host.rfind(':').map_or("", |colon| &host[colon..])),
    };
    // Only bytes beyond ASCII, and the percent sign of an IPv6 zone, may be escaped.
    let mut escapes = host.split('%').skip(1);
    after_name.is_some_and(|it| it.is_empty() || it.strip_prefix(':').is_some_and(is_port))
        && host
            .chars()
            .all(|c| !c.is_ascii() || is_plain(c, ":[]<>\"%"))
        && escapes.all(|it| it.starts_with("25") || it >= "8")
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `c` needs no escape in any part of a URL, or is one of `others`.
fn is_plain(c: char, others: &str) -> bool {
    c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=".contains(c) || others.contains(c)
}

fn has_valid_escapes(text: &str) -> bool {
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(is_escape)
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
