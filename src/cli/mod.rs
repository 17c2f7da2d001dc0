//! The command line: one file for each command, and the only code that prints.

mod angles;
mod args;
mod check;
mod compare;
mod completions;
mod convert;
mod fuse;
mod gait;
mod info;
pub mod play;
mod print;
mod progress;
mod render;
mod summary;
mod table;

use std::ffi::OsString;
use std::process::ExitCode;

use args::{Cli, Command};

/// The exit status of any error. `check` uses 1 for a take that fails.
const ERROR_STATUS: u8 = 2;
/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;

/// Runs the `skelplay` command line with this process's arguments.
pub fn run() -> ExitCode {
    // Windows shells leave `*.csv` for the program to expand.
    run_with(wild::args_os())
}

/// As `run`, with these words. The first is the program's name.
pub fn run_with(words: impl Iterator<Item = OsString>) -> ExitCode {
    let Cli { command, play } = Cli::from_words(words);
    exit_on_interrupt();
    let succeed = |()| ExitCode::SUCCESS;
    let outcome = match command {
        None => play::run(&play).map(succeed),
        Some(Command::Info(args)) => info::run(&args).map(succeed),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Summary(args)) => summary::run(&args),
        Some(Command::Angles(args)) => angles::run(&args).map(succeed),
        Some(Command::Gait(args)) => gait::run(&args),
        Some(Command::Render(args)) => render::run(&args).map(succeed),
        Some(Command::Convert(args)) => convert::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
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

/// Makes Ctrl-C and termination signals clean up and end the process.
pub fn exit_on_interrupt() {
    // On Unix, `std::process::exit` unloads the graphics driver while the window's thread may be in it, which crashes.
    #[cfg(unix)]
    use signal_hook::low_level::exit;
    #[cfg(not(unix))]
    use std::process::exit;
    // Without the handler the job still works, and an interrupt only skips the clean-ups.
    _ = ctrlc::set_handler(|| crate::interrupt::clean_up_and(|| exit(INTERRUPTED_STATUS)));
}
