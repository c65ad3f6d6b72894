//! `kubesmith completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  source <(kubesmith completions bash)
  kubesmith completions zsh > ~/.zfunc/_kubesmith
  kubesmith completions fish > ~/.config/fish/completions/kubesmith.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (mut command, mut script) = (super::Cli::command(), Vec::new());
    clap_complete::generate(args.shell, &mut command, "kubesmith", &mut script);
    super::print(String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
