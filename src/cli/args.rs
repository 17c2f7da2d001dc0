//! The commands. Each one's own flags are beside its code.

use clap::{Parser, Subcommand};

use super::{check, compare, fuse, play, render};

/// Play, check and repair skeleton motion capture
#[derive(Debug, Parser)]
#[command(name = "skelplay", version, args_conflicts_with_subcommands = true, max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: play::Args,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Say whether takes are valid, and where they are not
    Check(check::Args),
    /// Draw a take to a PNG, GIF or MP4, with no display
    Render(render::Args),
    /// Align takes to a reference and measure the error that remains
    Compare(compare::Args),
    /// Align takes and average them into one
    Fuse(fuse::Args),
}
