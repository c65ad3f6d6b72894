//! Decides the module and name of every type and descriptor. Start at [`Layout::new`].
//!
//! A type without a name of its own is named after its field and lives in a module named after the
//! fields above it, as `widget::spec::Source` does. Such a name is short, and no other field can
//! change it. The elements of a list or map are named in the singular, with the field's name as an
//! alias: that one can be written without knowing how a word is inflected, and is never taken.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::words::{self, Case, NameRequest};
use crate::model::{Body, Model, Name, Representation, TypeDef, TypeId};

/// The module, in each file, that holds its descriptors.
pub(super) const DESCRIPTORS: &str = "descriptors";

/// What the root of a generated crate has besides the model's modules.
pub(super) const ROOT_MODULES: &[&str] = &[
    DESCRIPTORS,
    "alloc",
    "chrono",
    "definitions",
    "index",
    "jiff",
    "k8s_match",
    "k8s_openapi",
    "kubesmith",
    "left_out",
    "lib",
    "list",
    "macros",
    "merge_strategies",
    "release",
    "schemars",
    "schemars08",
    "serde",
    "serde_json",
    "watch_event",
];

/// Identifiers from the crate's root down.
pub(super) type Path = Vec<String>;

pub(super) struct Layout<'a> {
    pub root: Module<'a>,
    pub types: HashMap<&'a TypeId, Path>,
    /// For an element that is named in the singular, the alias that is named after its field.
    pub field_aliases: HashMap<&'a TypeId, String>,
    pub descriptors: HashMap<&'a TypeId, Path>,
}

#[derive(Default)]
pub(super) struct Module<'a> {
    pub path: Path,
    /// Its submodules, by the document's word for each.
    pub children: BTreeMap<&'a str, Module<'a>>,
    /// The types that have a name here.
    pub types: Vec<(&'a TypeId, &'a TypeDef)>,
    /// The types of this namespace that have a descriptor. Those of inner modules are among them.
    pub described: Vec<(&'a TypeId, &'a TypeDef)>,
    /// The types that have only a placeholder here.
    pub left_out: Vec<(&'a TypeId, &'a TypeDef)>,
    /// Whether it is a namespace with types in it, and so has a file.
    pub has_file: bool,
}

impl<'a> Layout<'a> {
    /// Lays `model` out below the module at `base`.
    pub fn new(model: &'a Model, base: Path) -> Self {
        let mut root = Module::default();
        for (id, definition) in &model.types {
            let name = &definition.name;
            if matches!(definition.representation, Representation::ListOf(_)) {
                continue;
            }
            let home = root.descend(&name.namespace);
            home.has_file = true;
            let has_own = !matches!(definition.body, Body::Alias(_) | Body::Wire(_));
            if has_own && definition.representation != Representation::Patch {
                home.described.push((id, definition));
            }
            match name.steps.as_slice() {
                _ if definition.representation == Representation::Inner => {}
                [] | [_] => home.types.push((id, definition)),
                [above @ .., _] => {
                    let owner = home.descend(std::slice::from_ref(&name.stem));
                    owner.descend(above).types.push((id, definition));
                }
            }
        }
        let mut layout = Self {
            root: Module::default(),
            types: HashMap::new(),
            field_aliases: HashMap::new(),
            descriptors: HashMap::new(),
        };
        layout.name(&mut root, base, ROOT_MODULES);
        layout.root = root;
        layout
    }

    fn name(&mut self, module: &mut Module<'a>, path: Path, reserved: &[&str]) {
        let below = |name: String| [path.as_slice(), &[name]].concat();

        module.types.sort_by_key(|(id, _)| *id);
        let requests = module.types.iter().map(|(_, it)| type_request(&it.name));
        let names = words::unique(requests, Case::Camel, &[]);
        let mut taken: HashSet<String> = names.iter().cloned().collect();
        for ((id, definition), mut name) in module.types.iter().zip(names) {
            if let Some(singular) = element_name(&definition.name, &name, &mut taken) {
                self.field_aliases
                    .insert(id, std::mem::replace(&mut name, singular));
            }
            self.types.insert(id, below(name));
        }

        module.described.sort_by_key(|(id, _)| *id);
        let described = module.described.iter();
        let requests = described.map(|(_, it)| descriptor_request(&it.name));
        let names = words::unique(requests, Case::Snake, &[]);
        for ((id, _), name) in module.described.iter().zip(names) {
            self.descriptors
                .insert(id, [below(DESCRIPTORS.to_owned()), vec![name]].concat());
        }

        let names = words::unique_snake(module.children.keys().copied(), reserved);
        for (child, name) in module.children.values_mut().zip(names) {
            self.name(child, below(name), &[DESCRIPTORS]);
        }
        module.path = path;
    }
}

impl<'a> Module<'a> {
    /// Turns every type but the `kept` ones into a placeholder, here and in all modules below.
    pub fn keep_only(&mut self, kept: &BTreeSet<TypeId>) {
        (self.types, self.left_out) = self.types.iter().partition(|(id, _)| kept.contains(id));
        self.described.retain(|(id, _)| kept.contains(id));
        self.children
            .values_mut()
            .for_each(|child| child.keep_only(kept));
        self.has_file &= !self.types.is_empty() || !self.described.is_empty();
    }

    fn descend(&mut self, words: &'a [String]) -> &mut Self {
        words.iter().fold(self, |module, word| {
            module.children.entry(word).or_default()
        })
    }
}

fn type_request(name: &Name) -> NameRequest {
    match name.steps.as_slice() {
        [] => NameRequest::new(&name.stem, words::type_name(&name.stem)),
        [step] => NameRequest::new(step, words::joined(&name.stem, step)).low_priority(),
        [.., step] => NameRequest::new(step, words::camel(step)).low_priority(),
    }
}

/// The name of an element whose field has a plural name, such as `Rule` for `rules`. If a field
/// `rule` has taken that, it is `RulesItem`.
fn element_name(name: &Name, by_field: &str, taken: &mut HashSet<String>) -> Option<String> {
    let noun = name.noun();
    let singular = match name.steps.as_slice() {
        [] => return None,
        [.., field] if *field == noun => return None,
        [_] => words::joined(&name.stem, &noun),
        _ => words::camel(&noun),
    };
    let mut candidates = [singular, format!("{by_field}Item")].into_iter();
    candidates.find(|candidate| taken.insert(candidate.clone()))
}

fn descriptor_request(name: &Name) -> NameRequest {
    let word = [std::slice::from_ref(&name.stem), &name.steps]
        .concat()
        .join(" ");
    NameRequest::new(&word, words::snake(&word))
}
