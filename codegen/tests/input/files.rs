//! Folders, picking CRDs, and the places that problems get.

use std::fs;

use expect_test::expect;
use kubesmith::{
    diagnostic::Diagnostics,
    input::{self, Document},
};
use kubesmith_validate::{Pointer, Problem};

fn problem(steps: &[&str]) -> Problem {
    let at = steps
        .iter()
        .fold(Pointer::root(), |at, step| at.child(step));
    Problem::new(&at, "it is wrong", "mend it")
}

fn last_document(text: &str) -> Document {
    input::parse("in", text.as_bytes()).unwrap().pop().unwrap()
}

fn crd(name: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: {name}\n"
    )
}

#[test]
fn a_problem_in_a_list_item_is_shown_at_its_place_in_the_file() {
    let text = "a: 1\r\n---\r\nkind: List\r\nitems:\r\n- {}\r\n- é: 1\r\n  a/b:\r\n    y: 2\r\n";
    let diagnostics = last_document(text).errors([problem(&["a/b", "true"])]);
    expect![[r#"
        error: it is wrong
         --> in:8:5
          |
        8 |     y: 2
          |     ^
          |
          = at: /items/1/a~1b/true
          = hint: mend it"#]]
    .assert_eq(&diagnostics.to_string());
}

#[test]
fn a_pointer_gives_the_line_of_the_nearest_value_that_is_written_out() {
    let json = "{\"a\":0}\n{\n\t\"é\": \"\\ud83d\\ude00\",\n\t\"a\": [\n1,\n{\"b\":\n2}]}";
    let yaml = "a: 0\n...\n---\nx: &x {c: 1}\na:\n- 1\n- b: *x\n";
    for (text, first_item) in [(json, 5), (yaml, 6)] {
        let document = last_document(text);
        let line = |steps: &[&str]| document.error(problem(steps)).place.unwrap().line;
        assert_eq!(line(&["a", "0"]), first_item);
        assert_eq!(line(&["a", "1", "b", "c"]), first_item + 1);
        assert_eq!(line(&["a", "7"]), first_item - 1);
    }
}

#[test]
fn a_huge_line_gets_a_column_and_is_not_shown() {
    let text = format!("{{\"a\":\"{}\",\"b\":1}}", "x".repeat(100_000));
    let diagnostics = last_document(&text).errors([problem(&["b"])]);
    expect![[r#"
        error: it is wrong
        --> in:1:100009
         = at: /b
         = hint: mend it"#]]
    .assert_eq(&diagnostics.to_string());
}

#[test]
fn of_many_problems_the_later_ones_take_a_line_each() {
    let document = last_document("a: 1");
    let lines = |count: usize| document.errors(vec![problem(&["a"]); count]).to_string();
    assert_eq!(lines(200).lines().count(), lines(100).lines().count() + 100);
    assert!(
        lines(200).ends_with("in:1:1: error: it is wrong (at /a)"),
        "{}",
        lines(200)
    );
}

#[test]
fn quoted_input_cannot_steer_the_terminal() {
    let at = Pointer::root().child("\u{1b}[2J");
    let diagnostics = last_document("a: 1").errors([Problem::new(&at, "\u{1b}[2J", "\u{1b}[2J")]);
    assert!(!diagnostics.to_string().contains('\u{1b}'));
}

#[test]
fn a_folder_gives_its_crds_in_order_and_every_problem() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a/deep.YML", crd("first")),
        (
            "b.yaml",
            format!("kind: Namespace\n---\n{}---\n- a list\n", crd("second")),
        ),
        (".git/hidden.yaml", crd("hidden")),
        ("README.md", "not: [yaml".to_owned()),
        ("c.yaml", "not: [yaml".to_owned()),
        ("d.yaml", crd("old").replace("/v1", "/v1beta1")),
        ("e.yaml", crd("'{{ .Release.Name }}'")),
        (
            "f.yaml",
            crd("x").replace("Definition", "") + "spec: {names: {plural: xs}}",
        ),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut diagnostics = Diagnostics::default();
    let crds = input::collect_crds(&[folder.path()], &mut diagnostics);
    let names: Vec<_> = crds
        .iter()
        .filter_map(|crd| crd.text_at("/metadata/name"))
        .collect();
    assert_eq!(names, ["first", "second"]);
    let causes = ["invalid YAML", "v1beta1", "Helm", "its kind is not"];
    assert_eq!(diagnostics.iter().len(), causes.len(), "{diagnostics}");
    for (diagnostic, cause) in diagnostics.iter().zip(causes) {
        assert!(diagnostic.cause.contains(cause), "{diagnostics}");
    }
}

#[test]
fn a_path_without_a_crd_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let error = |path: &std::path::Path| input::crds(&[path]).unwrap_err().to_string();
    assert!(error(folder.path()).contains("holds no CustomResourceDefinition"));
    assert!(error(&folder.path().join("absent")).contains("cannot read"));
}

#[test]
fn kustomize_patches_are_not_crds() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let found = || input::crds(&[folder.path()]).unwrap().len();
    write(
        "base.yaml",
        &(crd("a") + "spec: {group: example.com, names: {kind: A}}"),
    );
    write(
        "patch.yaml",
        &(crd("a").replace("/v1", "/v1beta1") + "spec: {conversion: {}}"),
    );
    assert_eq!(found(), 1);
    // Without a base it may be a CRD that was cut short, which later stages report.
    write("stale.yaml", &crd("b"));
    assert_eq!(found(), 2);
    write("kustomization.yaml", "resources: [base.yaml]");
    assert_eq!(found(), 1);
}

#[test]
fn a_small_file_of_very_many_values_is_refused() {
    let list = |item: &str, count: usize| format!("{{\"a\":[{}0]}}", item.repeat(count));
    let cause = |text: String| crate::refusal(text).1;
    assert!(cause(list("{\"a\":1},", 2_000_000)).contains("limit of 1 million objects"));
    assert!(cause(list("1,", 6_000_000)).contains("limit of 5 million values"));
    assert_eq!(
        crate::values(format!("{{\"a\":\"\\\"{}\"}}", "{".repeat(2_000_000))).len(),
        1
    );
}
