//! Our reader of OpenAPI beside the `openapiv3` crate, on the documents in `checks/cases/`.

use kubesmith::{input, lower, models};
use serde_json::json;
use xtask::conformance::judge::{judge, reads_printed_schemas};

#[test]
fn openapiv3_finds_the_same_members_and_reads_what_we_print() {
    let built_in = models::built_in().unwrap();
    let mut compared = 0;
    for (file, document) in input::openapi(&xtask::root().join("checks/cases")).unwrap() {
        let model = lower::openapi(&document.value, &built_in).unwrap();
        let outcome =
            reads_printed_schemas(&model, &built_in).and_then(|()| judge(&document.value, &model));
        compared += outcome
            .unwrap_or_else(|error| panic!("{}: {error:#}", file.display()))
            .unwrap_or(0);
    }
    assert!(compared >= 10, "only {compared} structs were compared");
}

#[test]
fn the_judge_sees_a_lost_property_and_a_lost_requirement() {
    let zoo = input::read_one(&xtask::root().join("checks/cases/openapi-zoo.yaml"))
        .unwrap()
        .value;
    let model = lower::openapi(&zoo, &models::built_in().unwrap()).unwrap();
    for (key, value, message) in [
        ("properties", json!({ "legs": {} }), "`legs` is lost"),
        ("required", json!(["id"]), "whether `sort` is required"),
    ] {
        let mut other = zoo.clone();
        other["components"]["schemas"]["Animal"][key] = value;
        let error = format!("{:#}", judge(&other, &model).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}
