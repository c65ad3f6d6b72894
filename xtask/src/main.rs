//! `cargo xtask`: parses the command line and hands over to one module of the library.

use std::process::ExitCode;

use clap::Parser;
use kubesmith::diagnostic::Diagnostics;
use kubesmith::server::{self, Server};

/// Commands for the maintainers of kubesmith
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Command {
    Regen(xtask::regen::Args),
    Compat(xtask::compat::Args),
    Parity(xtask::parity::Args),
    Conformance(xtask::conformance::Args),
    Bench(xtask::bench::Args),
    Fetch(xtask::fetch::Args),
    Unpin(xtask::fetch::UnpinArgs),
    Matrix(xtask::matrix::Args),
    /// As `kubesmith with-server`, on a pin's own server and with every alpha feature on
    WithServer(server::command::Args),
    Vendoring(xtask::vendoring::Args),
}

fn main() -> ExitCode {
    if let Some(code) = xtask::bench::wrap_rustc() {
        return code;
    }
    let outcome = match Command::parse() {
        Command::Regen(args) => xtask::regen::run(&args),
        Command::Compat(args) => xtask::compat::run(&args),
        Command::Parity(args) => xtask::parity::run(&args),
        Command::Conformance(args) => xtask::conformance::run(&args),
        Command::Bench(args) => xtask::bench::run(&args),
        Command::Fetch(args) => xtask::fetch::run(&args),
        Command::Unpin(args) => xtask::fetch::unpin(&args),
        Command::Matrix(args) => xtask::matrix::run(&args),
        Command::WithServer(args) => match server::command::run(&args, Server::start) {
            Ok(code) => return code,
            Err(error) => Err(error),
        },
        Command::Vendoring(args) => xtask::vendoring::run(&args),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    match error.downcast_ref::<Diagnostics>() {
        Some(diagnostics) => diagnostics.print(),
        None => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}
