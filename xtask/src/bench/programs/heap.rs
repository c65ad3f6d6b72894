//! Counts the bytes that the decoded pods hold. Counting slows the allocator, so it has a program
//! of its own.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    let text = std::fs::read_to_string("pods.json").unwrap();
    let original = megabytes::<original::List<original::api::core::v1::Pod>>(&text);
    let ours = megabytes::<ours::List<ours::api::core::v1::Pod>>(&text);
    println!("{}", serde_json::json!([["heap of 5,000 Pods", [original], [ours]]]));
}

fn megabytes<T: serde::de::DeserializeOwned>(text: &str) -> f64 {
    let region = Region::new(ALLOCATOR);
    let _held: T = serde_json::from_str(text).unwrap();
    let change = region.change();
    (change.bytes_allocated - change.bytes_deallocated) as f64 / 1e6
}
