//! Declares the oldest generated release's `core/v1` as a module, for tests of version skew.
//! Features can select only one release for a whole program.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let generated = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../generated/src");
    println!(
        "cargo::rerun-if-changed={}",
        generated.join("lib.rs").display()
    );

    let mut minors = Vec::new();
    for entry in fs::read_dir(&generated)? {
        let name = entry?.file_name();
        minors.extend(
            name.to_string_lossy()
                .strip_prefix("v1_")
                .and_then(|minor| minor.parse::<u32>().ok()),
        );
    }
    let oldest = minors
        .iter()
        .min()
        .ok_or("no release is generated: run `cargo xtask regen`")?;
    let folder = generated.join(format!("v1_{oldest}/api/core"));
    let module = format!(
        "#[allow(dead_code, clippy::all)] #[path = {folder:?}] mod oldest_core {{ pub mod v1; }}
         use self::oldest_core::v1 as oldest_core_v1;"
    );
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("oldest_core_v1.rs"),
        module,
    )?)
}
