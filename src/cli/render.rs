//! The render command: takes as a picture or a film, with no display.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::print;
use super::progress::Progress;
use super::reading::ReadingArgs;
use super::viewing::{ViewingArgs, number};
use crate::api::open::ReadFlags;
use crate::api::render::{RenderOptions, Rendering, SPEED_RANGE, Target};
use crate::error::Result;
use crate::limits::MAX_SHEET_TILES;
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
    /// Draw a contact sheet of N evenly spaced frames (12 if N is left out)
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "12")]
    #[arg(value_parser = number(1..=MAX_SHEET_TILES))]
    sheet: Option<usize>,
    /// The playback speed of a GIF or an MP4: 0.5 is half speed
    #[arg(long, value_name = "X", default_value = "1", allow_negative_numbers = true, value_parser = number(SPEED_RANGE))]
    speed: f64,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    viewing: ViewingArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl Args {
    /// How to draw `sources`, and how to read them.
    pub fn options(&self, sources: &[Source]) -> Result<(RenderOptions, ReadFlags)> {
        let mut flags = self.reading.flags();
        let view = self.viewing.options(sources, &mut flags)?;
        Ok((RenderOptions { view, sheet: self.sheet, speed: self.speed }, flags))
    }

    /// Claims the output. It replaces none of `takes`, and no file that a flag names.
    pub fn target(&self, options: &RenderOptions, takes: &[PathBuf]) -> Result<Target> {
        let inputs = [takes, &self.reading.files(), &self.viewing.files()].concat();
        Target::create(&self.output, options, self.force, &inputs)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut sources: Vec<_> = args.files.iter().map(|path| Source::from_argument(path)).collect();
    if sources.is_empty() {
        sources.push(Source::Demo);
    }
    let (options, flags) = args.options(&sources)?;
    let target = args.target(&options, &args.files)?;
    let rendering = Rendering::read(&sources, flags.options()?, options, &target)?;
    rendering.warnings().iter().for_each(print::warning);
    let mut bar = None;
    rendering.save(target, |_, total| {
        bar.get_or_insert_with(|| Progress::new(total, "frames")).advance();
        ControlFlow::Continue(())
    })
}
