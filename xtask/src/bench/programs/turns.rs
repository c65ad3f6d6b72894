//! Times two ways to do a piece of work, in many short rounds taken in turn.

#![allow(dead_code)]

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const ROUND: Duration = Duration::from_micros(500);
const BUDGET: Duration = Duration::from_millis(150);
const MIN_ROUNDS: usize = 8;

#[derive(Default)]
pub struct Results(Vec<Value>);

impl Results {
    /// The time includes dropping each result.
    pub fn race<A, B>(&mut self, work: &str, input: &str, peer: impl Fn() -> A, ours: impl Fn() -> B) {
        self.race_on(work, input, (|| (), |()| peer()), (|| (), |()| ours()));
    }

    /// Each side makes its argument outside the timed part, for work that consumes one.
    pub fn race_on<X, Y, A, B>(
        &mut self,
        work: &str,
        input: &str,
        peer: (impl Fn() -> X, impl Fn(X) -> A),
        ours: (impl Fn() -> Y, impl Fn(Y) -> B),
    ) {
        // This also grows the heap, which both sides then find ready.
        let once = microseconds(2, &peer).max(microseconds(2, &ours));
        let runs = (ROUND.as_secs_f64() * 1e6 / once).ceil() as usize;
        let (start, mut rounds, mut best) = (Instant::now(), 0, [f64::MAX; 2]);
        while rounds < MIN_ROUNDS || start.elapsed() < BUDGET {
            // Whichever goes second finds the allocator as the other left it.
            for side in [rounds % 2, 1 - rounds % 2] {
                let time = if side == 0 { microseconds(runs, &peer) } else { microseconds(runs, &ours) };
                best[side] = best[side].min(time);
            }
            rounds += 1;
        }
        self.add(work, input, best);
    }

    pub fn add(&mut self, work: &str, input: &str, [peer, ours]: [f64; 2]) {
        self.0.push(json!([work, { "input": input, "peer": peer, "ours": ours }]));
    }

    pub fn print(self) {
        println!("{}", Value::Array(self.0));
    }
}

fn microseconds<X, T>(runs: usize, (prepare, work): &(impl Fn() -> X, impl Fn(X) -> T)) -> f64 {
    let arguments: Vec<X> = (0..runs).map(|_| prepare()).collect();
    let start = Instant::now();
    for argument in arguments {
        black_box(work(black_box(argument)));
    }
    start.elapsed().as_secs_f64() * 1e6 / runs as f64
}

pub fn read(input: &str) -> String {
    std::fs::read_to_string(format!("inputs/{input}.json")).unwrap()
}

/// From text, as kube does it.
pub fn decode<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(black_box(text)).unwrap()
}

pub fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(black_box(value)).unwrap()
}
