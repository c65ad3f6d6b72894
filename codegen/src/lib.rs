//! The library behind the `kubesmith` command, for running it from your own xtask.
//!
//! [`vendor::plan`] works out what `kubesmith vendor` would change, and the plan can be applied or
//! reported as drift. [`Source`] says where the Kubernetes types come from, and every error is a
//! set of [`diagnostic::Diagnostics`].
//!
//! The hidden modules are the stages of the generator, which `ARCHITECTURE.md` describes. They are
//! public only for the command, the maintainers' tools and the tests, and may change at any time.
//!
//! # Corner cases of imported types
//!
//! ## Names
//!
//! If a field `source` stands beside `sources`, the item is `SourcesItem`. Of two fields that
//! differ only in case or punctuation, the usual spelling gets the plain name and the other a
//! suffix, as in `retry_count_kebab`. Otherwise a new field renames nothing.
//!
//! Of different OpenAPI documents with one stem, the first in `kubesmith.toml` keeps that name for
//! its module, and the next gains its extension: `pets`, `pets_yaml`.
//!
//! ## Built-in types
//!
//! An imported schema reuses a built-in type when:
//!
//! - The built-in type has every one of its fields, at every depth, with the same type, and the
//!   schema keeps no unknown field or `null` that the type would lose.
//! - Every field that the built-in type always writes is required in it, with no default.
//! - It has at least two thirds of the built-in type's fields, and two fifths of those at all
//!   depths.
//!
//! In a built-in type the `name` of a reference, such as `secretKeyRef.name`, is a `String`, so the
//! schema must require it or default it to `""`, as controller-gen does.
//!
//! ## OpenAPI documents
//!
//! | Schema | Rust |
//! |---|---|
//! | `allOf`, or a `$ref` with `properties` beside it | One struct with the properties of every part |
//! | `oneOf`, `anyOf`, a list of types | An enum, chosen by the discriminator or else by what fits. If variants overlap, `Unrecognized(Value)` holds what fits none |
//! | One type or `null`, written either way | An `Option` |
//! | `oneOf` beside `properties` | One struct, in which the variants' properties are optional |
//! | `const`, or a `oneOf` of them | As an `enum` |
//! | `format: uint64` | `u64` |
//! | A named array, map or scalar | A type alias |
//! | `Pet/$defs/Toy` | `PetToy` |
//! | A type inside itself | A `Box` |
//! | `readOnly`, `writeOnly` | An `Option`, even if required |
//! | `io.k8s.*` | The vendored type, if it has every field; it need not be defined in the document |
//!
//! A struct keeps members that it does not list only if its schema provides for some: by
//! `additionalProperties`, `patternProperties`, a condition, a `discriminator`, a `required` name
//! that is no property, or preserving unknown fields. `kubesmith schema Pet --spec petstore.yaml`
//! prints a type as a CRD schema.
//!
//! A `$ref` to another file reads no hidden file, no link that leads outside the folder, and no
//! URL. Each schema that is referred to becomes a type, named by the last step of the reference or
//! else by its file. If the document is copied into the project, the copy has those schemas in it.
//!
//! Past ten warnings, those of one sort are summed up. Only Kubernetes' own spec must have no flaw.
//!
//! | Flaw | Is read as |
//! |---|---|
//! | A `$ref` that leads nowhere or in a circle; a `type` that is unknown or contradicts `properties` | `Value`. As a part of a struct, it makes that keep unlisted members |
//! | An array without `items`; a tuple of different types | `Vec<Value>` |
//! | A list of types, or another feature of 3.1, in an older document | As in 3.1 |
//! | An unknown keyword | Nothing, but a struct keeps unlisted members if it could be a misplaced property |
//! | A bound, default or enum value of the wrong type | `"1000"` as `1000` and the reverse; anything else is left out |
//!
//! # YAML
//!
//! An OpenAPI document and its neighbours are YAML 1.2, in which every key is a string and only
//! `true` and `false` are booleans. Any other file means what it means to `kubectl`, which follows
//! YAML 1.1:
//!
//! | YAML | JSON |
//! |---|---|
//! | `y`, `yes`, `on`; `n`, `no`, `off` | `true`; `false` |
//! | `0644`, `0x10`, `1_000`, `1.0` | `420`, `16`, `1000`, `1` |
//! | `2025-03-04`, `12:30`, `=` | Strings |
//! | The keys `y` and `200` | `"true"` and `"200"` |
//! | `<<: *base` | Merged where it stands: it replaces keys above it, and keys below replace it |
//! | A repeated key | The last one wins |
//!
//! There are two departures. A document that gives one top-level key two values is refused, because
//! that is two objects without a `---`, of which `kubectl` drops one. A block scalar on the last
//! line ends in a line break even if the file does not.
//!
//! # Downloads
//!
//! An answer of 429 or 5xx is retried four times, after its `Retry-After` (at most 60 s) if it has
//! one.
//!
//! A reply is used and cached only if it is a spec of the minor release that was asked for.
//! Upstream's files do not state theirs, so it is told from the fields that each release added.
//! That tells 1.29 to 1.36 from every other; older releases are not told from each other, nor are
//! 1.37 and later ones.
//!
//! # Reports
//!
//! After the first 40, problems take one line each. A line of more than 4,096 bytes is located but
//! not printed.

pub mod diagnostic;
pub mod vendor;
pub mod version;

#[doc(inline)]
pub use self::input::Source;

#[doc(hidden)]
pub mod check;
mod decode;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod lookup;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod models;
#[doc(hidden)]
pub mod quirks;
#[doc(hidden)]
pub mod reflect;
#[doc(hidden)]
pub mod select;
#[cfg(unix)]
#[doc(hidden)]
pub mod server;
mod spec;
#[doc(hidden)]
pub mod tree;
#[doc(hidden)]
pub mod validate;
