//! Copies the schemas that an OpenAPI document takes from neighbouring files into the document, so
//! that later stages, and the copy that `vendor` keeps, need no other file. Start at [`bundle`].
//!
//! A reference that cannot be followed stays as it is, and lowering warns of it.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use kubesmith_validate::Pointer;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::{Dialect, Document};
use crate::diagnostic::Diagnostics;

/// The top-level key that marks a copy made by `vendor`, which is already bundled. JSON has no
/// comments, so its value is what says that kubesmith wrote the file.
pub const COPY_MARKER: &str = "x-kubesmith";

/// Bundles `document`, which was read from `file`. Only files below `folder` are read.
///
/// # Errors
/// If a neighbouring file is not valid JSON or YAML.
pub(super) fn bundle(
    mut document: Document,
    file: &Path,
    folder: &Path,
) -> Result<Document, Diagnostics> {
    let (Ok(root), Ok(folder)) = (dunce::canonicalize(file), dunce::canonicalize(folder)) else {
        return Ok(document);
    };
    if !document.is_openapi() || document.value.get(COPY_MARKER).is_some() {
        return Ok(document);
    }
    let schemas_at = match document.value.get("swagger") {
        Some(_) => Pointer::root().child("definitions"),
        None => Pointer::root().child("components").child("schemas"),
    };
    let mut bundler = Bundler {
        root,
        folder,
        schemas_at,
        ..Bundler::default()
    };
    if let Some(Value::Object(schemas)) = document.value.pointer_mut(bundler.schemas_at.as_str()) {
        bundler.adopt_names(schemas);
    }
    bundler.visit(&mut document.value, Role::Other, &bundler.root.clone());
    while let Some((target, role)) = bundler.pending.pop() {
        let Some(mut value) = bundler.value(&target).cloned() else {
            continue;
        };
        bundler.visit(&mut value, role, &target.file);
        if let Role::Schema = role
            && let Some(name) = bundler.names.get(&target)
            && let Some(Some(neighbour)) = bundler.files.get(&target.file)
        {
            let at = bundler.schemas_at.child(name);
            document.insert(at, value, neighbour, target.pointer);
        }
    }
    document.neighbours = bundler.files.into_keys().collect();
    bundler.errors.into_result(document)
}

/// What a reference points at.
#[derive(Clone, Eq, Hash, PartialEq)]
struct Target {
    /// With symbolic links resolved.
    file: PathBuf,
    pointer: Pointer,
}

/// What a value of a document is, as far as references go.
#[derive(Clone, Copy)]
enum Role {
    Schema,
    /// An object whose members are schemas, such as `properties`.
    Schemas,
    /// Paths, responses and so on. These get no type, but the schemas that they refer to do.
    Other,
}

#[derive(Default)]
struct Bundler {
    root: PathBuf,
    folder: PathBuf,
    /// Where the document lists its named schemas.
    schemas_at: Pointer,
    /// `None` for a file that could not be read.
    files: HashMap<PathBuf, Option<Document>>,
    names: HashMap<Target, String>,
    taken_names: HashSet<String>,
    visited: HashSet<Target>,
    pending: Vec<(Target, Role)>,
    errors: Diagnostics,
}

impl Bundler {
    /// A named schema that is only a reference to another file gives the target its name.
    fn adopt_names(&mut self, schemas: &mut Map<String, Value>) {
        let root = self.root.clone();
        // Many documents keep the whole list of schemas in another file.
        if let Some(Value::String(index)) = schemas.get("$ref").cloned()
            && let Some(target) = self.resolve(&index, &root)
            && let Some(Value::Object(listed)) = self.value(&target)
        {
            schemas.remove("$ref");
            let separator = if index.contains('#') { "" } else { "#" };
            for name in listed.keys() {
                let step = fragment(&Pointer::root().child(name));
                schemas.insert(
                    name.clone(),
                    json!({ "$ref": format!("{index}{separator}{step}") }),
                );
            }
        }
        self.taken_names.extend(schemas.keys().cloned());
        for (name, schema) in schemas {
            let mut next = bare_reference(schema).and_then(|text| self.resolve(&text, &root));
            let mut last = None;
            while let Some(target) =
                next.take_if(|it| it.file != root && !self.names.contains_key(it))
            {
                self.names.insert(target.clone(), name.clone());
                let reference = self.value(&target).and_then(bare_reference);
                next = reference.and_then(|text| self.resolve(&text, &target.file));
                last = Some(target);
            }
            self.pending.extend(last.map(|it| (it, Role::Schema)));
        }
    }

    /// Points the schema references in `value`, which stands in `file`, into the bundle.
    fn visit(&mut self, value: &mut Value, role: Role, file: &Path) {
        let members = match value {
            Value::Array(items) => {
                return items.iter_mut().for_each(|it| self.visit(it, role, file));
            }
            Value::Object(members) => members,
            _ => return,
        };
        for (key, member) in members {
            match (role, key.as_str(), member) {
                (Role::Schemas, _, member) => self.visit(member, Role::Schema, file),
                (Role::Schema, "$ref", Value::String(text)) => self.rewrite(text, file),
                (Role::Other, "$ref", Value::String(text)) => {
                    if let Some(target) = self.resolve(text, file)
                        && self.visited.insert(target.clone())
                    {
                        self.pending.push((target, Role::Other));
                    }
                }
                (Role::Schema, "discriminator", member) => {
                    let mapping = member.get_mut("mapping").and_then(Value::as_object_mut);
                    for target in mapping.into_iter().flat_map(Map::values_mut) {
                        // A value may also be the plain name of a schema.
                        if let Value::String(text) = target
                            && (text.contains(['#', '/']) || super::is_manifest(Path::new(text)))
                        {
                            self.rewrite(text, file);
                        }
                    }
                }
                (_, key, member) => {
                    if let Some(inner) = role_below(role, key) {
                        self.visit(member, inner, file);
                    }
                }
            }
        }
    }

    fn rewrite(&mut self, reference: &mut String, file: &Path) {
        if reference.starts_with('#') && file == self.root {
            return;
        }
        let pointer = match self.resolve(reference, file) {
            Some(target) if target.file == self.root => target.pointer,
            Some(target) => {
                let name = self.name(target);
                self.schemas_at.child(name)
            }
            None => {
                // It must not come to mean a schema of the main document.
                if reference.starts_with('#') {
                    reference
                        .insert_str(0, &file.file_name().unwrap_or_default().to_string_lossy());
                }
                return;
            }
        };
        *reference = format!("#{}", fragment(&pointer));
    }

    /// The last step of the pointer or else the file's stem, with more of the path if that is taken.
    fn name(&mut self, target: Target) -> String {
        if let Some(name) = self.names.get(&target) {
            return name.clone();
        }
        let path = target.file.with_extension("");
        let path = path.strip_prefix(&self.folder).unwrap_or(&path).iter();
        let words: Vec<String> = (path.map(|word| word.to_string_lossy().into_owned()))
            .chain(target.pointer.steps())
            .collect();
        let longer = (0..words.len()).rev().map(|start| words[start..].join("_"));
        let numbered = (2_usize..).map(|number| format!("{}_{number}", words.join("_")));
        let mut candidates = longer.chain(numbered);
        let name = candidates.find(|name| self.taken_names.insert(name.clone()));
        let name = name.unwrap_or_default();
        self.names.insert(target.clone(), name.clone());
        self.pending.push((target, Role::Schema));
        name
    }

    /// What a reference in `from` points at, if that may be read and is there.
    fn resolve(&mut self, reference: &str, from: &Path) -> Option<Target> {
        let decode = |text: &str| Some(percent_decode_str(text).decode_utf8().ok()?.into_owned());
        let (path, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let target = Target {
            file: match decode(path)?.as_str() {
                "" => from.to_owned(),
                path => self.neighbour(Path::new(path), from)?,
            },
            pointer: Pointer::from_escaped(decode(pointer.trim_end_matches('/'))?),
        };
        if target.file == self.root {
            return Some(target);
        }
        if !self.files.contains_key(&target.file) {
            let read = super::read_file(&target.file, Some(Dialect::OpenApi))
                .and_then(|documents| super::only(&super::name_of(&target.file), documents));
            let document = self.errors.record(read);
            self.files.insert(target.file.clone(), document);
        }
        self.value(&target).is_some().then_some(target)
    }

    /// The file at a relative path, if a search of the folder for JSON and YAML would find it too.
    fn neighbour(&self, path: &Path, from: &Path) -> Option<PathBuf> {
        let is_relative =
            |step: Component<'_>| !matches!(step, Component::Prefix(_) | Component::RootDir);
        if !path.components().all(is_relative) {
            return None;
        }
        let file = dunce::canonicalize(from.parent()?.join(path)).ok()?;
        let mut names = file.strip_prefix(&self.folder).ok()?.iter();
        let is_visible = names.all(|name| !name.as_encoded_bytes().starts_with(b"."));
        (is_visible && file.is_file() && super::is_manifest(&file)).then_some(file)
    }

    fn value(&self, target: &Target) -> Option<&Value> {
        let document = self.files.get(&target.file)?.as_ref()?;
        document.value.pointer(target.pointer.as_str())
    }
}

/// What the member `key` of a value with this role is. `None` for data, in which a `$ref` means nothing.
fn role_below(role: Role, key: &str) -> Option<Role> {
    match (role, key) {
        (_, "example" | "examples") | (Role::Schema, "const" | "default" | "enum") => None,
        _ if key.starts_with("x-") => None,
        (_, "definitions" | "schemas")
        | (Role::Schema, "$defs" | "dependentSchemas" | "patternProperties" | "properties") => {
            Some(Role::Schemas)
        }
        (_, "schema") => Some(Role::Schema),
        _ => Some(role),
    }
}

/// The `$ref` of a schema that says nothing else.
fn bare_reference(schema: &Value) -> Option<String> {
    let members = schema.as_object().filter(|members| members.len() == 1)?;
    Some(members.get("$ref")?.as_str()?.to_owned())
}

/// A pointer as it is written after the `#` of a reference.
fn fragment(pointer: &Pointer) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'~')
        .remove(b'.')
        .remove(b'_')
        .remove(b'-');
    utf8_percent_encode(pointer.as_str(), ESCAPED).to_string()
}
