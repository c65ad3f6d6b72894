//! Free-form JSON, which has a reader and a writer of our own, beside `Value`'s.

use fastrand::Rng;
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use serde_json::Value;

/// Few names, so that they repeat within an object.
const NAMES: &[&str] = &["a", "b", "", r#"k:{\"a\":1}"#, "$ref"];
const SCALARS: &[&str] = &[
    "null",
    "true",
    "-1",
    "18446744073709551615",
    "1.5",
    "1e300",
    r#""a\n""#,
    "{}",
];

fn text(rng: &mut Rng, depth: u32) -> String {
    let count = rng.usize(..4);
    match rng.u32(..4) {
        0 if depth > 0 => {
            let items: Vec<String> = (0..count).map(|_| text(rng, depth - 1)).collect();
            format!("[{}]", items.join(","))
        }
        1 | 2 if depth > 0 => {
            let mut member = || {
                format!(
                    "\"{}\":{}",
                    rng.choice(NAMES).unwrap(),
                    text(rng, depth - 1)
                )
            };
            let members: Vec<String> = (0..count).map(|_| member()).collect();
            format!("{{{}}}", members.join(","))
        }
        _ => (*rng.choice(SCALARS).unwrap()).to_owned(),
    }
}

#[test]
fn any_text_is_read_and_written_as_a_value_is() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let text = text(&mut rng, 4);
        let expected: Value = serde_json::from_str(&text).unwrap();
        let raw: RawExtension = serde_json::from_str(&text).unwrap();
        assert_eq!(raw.0, expected, "{text}");
        assert_eq!(serde_json::to_string(&raw).unwrap(), expected.to_string());
        assert_eq!(crate::decode::<RawExtension>(expected), raw, "{text}");
    }
}

#[test]
fn yaml_is_read_as_a_value_is() {
    let yaml = "a: {b: ~, c: on, d: [1, {e: 0.5}], f: 'null', 7: {}}\ng: &g {h: x}\ni: *g\n";
    let raw: RawExtension = serde_saphyr::from_str(yaml).unwrap();
    assert_eq!(raw.0, serde_saphyr::from_str::<Value>(yaml).unwrap());
}
