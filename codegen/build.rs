//! Compresses the pinned specs into the binary, so that they need neither network nor checkout.
//!
//! Files are taken as they are. Hashes are checked on use, because a damaged spec must not stop
//! the build of the very command that fetches it again.

#[path = "build/runtime.rs"]
mod runtime;

use std::{env, error::Error, fmt::Write as _, fs, io::Write as _, path::PathBuf};

use flate2::{Compression, write::GzEncoder};

fn main() -> Result<(), Box<dyn Error>> {
    // `specs` is a link to the workspace's folder; `cargo package` copies what it points to.
    println!("cargo::rerun-if-changed=specs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let entries = fs::read_dir("specs").map_err(|error| {
        format!("codegen/specs must link to ../specs (`git config core.symlinks true`): {error}")
    })?;
    let mut names = Vec::new();
    for entry in entries {
        names.extend(entry?.file_name().into_string());
    }
    names.retain(|name| name.ends_with(".json"));
    names.sort();

    let mut table = String::from("&[");
    for name in names {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&fs::read(PathBuf::from("specs").join(&name))?)?;
        fs::write(out.join(format!("{name}.gz")), encoder.finish()?)?;
        let packed = format!("{name}.gz");
        write!(table, "({name:?}, include_bytes!({packed:?})),")?;
    }
    fs::write(out.join("specs.rs"), table + "]")?;
    runtime::embed(&out)
}
