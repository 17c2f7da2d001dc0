//! The commands. Each one's own flags are beside its code.

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use super::{angles, check, compare, completions, convert, fuse, gait, info, play, render, summary};
use crate::flags;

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
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: play::Args,
}

impl Cli {
    pub fn from_words(words: impl Iterator<Item = OsString>) -> Self {
        Self::parse_from(flags::join_optional_numbers(&Self::command(), words))
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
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
    Fuse(fuse::Args),
    /// Print the script with which a shell completes skelplay's commands
    Completions(completions::Args),
}
