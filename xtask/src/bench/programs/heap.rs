//! Counts the bytes that the decoded pods hold. Counting slows the allocator, so it has a program
//! of its own.

#[path = "../turns.rs"]
mod turns;

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    let text = turns::read("list of Pods");
    let original = megabytes::<k8s_openapi::List<k8s_openapi::api::core::v1::Pod>>(&text);
    let ours = megabytes::<ours::List<ours::api::core::v1::Pod>>(&text);
    let mut results = turns::Results::default();
    results.add("heap of a list of Pods", "", [original, ours]);
    results.print();
}

fn megabytes<T: serde::de::DeserializeOwned>(text: &str) -> f64 {
    let region = Region::new(ALLOCATOR);
    let _held: T = turns::decode(text);
    let change = region.change();
    (change.bytes_allocated - change.bytes_deallocated) as f64 / 1e6
}
