//! The command line: one file for each command, and the only code that prints.

mod aligning;
mod args;
mod check;
mod compare;
mod completions;
mod convert;
mod destination;
mod fuse;
mod info;
mod play;
mod print;
mod progress;
mod reading;
mod render;
mod repairing;
mod table;
mod viewing;

use std::process::ExitCode;

use args::{Cli, Command};

/// The exit status of any error. `check` uses 1 for a take that fails.
const ERROR_STATUS: u8 = 2;

/// Runs the `skelplay` command line with this process's arguments.
pub fn run() -> ExitCode {
    let Cli { command, play } = Cli::from_words(std::env::args_os());
    let succeed = |()| ExitCode::SUCCESS;
    let outcome = match command {
        None => play::run(&play).map(succeed),
        Some(Command::Info(args)) => info::run(&args).map(succeed),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Render(args)) => render::run(&args).map(succeed),
        Some(Command::Convert(args)) => convert::run(&args).map(succeed),
        Some(Command::Compare(args)) => compare::run(&args).map(succeed),
        Some(Command::Fuse(args)) => fuse::run(&args).map(succeed),
        Some(Command::Completions(args)) => completions::run::<Cli>(&args).map(succeed),
    };
    outcome.unwrap_or_else(|error| {
        if error.is_closed_pipe() {
            return ExitCode::SUCCESS;
        }
        print::error(&error);
        ExitCode::from(ERROR_STATUS)
    })
}
