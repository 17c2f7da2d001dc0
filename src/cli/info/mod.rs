//! `skelplay info`: what is in a file, and how it was read.

mod json;
mod text;

use std::path::PathBuf;

use glam::Vec3;

use super::print;
use super::reading::ReadingArgs;
use crate::error::{Error, Result};
use crate::io::{self, ReadOptions, Source};
use crate::model::{Body, Recording};

const EXAMPLES: &str = "Examples:
  skelplay info take.csv
  skelplay info take.csv --frame 120
  skelplay info take.c3d --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take; - is standard input
    file: PathBuf,
    /// List every joint's position in this frame
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let options = ReadOptions { untransformed: true, ..args.reading.options()? };
    let take = io::load(&Source::from_argument(&args.file), &options)?;
    if let Some(frame) = args.frame.filter(|frame| *frame >= take.frame_count()) {
        let last = take.frame_count() - 1;
        return Err(Error::new(format!("there is no frame {frame}; the frames are 0 to {last}")).in_file(&take.name));
    }
    print::warnings_of(&take);
    if args.json {
        print::json(&json::Info::of(&take, args.frame))
    } else {
        print::result(text::describe(&take, args.frame))
    }
}

/// Each joint in the file's own numbers, and in the world.
fn places(take: &Recording, body: &Body, frame: usize) -> impl Iterator<Item = Option<[Vec3; 2]>> {
    let both = |source: Vec3| [source, take.reading.world_from_source * source + 0.0];
    (0..body.joint_count()).map(move |joint| body.point(frame, joint).map(both))
}
