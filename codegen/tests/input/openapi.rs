//! OpenAPI documents: YAML 1.2, and references to neighbouring files.

use std::fs;

use kubesmith::input::{self, Document};
use kubesmith::lower;
use kubesmith::model::Model;
use serde_json::json;
use tempfile::TempDir;

use crate::values;

#[test]
fn an_openapi_document_is_yaml_1_2_wherever_it_says_that_it_is_one() {
    let body = "a: [y, NO, on, True, 0644, 0o17, 0x1f, 1_000, 1e3, .inf, ~]\n\
                b: {y: 1, null: 2, 1.10: 3}\nc: {k: own, <<: {k: merged, l: merged}}\n";
    let expected = json!({
        "a": ["y", "NO", "on", true, 644, 15, 31, "1_000", 1000.0, ".inf", null],
        "b": { "y": 1, "null": 2, "1.10": 3 },
        "c": { "k": "own", "l": "merged" },
        "openapi": "3.0.3",
    });
    for text in [
        format!("---\n---\nopenapi: 3.0.3\n{body}"),
        format!("{body}'openapi': 3.0.3"),
    ] {
        assert_eq!(values(text), std::slice::from_ref(&expected));
    }
    for manifest in [
        "kind: A\nopenapi: 3\na: y",
        "b: {openapi: 3}\na: y",
        "openapi: {}\na: y",
        "b: openapi\na: y",
    ] {
        assert_eq!(values(manifest)[0]["a"], true, "{manifest}");
    }
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn lowered(document: &Document) -> Model {
    lower::openapi(&document.value, &Model::default()).unwrap()
}

#[test]
fn neighbours_give_named_types_and_their_flaws_are_shown_in_their_own_files() {
    let folder = folder(&[
        (
            "api.yaml",
            "openapi: 3.0.3\npaths: {/a: {$ref: paths/a.yaml}}\ncomponents: {schemas: {$ref: types/index.yaml}}",
        ),
        (
            "paths/a.yaml",
            "get: {parameters: [{schema: {$ref: '../types/more.yaml#/Pet'}}]}",
        ),
        (
            "types/index.yaml",
            "Pet: {$ref: './my%20pet.yaml'}\nId: {type: integer}",
        ),
        (
            "types/my pet.yaml",
            "properties:\n  id: {$ref: '../api.yaml#/components/schemas/Id'}\n  \
             mother: {$ref: '#'}\n  y: {$ref: 'more.yaml#/Toy'}\n  example: {$ref: '#/components/schemas/Id'}",
        ),
        (
            "types/more.yaml",
            "Toy: {enum: [NO]}\nPet: {type: string}\nUnused: {}",
        ),
    ]);
    let document = input::read_one(&folder.path().join("api.yaml")).unwrap();
    let to = |name: &str| json!({ "$ref": format!("#/components/schemas/{name}") });
    let dangling = json!({ "$ref": "my pet.yaml#/components/schemas/Id" });
    assert_eq!(
        document.value["components"]["schemas"],
        json!({
            "Id": { "type": "integer" },
            "Pet": { "properties": { "id": to("Id"), "mother": to("Pet"), "y": to("Toy"), "example": dangling } },
            "Toy": { "enum": ["NO"] },
            "more_Pet": { "type": "string" },
        })
    );
    let warnings = document.warnings(&lowered(&document).warnings).to_string();
    assert!(warnings.contains("my pet.yaml:5:13"), "{warnings}");
}

#[test]
fn nothing_is_read_outside_the_folder_that_was_given() {
    let folder = folder(&[
        ("outside.yaml", "{}"),
        ("api/.hidden.yaml", "{}"),
        ("api/notes.txt", "{}"),
    ]);
    let (outside, api) = (
        folder.path().join("outside.yaml"),
        folder.path().join("api/api.json"),
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.path().join("api/link.yaml")).unwrap();
    let targets = [
        "../outside.yaml",
        "link.yaml",
        ".hidden.yaml",
        "notes.txt",
        outside.to_str().unwrap(),
    ];
    let properties: serde_json::Map<_, _> = (targets
        .iter()
        .map(|it| ((*it).to_owned(), json!({ "$ref": it }))))
    .collect();
    let document =
        json!({ "swagger": "2.0", "definitions": { "A": { "properties": properties } } });
    fs::write(&api, document.to_string()).unwrap();

    let alone = input::read_one(&api).unwrap();
    assert_eq!(
        (alone.neighbours.len(), lowered(&alone).warnings.len()),
        (0, 5)
    );
    let found = input::openapi(folder.path()).unwrap();
    assert_eq!(found.len(), 1);
    assert_eq!(
        found[0].1.neighbours,
        [dunce::canonicalize(outside).unwrap()]
    );
}

#[test]
fn a_neighbour_that_does_not_parse_is_an_error() {
    let folder = folder(&[
        (
            "api.yaml",
            "swagger: '2.0'\ndefinitions: {A: {$ref: a.yaml}}",
        ),
        ("a.yaml", "a: ["),
    ]);
    let error = input::read_one(&folder.path().join("api.yaml")).unwrap_err();
    assert!(error.to_string().contains("a.yaml:1"), "{error}");
}
