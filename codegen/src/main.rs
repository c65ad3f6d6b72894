//! The `kubesmith` command.

mod cli;

use std::process::ExitCode;
use std::thread;

/// Schemas are walked recursively, and Windows gives the main thread only 1 MiB.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    match worker.spawn(cli::run) {
        Ok(worker) => worker.join().unwrap_or(ExitCode::from(101)),
        Err(cause) => {
            cli::eprint(format_args!("error: cannot start a thread: {cause}\n"));
            ExitCode::FAILURE
        }
    }
}
