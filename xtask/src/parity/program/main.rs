//! Gives both crates the same random objects of every type, and compares what they make of them.
//!
//! Each type is compiled for one deserializer and one erased serializer, which keeps the build short.

mod sample;

use std::fmt::Debug;
use std::process::ExitCode;

use fastrand::Rng;
use ours::apimachinery::pkg::runtime::RawExtension;
use ours::kubesmith::{Described, Descriptor};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// The pairs of objects for each type.
const ROUNDS: usize = 30;

/// All that a program can see of a value.
#[derive(PartialEq)]
struct Seen {
    json: String,
    /// The calls that a serializer gets, with their names, lengths and types.
    calls: String,
    debug: String,
}

struct Outcome {
    decoded: Seen,
    equal: bool,
    merged: Seen,
}

/// Decodes two objects, compares them, and merges the second into the first.
type Subject = fn(&str, &str) -> serde_json::Result<Outcome>;

fn exercise<T>(first: &str, second: &str, merge: fn(&mut T, T)) -> serde_json::Result<Outcome>
where
    T: Debug + DeserializeOwned + PartialEq + Serialize,
{
    let (mut first, second): (T, T) = (serde_json::from_str(first)?, serde_json::from_str(second)?);
    let (decoded, equal) = (see(&first, &first), first == second);
    merge(&mut first, second);
    Ok(Outcome { decoded, equal, merged: see(&first, &first) })
}

fn see(value: &dyn erased_serde::Serialize, debug: &dyn Debug) -> Seen {
    let recorder = serde_assert::Serializer::builder().build();
    Seen {
        json: serde_json::to_string(value).unwrap(),
        calls: format!("{:?}", Serialize::serialize(value, &recorder).unwrap()),
        debug: format!("{debug:?}"),
    }
}

macro_rules! subjects {
    ($original:ty, $ours:ty) => {
        (
            <$ours>::DESCRIPTOR.get(),
            |first, second| exercise::<$original>(first, second, original::DeepMerge::merge_from),
            |first, second| exercise::<$ours>(first, second, ours::DeepMerge::merge_from),
        )
    };
}

macro_rules! types {
    ($($($segment:ident)::+,)*) => {
        vec![$(subjects!(original::$($segment)::+, ours::$($segment)::+)),*]
    };
}

#[derive(Default)]
struct Tally {
    compared: usize,
    /// Pairs that the original cannot decode. We may read more than it does.
    refused: usize,
    differences: Vec<String>,
}

fn main() -> ExitCode {
    use {original::api::core::v1 as original_core, ours::api::core::v1 as our_core};

    let seed = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut rng = Rng::with_seed(seed);
    let mut subjects: Vec<(&Descriptor<'_>, Subject, Subject)> = include!("types.rs");
    subjects.push(subjects!(original::List<original_core::Service>, ours::List<our_core::Service>));

    let mut tally = Tally::default();
    for (descriptor, original, ours) in &subjects {
        let compared_before = tally.compared;
        for _ in 0..ROUNDS {
            let pair = sample::pair(descriptor, &mut rng).map(|value| value.to_string());
            tally.compare(descriptor.name, &pair, *original, *ours);
        }
        assert!(tally.compared > compared_before, "the original reads no {}", descriptor.name);
    }
    watch_events(&mut tally);
    patches(&mut tally);

    let Tally { compared, refused, mut differences } = tally;
    differences.sort_by_key(String::len);
    differences.iter().take(10).for_each(|difference| println!("{difference}\n"));
    println!(
        "seed {seed}: {} types, {compared} pairs compared, {refused} that the original refuses, {} differences",
        subjects.len(),
        differences.len(),
    );
    ExitCode::from(u8::from(!differences.is_empty()))
}

impl Tally {
    fn compare(&mut self, name: &str, [first, second]: &[String; 2], original: Subject, ours: Subject) {
        let Ok(expected) = original(first, second) else {
            return self.refused += 1;
        };
        self.compared += 1;
        let difference = match ours(first, second) {
            Err(error) => Some(format!("only we refuse it: {error}")),
            Ok(found) if found.equal != expected.equal => Some(format!("== gives {}", found.equal)),
            Ok(found) => difference("decoded", &expected.decoded, &found.decoded)
                .or_else(|| difference("merged", &expected.merged, &found.merged)),
        };
        self.differences.extend(difference.map(|how| format!("{name}\n  {first}\n  {second}\n{how}")));
    }
}

fn difference(step: &str, expected: &Seen, found: &Seen) -> Option<String> {
    let (expected, found) = if expected.json != found.json {
        (&expected.json, &found.json)
    } else if expected.calls != found.calls {
        (&expected.calls, &found.calls)
    } else if expected.debug != found.debug && !found.debug.contains("<hidden>") {
        (&expected.debug, &found.debug)
    } else {
        return None;
    };
    Some(format!("{step}:\n  original: {expected}\n  ours:     {found}"))
}

fn watch_events(tally: &mut Tally) {
    use original::apimachinery::pkg::{apis::meta::v1 as original_meta, runtime};
    use ours::apimachinery::pkg::apis::meta::v1::WatchEvent;

    for (type_, object) in [
        ("ADDED", json!({ "a": 1 })),
        ("MODIFIED", json!({})),
        ("DELETED", json!({ "a": [1.0] })),
        ("BOOKMARK", json!({ "metadata": { "resourceVersion": "7" } })),
        ("BOOKMARK", json!({ "metadata": { "resourceVersion": "7", "annotations": { "a": "b" } } })),
        ("ERROR", json!({ "kind": "Status", "code": 410 })),
        ("ERROR", json!({ "code": 410 })),
    ] {
        let event = format!(r#"{{"type":"{type_}","object":{object}}}"#);
        tally.compare(
            "WatchEvent",
            &[event, json!({ "type": type_, "object": object }).to_string()],
            |first, second| exercise::<original_meta::WatchEvent<runtime::RawExtension>>(first, second, |old, new| *old = new),
            |first, second| exercise::<WatchEvent<RawExtension>>(first, second, |old, new| *old = new),
        );
    }
}

/// A `Patch` can only be written.
fn patches(tally: &mut Tally) {
    use original::apimachinery::pkg::apis::meta::v1::Patch as Original;
    use ours::apimachinery::pkg::apis::meta::v1::Patch;

    let body = || -> Value { json!({ "a": [1, null] }) };
    for (original, ours) in [
        (Original::Json(vec![body()]), Patch::Json(vec![body()])),
        (Original::Merge(body()), Patch::Merge(body())),
        (Original::StrategicMerge(body()), Patch::StrategicMerge(body())),
    ] {
        tally.differences.extend(difference("Patch", &see(&original, &original), &see(&ours, &ours)));
    }
}
