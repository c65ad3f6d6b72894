//! What a YAML scalar means to `kubectl`, which follows YAML 1.1 and Go's number syntax.

use base64::{Engine as _, engine::general_purpose::STANDARD};
use granit_parser::{Event, ScalarStyle};
use serde_json::Value;

/// The JSON value of a scalar event, or why it has none.
pub(super) fn value(event: &Event<'_>) -> Result<Value, String> {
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

/// JSON has only strings as keys, so `200` becomes `"200"` and `y` becomes `"true"`.
pub(super) fn key(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

fn plain(text: &str) -> Result<Value, String> {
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
