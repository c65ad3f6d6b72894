//! A default must be a valid value of its own schema, with nothing to prune.

use alloc::{format, string::String};
use core::fmt::Arguments;

use serde_json::Value;

use super::{Checker, Context, check_junctors, check_value};
use crate::schema::Schema;

impl Checker<'_> {
    #[inline]
    pub(super) fn default(&mut self, schema: &Schema, at: &str, context: Context) {
        if context.forbids_defaults {
            let place = "here, in a resource's `apiVersion`, `kind` or `metadata`";
            self.forbid(schema, at, &["default"], place, "remove it");
        } else if let Some(default) = &schema.constraints.default
            && !context.in_map
        {
            let path = format_args!("default");
            let mut verdict = self.validate(schema, default, path);
            if verdict.is_ok() && !context.in_resource_meta {
                verdict = survives_pruning(schema, default, path, context.is_root, false);
            }
            if let Err(cause) = verdict {
                let hint = "give a default that the schema admits as it stands (the defaults of \
                            inner fields are not filled in first), or remove it";
                self.refuse(at, "default", &cause, hint);
            }
        }
    }

    /// `path` says where in the default the value is, such as `default.sizes[*]`.
    #[inline]
    fn validate(&self, schema: &Schema, value: &Value, path: Arguments<'_>) -> Result<(), String> {
        check_value(schema, value, self.texts).or_else(|it| refusal(path, &it.cause))?;
        match (value, &schema.items) {
            (Value::Null, _) => return Ok(()),
            (Value::Array(items), Some(inner)) => {
                for item in items {
                    self.validate(inner, item, format_args!("{path}[*]"))?;
                }
            }
            (Value::Object(members), _) => {
                for (name, member) in members {
                    if let Some(inner) = schema.member(name) {
                        self.validate(inner, member, format_args!("{path}.{name}"))?;
                    }
                }
            }
            _ => {}
        }
        let mut admits = |branch: &Schema| self.validate(branch, value, path).is_ok();
        check_junctors(schema, &mut admits).or_else(|it| refusal(path, &it.cause))
    }
}

/// `preserved` says that a list around the value preserves unknown fields.
#[inline]
fn survives_pruning(
    schema: &Schema,
    value: &Value,
    path: Arguments<'_>,
    is_root: bool,
    preserved: bool,
) -> Result<(), String> {
    let limits = &schema.constraints;
    let preserved = preserved || limits.preserve_unknown_fields;
    let empty = Schema::default();
    match value {
        Value::Array(items) => {
            let inner = schema.items.as_deref().unwrap_or(&empty);
            for item in items {
                survives_pruning(inner, item, format_args!("{path}[*]"), false, preserved)?;
            }
        }
        Value::Object(members) => {
            let is_resource = is_root || limits.embedded_resource;
            let lacks = |name: &str| value[name].as_str().unwrap_or("").is_empty();
            if is_resource && (lacks("apiVersion") || lacks("kind")) {
                return refusal(path, "is a resource without `apiVersion` and `kind`");
            }
            for (name, member) in members {
                let inner = match (schema.member(name), limits.allows_additional) {
                    _ if is_resource && super::RESOURCE_FIELDS.contains(&&**name) => continue,
                    (Some(inner), _) => inner,
                    (None, Some(true)) => &empty,
                    (None, None) if preserved => continue,
                    (None, _) => {
                        return Err(format!("`{path}.{name}` is not a field in the schema"));
                    }
                };
                survives_pruning(inner, member, format_args!("{path}.{name}"), false, false)?;
            }
        }
        _ => {}
    }
    Ok(())
}

#[inline]
fn refusal(path: Arguments<'_>, cause: &str) -> Result<(), String> {
    Err(format!("`{path}` {cause}"))
}
