//! `skelplay completions`: the script with which a shell completes commands and flags.

use std::io::Write;

use clap_complete::Shell;

use crate::error::Result;

const EXAMPLES: &str = "Examples:
  skelplay completions bash > ~/.local/share/bash-completion/completions/skelplay
  skelplay completions fish > ~/.config/fish/completions/skelplay.fish";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, mut program: clap::Command) -> Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "skelplay", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
