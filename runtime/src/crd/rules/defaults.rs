//! A default must be a valid value of its own schema, with nothing to prune.

use alloc::{format, string::String};

use serde_json::Value;

use super::{Checker, Place, numbers};
use crate::crd::node::{EMBEDDED, PRESERVE, is_true, list, text};

/// Why a value is refused. Each level on the way out puts its step in front.
pub(super) type Verdict = Result<(), String>;

impl Checker<'_> {
    #[inline]
    pub(super) fn default(&mut self, node: &Value, at: &str, place: Place) {
        let default = &node["default"];
        if place.forbids_defaults {
            let place = "here, in a resource's `apiVersion`, `kind` or `metadata`";
            self.forbid(node, at, &["default"], place, "remove it");
        } else if !default.is_null() && !place.in_map {
            let mut verdict = self.admit(node, default);
            if verdict.is_ok() && !place.in_resource_meta {
                verdict = all_declared(node, default, place.is_root, false);
            }
            if let Err(why) = verdict {
                let hint = "give a default that the schema admits as it stands (the defaults of \
                            inner fields are not filled in first), or remove it";
                self.refuse(at, "default", &format!("`default{why}"), hint);
            }
        }
    }

    #[inline]
    fn admit(&self, node: &Value, value: &Value) -> Verdict {
        let kind = text(node, "type");
        // To the server, a format on anything but a number stands for a type: string or list.
        let by_format = !text(node, "format").is_empty() && kind != "integer" && kind != "number";
        let fits = match value {
            Value::String(_) | Value::Array(_) if by_format => true,
            Value::Null => is_true(node, "nullable"),
            Value::Bool(_) => kind == "boolean",
            Value::Number(number) => {
                kind == "number" || (kind == "integer" && numbers::is_integer(number))
            }
            Value::String(_) => kind == "string",
            Value::Array(_) => kind == "array",
            Value::Object(_) => kind == "object",
        };
        if !fits && !kind.is_empty() {
            return Err(format!("` is not of type {kind}"));
        }
        if !fits && by_format && !value.is_null() {
            return Err("` is no string or list, as a `format` without a `type` demands".into());
        }
        if !is_in_enum(value, list(node, "enum")) {
            return Err("` is not one of the values in `enum`".into());
        }
        match value {
            Value::Null => return Ok(()),
            Value::Bool(_) => {}
            Value::Number(number) => numbers::admit(node, number)?,
            Value::String(string) => {
                within(node, "minLength", "maxLength", string.chars().count())?;
                if let Some(why) = self.texts.refusal(node, string) {
                    return Err(format!("` {why}"));
                }
            }
            Value::Array(items) => {
                within(node, "minItems", "maxItems", items.len())?;
                for item in items {
                    inside("[*]", "", self.admit(&node["items"], item))?;
                }
            }
            Value::Object(members) => {
                within(node, "minProperties", "maxProperties", members.len())?;
                for name in list(node, "required") {
                    if !members.contains_key(name.as_str().unwrap_or("")) {
                        return Err(format!("` lacks the required field {name}"));
                    }
                }
                for (name, member) in members {
                    inside(".", name, self.admit(member_schema(node, name), member))?;
                }
            }
        }
        self.admit_by_junctors(node, value)
    }

    #[inline]
    fn admit_by_junctors(&self, node: &Value, value: &Value) -> Verdict {
        for keyword in ["allOf", "anyOf", "oneOf"] {
            let (branches, mut passed) = (list(node, keyword), 0);
            for branch in branches {
                passed += usize::from(self.admit(branch, value).is_ok());
            }
            let holds = match keyword {
                "allOf" => passed == branches.len(),
                "anyOf" => passed > 0,
                _ => passed == 1,
            };
            if !holds && !branches.is_empty() {
                return Err(format!("` does not satisfy `{keyword}`"));
            }
        }
        if node["not"].is_object() && self.admit(&node["not"], value).is_ok() {
            return Err("` does not satisfy `not`".into());
        }
        Ok(())
    }
}

/// Whether pruning leaves `value` whole. `preserved` comes down from a list to its items.
#[inline]
fn all_declared(node: &Value, value: &Value, is_root: bool, preserved: bool) -> Verdict {
    let preserved = preserved || is_true(node, PRESERVE);
    match value {
        Value::Array(items) => {
            for item in items {
                inside(
                    "[*]",
                    "",
                    all_declared(&node["items"], item, false, preserved),
                )?;
            }
        }
        Value::Object(members) => {
            let is_resource = is_root || is_true(node, EMBEDDED);
            if is_resource
                && (text(value, "apiVersion").is_empty() || text(value, "kind").is_empty())
            {
                return Err("` is a resource without `apiVersion` and `kind`".into());
            }
            for (name, member) in members {
                match member_schema(node, name) {
                    _ if is_resource && matches!(&**name, "apiVersion" | "kind" | "metadata") => {}
                    Value::Null if preserved => {}
                    Value::Null | Value::Bool(false) => {
                        return Err(format!(".{name}` is not a field in the schema"));
                    }
                    schema => inside(".", name, all_declared(schema, member, false, false))?,
                }
            }
        }
        _ => {}
    }
    Ok(())
}

#[inline]
fn member_schema<'a>(node: &'a Value, name: &str) -> &'a Value {
    node["properties"]
        .get(name)
        .unwrap_or(&node["additionalProperties"])
}

#[inline]
fn inside(mark: &str, name: &str, verdict: Verdict) -> Verdict {
    match verdict {
        Ok(()) => Ok(()),
        Err(why) => Err(format!("{mark}{name}{why}")),
    }
}

#[inline]
fn within(node: &Value, min: &str, max: &str, count: usize) -> Verdict {
    for (keyword, sign) in [(min, -1.0), (max, 1.0)] {
        if let Some(bound) = node[keyword].as_f64()
            && count as f64 * sign > bound * sign
        {
            return Err(format!("` is beyond the `{keyword}` of {bound}"));
        }
    }
    Ok(())
}

#[inline]
fn is_in_enum(value: &Value, allowed: &[Value]) -> bool {
    for other in allowed {
        if other == value || (value.is_number() && other.as_f64() == value.as_f64()) {
            return true;
        }
    }
    allowed.is_empty()
}
