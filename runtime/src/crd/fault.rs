//! What the rules report.

use alloc::{string::String, vec::Vec};
use core::fmt;

/// One thing in a CRD that the API server refuses, and the fix.
#[derive(Debug)]
pub struct Fault {
    /// A JSON pointer into the CRD.
    pub pointer: String,
    /// The name of the version whose schema holds the fault; empty if none does.
    pub version: String,
    pub cause: String,
    pub hint: String,
}

impl fmt::Display for Fault {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = field_path(&self.pointer) {
            write!(f, "{field} ({}): ", self.version)?;
        }
        write!(f, "{}\n  hint: {}", self.cause, self.hint)
    }
}

/// The field of a custom resource that a pointer into its CRD's schema is about, such as
/// `.spec.ports[*].name`. The resource itself is `.`.
#[inline]
pub fn field_path(pointer: &str) -> Option<String> {
    let mut steps = pointer.split('/');
    if steps.nth(5)? != "openAPIV3Schema" {
        return None;
    }
    let mut path = String::new();
    while let Some(keyword) = steps.next() {
        match keyword {
            "items" => path.push_str("[*]"),
            "additionalProperties" => path.push_str(".*"),
            "properties" => {
                if let Some(name) = steps.next() {
                    path.push('.');
                    path.push_str(&name.replace("~1", "/").replace("~0", "~"));
                }
            }
            "allOf" | "anyOf" | "oneOf" => _ = steps.next(),
            "not" => {}
            _ => break,
        }
    }
    Some(if path.is_empty() { ".".into() } else { path })
}

/// Every reason why [`finish`](super::finish()) could not give a CRD that the server takes.
pub struct FinishError {
    pub faults: Vec<Fault>,
}

impl fmt::Display for FinishError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the CustomResourceDefinition cannot be used:")?;
        for fault in &self.faults {
            write!(f, "\n{fault}")?;
        }
        Ok(())
    }
}

/// The same text as `Display`, because `unwrap` and `main` print this one.
impl fmt::Debug for FinishError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for FinishError {}
