//! A default must be a valid value of its own schema, with nothing to prune.

use alloc::{format, string::String};

use serde_json::Value;

use super::{Checker, Context, check_junctors, check_value};
use crate::schema::Schema;

/// Why a default is refused.
struct Refusal {
    /// Where in the default, such as `.sizes[*]`.
    path: String,
    cause: String,
}

impl Checker<'_> {
    #[inline]
    pub(super) fn default(&mut self, schema: &Schema, at: &str, context: Context) {
        if context.forbids_defaults {
            let place = "here, in a resource's `apiVersion`, `kind` or `metadata`";
            self.forbid(schema, at, &["default"], place, "remove it");
        } else if let Some(default) = &schema.constraints.default
            && !context.in_map
        {
            let mut verdict = self.validate(schema, default);
            if verdict.is_ok() && !context.in_resource_meta {
                verdict = survives_pruning(schema, default, context.is_root, false);
            }
            if let Err(Refusal { path, cause }) = verdict {
                let hint = "give a default that the schema admits as it stands (the defaults of \
                            inner fields are not filled in first), or remove it";
                self.refuse(at, "default", &format!("`default{path}` {cause}"), hint);
            }
        }
    }

    #[inline]
    fn validate(&self, schema: &Schema, value: &Value) -> Result<(), Refusal> {
        check_value(schema, value, self.texts).or_else(|it| refusal(it.cause))?;
        match (value, &schema.items) {
            (Value::Null, _) => return Ok(()),
            (Value::Array(items), Some(inner)) => {
                for item in items {
                    below("[*]", "", self.validate(inner, item))?;
                }
            }
            (Value::Object(members), _) => {
                for (name, member) in members {
                    if let Some(inner) = schema.member(name) {
                        below(".", name, self.validate(inner, member))?;
                    }
                }
            }
            _ => {}
        }
        check_junctors(schema, &mut |branch| self.validate(branch, value).is_ok())
            .or_else(|it| refusal(it.cause))
    }
}

/// `preserved` says that a list around the value preserves unknown fields.
#[inline]
fn survives_pruning(
    schema: &Schema,
    value: &Value,
    is_root: bool,
    preserved: bool,
) -> Result<(), Refusal> {
    let limits = &schema.constraints;
    let preserved = preserved || limits.preserve_unknown_fields;
    let empty = Schema::default();
    match value {
        Value::Array(items) => {
            let inner = schema.items.as_deref().unwrap_or(&empty);
            for item in items {
                below("[*]", "", survives_pruning(inner, item, false, preserved))?;
            }
        }
        Value::Object(members) => {
            let is_resource = is_root || limits.embedded_resource;
            let lacks = |name: &str| value[name].as_str().unwrap_or("").is_empty();
            if is_resource && (lacks("apiVersion") || lacks("kind")) {
                return refusal("is a resource without `apiVersion` and `kind`".into());
            }
            for (name, member) in members {
                let verdict = match (schema.member(name), limits.allows_additional) {
                    _ if is_resource && super::RESOURCE_FIELDS.contains(&&**name) => Ok(()),
                    (Some(inner), _) => survives_pruning(inner, member, false, false),
                    (None, Some(true)) => survives_pruning(&empty, member, false, false),
                    (None, None) if preserved => Ok(()),
                    (None, _) => refusal("is not a field in the schema".into()),
                };
                below(".", name, verdict)?;
            }
        }
        _ => {}
    }
    Ok(())
}

#[inline]
fn refusal(cause: String) -> Result<(), Refusal> {
    let path = String::new();
    Err(Refusal { path, cause })
}

/// Puts one step in front of a refusal's path.
#[inline]
fn below(mark: &str, name: &str, verdict: Result<(), Refusal>) -> Result<(), Refusal> {
    verdict.map_err(|Refusal { path, cause }| Refusal {
        path: format!("{mark}{name}{path}"),
        cause,
    })
}
