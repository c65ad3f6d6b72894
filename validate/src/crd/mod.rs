//! Judges a CRD. A JSON value comes in; errors and warnings go out. Start at [`check`].
//!
//! The rules for schemas are in the runtime, because `finish` runs them too. This adds those for
//! the rest of the CRD, those that need regular expressions or CEL, and the warnings.
//!
//! # Errors
//!
//! An error is something that the server refuses when `kubectl apply` creates the CRD. Tests demand
//! the verdict of a 1.34 server on 3,000 mutations of valid CRDs and on grids of defaults and
//! patterns: `cargo test -p kubesmith-checks -- --ignored differential`, with `KUBESMITH_SEED` for
//! other mutations.
//!
//! | Part | Rules |
//! |---|---|
//! | Structure | One type for each field; only constraints in `allOf`, `anyOf`, `oneOf` and `not`; no `$ref` or `uniqueItems`; the root, its `metadata` and embedded resources |
//! | Lists and maps | List types, keys and map types |
//! | Defaults | Valid for their schema, with nothing to prune. A `format` without a `type`, as in a `oneOf` branch, admits only strings and lists. Against a whole number, even `1.0`, a bound or `multipleOf` loses its fraction, and one of 2^63 or more overflows as it does on amd64 |
//! | Patterns | Go's syntax, with its limit of 1,000 on nested repetition |
//! | Validations | A rule, a one-line message, a known reason, a field path that exists |
//! | The rest | Unknown fields and wrong JSON types; group, names, labels and annotations; one storage version; columns, scale, selectable fields and conversion |
//!
//! It does not judge the content of a default for an embedded resource's `apiVersion`, `kind` or
//! `metadata`, nor what depends on a cluster: taken names, admission policies, and changes to an
//! installed CRD. It knows Unicode classes by the names of Rust's `regex`, so unlike the server it
//! passes `\p{Alphabetic}` and `\p{Grek}` and refuses `\p{Cs}`.
//!
//! # CEL rules
//!
//! Each rule and message expression is type-checked against its field, and its cost is estimated as
//! the server does it. A rule may cost 10,000,000, counted once for each list item or map entry
//! that it can stand on, and all rules of a version 100,000,000. The hint gives the largest limit
//! that fits (``it fits with `maxItems: 307` on `.spec.hosts` ``), or marks the value whose size
//! the server cannot tell, such as `string(n)`. `oldSelf` cannot be used in the items of a list
//! that has no keys, and a default must satisfy the rules on and below its field.
//!
//! A server takes a function in a new rule one release after it gained it:
//!
//! | From | A new rule can use |
//! |---|---|
//! | 1.29 | Strings, lists, regular expressions, URLs, quantities, optional values |
//! | 1.30 | `sets`, `format`, `strings.quote`, `optionalOldSelf` |
//! | 1.31 | IP addresses and CIDRs |
//! | 1.32 | Named formats; a keyword as a field, as in `self.namespace` |
//! | 1.33 | Macros with two variables; `first`, `last`, `unwrapOpt` |
//! | 1.34 | Semantic versions |
//! | 1.35 | `sort`, `sortBy`, `distinct`, `slice`, `flatten`, `reverse`, `lists.range` |
//! | 1.38 | `includes` |
//!
//! The last two rows follow Kubernetes' source, and have not been compared with a server. `check`
//! refuses a literal of a protobuf type, such as `google.protobuf.Duration{seconds: 1}`, which the
//! server takes.
//!
//! # Warnings
//!
//! | The server accepts | But |
//! |---|---|
//! | `additionalProperties: true` | Each object in the map is stored as `{}` |
//! | `enum` beside `nullable` | `null` is refused |
//! | A bound beyond `format: int32`, or of 2^63 or more | It cannot hold; such a `maximum` overflows and refuses every whole number |
//! | A marker in a description | Nothing has applied it |
//! | Served versions with different fields and no conversion webhook | Any write through one, even `kubectl label`, erases the fields that it lacks |
//! | `format: int-or-string` | It means nothing in a CRD, so `type: string` beside it refuses `port: 8080` |
//! | A set of atomic objects or lists | Server-side apply fails on it |
//! | Too big for `kubectl apply` | Only server-side apply, create and replace can install it |
//! | An embedded Kubernetes type without its list types | A second field manager conflicts, and if forced deletes the first one's items. Types are recognised by their fields, never by name |
//! | An unknown keyword below `items` or `additionalProperties` | The server drops it there without a word, even under strict validation |

mod defaults;
pub(crate) mod field_path;
mod located;
mod names;
mod validations;
mod versions;
mod warnings;

use kubesmith_runtime::{
    crd::{Fault, VersionSchema, lost_fields},
    schema::Schema,
};
use serde_json::Value;

use self::located::Located;
use crate::{Pointer, Problem, Release, cel::Rules, text::Texts};

/// What is wrong with one CRD.
#[derive(Debug, Default)]
pub struct Findings {
    /// What the API server refuses.
    pub errors: Vec<Problem>,
    /// What it accepts, but causes trouble later.
    pub warnings: Vec<Problem>,
}

/// Checks an `apiextensions.k8s.io/v1` CRD whose fields have the right JSON types, as those of a
/// serialized `CustomResourceDefinition` do.
pub fn check(crd: &Value, release: Release) -> Findings {
    let mut found = Findings::default();
    let root = Located::root(crd);
    let schemas = VersionSchema::take_all(&mut crd.clone());
    found.warnings.extend(warnings::size(&root));
    let lost = lost_fields(crd, &schemas);
    found.warnings.extend(to_problems(lost));
    names::check(&root, &mut found.errors);
    versions::check(&root.get("spec"), &schemas, &mut found.errors);
    for version in &schemas {
        let texts = version.root.as_ref().map(Texts::of).unwrap_or_default();
        let faults = version.check(&texts);
        let is_sound = faults.is_empty();
        found.errors.extend(to_problems(faults));
        let Some(root) = &version.root else { continue };
        walk(root, &version.at, &mut |schema, at| {
            let at = Pointer::from_escaped(at.to_owned());
            validations::check(schema, &at, &mut found.errors);
            warnings::schema(schema, &at, &mut found.warnings);
        });
        let at = Pointer::from_escaped(version.at.clone());
        let rules = Rules::compile(root, &at, release, &mut found.errors);
        found.errors.extend(rules.check_costs(&at, release));
        // A default of the wrong type would only fail its rules for the same reason.
        if is_sound {
            defaults::check(root, &rules, &version.at, &mut found.errors);
        }
    }
    found
}

fn to_problems(faults: Vec<Fault>) -> impl Iterator<Item = Problem> {
    faults
        .into_iter()
        .map(|it| Problem::new(&Pointer::from_escaped(it.pointer), it.cause, it.hint))
}

/// Visits a schema, whose JSON pointer is `at`, and all inside it that describe a value.
fn walk(schema: &Schema, at: &str, visit: &mut dyn FnMut(&Schema, &str)) {
    visit(schema, at);
    for (step, inner) in schema.children() {
        if !step.is_junctor() {
            walk(inner, &step.after(at), visit);
        }
    }
}
