//! What `finish` does to a schema, for schemars to run before `kube` rewrites it.

use super::{markers::apply_all, repair::repair};
use crate::schema::{Schema, json_schema, record};

/// A schemars transform that applies the markers and makes the repairs of
/// [`finish`](super::finish()), on a type and all inside it.
///
/// It runs before `kube` rewrites the schema. So it also handles the enums on which `kube` panics,
/// and it sees every Rust set. The result is meant for a CRD: it has no `$ref`.
///
/// ```
/// # use kubesmith_runtime::structural;
/// #[derive(schemars::JsonSchema)]
/// #[schemars(transform = structural)]
/// #[serde(tag = "type")]
/// enum Store {
///     Disk { path: String },
///     Bucket { name: String },
/// }
///
/// let schema = schemars::schema_for!(Store);
/// assert_eq!(schema.as_value()["properties"]["type"]["enum"][1], "Bucket");
/// ```
#[cfg(feature = "schemars")]
#[inline]
pub fn structural(schema: &mut schemars::Schema) {
    schema.ensure_object();
    json_schema::v1::edit(schema, mark_and_repair);
}

/// A schemars transform that applies the markers in the doc comments of a type and its fields.
///
/// A documented field hides the doc comment of its type, so a type with markers of its own needs
/// this or [`structural`]. Markers on the field still win. A misuse is kept in the schema, where
/// [`finish`](super::finish()) or the API server reports it.
///
/// ```
/// # use kubesmith_runtime::markers;
/// /// +listType=set
/// #[derive(schemars::JsonSchema)]
/// #[schemars(transform = markers)]
/// struct Tags(Vec<String>);
///
/// let schema = schemars::schema_for!(Tags);
/// assert_eq!(schema.as_value()["x-kubernetes-list-type"], "set");
/// ```
#[cfg(feature = "schemars")]
#[inline]
pub fn markers(schema: &mut schemars::Schema) {
    json_schema::v1::edit(schema, |schema| {
        record::read(schema);
        apply_all(schema);
    });
}

/// The `structural` transform for schemars 0.8, which has none. On a field of type `T`, write
/// `#[schemars(schema_with = "structural_schema::<T>")]`.
///
/// Add `#[serde(default)]` if the field is an `Option`. This schemars also misdescribes a flattened
/// typed map, a second flattened enum and a flattened `Option` of an enum: give such a field
/// `#[schemars(with = "BTreeMap<String, serde_json::Value>")]`.
#[cfg(feature = "schemars08")]
pub fn structural_schema<T: schemars08::JsonSchema>(
    generator: &mut schemars08::r#gen::SchemaGenerator,
) -> schemars08::schema::Schema {
    let mut root = generator.subschema_for::<T>();
    // `kube` also rewrites the definitions of recursive types.
    for schema in generator.definitions_mut().values_mut().chain([&mut root]) {
        let mut object = schema.clone().into_object();
        json_schema::v08::edit(&mut object, mark_and_repair);
        *schema = object.into();
    }
    root
}

#[inline]
fn mark_and_repair(schema: &mut Schema) {
    record::read(schema);
    apply_all(schema);
    repair(schema);
}
