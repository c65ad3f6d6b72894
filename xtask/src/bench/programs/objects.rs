//! Times what both crates can do with an object.

#[path = "../turns.rs"]
mod turns;

use std::hint::black_box;

use kube::core::WatchEvent;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, from_value, to_value};
use turns::{Results, decode, encode, read};

trait Object: Clone + DeserializeOwned + PartialEq + Serialize {}
impl<T: Clone + DeserializeOwned + PartialEq + Serialize> Object for T {}

fn main() {
    let mut results = Results::default();
    macro_rules! each {
        ($($($path:ident)::+: $($input:literal),+;)*) => {
            $(for input in [$($input),+] {
                compare::<k8s_openapi::$($path)::+, ours::$($path)::+>(input, &mut results);
            })*
        };
    }
    each! {
        api::apps::v1::Deployment: "Deployment", "filled Deployment";
        api::apps::v1::StatefulSet: "filled StatefulSet";
        api::coordination::v1::Lease: "Lease";
        api::core::v1::Node: "filled Node";
        api::core::v1::Pod: "Pod", "filled Pod";
        api::core::v1::Secret: "Secret";
        api::core::v1::Service: "Service";
        api::rbac::v1::ClusterRole: "ClusterRole";
        apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition: "big CRD";
    }
    use {k8s_openapi::api::core::v1::Pod as Theirs, ours::api::core::v1::Pod as Ours};
    compare::<k8s_openapi::List<Theirs>, ours::List<Ours>>("list of Pods", &mut results);
    results.print();
}

fn compare<A, B>(input: &str, results: &mut Results)
where
    A: Object + k8s_openapi::DeepMerge,
    B: Object + ours::DeepMerge,
{
    let text = read(input);
    let (theirs, ours): (A, B) = (decode(&text), decode(&text));
    let (their_twin, our_twin): (A, B) = (decode(&text), decode(&text));
    assert!(encode(&theirs) == encode(&ours), "the two crates disagree on {input}");
    let (json, event): (Value, _) = (decode(&text), format!(r#"{{"type":"MODIFIED","object":{text}}}"#));

    results.race("decode", input, || decode::<A>(&text), || decode::<B>(&text));
    results.race("encode", input, || encode(&theirs), || encode(&ours));
    results.race("watch event", input, || decode::<WatchEvent<A>>(&event), || decode::<WatchEvent<B>>(&event));
    results.race_on(
        "`from_value`",
        input,
        (|| json.clone(), |json| from_value::<A>(json).unwrap()),
        (|| json.clone(), |json| from_value::<B>(json).unwrap()),
    );
    results.race("`to_value`", input, || to_value(&theirs).unwrap(), || to_value(&ours).unwrap());
    results.race("`clone`", input, || black_box(&theirs).clone(), || black_box(&ours).clone());
    results.race("`==`", input, || *black_box(&theirs) == their_twin, || *black_box(&ours) == our_twin);
    results.race_on(
        "`merge_from`",
        input,
        (|| (theirs.clone(), theirs.clone()), |(mut base, new): (A, A)| {
            base.merge_from(new);
            base
        }),
        (|| (ours.clone(), ours.clone()), |(mut base, new): (B, B)| {
            base.merge_from(new);
            base
        }),
    );
}
