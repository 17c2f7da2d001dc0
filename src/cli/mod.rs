//! The command line: one file for each command, and the only code that prints.

mod angles;
mod check;
mod compare;
mod completions;
mod convert;
mod fuse;
mod gait;
mod info;
pub mod play;
mod print;
mod render;
mod summary;
mod table;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::api::fuse::FuseOptions;
use crate::flags;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;
const EXAMPLES: &str = "Examples:
  skelplay                           play a synthetic demo
  skelplay take.csv                  play a take; H lists the keys
  skelplay a.csv b.trc --align       overlay two takes
  tracker | skelplay -               watch rows as they arrive
  skelplay check takes/              find the bad takes in a folder
  skelplay render take.csv -o a.gif  make an animation";

/// Play, check and repair skeleton motion capture
#[derive(Debug, Parser)]
#[command(name = "skelplay", version, args_conflicts_with_subcommands = true, max_term_width = 120, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Say what is in a file, and how it was read
    Info(info::Args),
    /// Say whether takes are valid, and where they are not
    Check(check::Args),
    /// Sum up a data set from the saved lines of `check --json`
    Summary(summary::Args),
    /// Draw a take to a PNG, GIF or MP4, with no display
    Render(render::Args),
    /// Repair or trim a take or a folder, and write it for Blender, OpenSim or Python
    Convert(convert::Args),
    /// Write the angles of hips, knees, ankles, shoulders, elbows and trunk
    Angles(angles::Args),
    /// Measure the strides, cycles and clinical angles of walking trials
    Gait(gait::Args),
    /// Align takes to a reference and measure the error that remains
    Compare(compare::Args),
    /// Align takes and average them into one
    #[command(after_help = fuse::EXAMPLES)]
    Fuse(FuseOptions),
    /// Print the script with which a shell completes skelplay's commands
    Completions(completions::Args),
}

/// Runs the `skelplay` command line with this process's arguments.
pub fn run() -> ExitCode {
    // Windows shells leave `*.csv` for the program to expand.
    run_with(wild::args_os()).into()
}

/// As `run`, with these words. The first is the program's name. Returns the exit status.
pub fn run_with(words: impl Iterator<Item = OsString>) -> u8 {
    let program = Cli::command();
    let words = flags::join_optional_numbers(&program, words);
    let parsed = Cli::from_arg_matches(&program.get_matches_from(words));
    let Cli { command, play } = parsed.unwrap_or_else(|error| error.exit());
    exit_on_interrupt();
    print::status_of(|| match command {
        None => play::run(play),
        Some(Command::Info(args)) => info::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Summary(args)) => summary::run(args),
        Some(Command::Angles(args)) => angles::run(args),
        Some(Command::Gait(args)) => gait::run(args),
        Some(Command::Render(args)) => render::run(args),
        Some(Command::Convert(args)) => convert::run(args),
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Fuse(args)) => fuse::run(args),
        Some(Command::Completions(args)) => completions::run(args, Cli::command()),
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
