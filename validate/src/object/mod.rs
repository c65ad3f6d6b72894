//! What a server says to a custom resource. Start at [`Validator`].
//!
//! An object takes the server's steps in the server's order: `prune` removes unknown fields and
//! fills in defaults, `metadata` and `keywords` check what is left, and `rules` runs the CEL rules.
//! On an update, `ratchet` pairs each value with its old one.

mod at;
mod keywords;
pub(crate) mod metadata;
mod prune;
mod ratchet;
pub(crate) mod rules;
mod version;

use std::fmt;

use serde::Serialize;
use serde_json::Value;

pub use self::at::At;
use self::version::Version;
use crate::{Pointer, Problem, Release};

/// Stands in for an API server on which one CRD is installed.
///
/// ```
/// # use kubesmith_validate::Validator;
/// # use serde_json::json;
/// # let size = json!({ "type": "integer", "default": 1, "x-kubernetes-validations": [{ "rule": "self >= oldSelf", "message": "cannot shrink" }] });
/// # let crd = json!({
/// #     "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
/// #     "metadata": { "name": "disks.example.com" },
/// #     "spec": { "group": "example.com", "scope": "Cluster", "names": { "kind": "Disk", "plural": "disks" }, "versions": [{
/// #         "name": "v1", "served": true, "storage": true,
/// #         "schema": { "openAPIV3Schema": { "type": "object", "properties": { "size": size } } },
/// #     }] },
/// # });
/// // In this CRD, `size` has the default 1 and the rule `self >= oldSelf`.
/// let server = Validator::new(&crd)?;
///
/// let mut disk = json!({ "apiVersion": "example.com/v1", "kind": "Disk", "metadata": { "name": "a" } });
/// let stored = server.create(&disk)?;
/// assert_eq!(stored["size"], 1);
///
/// disk["size"] = 0.into();
/// let refusal = server.update(&stored, &disk).unwrap_err();
/// assert_eq!(refusal.problems[0].cause, "`size`: cannot shrink");
/// # Ok::<(), kubesmith_validate::Refusal>(())
/// ```
#[derive(Debug)]
pub struct Validator {
    group: String,
    kind: String,
    converts_by_webhook: bool,
    /// Those that are served.
    versions: Vec<Version>,
}

/// Everything that the server would object to in a CRD or an object.
#[derive(Clone, Eq, PartialEq)]
pub struct Refusal {
    /// At least one.
    pub problems: Vec<Problem>,
}

impl Validator {
    /// Installs a CRD on the [default release](Release::default).
    ///
    /// # Errors
    /// What the server would refuse in the CRD.
    pub fn new(crd: &impl Serialize) -> Result<Self, Refusal> {
        Self::for_release(crd, Release::default())
    }

    /// Installs a CRD on this release.
    ///
    /// # Errors
    /// What the server would refuse in the CRD.
    pub fn for_release(crd: &impl Serialize, release: Release) -> Result<Self, Refusal> {
        let crd = to_json(crd)?;
        Refusal::unless_empty(crate::crd::check(&crd, release).errors)?;
        Ok(Self::unchecked(crd, release))
    }

    /// For a caller that judges the CRD by itself. Rules that do not compile are left out.
    #[doc(hidden)]
    pub fn unchecked(mut crd: Value, release: Release) -> Self {
        let text = |pointer: &str| {
            crd.pointer(pointer)
                .and_then(Value::as_str)
                .unwrap_or_default()
                .to_owned()
        };
        Self {
            group: text("/spec/group"),
            kind: text("/spec/names/kind"),
            converts_by_webhook: text("/spec/conversion/strategy") == "Webhook",
            versions: Version::all_served(&mut crd, release),
        }
    }

    /// Creates an object, and gives it as it would be stored: with defaults, and without what is
    /// dropped. What a server makes up, such as `uid` and `creationTimestamp`, is not added.
    ///
    /// # Errors
    /// What the server would refuse. An unknown field is an error, as it is under `kubectl`.
    pub fn create(&self, object: &impl Serialize) -> Result<Value, Refusal> {
        self.admit(to_json(object)?, None)
    }

    /// Replaces `old` by `new`. Unlike [`create`](Self::create), this runs the rules that use
    /// `oldSelf`, and lets an invalid value pass if it has not changed.
    ///
    /// # Errors
    /// What the server would refuse in `new`.
    pub fn update(&self, old: &impl Serialize, new: &impl Serialize) -> Result<Value, Refusal> {
        self.admit(to_json(new)?, Some(to_json(old)?))
    }

    /// [`create`](Self::create) or [`update`](Self::update), without a copy.
    #[doc(hidden)]
    pub fn admit(&self, object: Value, mut old: Option<Value>) -> Result<Value, Refusal> {
        let version = self.version_of(&object)?;
        if let Some(Value::Object(old)) = &mut old {
            let former = old.insert("apiVersion".to_owned(), object["apiVersion"].clone());
            if let Some(former) =
                former.filter(|it| self.converts_by_webhook && *it != object["apiVersion"])
            {
                let cause = format!(
                    "the old object is of {former}, and only the CRD's webhook can convert it"
                );
                let hint = "give the old object in the version of the new one";
                return Err(Refusal::of("/apiVersion", cause, hint));
            }
        }
        version.admit(object, old)
    }

    fn version_of(&self, object: &Value) -> Result<&Version, Refusal> {
        let kind = &object["kind"];
        if *kind != *self.kind {
            let cause = format!("the kind is {kind}, and the CRD defines another");
            let hint = format!("write `kind: {}`", self.kind);
            return Err(Refusal::of("/kind", cause, hint));
        }
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        let wanted = api_version.split_once('/');
        let found = self
            .versions
            .iter()
            .find(|it| wanted == Some((&self.group, &it.name)));
        found.ok_or_else(|| {
            let served: Vec<String> = self
                .versions
                .iter()
                .map(|it| format!("`{}/{}`", self.group, it.name))
                .collect();
            let cause = format!("the CRD does not serve {} in `{api_version}`", self.kind);
            let hint = format!("it serves: {}", served.join(", "));
            Refusal::of("/apiVersion", cause, hint)
        })
    }
}

fn to_json(value: &impl Serialize) -> Result<Value, Refusal> {
    let mut json = serde_json::to_value(value)
        .map_err(|error| Refusal::of("", format!("the value is not JSON: {error}"), ""))?;
    // Problems then come in one order, with or without serde_json's `preserve_order`.
    json.sort_all_objects();
    Ok(json)
}

impl Refusal {
    fn of(pointer: &str, cause: String, hint: impl Into<String>) -> Self {
        let at = Pointer::from_escaped(pointer.to_owned());
        Self {
            problems: vec![Problem::new(&at, cause, hint)],
        }
    }

    fn unless_empty(problems: Vec<Problem>) -> Result<(), Self> {
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self { problems })
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the API server would refuse this:")?;
        self.problems
            .iter()
            .try_for_each(|problem| write!(f, "\n{problem}"))
    }
}

/// The same text as `Display`, because a failed `unwrap` prints this one.
impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Refusal {}
