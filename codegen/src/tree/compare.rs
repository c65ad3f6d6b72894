//! Compares a tree with a folder, and gives the changes that would make them equal.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::change::STAGING_EXTENSION;
use super::{Change, Error, MARKER, Tree};

/// The kinds of file we write. A marked `lib.rs.orig` is somebody's copy, not a leftover.
const EXTENSIONS: &[&str] = &["rs", "toml", "md", "json", "txt", "yaml", "gitattributes"];

/// The marker is looked for in this many bytes, so that a huge foreign file costs nothing.
const HEAD_BYTES: u64 = 256;

pub(super) fn changes(tree: &Tree, root: &Path) -> Result<Vec<Change>, Error> {
    let mut changes = Vec::new();
    let mut wanted = BTreeSet::new();
    for (relative, text) in tree.iter() {
        if !is_marked(text) {
            return Err(Error::Unmarked(relative.to_owned()));
        }
        let path = locate(root, relative)?;
        let before = read_ours(&path)?;
        if before.as_ref().is_none_or(|old| !same_text(old, text)) {
            changes.push(Change {
                path: path.clone(),
                before,
                after: Some(text.to_owned()),
            });
        }
        wanted.insert(path);
    }
    for path in candidates(root)? {
        if !wanted.contains(&path) && is_generated(&path) {
            changes.push(Change {
                before: read_ours(&path)?,
                path,
                after: None,
            });
        }
    }
    Ok(changes)
}

/// Whether `path` is a file that starts with the marker.
pub fn is_generated(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && File::open(path)
            .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
            .is_ok()
        && is_marked(&String::from_utf8_lossy(&head))
}

fn is_marked(text: &str) -> bool {
    let first = text.lines().next();
    first.is_some_and(|line| line.contains(MARKER))
}

fn same_text(old: &str, new: &str) -> bool {
    old == new || old.replace("\r\n", "\n") == new.replace("\r\n", "\n")
}

/// Joins `relative` to `root`. Neither its steps nor a symbolic link may lead elsewhere.
fn locate(root: &Path, relative: &str) -> Result<PathBuf, Error> {
    let mut path = root.to_owned();
    for step in relative.split('/') {
        let odd = |c: char| c.is_control() || matches!(c, '\\' | ':');
        if matches!(step, "" | "." | "..") || step.contains(odd) {
            return Err(Error::BadPath(relative.to_owned()));
        }
        if path.is_file() {
            return Err(Error::Foreign(path));
        }
        path.push(step);
        if path.is_symlink() {
            return Err(Error::Foreign(path));
        }
    }
    Ok(path)
}

fn read_ours(path: &Path) -> Result<Option<String>, Error> {
    if !path.try_exists().map_err(Error::at(path))? {
        return Ok(None);
    }
    if !is_generated(path) {
        return Err(Error::Foreign(path.to_owned()));
    }
    fs::read_to_string(path).map(Some).map_err(Error::at(path))
}

/// The files under `root` that could be leftovers of ours.
fn candidates(root: &Path) -> Result<Vec<PathBuf>, Error> {
    if !root.is_dir() {
        return Ok(Vec::new());
    }
    // Cargo tags its build folders, and those hold copies of sources.
    let is_cache = |entry: &DirEntry| entry.path().join("CACHEDIR.TAG").exists();
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_cache(entry)) {
        let entry = entry.map_err(|cause| Error::at(root)(cause.into()))?;
        let name = entry.file_name().to_string_lossy();
        let extension = name.rsplit('.').next().unwrap_or_default();
        if entry.file_type().is_file()
            && (EXTENSIONS.contains(&extension) || extension == STAGING_EXTENSION)
        {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
