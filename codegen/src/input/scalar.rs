//! What a YAML scalar means, in each [`Dialect`].

use base64::{Engine as _, engine::general_purpose::STANDARD};
use granit_parser::{Event, ScalarStyle};
use serde_json::Value;

/// The rules by which unquoted YAML is read.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Dialect {
    /// YAML 1.1 with Go's number syntax, in which `y` and `NO` are booleans.
    Kubectl,
    /// YAML 1.2, in which every key is a string.
    OpenApi,
}

/// The JSON value of a scalar event, or why it has none.
pub(super) fn value(event: &Event<'_>, dialect: Dialect) -> Result<Value, String> {
    let plain = |text: &str| match dialect {
        Dialect::Kubectl => kubectl_plain(text),
        Dialect::OpenApi => Ok(core_plain(text)),
    };
    let (text, style) = event.scalar().ok_or("expected a scalar")?;
    let Some(tag) = event.tag() else {
        return if matches!(style, ScalarStyle::Plain { .. }) {
            plain(text)
        } else {
            Ok(text.into())
        };
    };
    let (name, fits): (&str, fn(&Value) -> bool) =
        match tag.suffix_in_namespace("tag:yaml.org,2002:").as_deref() {
            Some("null") => ("null", Value::is_null),
            Some("bool") => ("bool", Value::is_boolean),
            Some("int") => ("int", |value| value.is_i64() || value.is_u64()),
            Some("float") => ("float", Value::is_number),
            Some("binary") => return binary(text),
            _ => return Ok(text.into()),
        };
    plain(text)
        .ok()
        .filter(fits)
        .ok_or_else(|| format!("{text:?} is not a !!{name}"))
}

/// The key that `event` opens, given the `value` that was read from it. JSON has only strings as
/// keys, so for `kubectl` `200` becomes `"200"` and `y` becomes `"true"`.
pub(super) fn key(event: &Event<'_>, value: Value, dialect: Dialect) -> Option<String> {
    if let (Dialect::OpenApi, Some((text, _))) = (dialect, event.scalar()) {
        return Some(text.to_owned());
    }
    match value {
        Value::String(text) => Some(text),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// An unquoted scalar by YAML 1.2's core schema. `.inf` and `.nan`, which JSON lacks, stay text.
fn core_plain(text: &str) -> Value {
    let in_radix = |prefix: &str, radix: u32| {
        let digits = text
            .strip_prefix(prefix)
            .filter(|it| !it.starts_with('+'))?;
        u64::from_str_radix(digits, radix).ok()
    };
    let unsigned = || {
        text.parse()
            .ok()
            .or(in_radix("0x", 16))
            .or(in_radix("0o", 8))
    };
    let float = || text.parse().ok().and_then(serde_json::Number::from_f64);
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => (text.parse::<i64>().ok().map(Value::from))
            .or_else(|| unsigned().map(Value::from))
            .or_else(|| float().map(Value::Number))
            .unwrap_or_else(|| text.into()),
    }
}

fn kubectl_plain(text: &str) -> Result<Value, String> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            false.into()
        }
        ".nan" | ".NaN" | ".NAN" | ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF"
        | "-.inf" | "-.Inf" | "-.INF" => return Err(format!("JSON has no number {text}")),
        _ => number(text).unwrap_or_else(|| text.into()),
    })
}

fn number(text: &str) -> Option<Value> {
    if !matches!(text.as_bytes().first()?, b'0'..=b'9' | b'+' | b'-' | b'.') {
        return None;
    }
    let text = text.replace('_', "");
    integer(&text).or_else(|| {
        let float = text.parse::<f64>().ok().filter(|float| float.is_finite())?;
        // Go writes the float 1.0 as `1`, so the server reads an integer.
        let is_whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
        Some(if is_whole {
            (float as i64).into()
        } else {
            float.into()
        })
    })
}

fn integer(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))?;
    if text.starts_with('-') {
        0_i64.checked_sub_unsigned(magnitude).map(Value::from)
    } else {
        Some(magnitude.into())
    }
}

fn binary(text: &str) -> Result<Value, String> {
    let bytes = STANDARD.decode(text.replace(['\r', '\n'], ""));
    let bytes = bytes.map_err(|error| format!("invalid !!binary: {error}"))?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
