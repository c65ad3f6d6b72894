//! Finds Kubernetes types in a CRD's schema that have lost their list types. Start at [`check`].

use indexmap::IndexSet;
use kubesmith_runtime::crd::VersionSchema;
use kubesmith_validate::{Pointer, Problem};

use crate::lower::Embedded;
use crate::model::{ListKind, Model, Shape, Struct};
use crate::spec::{self, JsonType, Schema};

/// How many lists a warning names.
const SHOWN: usize = 5;

/// Warns once for each outermost type that has lost some.
pub(super) fn check(version: VersionSchema, built_in: &Model, warnings: &mut Vec<Problem>) {
    if let Some(root) = version.root {
        // What is wrong with the schema has been reported already.
        let root = spec::crd_schema(root, Pointer::from_escaped(version.at), &mut Vec::new());
        visit(&root, "", &Embedded::new(built_in), warnings);
    }
}

fn visit(schema: &Schema, field: &str, embedded: &Embedded<'_>, warnings: &mut Vec<Problem>) {
    let Some((id, structure)) = embedded.recognize(schema, field, |_| true) else {
        for (name, property) in &schema.properties {
            visit(property.innermost(), name, embedded, warnings);
        }
        return;
    };
    let mut lost = IndexSet::new();
    find_lost(schema, structure, embedded.built_in, &mut lost);
    if lost.is_empty() {
        return;
    }
    let name = id.0.rsplit('.').next().unwrap_or_default();
    let lists = Vec::from_iter(lost.iter().take(SHOWN).copied()).join(", ");
    let mut cause = format!("this `{name}` has lost its list types: {lists}");
    if lost.len() > SHOWN {
        cause += &format!(" and {} more", lost.len() - SHOWN);
    }
    let hint = "each such list is replaced whole, so two field managers conflict; generate the \
                CRD from types that keep list types, such as those of `kubesmith vendor`";
    warnings.push(Problem::new(&schema.at, cause, hint));
}

/// Adds the lists that merge in the built-in type and have no list type in `schema`.
fn find_lost<'a>(
    schema: &Schema,
    structure: &'a Struct,
    built_in: &'a Model,
    lost: &mut IndexSet<&'a str>,
) {
    let fields = structure.fields.iter();
    let shared = fields.filter_map(|field| Some((field, schema.properties.get(&field.name)?)));
    for (field, property) in shared.clone() {
        let merges = matches!(
            field.node.shape,
            Shape::List(_, ListKind::Map(_) | ListKind::Set)
        );
        if merges && property.is(JsonType::Array) && property.list_type.is_none() {
            lost.insert(&field.name);
        }
    }
    for (field, property) in shared {
        let inner = field.node.innermost().named();
        if let Some(inner) = inner.and_then(|id| built_in.structure(id)) {
            find_lost(property.innermost(), inner, built_in, lost);
        }
    }
}
