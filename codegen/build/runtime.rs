//! Lists the runtime's sources, which `kubesmith vendor` copies into projects.

use std::{error::Error, fmt::Write as _, fs, path::Path};

use walkdir::WalkDir;

/// A link to `runtime/src`; `cargo package` copies what it points to.
const SOURCES: &str = "embedded/runtime";

/// Writes `runtime.rs`, a slice of each file's path and text.
pub fn embed(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCES}");
    let mut table = String::from("&[");
    for entry in WalkDir::new(SOURCES).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(SOURCES)?.to_string_lossy();
            let text = fs::read_to_string(&path)?;
            write!(table, "({:?}, {text:?}),", name.replace('\\', "/"))?;
        }
    }
    Ok(fs::write(out.join("runtime.rs"), table + "]")?)
}
