//! `Quantity` beside the server's, on seeded strings.

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use serde_json::{Value, json};

use crate::dice::Dice;
use crate::server;

const AUTOSCALERS: &str = "/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers";
const SUFFIXES: [&str; 24] = [
    "", "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "e0",
    "e2", "E3", "e+7", "e-4", "e-12", "e30",
];

/// The server neither validates nor rounds the metrics in an autoscaler's status.
fn as_the_server_writes(name: &str, texts: &[String]) -> Option<Vec<String>> {
    let spec = json!({ "maxReplicas": 1, "scaleTargetRef": { "apiVersion": "apps/v1", "kind": "Deployment", "name": "none" } });
    let mut object = json!({ "apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": { "name": name }, "spec": spec });
    server()
        .apply(&format!("{AUTOSCALERS}/{name}"), "test", &object)
        .unwrap()
        .success()
        .unwrap();
    let metric = |text| json!({ "type": "Pods", "pods": { "metric": { "name": "m" }, "current": { "averageValue": text } } });
    object["status"] =
        json!({ "desiredReplicas": 1, "currentMetrics": Vec::from_iter(texts.iter().map(metric)) });
    let response = server()
        .replace(&format!("{AUTOSCALERS}/{name}/status?dryRun=All"), &object)
        .unwrap();
    if response.status == 400 {
        return None;
    }
    let written = |metric: &Value| {
        metric["pods"]["current"]["averageValue"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    Some(
        response.success().unwrap()["status"]["currentMetrics"]
            .as_array()
            .unwrap()
            .iter()
            .map(written)
            .collect(),
    )
}

fn digits(dice: &mut Dice, lengths: &[usize]) -> String {
    let pieces = [
        "0", "0", "000", "1", "2", "5", "7", "9", "25", "512", "1024",
    ];
    (0..dice.pick(lengths))
        .map(|_| dice.pick(&pieces))
        .collect()
}

#[test]
#[ignore = "needs an API server"]
fn canonical_forms_are_the_servers() {
    let mut dice = Dice::new(1);
    let (mut given, mut padded) = (Vec::new(), Vec::new());
    while given.len() < 4000 {
        let (sign, suffix) = (dice.pick(&["", "", "+", "-"]), dice.pick(&SUFFIXES));
        let (whole, fraction) = (
            digits(&mut dice, &[1, 1, 2, 3, 9]),
            digits(&mut dice, &[0, 0, 1, 2, 7]),
        );
        let point = if fraction.is_empty() {
            dice.pick(&["", "", "."])
        } else {
            "."
        };
        let text = format!("{sign}{whole}{point}{fraction}{suffix}");
        // From 1000E on the server drops the suffix, and with it the value.
        if !Quantity(text.clone())
            .canonical_form()
            .unwrap()
            .0
            .ends_with("000E")
        {
            given.push(text);
            // The server echoes some short texts unread. One this long it always works out.
            padded.push(format!("{sign}{whole}.{fraction}{:020}{suffix}", 0));
        }
    }
    let plain = as_the_server_writes("canonical", &given).unwrap();
    let worked_out = as_the_server_writes("canonical", &padded).unwrap();
    assert_eq!((plain.len(), worked_out.len()), (given.len(), given.len()));
    for ((given, plain), worked_out) in given.into_iter().zip(plain).zip(worked_out) {
        let ours = Quantity(given.clone()).canonical_form().unwrap();
        assert_eq!(ours.0, worked_out, "{given}");
        assert!(
            plain == ours.0 || plain == given,
            "{given} came back as {plain}"
        );
        assert_eq!(Quantity(given), Quantity(plain));
    }
}

#[test]
#[ignore = "needs an API server"]
fn text_has_a_value_when_the_server_takes_it() {
    let texts = [
        "", "1K", "1e1.5", "1e", "1ki", "1 Gi", "1.2.3", "--1", "0x10", "1Gib", "1mi", "Mi", ".",
        "+", "e3", " 1 ", ".5", "1.e2",
    ];
    for text in texts {
        let written = as_the_server_writes("odd", &[text.into()]);
        let ours = Quantity(text.into()).canonical_form().ok();
        assert_eq!(
            ours,
            written.map(|written| Quantity(written[0].clone())),
            "{text:?}"
        );
    }
}
