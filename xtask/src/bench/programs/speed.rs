//! Times both crates on the captured objects, in turns.

use std::hint::black_box;
use std::time::Instant;

use serde::{Serialize, de::DeserializeOwned};

const ROUNDS: usize = 15;
/// How much JSON one sample goes through.
const SAMPLE_BYTES: usize = 10_000_000;

type Samples = (String, Vec<f64>, Vec<f64>);

fn main() {
    use original::apiextensions_apiserver::pkg::apis::apiextensions::v1 as original_crd;
    use ours::apiextensions_apiserver::pkg::apis::apiextensions::v1 as our_crd;
    use {original::api::core::v1::Pod as OriginalPod, ours::api::core::v1::Pod as OurPod};

    let rows = [
        compare::<OriginalPod, OurPod>("a Pod", "pod.json"),
        compare::<original::List<OriginalPod>, ours::List<OurPod>>("5,000 Pods", "pods.json"),
        compare::<original_crd::CustomResourceDefinition, our_crd::CustomResourceDefinition>("a big CRD", "crd.json"),
    ];
    println!("{}", serde_json::to_string(&rows.concat()).unwrap());
}

fn compare<A, B>(what: &str, file: &str) -> Vec<Samples>
where
    A: DeserializeOwned + Serialize + PartialEq,
    B: DeserializeOwned + Serialize + PartialEq,
{
    let text = std::fs::read_to_string(file).unwrap();
    let (original, ours): (A, B) = (decode(&text), decode(&text));
    let ours_in_original: A = decode(&serde_json::to_string(&ours).unwrap());
    assert!(ours_in_original == original, "the two crates disagree on {file}");

    let runs = SAMPLE_BYTES.div_ceil(text.len());
    let (original_twin, our_twin): (A, B) = (decode(&text), decode(&text));
    vec![
        take_turns(format!("decode {what}"), runs, || decode::<A>(&text), || decode::<B>(&text)),
        take_turns(format!("encode {what}"), runs, || encode(&original), || encode(&ours)),
        take_turns(
            format!("compare {what}"),
            runs,
            || black_box(&original) == &original_twin,
            || black_box(&ours) == &our_twin,
        ),
    ]
}

/// From text, as kube does it.
fn decode<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(black_box(text)).unwrap()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(black_box(value)).unwrap()
}

fn take_turns<A, B>(work: String, runs: usize, original: impl Fn() -> A, ours: impl Fn() -> B) -> Samples {
    let mut samples = (work, Vec::new(), Vec::new());
    // The first run grows the heap, which either side then has for nothing.
    black_box((original(), ours()));
    for round in 0..ROUNDS {
        // Whichever goes second finds the allocator as the other left it.
        if round % 2 == 0 {
            samples.1.push(microseconds(runs, &original));
        }
        samples.2.push(microseconds(runs, &ours));
        if round % 2 == 1 {
            samples.1.push(microseconds(runs, &original));
        }
    }
    samples
}

/// The time of one run, which includes dropping its result.
fn microseconds<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    let start = Instant::now();
    for _ in 0..runs {
        black_box(work());
    }
    start.elapsed().as_secs_f64() * 1e6 / runs as f64
}
