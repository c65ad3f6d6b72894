//! Files, a cluster or a download come in; JSON values that remember their lines go out.
//!
//! Start at [`read`]. [`crds`] picks the CRDs out of what it reads, and [`Source`] finds the
//! Kubernetes spec.

mod bundle;
pub mod cluster;
mod crd;
mod document;
pub mod download;
pub(crate) mod http;
mod landmarks;
mod outline;
mod part;
pub mod pins;
mod scalar;
mod size;
mod source;
mod text;
mod yaml;

use std::{
    fs::File,
    io::{self, Read},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use self::scalar::Dialect;
use self::text::{Fault, Parsed, Text};
pub(crate) use self::{bundle::COPY_MARKER, crd::refusal as crd_refusal, part::Part};
pub use self::{
    crd::{collect_crds, collect_some_crds, crds, is_crd, only_crds},
    document::Document,
    source::{Source, SourceArgs, Spec},
};
use crate::diagnostic::{Diagnostic, Diagnostics};

/// The most bytes that one file, download or answer of a cluster may have.
pub const MAX_BYTES: u64 = 128 << 20;
/// The most objects and lists that may lie inside each other. It is what `serde_json` reads.
pub const MAX_DEPTH: usize = 127;
/// The most data, in bytes of memory, that the YAML anchors and aliases of one file may copy.
pub const MAX_ALIAS_BYTES: usize = 64 << 20;

/// Reads every document of a file, of the `.json`, `.yaml` and `.yml` files below a folder, or of
/// standard input (`-`). Empty documents are left out, and a list gives its items.
pub fn read(path: &Path) -> Result<Vec<Document>, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let documents = collect(path, &mut diagnostics);
    diagnostics.into_result(documents)
}

/// Reads a path that must hold exactly one document, such as a spec. An OpenAPI document comes with
/// the schemas that it takes from files in its folder or below.
pub fn read_one(path: &Path) -> Result<Document, Diagnostics> {
    with_neighbours(only(&name_of(path), read(path)?)?, path)
}

/// Adds to an OpenAPI document, read from `path`, the schemas that it takes from neighbouring files.
pub fn with_neighbours(document: Document, path: &Path) -> Result<Document, Diagnostics> {
    match dunce::canonicalize(path) {
        Ok(file) if file.is_file() && !is_stdin(path) => {
            bundle::bundle(document, &file, file.parent().unwrap_or(&file))
        }
        _ => Ok(document),
    }
}

/// Reads the OpenAPI document in a file, or those below a folder, each with its path. The other
/// files of a folder count only as neighbours, to which any of the documents may refer.
pub fn openapi(path: &Path) -> Result<Vec<(PathBuf, Document)>, Diagnostics> {
    if is_stdin(path) || !path.is_dir() {
        return Ok(vec![(path.to_owned(), read_one(path)?)]);
    }
    let (mut found, mut diagnostics) = (Vec::new(), Diagnostics::default());
    for file in files(path, &mut diagnostics) {
        let read = read_file(&file, Some(Dialect::OpenApi)).and_then(|documents| {
            if documents.iter().any(Document::is_openapi) {
                let document = bundle::bundle(only(&name_of(&file), documents)?, &file, path)?;
                found.push((file.clone(), document));
            }
            Ok(())
        });
        diagnostics.record(read);
    }
    if found.is_empty() && diagnostics.is_empty() {
        let cause = format!("{} holds no OpenAPI document", path.display());
        let hint = "one has `swagger` or `openapi` and a version at its top";
        diagnostics.push(Diagnostic::error(cause, hint));
    }
    diagnostics.into_result(found)
}

/// Reads JSON or YAML from memory or a stream. `name` stands for the file in messages.
pub fn parse(name: &str, bytes: impl Read) -> Result<Vec<Document>, Diagnostics> {
    let text = Arc::new(Text::new(name, decode(name, bytes)?));
    parse_span(&text, 0..text.as_str().len(), None)
}

/// As [`parse`], for bytes that must hold exactly one document.
fn parse_one(name: &str, bytes: &[u8]) -> Result<Document, Diagnostics> {
    only(name, parse(name, bytes)?)
}

/// Parses the documents in these bytes of a text. Without a `dialect`, they decide it themselves.
fn parse_span(
    text: &Arc<Text>,
    bytes: Range<usize>,
    dialect: Option<Dialect>,
) -> Result<Vec<Document>, Diagnostics> {
    let offset = bytes.start;
    let (parsed, dialect) = parse_text(&text.as_str()[bytes], dialect).map_err(|mut fault| {
        fault.at += offset;
        text.explain(fault)
    })?;
    let mut documents = Vec::new();
    for Parsed { value, span } in parsed {
        let span = offset + span.start..offset + span.end;
        Document::parsed(text, span, dialect, value).flatten_into(&mut documents);
    }
    Ok(documents)
}

/// As [`read`], but a file that cannot be read does not hide the documents of the others.
fn collect(path: &Path, diagnostics: &mut Diagnostics) -> Vec<Document> {
    let files = files(path, diagnostics).into_iter();
    let documents = files.filter_map(|file| diagnostics.record(read_file(&file, None)));
    documents.flatten().collect()
}

/// The files that [`read`] reads for a path.
fn files(path: &Path, diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
    let found = walk(path).filter_map(|file| diagnostics.record(file));
    found.collect()
}

/// As [`files`], one at a time.
pub(crate) fn walk(path: &Path) -> Box<dyn Iterator<Item = Result<PathBuf, Diagnostics>> + '_> {
    if is_stdin(path) || !path.is_dir() {
        return Box::new(std::iter::once(Ok(path.to_owned())));
    }
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    let visible = walk.into_iter().filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        // Cargo tags its build folders.
        let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(is_hidden || is_cache)
    });
    let is_wanted = |entry: &DirEntry| entry.file_type().is_file() && is_manifest(entry.path());
    Box::new(visible.filter_map(move |entry| match entry {
        Ok(entry) => is_wanted(&entry).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(Diagnostics::unreadable(name_of(path), error))),
    }))
}

fn is_manifest(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["json", "yaml", "yml"].iter().any(|it| extension == *it)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn name_of(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

fn read_file(path: &Path, dialect: Option<Dialect>) -> Result<Vec<Document>, Diagnostics> {
    let text = read_text(path)?;
    parse_span(&text, 0..text.as_str().len(), dialect)
}

fn read_text(path: &Path) -> Result<Arc<Text>, Diagnostics> {
    let name = name_of(path);
    let content = if is_stdin(path) {
        decode(&name, io::stdin().lock())
    } else {
        let file = File::open(path).map_err(|error| Diagnostics::unreadable(&name, error))?;
        decode(&name, file)
    };
    Ok(Arc::new(Text::new(&name, content?)))
}

fn read_bounded(name: &str, reader: impl Read) -> Result<Vec<u8>, Diagnostics> {
    let mut bytes = Vec::new();
    let read = reader.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Diagnostics::unreadable(name, error))? as u64 > MAX_BYTES {
        let cause = format!("the input is over the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Diagnostic::error(cause, "split it into several files")
            .in_file(name)
            .into());
    }
    Ok(bytes)
}

/// Like `kubectl`, takes UTF-8, or the UTF-16 that a byte order mark announces.
fn decode(name: &str, reader: impl Read) -> Result<String, Diagnostics> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    let decoded = decoder.utf8_passthru(true).strip_bom(true).build(reader);
    String::from_utf8(read_bounded(name, decoded)?).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let text = Text::new(name, String::from_utf8_lossy(error.as_bytes()).into_owned());
        text.error(at..at, "the text is not UTF-8", "save the file as UTF-8")
            .into()
    })
}

/// Like `kubectl`, tries JSON if the text opens with a brace, and otherwise YAML.
fn parse_text(text: &str, dialect: Option<Dialect>) -> Result<(Vec<Parsed>, Dialect), Fault> {
    let parse_yaml = || {
        let dialect = dialect.unwrap_or_else(|| yaml::dialect_of(text));
        Ok((yaml::parse(text, dialect)?, dialect))
    };
    if !text.trim_start().starts_with('{') {
        return parse_yaml();
    }
    size::check_json(text)?;
    let as_json = match parse_json(text) {
        Ok(parsed) => return Ok((parsed, Dialect::OpenApi)),
        Err(fault) => fault,
    };
    // YAML would take a comment for a part of the next key.
    if text.as_bytes().get(as_json.at) == Some(&b'/') {
        return Err(as_json);
    }
    parse_yaml().map_err(|as_yaml: Fault| match text.get(as_json.at..as_yaml.at) {
        // It was meant as YAML if that reading got some lines further.
        Some(further) if further.contains('\n') => as_yaml,
        _ => as_json,
    })
}

fn parse_json(text: &str) -> Result<Vec<Parsed>, Fault> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let (mut documents, mut start) = (Vec::new(), 0);
    while let Some(value) = stream.next() {
        let value = value.map_err(|error| json_fault(text, &error))?;
        let span = start..stream.byte_offset();
        start = span.end;
        documents.push(Parsed { value, span });
    }
    Ok(documents)
}

fn json_fault(text: &str, error: &serde_json::Error) -> Fault {
    let lines_before = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    match message.split(" at line ").next().unwrap_or_default() {
        "recursion limit exceeded" => Fault::too_deep(at),
        cause => Fault::syntax(at, format!("invalid JSON: {cause}")),
    }
}

fn only(name: &str, documents: Vec<Document>) -> Result<Document, Diagnostics> {
    let [document] = documents.try_into().map_err(|documents: Vec<_>| {
        let cause = format!("expected one document, found {}", documents.len());
        Diagnostic::error(cause, "give a file that holds one OpenAPI document").in_file(name)
    })?;
    Ok(document)
}
