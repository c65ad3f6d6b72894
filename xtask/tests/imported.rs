//! `checks/imported/` is a snapshot that also compiles: the crates that `checks/cases/` gives.
//! `UPDATE_EXPECT=1` rewrites it.

use std::path::PathBuf;

use kubesmith::emit::{self, ImportOptions};
use kubesmith::input;
use kubesmith::lower;
use kubesmith::tree::{self, Mode, Tree};

fn cases(prefix: &str) -> Vec<PathBuf> {
    let folder = xtask::root().join("checks/cases").read_dir().unwrap();
    let mut files: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| {
        file.file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with(prefix)
    });
    files.sort();
    files
}

#[test]
fn the_imported_crates_are_up_to_date() {
    let built_in = kubesmith::models::built_in().unwrap();
    let documents = input::crds(&cases("crd-")).unwrap();
    let values: Vec<_> = documents.iter().map(|document| &document.value).collect();
    let model = lower::crds(&values, &built_in).unwrap();
    let options = ImportOptions {
        precompiled: model
            .crds
            .iter()
            .flat_map(|crd| crd.versions.clone())
            .collect(),
        kube_core: Some("5.3".to_owned()),
        ..ImportOptions::default()
    };
    let crds = emit::crds_crate(&model, &built_in, &options);

    let files = [cases("openapi-"), cases("spec-")].concat();
    let lowered =
        |file: &PathBuf| lower::openapi(&input::read_one(file).unwrap().value, &built_in).unwrap();
    let models: Vec<_> = files.iter().map(lowered).collect();
    let stems = files
        .iter()
        .map(|file| file.file_stem().unwrap().to_str().unwrap());
    let openapi = emit::openapi_crate(&stems.zip(&models).collect::<Vec<_>>(), &built_in, &options);

    let mut crates = Tree::default();
    crates.nest("crds", crds.unwrap());
    crates.nest("openapi", openapi.unwrap());
    let folder = xtask::root().join("checks/imported");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        tree::sync(&crates, &folder, Mode::Write).unwrap();
    }
    let drift = tree::sync(&crates, &folder, Mode::Check).unwrap();
    assert!(
        drift.is_empty(),
        "{}",
        tree::drift_report(&drift, &xtask::root())
    );
}
