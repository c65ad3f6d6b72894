//! YAML and JSON text to values.

use kubesmith::input::{self, MAX_BYTES, MAX_DEPTH};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::{refusal, values};

#[test]
fn scalars_keys_and_merges_are_what_kubectl_makes_of_them() {
    let document = &values(include_str!("scalars.yaml"))[0];
    for case in document["cases"].as_array().unwrap() {
        let expected: Value = serde_json::from_str(case[1].as_str().unwrap()).unwrap();
        assert_eq!(case[0], expected);
    }
}

#[test]
fn a_crd_and_its_object_are_what_the_server_gets() {
    let documents = values(include_str!("crd-yaml-scalars.yaml"));
    let schema = &documents[0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    let fields = &schema["properties"]["spec"]["properties"];
    assert_eq!(
        fields["few"],
        json!({ "type": "integer", "maximum": 1000, "minimum": 1 })
    );
    assert_eq!(fields["fileMode"]["default"], 420);
    assert_eq!(fields["true"], json!({ "type": "integer" }));
    let expected = json!({
        "enabled": false, "answer": "no", "sign": "=", "fileMode": 493, "many": 1000, "few": 16,
        "day": "2025-12-31", "clock": "1:15", "x": 1, "true": 2, "n": 3,
    });
    assert_eq!(documents[1]["spec"], expected);
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let expected = [json!({ "a": "é\nb\n" })];
    for clean in ["a: |\n  é\n  b\n", "{\n\t\"a\": \"é\\nb\\n\"\n}\n"] {
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        let padded = format!("# note\n---\n---\n{clean}...\n---\n# end\n");
        let saved: [Vec<u8>; 4] = [
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            marked.clone().into(),
            padded.into(),
        ];
        for bytes in saved {
            assert_eq!(values(bytes), expected);
        }
    }
    assert_eq!(values("a: |\n  é\n  b"), expected);
    assert_eq!(values("{\"a\":1}{\"a\":2}"), values("{a: 1}\n---\n{a: 2}"));
}

#[test]
fn lists_give_their_items_and_typed_lists_their_type() {
    let list = "kind: List\nitems:\n- {apiVersion: v1, kind: PodList, items: [{n1: 1}]}\n- kind: B\n\
                ---\n{kind: PodList, items: null}\n---\n{kind: AccessList, spec: {}}";
    let expected = [
        json!({ "apiVersion": "v1", "kind": "Pod", "n1": 1 }),
        json!({ "kind": "B" }),
        json!({ "kind": "AccessList", "spec": {} }),
    ];
    assert_eq!(values(list), expected);
}

#[test]
fn broken_text_is_refused_with_its_line_and_cause() {
    let cases: [(&[u8], usize, &str); 10] = [
        (b"a: 1\nb: [\n", 2, "invalid YAML"),
        (b"{\n\"a\": 1\n\"b\": 2}", 3, "invalid JSON"),
        (b"a: 1\nb: caf\xe9\n", 2, "not UTF-8"),
        (b"a: 1\nb: .inf\n", 2, "JSON has no number"),
        (b"a: &a [*a]\n", 1, "inside its own anchor"),
        (b"kind: A\nkind: B\n", 2, "twice"),
        (b"{{- if .Values.crds }}\nkind: A\n{{- end }}\n", 1, "Helm"),
        (b"kind: A\nname: {{ .Release.Name }}\n", 2, "Helm"),
        (
            b"labels:\n  a: b\n  {{- include \"x\" . | nindent 2 }}\nb: 1\n",
            3,
            "Helm",
        ),
        (b"a: use {{ .name }}\n\nb: 1\n c: 2\n", 4, "invalid YAML"),
    ];
    for (text, line, cause) in cases {
        let found = refusal(text);
        assert!(
            found.0 == line && found.1.contains(cause),
            "{found:?} is not {line}: {cause}"
        );
    }
}

#[test]
fn what_was_pasted_in_with_the_text_is_named() {
    let cases = [
        ("```yaml\na: 1\n```\n", "Markdown fence"),
        ("a:\u{a0}1\nb: 2\n", "no-break space"),
        ("{\n  // note\n  \"a\": 1\n}", "`//` comments"),
    ];
    for (text, hint) in cases {
        let error = input::parse("in", text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let forms: [fn(usize) -> String; 4] = [
        |depth| "{\"a\":".repeat(depth) + "1" + &"}".repeat(depth),
        |depth| "[".repeat(depth) + &"]".repeat(depth),
        |depth| "- ".repeat(depth) + "1",
        |depth| format!("- &a [[1]]\n{}*a", "- ".repeat(depth - 2)),
    ];
    for nested in forms {
        assert_eq!(values(nested(MAX_DEPTH)).len(), 1);
        for depth in [MAX_DEPTH + 1, 100_000] {
            let (_, cause) = refusal(nested(depth));
            assert!(cause.contains("nesting is over the limit"), "{cause}");
        }
    }
}

#[test]
fn aliases_that_multiply_are_refused() {
    let mut text = format!("a0: &a0 {}\n", "x".repeat(1000));
    for level in 1..30 {
        text += &format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{},", level - 1).repeat(9)
        );
    }
    assert!(refusal(text).1.contains("aliases expand past the limit"));
}

#[test]
fn endless_input_is_refused() {
    let error = input::parse("<stdin>", std::io::repeat(b' ')).unwrap_err();
    assert!(
        error
            .to_string()
            .contains(&format!("limit of {} MiB", MAX_BYTES >> 20))
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_documents_or_an_error_on_one_of_its_lines(
        text in r#"(\{|\}|\[|\]|: |- |\n|\r\n|  |\t|,|"|&a |\*a|<<|---\n|!!int |\? |#|\||é|k|0x|1){0,14}"#
    ) {
        let diagnostics = match input::parse("in", text.as_bytes()) {
            Err(diagnostics) => diagnostics,
            Ok(documents) => {
                let at = kubesmith_validate::Pointer::root().child("k").child(0);
                let problem = kubesmith_validate::Problem::new(&at, "cause", "hint");
                documents.iter().map(|document| document.error(problem.clone())).collect()
            }
        };
        let shown = diagnostics.to_string();
        for diagnostic in diagnostics {
            let line = diagnostic.place.unwrap().line;
            prop_assert!(line <= text.split('\n').count());
            let origin = format!("in:{line}:");
            prop_assert!(shown.contains(&origin), "{}", shown);
        }
    }
}
