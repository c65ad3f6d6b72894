//! Conversions from and to text, where Go's differ from the `cel` crate's.

use std::ops::Range;

use cel::common::types::{CelDuration, CelTimestamp};
use chrono::{DateTime, Duration, FixedOffset, NaiveDateTime, SecondsFormat};
use regex::{Captures, regex};

use super::{
    functions::standard,
    value::{Outcome, Value},
};
use crate::formats::parse_go_duration;

/// What `double`, `duration` or `timestamp` makes of text.
pub(super) fn parse(function: &str, text: &str) -> Outcome<Value<'static>> {
    const YEARS_1_TO_9999: Range<i64> = -62_135_596_800..253_402_300_800;
    let parsed = match function {
        "double" => parse_double(text).map(Value::Double),
        "duration" => parse_go_duration(text).map(Value::duration),
        _ => parse_time(text)
            .filter(|it| YEARS_1_TO_9999.contains(&it.timestamp()))
            .map(Value::timestamp),
    };
    Ok(parsed.ok_or_else(|| format!("{text:?} is not a valid {function}"))?)
}

/// RFC 3339 as Go reads it: in upper case and without leap seconds, but also with a one-digit hour,
/// a decimal comma, and an offset of up to `24:60`.
pub(super) fn parse_time(text: &str) -> Option<DateTime<FixedOffset>> {
    let syntax = regex!(
        r"^([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{1,2}:[0-9]{2}:[0-5][0-9](?:[.,][0-9]+)?)(?:Z|([-+])([01][0-9]|2[0-4]):([0-5][0-9]|60))$"
    );
    let parts = syntax.captures(text)?;
    let local: NaiveDateTime = parts[1].replace(',', ".").parse().ok()?;
    let signed = |at: usize| {
        format!("{}{}", parts.get(2)?.as_str(), &parts[at])
            .parse::<i32>()
            .ok()
    };
    let offset = signed(3).unwrap_or(0) * 3600 + signed(4).unwrap_or(0) * 60;
    let time = (local - Duration::seconds(offset.into())).and_utc();
    Some(
        FixedOffset::east_opt(offset).map_or(time.fixed_offset(), |zone| time.with_timezone(&zone)),
    )
}

/// Go also reads `1_000` and `0x1.8p3`, and refuses a number that is too large.
fn parse_double(text: &str) -> Option<f64> {
    if regex!("^(?i)([-+]?inf(inity)?|nan)$").is_match(text) {
        return text.parse().ok();
    }
    let decimal = regex!(
        r"^[-+]?(?:(?:[0-9]+(?:_[0-9]+)*)?\.?(?:[0-9]+(?:_[0-9]+)*)?)(?:[eE][-+]?[0-9]+(?:_[0-9]+)*)?$"
    );
    let hexadecimal = regex!(
        r"^(?i)([-+]?)0x((?:_?[0-9a-f])*)(?:\.([0-9a-f](?:_?[0-9a-f])*)?)?p([-+]?[0-9](?:_?[0-9])*)$"
    );
    let number: f64 = match hexadecimal.captures(text) {
        Some(parts) => {
            let [sign, whole, fraction, exponent] =
                [1, 2, 3, 4].map(|at| parts.get(at).map_or("", |it| it.as_str()).replace('_', ""));
            let digits = whole
                .chars()
                .chain(fraction.chars())
                .filter_map(|it| it.to_digit(16));
            let mantissa = digits
                .map(f64::from)
                .reduce(|sum, digit| sum * 16.0 + digit)?;
            let scale = (exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64).exp2();
            mantissa * if sign == "-" { -scale } else { scale }
        }
        None if decimal.is_match(text) => text.replace('_', "").parse().ok()?,
        None => return None,
    };
    number.is_finite().then_some(number)
}

/// What `string(value)` gives.
pub(super) fn to_text(value: &Value<'_>) -> Outcome<String> {
    if let Value::Other(other) = value
        && let Some(time) = other.downcast_ref::<CelTimestamp>()
    {
        let text = time.inner().to_rfc3339_opts(SecondsFormat::Nanos, true);
        return Ok(regex!(r"\.?0*(Z|[-+][0-9:]{5})$")
            .replace(&text, "$1")
            .into());
    }
    if let Value::Other(other) = value
        && let Some(duration) = other.downcast_ref::<CelDuration>()
    {
        let (whole, nanos) = (duration.num_seconds(), duration.subsec_nanos());
        return Ok(format!("{}s", whole as f64 + f64::from(nanos) / 1e9));
    }
    Ok(match value {
        Value::Double(number) if number.is_infinite() => format!("{number:+}").replace('i', "I"),
        // Go's `%g`.
        Value::Double(number) => match scientific(format!("{number:e}")) {
            Some((mantissa, exponent)) if !(-4..6).contains(&exponent) => {
                format!("{mantissa}e{exponent:+03}")
            }
            _ => number.to_string(),
        },
        _ => in_crate("string", std::slice::from_ref(value))?,
    })
}

/// Splits what Rust's `{:e}` wrote.
fn scientific(text: String) -> Option<(String, i32)> {
    let (mantissa, exponent) = text.split_once('e')?;
    Some((mantissa.into(), exponent.parse().ok()?))
}

fn in_crate(name: &str, arguments: &[Value<'_>]) -> Outcome<String> {
    match standard(name, name == "format", arguments)? {
        Value::String(text) => Ok(text.into()),
        _ => Err(format!("`{name}` gave no text").into()),
    }
}

fn format_in_crate(clause: &str, value: &Value<'_>) -> Outcome<String> {
    let arguments = [clause.into(), Value::from_iter([value.clone()])];
    in_crate("format", &arguments)
}

/// Kubernetes has the first version of `format`, and the crate a later one.
pub(super) fn format(template: &str, values: &[Value<'_>]) -> Outcome<String> {
    let (mut text, mut end, mut values) = (String::new(), 0, values.iter());
    for clause in regex!(r"%(?:%|(?:\.([0-9]+))?(.?))").captures_iter(template) {
        let whole = clause.get_match();
        text += &template[end..whole.start()];
        end = whole.end();
        text += &match whole.as_str() {
            "%%" => "%".into(),
            _ => format_clause(&clause, values.next().ok_or("there are too few values")?)?,
        };
    }
    Ok(text + &template[end..])
}

fn format_clause(clause: &Captures<'_>, value: &Value<'_>) -> Outcome<String> {
    let precision: u8 = clause.get(1).map_or(Ok(6), |it| it.as_str().parse())?;
    let (verb, precision) = (&clause[2], usize::from(precision));
    let number = match (verb, value) {
        ("s", Value::List(_) | Value::Map(_)) => return literal(value),
        ("s", Value::Double(_)) => return to_text(value),
        ("s", _) if value.type_name() == "google.protobuf.Timestamp" => return to_text(value),
        ("f" | "e", Value::Double(number)) => number + 0.0, // Drops the sign of -0.
        ("f" | "e", Value::String(text)) if matches!(&**text, "NaN" | "Infinity" | "-Infinity") => {
            text.parse()?
        }
        ("f" | "e", _) | ("d", Value::Double(_)) => {
            return Err(format!("`%{verb}` cannot format a `{}`", value.type_name()).into());
        }
        _ => return format_in_crate(&clause[0], value),
    };
    // Numbers are typeset for American readers.
    Ok(match scientific(format!("{number:.6e}")) {
        None if verb == "e" => format!("{:>precision$}", number.to_string().replace("inf", "∞")),
        None => number.to_string().replace("inf", "∞"),
        Some((mantissa, exponent)) if verb == "e" => {
            let raise = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
            let width = if exponent < 0 { 3 } else { 2 };
            let exponent = format!("{exponent:0width$}");
            let exponent = String::from_iter(exponent.chars().map(|it| raise(it).unwrap_or('⁻')));
            // The server takes the precision for a width.
            format!("{:>precision$}", format!("{mantissa}×10{exponent}"))
        }
        Some(_) => {
            let mut text = format!("{number:.precision$}");
            let (first, point) = (
                usize::from(text.starts_with('-')),
                text.find('.').unwrap_or(text.len()),
            );
            for position in (first + 1..point).rev().skip(2).step_by(3) {
                text.insert(position, ',');
            }
            text
        }
    })
}

/// A list, a map or a part of one, as `%s` writes it.
fn literal(value: &Value<'_>) -> Outcome<String> {
    let plain = || format_in_crate("%s", value);
    Ok(match value {
        Value::List(list) => {
            let items = list.iter().map(|item| literal(&item?));
            format!("[{}]", items.collect::<Outcome<Vec<_>>>()?.join(", "))
        }
        Value::Map(map) => {
            let mut entries = Vec::new();
            for (key, value) in map.entries()? {
                entries.push((literal(&key)?, literal(&value)?));
            }
            entries.sort();
            let entries =
                Vec::from_iter(entries.iter().map(|(key, value)| format!("{key}:{value}")));
            format!("{{{}}}", entries.join(", "))
        }
        Value::Double(number) if number.is_finite() => format!("{number:.6}"),
        Value::Double(_) | Value::String(_) => format!("{:?}", to_text(value)?),
        _ => match value.type_name() {
            "bytes" => format!("b{:?}", plain()?),
            "google.protobuf.Timestamp" => format!("timestamp({:?})", to_text(value)?),
            "google.protobuf.Duration" => format!("duration({:?})", plain()?),
            _ => plain()?,
        },
    })
}
