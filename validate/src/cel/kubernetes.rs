//! The libraries that Kubernetes adds to CEL: URLs, quantities, named formats and versions.

use std::{cmp::Ordering, sync::Arc};

use kubesmith_runtime::Quantity;
use semver::Version;

use super::{
    collections::Map,
    value::{Outcome, Value},
};
use crate::{formats, names, url::Url};

#[derive(Debug)]
pub(super) enum Object {
    Url(Url),
    /// With whether Go holds it as an integer, which depends on its spelling: `1000m` is not one.
    Quantity(Quantity, bool),
    Format(&'static NamedFormat),
    Semver(Version),
}

#[derive(Debug)]
pub(super) struct NamedFormat {
    name: &'static str,
    accepts: fn(&str) -> bool,
    /// The server prices a check as a match against a regular expression of this length.
    pub regex_length: u64,
}

const fn named(name: &'static str, accepts: fn(&str) -> bool, regex_length: u64) -> NamedFormat {
    NamedFormat {
        name,
        accepts,
        regex_length,
    }
}

const FORMATS: &[NamedFormat] = &[
    named("dns1123Label", names::is_dns_label, 30),
    named("dns1123Subdomain", names::is_dns_subdomain, 60),
    named("dns1035Label", names::is_dns_1035_label, 30),
    named(
        "dns1123LabelPrefix",
        |it| names::is_dns_label(&names::complete_prefix(it)),
        30,
    ),
    named(
        "dns1123SubdomainPrefix",
        |it| names::is_dns_subdomain(&names::complete_prefix(it)),
        60,
    ),
    named(
        "dns1035LabelPrefix",
        |it| names::is_dns_1035_label(&names::complete_prefix(it)),
        30,
    ),
    named("qualifiedName", names::is_qualified_name, 60),
    named("labelValue", names::is_label_value, 40),
    named("uri", Url::is_valid, 1103),
    named("uuid", formats::is_uuid, 71),
    named("byte", formats::is_base64, 84),
    named("date", formats::is_date, 71),
    named("datetime", formats::is_date_time, 71),
];

impl Object {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Url(_) => "kubernetes.URL",
            Self::Quantity(..) => "kubernetes.Quantity",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Semver(_) => "kubernetes.Semver",
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Url(left), Self::Url(right)) => left == right,
            (Self::Format(left), Self::Format(right)) => left.name == right.name,
            _ => self.compare(other).is_some_and(Ordering::is_eq),
        }
    }

    fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Quantity(left, _), Self::Quantity(right, _)) => Some(left.cmp(right)),
            (Self::Semver(left), Self::Semver(right)) => Some(left.cmp_precedence(right)),
            _ => None,
        }
    }
}

impl From<Object> for Value<'_> {
    fn from(object: Object) -> Self {
        Self::Kubernetes(Arc::new(object))
    }
}

/// Calls the function, if it is one of these libraries' and takes these arguments.
pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Outcome<Option<Value<'a>>> {
    use Value::{Bool, String};
    let format = |name: &str| {
        FORMATS
            .iter()
            .find(|it| it.name == name)
            .map(|it| Object::Format(it).into())
    };
    let parsed = |object: Option<Object>, text: &str| {
        object.ok_or_else(|| format!("{text:?} is not a valid {name}"))
    };
    let normalizes = matches!(arguments, [_, Bool(true)]);
    Ok(Some(match (name, arguments) {
        ("isURL", [String(text)]) => Url::is_valid(text).into(),
        ("url", [String(text)]) => parsed(Url::parse(text).map(Object::Url), text)?.into(),
        ("isQuantity", [String(text)]) => parse_quantity(text).is_some().into(),
        ("quantity", [String(text)]) => parsed(parse_quantity(text), text)?.into(),
        ("isSemver", [String(text), ..]) => parse_semver(text, normalizes).is_some().into(),
        ("semver", [String(text), ..]) => parsed(parse_semver(text, normalizes), text)?.into(),
        ("format.named", [String(name)]) => Value::optional(format(name)),
        (_, []) => return Ok(name.strip_prefix("format.").and_then(format)),
        (_, [Value::Kubernetes(receiver), rest @ ..]) => return method(name, receiver, rest),
        _ => return Ok(None),
    }))
}

fn method<'a>(
    name: &str,
    receiver: &Object,
    arguments: &[Value<'a>],
) -> Outcome<Option<Value<'a>>> {
    let order = |other: &Object| receiver.compare(other).ok_or("the values have no order");
    Ok(Some(match (name, receiver, arguments) {
        ("getScheme", Object::Url(url), []) => url.scheme.clone().into(),
        ("getHost", Object::Url(url), []) => url.host.clone().into(),
        ("getHostname", Object::Url(url), []) => url.hostname_and_port().0.to_owned().into(),
        ("getPort", Object::Url(url), []) => url.hostname_and_port().1.to_owned().into(),
        ("getEscapedPath", Object::Url(url), []) => url.escaped_path().into(),
        ("getQuery", Object::Url(url), []) => {
            let entries = url
                .query()
                .into_iter()
                .map(|(name, values)| (name.into(), values.into_iter().collect()));
            Value::Map(Map::built(entries.collect(), false)?)
        }
        ("isLessThan", _, [Value::Kubernetes(other)]) => order(other)?.is_lt().into(),
        ("isGreaterThan", _, [Value::Kubernetes(other)]) => order(other)?.is_gt().into(),
        ("compareTo", _, [Value::Kubernetes(other)]) => Value::Int(order(other)? as i64),
        ("sign", Object::Quantity(it, _), []) => Value::Int(it.cmp(&Quantity::from(0)) as i64),
        ("asApproximateFloat", Object::Quantity(it, _), []) => Value::Double(it.float_units()?),
        ("isInteger", Object::Quantity(it, is_integer), []) => {
            (*is_integer && it.whole_units().is_ok()).into()
        }
        ("asInteger", Object::Quantity(it, true), []) => Value::Int(it.whole_units()?),
        ("asInteger", Object::Quantity(it, false), []) => {
            return Err(format!("{it} is not an integer").into());
        }
        ("add" | "sub", Object::Quantity(left, is_integer), [right]) => {
            let (right, right_is_integer) = match right {
                Value::Int(units) => (Quantity::from(*units), true),
                Value::Kubernetes(object) => match &**object {
                    Object::Quantity(right, is_integer) => (right.clone(), *is_integer),
                    _ => return Ok(None),
                },
                _ => return Ok(None),
            };
            let result = if name == "add" {
                left.checked_add(&right)
            } else {
                left.checked_sub(&right)
            };
            Object::Quantity(result?, *is_integer && right_is_integer).into()
        }
        ("validate", Object::Format(format), [Value::String(text)]) => {
            let complaint = || Value::from_iter([format!("must be a valid {}", format.name)]);
            Value::optional((!(format.accepts)(text)).then(complaint))
        }
        ("major", Object::Semver(version), []) => Value::Int(version.major as i64),
        ("minor", Object::Semver(version), []) => Value::Int(version.minor as i64),
        ("patch", Object::Semver(version), []) => Value::Int(version.patch as i64),
        _ => return Ok(None),
    }))
}

fn parse_quantity(text: &str) -> Option<Object> {
    let quantity = Quantity(text.to_owned());
    if text.trim() != text || quantity.canonical_form().is_err() {
        return None;
    }
    let unsigned = text.trim_start_matches(['+', '-']).trim_start_matches('0');
    let (number, suffix) =
        unsigned.split_at(unsigned.find(char::is_alphabetic).unwrap_or(unsigned.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    // Go keeps a quantity as an integer if its digits and suffix show that it will fit one.
    let is_integer = match ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
        .iter()
        .position(|it| *it == suffix)
    {
        Some(index) => fraction.is_empty() && whole.len().max(1) + 3 * (index + 1) < 15,
        None => {
            let unit = Quantity(format!("1{suffix}")).float_units().unwrap_or(0.0);
            whole.len() + fraction.len() <= 18 && unit >= 10_f64.powi(fraction.len() as i32)
        }
    };
    Some(Object::Quantity(quantity, is_integer))
}

/// To normalize is to drop a leading `v` and leading zeros, and to fill in a missing minor or patch.
fn parse_semver(text: &str, normalizes: bool) -> Option<Object> {
    if !normalizes {
        return Version::parse(text).ok().map(Object::Semver);
    }
    let mut parts: Vec<&str> = text
        .strip_prefix('v')
        .unwrap_or(text)
        .splitn(3, '.')
        .collect();
    parts.resize(3, "0");
    for part in &mut parts {
        while let [b'0', b'0'..=b'9', ..] = part.as_bytes() {
            *part = &part[1..];
        }
    }
    parse_semver(&parts.join("."), false)
}
