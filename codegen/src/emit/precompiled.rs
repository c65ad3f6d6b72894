//! Writes the file of `crds` that says which kinds it precompiles.
//!
//! Every kind has a line, which is a comment unless the kind is chosen. The choice changes build
//! times and nothing else.

use std::collections::BTreeSet;

use super::modules::Emitter;
use super::{Error, add_text_file};
use crate::model::TypeId;
use crate::tree::Tree;

/// Its path in the crate.
pub const FILE: &str = "src/definitions/precompiled.rs";

const CHOSEN: &str = "    private::precompile::<";
const NOT_CHOSEN: &str = "    // private::precompile::<";

const START: &str = "\
//! The kinds that the project names. Their codec is compiled here, and shared with the crates that
//! use them. Rustc compiles what a `static` names, although nothing reads it.

use crate::kubesmith::private;

static _KINDS: &[fn(&mut dyn private::Sink)] = &[
";

pub(super) fn write(
    emitter: &Emitter<'_>,
    chosen: &BTreeSet<TypeId>,
    tree: &mut Tree,
) -> Result<(), Error> {
    let mut text = START.to_owned();
    for id in emitter.model.crds.iter().flat_map(|crd| &crd.versions) {
        let start = if chosen.contains(id) {
            CHOSEN
        } else {
            NOT_CHOSEN
        };
        text.extend([start, &emitter.type_path(id)?.join("::"), ">,\n"]);
    }
    add_text_file(tree, FILE, &(text + "];\n"));
    Ok(())
}

/// Whether two texts of the file are the same, but for which kinds are chosen.
pub fn differ_only_in_choice(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|text| text.replace(NOT_CHOSEN, CHOSEN));
    left.lines().eq(right.lines())
}
