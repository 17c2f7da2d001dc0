//! The render command: takes as a picture or a film, with no display.

use std::path::PathBuf;

use super::print;
use crate::api::render::{RenderFlags, render};
use crate::error::{Error, Result};
use crate::read::Source;

const EXAMPLES: &str = "Examples:
  skelplay render take.csv -o pose.png --frame 96
  skelplay render take.csv -o sheet.png --sheet
  skelplay render take.csv -o clip.gif --from 2s --to 6s --size 540x360
  skelplay render take.csv -o slow.mp4 --speed 0.25 --view side
  skelplay render keypoints.csv --video clip.mp4 -o overlay.mp4";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The takes to draw, on one timeline. Use - for standard input, or give none to draw a synthetic demo
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The .png, .gif or .mp4 file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    flags: RenderFlags,
}

pub fn run(args: Args) -> Result<()> {
    let mut sources: Vec<_> = args.files.iter().map(|path| Source::from_argument(path)).collect();
    // The take may only have been forgotten.
    if sources.is_empty() && args.output.exists() {
        let error = Error::new("the file exists, and the demo replaces no file").in_file(args.output.display());
        return Err(error.hint("name the take to draw"));
    } else if sources.is_empty() {
        sources.push(Source::Demo);
    }
    render(&sources, &args.output, &args.flags, &[], &mut print::notice)
}
