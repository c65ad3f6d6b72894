use kubesmith_runtime::finish;
use serde_json::{Value, json};

use crate::{crd, fault, finished};

/// A schema of this type. `V:` in `doc` is short for `+kubebuilder:validation:`.
fn marked(type_: &str, doc: &str) -> Value {
    let text = json!({"type": "string"});
    let mut schema = match type_ {
        "array" => json!({"items": text}),
        "object" => json!({"properties": {"a": text, "b-c": text, "n": {"type": "integer"}}}),
        _ => json!({}),
    };
    schema["type"] = type_.into();
    schema["description"] = doc.replace("V:", "+kubebuilder:validation:").into();
    schema
}

#[test]
fn each_marker_gives_its_keyword() {
    #[rustfmt::skip]
    let rows = [
        ("integer", "V:Minimum=-1", "/minimum", json!(-1)),
        ("number", "+k8s:maximum=0.5", "/maximum", json!(0.5)),
        ("integer", "V:ExclusiveMinimum=true", "/exclusiveMinimum", json!(true)),
        ("integer", "V:ExclusiveMaximum=false", "/exclusiveMaximum", json!(null)),
        ("integer", "V:MultipleOf:=5", "/multipleOf", json!(5)),
        ("integer", "V:Enum=1;2", "/enum", json!([1, 2])),
        ("string", "V:Enum=1;\"a;b\";`c`", "/enum", json!(["1", "a;b", "c"])),
        ("string", "V:Enum={a, \"\"}", "/enum", json!(["a", ""])),
        ("string", "+k8s:minLength=1", "/minLength", json!(1)),
        ("string", r"V:Pattern=`^\d{1,3}$`", "/pattern", json!(r"^\d{1,3}$")),
        ("string", r#"V:Pattern="^\\d\"$""#, "/pattern", json!(r#"^\d"$"#)),
        ("string", "V:Pattern=^a{1,2}$", "/pattern", json!("^a{1,2}$")),
        ("string", "+k8s:format=k8s-short-name", "/format", json!("k8s-short-name")),
        ("string", "+kubebuilder:default=5", "/default", json!("5")),
        ("string", "+default=\"a\"", "/default", json!("a")),
        ("string", "+nullable", "/nullable", json!(true)),
        ("boolean", "+kubebuilder:default=false", "/default", json!(false)),
        ("array", "+kubebuilder:default={}", "/default", json!([])),
        ("array", "+kubebuilder:default={1, b}", "/default", json!(["1", "b"])),
        ("array", "+kubebuilder:default=a;b", "/default", json!(["a", "b"])),
        ("array", "V:MinItems=1", "/minItems", json!(1)),
        ("array", "V:UniqueItems=true", "/x-kubernetes-list-type", json!("set")),
        ("array", "V:items:MaxLength=3", "/items/maxLength", json!(3)),
        ("array", "+k8s:eachVal=+k8s:maxLength=3", "/items/maxLength", json!(3)),
        ("object", "+kubebuilder:default={}", "/default", json!({})),
        ("object", "+kubebuilder:default={a: 1, \"n\": 1}", "/default", json!({"a": "1", "n": 1})),
        ("object", "V:MaxProperties=2", "/maxProperties", json!(2)),
        ("object", "+kubebuilder:pruning:PreserveUnknownFields", "/x-kubernetes-preserve-unknown-fields", json!(true)),
        ("object", "V:XEmbeddedResource", "/x-kubernetes-embedded-resource", json!(true)),
        ("object", "V:ExactlyOneOf=a;b-c", "/x-kubernetes-validations/0/rule",
            json!("(has(self.a) ? 1 : 0) + (has(self.b__dash__c) ? 1 : 0) == 1")),
        ("object", "V:XValidation:rule=`a == 'b,c'`, message=no,optionalOldSelf=true\nV:XValidation:rule=\"true\"",
            "/x-kubernetes-validations",
            json!([{"rule": "a == 'b,c'", "message": "no", "optionalOldSelf": true}, {"rule": "true"}])),
    ];
    for (type_, doc, pointer, expected) in rows {
        let schema = finished(marked(type_, doc));
        assert_eq!(json!(schema.pointer(pointer)), expected, "{doc}");
        assert_eq!(schema.get("description"), None, "{doc}");
    }
}

#[test]
fn a_marker_that_cannot_apply_says_what_to_write() {
    #[rustfmt::skip]
    let rows = [
        ("string", "V:MaxLenght=3", "write `+kubebuilder:validation:MaxLength=<count>`"),
        ("string", "+kubebuilder:validation:maxLength=3", "validation:MaxLength="),
        ("string", "+kubebuilder:MinLength=3", "validation:MinLength="),
        ("string", "+kubebuilder:validations:Pattern=a", "validation:Pattern="),
        ("string", "V:Type=string", "`#[schemars(with"),
        ("object", "+kubebuilder:subresource:status", "`#[kube(status"),
        ("string", "+k8s:zzz", "is not a marker"),
        ("string", "V:Minimum=1", "needs the type number, not string"),
        ("array", "V:MaxLength=1", "validation:items:"),
        ("string", "V:items:MaxLength=1", "is not on a list"),
        ("integer", "V:Minimum=0.5", "no valid value"),
        ("string", "V:MaxLength=-1", "no valid value"),
        ("string", "V:Pattern=`a", "no valid value"),
        ("string", "+default=ref(Name)", "`+default=<JSON>`"),
        ("string", "+k8s:enum", "Enum=<value>;<value>"),
        ("string", "V:XValidation:rul=\"true\"", "rule=\"<CEL>\""),
        ("string", "V:MaxLength=1\n+k8s:maxLength=2", "disagrees"),
        ("object", "V:AtLeastOneOf=a;b_c", "in JSON: a, b-c, n"),
        ("integer", "V:Minimum=1\n+kubebuilder:default=0", "`minimum` of 1"),
    ];
    for (type_, doc, expected) in rows {
        let text = fault(marked(type_, doc));
        assert!(text.contains(expected), "{doc}: {text}");
    }
    let both = marked("array", "V:Minimum=1\n+listType=set\n+k8s:zzz");
    assert_eq!(finish(crd(both)).unwrap_err().faults.len(), 2);
}

#[test]
fn optional_and_required_must_agree_with_the_type() {
    let spec = |doc: &str, required: &[&str]| json!({"type": "object", "required": required, "properties": {"a": marked("string", doc)}});
    for (doc, required) in [
        ("+optional", &[][..]),
        ("V:Required", &["a"]),
        ("+k8s:optional\n+kubebuilder:default=a", &["a"]),
    ] {
        assert_eq!(finished(spec(doc, required))["required"], json!(required));
    }
    assert!(fault(spec("+required", &[])).contains("remove its `Option`"));
    assert!(fault(spec("V:Optional", &["a"])).contains("make it an `Option`"));
}

#[test]
fn no_marker_line_panics() {
    let line =
        r#"V:XValidation:rule="é\"",message=`é` +kubebuilder:default={é: [é, {a: b}], "é": é;é}"#;
    for (start, _) in line.char_indices() {
        for prefix in [
            "+kubebuilder:default=",
            "V:XValidation:",
            "V:Enum=",
            "+k8s:",
            "+listTyp",
        ] {
            for part in [&line[start..], &line[..start]] {
                if let Err(error) = finish(crd(marked("object", &format!("{prefix}{part}")))) {
                    assert!(error.to_string().contains("hint: "));
                }
            }
        }
    }
}
